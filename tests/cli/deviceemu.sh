# heddle-cc -deviceemu: kernels call the host's functions, and the host reaches device data and functions.
cat >sides.cu <<'END'
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#ifndef __DEVICE_EMULATION__
#error the macro is missing
#endif

extern "C" double elsewhere(int, double);
std::vector<int> visits;
static int unused_by_host = 40;
__device__ int total = 100;
__constant__ float factor[2] = {1.5f, 2};

int ticket() {
    static int next = 10;
    thread_local int step = 1;
    return (next += step) - step;
}
int parsed(const char *text) {
    try {
        return std::stoi(text);
    } catch (const std::exception &) {
        return -1;
    }
}
static float2 swapped(float2 pair) { return {pair.y, pair.x}; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
struct Greeter {
    virtual int greet(int number) { return number + 1000; }
};

__device__ int squared(int x) { return x * x; }
template <class T> __device__ T polynomial(T x) { return squared(x) + threadIdx.x + blockDim.x; }
struct Counter {
    int count;
    __device__ Counter(int count) : count(count) {}
    __device__ int operator+(int more) const { return count + more; }
};

__global__ void kernel(int *out, Greeter *greeter) {
    int t = threadIdx.x;
    visits.push_back(ticket());
    __syncthreads();
    out[t] = polynomial(t);
    atomicAdd(&total, factor[1]);
    if (t != 2 || blockIdx.x) return;
    int numbers[] = {3, 9, 5};
    qsort(numbers, 3, sizeof *numbers, descending);
    printf("device %d\n", numbers[0]);
    std::sort(numbers, numbers + 3, [](int a, int b) { return a + threadIdx.x < b + threadIdx.x; });
    std::cout << "stream" << std::setw(3) << numbers[0] << ' ' << std::string(20, 'x') + "y" << std::endl;
    fprintf(stdout, "calls %g %d %d %g %d %d\n", elsewhere(2, 0.25), parsed("7"), parsed("no"),
            swapped({1, 2}).x, ++unused_by_host, greeter->greet(t));
}

int main() {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    int *out;
    cudaMalloc(&out, 4 * sizeof *out);
    printf("%s\nbefore %d %g %d\n", properties.name, total, factor[0], ticket());
    factor[1] = 3;
    kernel<<<2, 4>>>(out, new Greeter);
    if (cudaDeviceSynchronize()) return 1;
    int copy;
    cudaMemcpyFromSymbol(&copy, total, sizeof copy);
    printf("after %d %d %d %zu %d %d\n", out[3], total, copy, visits.size(), visits.back(), ticket());
    printf("host %d %d\n", polynomial(5), Counter(4) + 3);
}
END
echo 'double elsewhere(int a, double b) { return a + b; }' >elsewhere.c
heddle-cc -deviceemu -O2 sides.cu elsewhere.c -o sides
succeeds ./sides
diff - <(tail -n +2 <<<"$output") <<'END'
before 100 1.5 10
device 9
stream  3 xxxxxxxxxxxxxxxxxxxxy
calls 2.25 7 -1 2 41 1002
after 16 124 124 8 18 19
host 26 7
END
prints '^Heddle emulator'

# With -rdc, another file's device function and variable stay the device's.
cat >first.cu <<'END'
__device__ int own_index();
extern __device__ int shared_total;
__global__ void kernel() { fprintf(stdout, "%d %d\n", own_index(), shared_total); }
int main() {
    kernel<<<1, 2>>>();
    return cudaDeviceSynchronize();
}
END
cat >second.cu <<'END'
__device__ int shared_total = 8;
__device__ int own_index() { return threadIdx.x + atoi("5"); }
END
heddle-cc -deviceemu -rdc=true first.cu second.cu -o linked
succeeds ./linked
prints '^[56] 8$' 2

echo 'thread_local int own; __global__ void kernel(int *out) { *out = div(*out, 2).rem + own; }' >refused.cu
fails heddle-cc -deviceemu -c refused.cu
prints "^refused.cu:1:[0-9]+: error: device code cannot use 'div', which takes or returns a structure"
prints "cannot use 'own', which is thread-local"
