// What nvcc takes and clang alone does not. The file is laid out by hand, as some faults lie in its spacing.
// tidy: skip
// clang-format off
#include "check.h"

// Sides that only one of the declarations names.
__host__ __device__ int twice(int x);
int twice(int x) { return 2 * x; }
int thrice(int x);
__host__ __device__ int thrice(int x) { return 3 * x; }
__device__ int negated(int x);
int negated(int x) { return -x; }

namespace shapes {
template <class T> struct Box {
    T side;
    __host__ __device__ Box(T side);
    __host__ __device__ ~Box();
    __device__ T area() const;
    __host__ __device__ const T *first() const;
    __host__ __device__ T operator()(T scale) const;
};
} // namespace shapes
template <class T> shapes::Box<T>::Box(T side) : side(side) {}
template <class T> shapes::Box<T>::~Box() {}
template <class T> T shapes::Box<T>::area() const { return side * side; }
template <class T> const T *shapes::Box<T>::first() const { return &side; }
template <class T> T shapes::Box<T>::operator()(T scale) const { return side * scale; }

template <class T> __device__ int kind() { return 0; }
template <> int kind<float>() { return 1; }
template <class T> __global__ void store_kind(int *out) { *out = kind<T>(); }
template void store_kind<float>(int *);

__global__ void sides(int *out);
void sides(int *out) {
    shapes::Box<int> box(5);
    out[0] = twice(4) + thrice(10) + negated(100);
    out[1] = box.area() + *box.first() + box(100);
}

// Functions for both sides that call functions for one, on paths that the other side never takes.
int host_only(int x) { return x + 1000; }
__device__ int device_only(int x) { return x + 2000; }
struct Counter {
    int count;
    int on_host() const { return count + 1; }
    __device__ int on_device() const { return count + 2; }
};
__host__ __device__ int either(bool on_device, const Counter *counters) {
    if (counters[0].count < 0) fprintf(stderr, "negative\n");
    return on_device ? ::device_only(1) + counters[0].on_device() : host_only(1) + counters->on_host();
}
__global__ void one_sided(int *out) {
    Counter counter = {10};
    *out = either(true, &counter);
}

// Functions that the headers have too.
__device__ double atomicAdd(double *address, double value) { return *address += 2 * value; }
static inline __host__ __device__ int max(int a, int b) { return 1000 + (a > b ? a : b); }
__global__ void own_versions(int *out) {
    double sum = 1;
    *out = atomicAdd(&sum, 10.0) + max(1, 2);
}

// Shared objects whose constructors do not run.
struct Point {
    int x, y;
    __device__ Point() : x(-1), y(-1) {}
    __device__ Point(int x, int y) : x(x), y(y) {}
};
__shared__ Point origin;
template <int count> __global__ void shared_objects(int *out) {
    __shared__ Point points[count], last;
    static __shared__ __align__(64) Point grid[2][count / 2];
    extern __shared__ int sized[count];
    __device__ __shared__ int total;
    __shared__ alignas(128) char aligned[4];
    int i = threadIdx.x;
    points[i] = grid[i % 2][i / 2] = Point(i, 2 * i);
    sized[i] = i;
    if (i == 0) last = origin = Point(100, 200), total = 7;
    __syncthreads();
    int other = count - 1 - i;
    out[i] = points[other].x + grid[other % 2][other / 2].y + sized[other] + last.x + origin.y + total +
             (int)((size_t)grid % 64 + (size_t)aligned % 128) + (sizeof points == count * sizeof(Point));
}

#define READ_LANE(result) asm("mov.u32 %0, " "%laneid;" : "=r"(result))
__global__ void percents(int *out) {
    int lane, again, low;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    READ_LANE(again);
    asm("{ .reg .pred %p7; setp.lt.u32 %p7, %1, 4;\n"
        "  selp.u32 %0, 100, 0, %p7; }" : "=r"(low) : "r"(lane));
    asm("add.s32 %0, %1, %2;" : "=r"(out[threadIdx.x]) : "r"(lane + again) "r"(low));
}

