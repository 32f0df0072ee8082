// Repairs that change how the whole file is compiled: a function for both sides that reaches a one-sided
// operator or constructor, where there is no call to repair; and a faulty template that is never used.
// tidy: skip
#include "check.h"

struct HostSum {
    int value;
    HostSum(int value) : value(value) {}
    HostSum operator+(HostSum other) const { return value + other.value; }
};

struct DeviceSum {
    int value;
    __device__ DeviceSum(int value) : value(value) {}
    __device__ DeviceSum operator+(DeviceSum other) const { return value + other.value + 1; }
};

__host__ __device__ int on_host(int x) { return (HostSum(x) + 1).value; }
__host__ __device__ int on_device(int x) { return (DeviceSum(x) + 1).value; }

template <class T> struct Unused {
    int broken() { return this->absent; }
};

__global__ void kernel(int *out) { *out = on_device(40); }

int main() {
    Mirrored<int> out(1);
    kernel<<<1, 1>>>(out.device);
    CHECK_EQUAL(out.download()[0], 42);
    CHECK_EQUAL(on_host(40), 41);
    return check_finish();
}
