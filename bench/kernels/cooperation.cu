// Kernels whose threads work together: shuffles, atomics, barriers, and waiting for other blocks.
#include "bench.h"

constexpr unsigned ALL = 0xffffffff;
constexpr int THREADS = 256, WARPS = THREADS / 32;

template <class Combine> __device__ float across_warp(float value, Combine combine) {
    for (int distance = 16; distance; distance /= 2)
        value = combine(value, __shfl_xor_sync(ALL, value, distance));
    return value;
}

template <class Combine> __device__ float across_block(float value, Combine combine) {
    __shared__ float of_warp[WARPS];
    value = across_warp(value, combine);
    __syncthreads();
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (int warp = 1; warp < WARPS; warp++) value = combine(value, of_warp[warp]);
    return value;
}

struct Add {
    __device__ float operator()(float a, float b) const { return a + b; }
};

__global__ void dot(int n, const float *a, const float *b, float *out) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    sum = across_warp(sum, Add());
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

// Every thread adds to the one result.
__global__ void dot_atomic(int n, const float *a, const float *b, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, a[i] * b[i]);
}

static void compare_dot(void (*kernel)(int, const float *, const float *, float *), int n, unsigned blocks) {
    Array<float> a(n, 0, 1), b(n, 0, 1);
    compare<float>(
        1, 0.05, [&](float *out) { *out = 0, kernel<<<blocks, THREADS>>>(n, a, b, out); },
        [&](float *out) { dot_loop(n, a, b, out); });
}

static void run_dot() { compare_dot(dot, 10000000, 1024); }
static void run_dot_atomic() { compare_dot(dot_atomic, 1000000, blocks_for(1000000, THREADS)); }

// A block for each row.
__global__ void softmax(int columns, const float *in, float *out) {
    in += size_t(blockIdx.x) * columns, out += size_t(blockIdx.x) * columns;
    float most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) most = fmaxf(most, in[i]);
    most = across_block(most, [](float a, float b) { return fmaxf(a, b); });
    for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += out[i] = expf(in[i] - most);
    sum = across_block(sum, Add());
    for (int i = threadIdx.x; i < columns; i += blockDim.x) out[i] /= sum;
}

static void run_softmax() {
    int rows = 2000, columns = 2000, n = rows * columns;
    Array<float> in(n, -5, 5);
    compare<float>(
        n, 1e-6, [&](float *out) { softmax<<<rows, THREADS>>>(columns, in, out); },
        [&](float *out) { softmax_loop(rows, columns, in, out); });
}

__global__ void warp_for_row(int rows, int columns, const float *matrix, const float *x, float *out) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    float sum = 0;
    for (int k = lane; k < columns; k += 32) sum += matrix[row * columns + k] * x[k];
    sum = across_warp(sum, Add());
    if (lane == 0) out[row] = sum;
}

__global__ void thread_for_row(int rows, int columns, const float *matrix, const float *x, float *out) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float sum = 0;
    for (int k = 0; k < columns; k++) sum += matrix[row * columns + k] * x[k];
    out[row] = sum;
}

static void compare_rows(void (*kernel)(int, int, const float *, const float *, float *), int rows_in_block) {
    int rows = 8000, columns = 2000;
    Array<float> matrix(size_t(rows) * columns, 0, 1), x(columns, 0, 1);
    compare<float>(
        rows, 1e-4,
        [&](float *out) {
            kernel<<<blocks_for(rows, rows_in_block), THREADS>>>(rows, columns, matrix, x, out);
        },
        [&](float *out) { row_products_loop(rows, columns, matrix, x, out); });
}

static void run_warp_for_row() { compare_rows(warp_for_row, WARPS); }
static void run_thread_for_row() { compare_rows(thread_for_row, THREADS); }

// A histogram straight in global memory.
__global__ void count(int n, const uint8_t *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&out[in[i] % BINS], 1);
}

static void run_count() {
    int n = 2000000;
    Array<uint8_t> in(n, 0, 256);
    compare<int>(
        BINS, 0,
        [&](int *out) {
            cudaMemset(out, 0, BINS * sizeof *out), count<<<blocks_for(n, THREADS), THREADS>>>(n, in, out);
        },
        [&](int *out) { count_loop(n, in, out); });
}

// A scan in one pass: each block waits for the total of those before it. A total of -1 is not there yet.
constexpr int SCAN_ROWS = 8;

__global__ void chained_scan(const int *in, volatile int *totals, int *out) {
    __shared__ int before[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sums[SCAN_ROWS], sum = 0;
    int first = (blockIdx.x * WARPS + warp) * SCAN_ROWS * 32 + lane;
    for (int row = 0; row < SCAN_ROWS; row++) {
        int value = in[first + 32 * row];
        for (int distance = 1; distance < 32; distance *= 2) {
            int lower = __shfl_up_sync(ALL, value, distance);
            if (lane >= distance) value += lower;
        }
        sums[row] = sum + value;
        sum = __shfl_sync(ALL, sums[row], 31);
    }
    if (lane == 0) before[warp] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        int total = 0;
        while (blockIdx.x > 0 && (total = totals[blockIdx.x - 1]) < 0) {
        }
        for (int &each : before) {
            total += each;
            each = total - each;
        }
        totals[blockIdx.x] = total;
    }
    __syncthreads();
    for (int row = 0; row < SCAN_ROWS; row++) out[first + 32 * row] = before[warp] + sums[row];
}

static void run_chained_scan() {
    int blocks = 4000, n = blocks * THREADS * SCAN_ROWS;
    Array<int> in(n, 0, 100), totals(blocks);
    compare<int>(
        n, 0,
        [&](int *out) {
            cudaMemset(totals, -1, blocks * sizeof(int)), chained_scan<<<blocks, THREADS>>>(in, totals, out);
        },
        [&](int *out) { prefix_loop(n, in, out); });
}

__global__ void bitonic(const int *in, int *out) {
    __shared__ int keys[THREADS];
    unsigned own = threadIdx.x;
    keys[own] = in[blockIdx.x * THREADS + own];
    for (unsigned size = 2; size <= THREADS; size *= 2) {
        for (unsigned distance = size / 2; distance; distance /= 2) {
            __syncthreads();
            unsigned other = own ^ distance;
            if (other > own && (keys[own] > keys[other]) == !(own & size)) {
                int key = keys[own];
                keys[own] = keys[other];
                keys[other] = key;
            }
        }
    }
    __syncthreads();
    out[blockIdx.x * THREADS + own] = keys[own];
}

static void run_bitonic() {
    int blocks = 2000, n = blocks * THREADS;
    Array<int> in(n, 0, 1e9);
    compare<int>(
        n, 0, [&](int *out) { bitonic<<<blocks, THREADS>>>(in, out); },
        [&](int *out) { sort_loop(n, THREADS, in, out); });
}

int main(int argc, char **argv) {
    return run_cases(argc, argv,
                     {CASE(dot), CASE(dot_atomic), CASE(softmax), CASE(warp_for_row), CASE(thread_for_row),
                      CASE(count), CASE(chained_scan), CASE(bitonic)});
}