__global__ void pragmas(int *out, int count) {
#pragma unroll
    int sum = 0;
#pragma unroll 0
    for (register int i = 0; i < 4; i++) sum += i;
#pragma unroll count
    for (int i = 0; i < count; i++) sum += 10;
#pragma unroll
#pragma unroll 2
    for (int i = 0; i < 4; i++) sum += 100;
#pragma unroll
    if (count) sum += 1000;
    float narrowed[] = {sum, count};
    *out = narrowed[0];
}

struct Table {
    typedef int Entry;
    template <int n> __host__ __device__ int at() const { return n; }
    template <int n> int plus(int x) const { return x + n; }
    template <int n> static int times(int x) { return x * n; }
};
template <class T> struct Derived : T {};
template <class T> int dependent(T table) {
    T::Entry entry = table.at<4>();
    entry = Derived<T>::times<3>(entry);
    return (&table)[0].plus<5>(entry);
}

static void variable_arrays(int count) {
    int zeros[count] = {0}, after = 3;
    double some[count] = {1.5, 2}, rows[count][count + 1] = {{0}};
    CHECK(zeros[0] == 0 && zeros[count - 1] == 0 && after == 3 && sizeof zeros == count * sizeof(int));
    CHECK(some[0] == 1.5 && some[1] == 2 && some[count - 1] == 0 && rows[count - 1][count] == 0);
}

// Jumps past initialisers, and liberties with pointers.
const int warpSize = 32;
extern "C"__global__ void loose(void *out, const void *end) {
    int *cell = (int *)(out + 4 * (blockIdx.y * blockDim.y + threadIdx.y));
    switch (threadIdx.y) {
    case 0:
        const int size = end - out, lanes = warpSize;
        int *same = cell;
        *same = size + lanes;
        break;
    default:
        end -= 8;
        *cell = (4 + end > 0) + 10 * ((unsigned)end - (unsigned)out);
    }
}

// Device functions that the host may name.
__device__ constexpr int squared(int x) { return x * x; }
struct Plain {
    int value;
    __device__ Plain() = default;
};
static int sideless() {
    Plain plain;
    constexpr int nine = squared(3);
    decltype(device_only(0)) size = sizeof(device_only(0));
    return plain.value = nine + size;
}

#pragma clang diagnostic ignored "-Wreturn-type"
static int runs_off_its_end(int *flag) { *flag = 1; }

main() {
    Mirrored<int> out(32);
    sides << <1, 1 >> > (out.device);
    CHECK_EQUAL(out.download()[0], -62);
    CHECK_EQUAL(out[1], 530);
    CHECK_EQUAL(twice(1) + thrice(1) + shapes::Box<int>(2)(3), 11);
    store_kind<float> <<<1, 1 >> >(out.device);
    CHECK_EQUAL(out.download()[0], 1);

    Counter counter = {20};
    one_sided<<<1, 1>>>(out.device);
    CHECK_EQUAL(out.download()[0], 2013);
    CHECK_EQUAL(either(false, &counter), 1022);

    own_versions<<<1, 1>>>(out.device);
    CHECK_EQUAL(out.download()[0], 1023);

    shared_objects<32><<<1, 32>>>(out.device);
    out.download();
    for (int i = 0; i < 32; i++) CHECK_EQUAL(out[i], 4 * (31 - i) + 308);

    percents<<<1, 32>>>(out.device);
    out.download();
    for (int i = 0; i < 32; i++) CHECK_EQUAL(out[i], 2 * i + (i < 4 ? 100 : 0));

    pragmas<<<1, 1>>>(out.device, 3);
    CHECK_EQUAL(out.download()[0], 1436);

    loose<<<{1, 2}, {1, 2}>>>(out.device, out.device + 10);
    CHECK_EQUAL(out.download()[2], 72);
    CHECK_EQUAL(out[3], 321);
    CHECK_EQUAL(sideless(), 13);

    int flag = 0;
    runs_off_its_end(&flag);
    CHECK_EQUAL(flag, 1);
    CHECK_EQUAL(dependent(Table()), 17);
    variable_arrays(out.count);
    return check_finish();
}
