// Kernels of many kinds, each launched once. counts.tsv holds what Nsight Compute counted for them on an
// H200.
#include <initializer_list>

const int N = 256, COUNT = N * N;

struct Particle {
    float x, y, z, mass, charge;
};

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" {

// Global memory

__global__ void shifted_bytes(const char *in, char *out) { out[global_index()] = in[global_index() + 5]; }
__global__ void strided_doubles(const double *in, double *out) {
    out[global_index()] = in[3 * global_index()];
}
__global__ void reversed(const float *in, float *out) { out[COUNT - global_index()] = in[global_index()]; }
__global__ void gather(const int *index, const float *in, float *out) {
    out[global_index()] = in[index[global_index()]];
}
__global__ void scatter(const int *index, const float *in, float *out) {
    out[index[global_index()]] = in[global_index()];
}
__global__ void wide_gather(const int *index, const float4 *in, float4 *out) {
    out[global_index()] = in[index[global_index()] % 64];
}

__global__ void array_of_structures(Particle *particles) {
    Particle &own = particles[global_index()];
    own.x += own.mass * own.charge;
}

__global__ void vector_fields(const float4 *in, const float2 *pairs, float *out) {
    float4 v = in[global_index()];
    float2 w = pairs[global_index()];
    out[global_index()] = v.x * v.y + v.z * v.w + w.x * w.y;
}

__global__ void row_sums(const float *in, float *out, int n) {
    float sum = 0;
    for (int column = 0; column < n; column++) sum += in[global_index() * n + column];
    out[global_index()] = sum;
}

__global__ void grid_stride(const float *in, float *out, int n) {
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) out[i] += in[i];
}

__global__ void five_points(const float *__restrict__ in, float *__restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * N + x;
    if (x > 0 && y > 0 && x < N - 1 && y < N - 1)
        out[i] = in[i - N] + in[i - 1] + in[i] + in[i + 1] + in[i + N];
}

__global__ void ragged_lists(const int *index, const float *in, float *out) {
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < index[global_index()] % 7; k++) sum += in[k * COUNT / 2 + global_index()];
    out[global_index()] = sum;
}

__global__ void odd_and_even(const float *in, float *out, float *other) {
    int i = global_index();
    if (i % 2) out[i] = sqrtf(in[i]);
    else if (i % 3) other[i / 2] = 1;
}

__global__ void search(const int *index, const int *sorted, int *out) {
    int low = 0, high = COUNT, wanted = index[global_index()];
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] + middle < wanted) low = middle + 1;
        else high = middle;
    }
    out[global_index()] = low;
}

// Shared memory

__global__ void interleaved_sum(const float *in, float *out) {
    __shared__ float partial[N];
    partial[threadIdx.x] = in[global_index()];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        unsigned i = 2 * step * threadIdx.x;
        if (i < blockDim.x) partial[i] += partial[i + step];
    }
    if (!threadIdx.x) out[blockIdx.x] = partial[0];
}

__global__ void shuffled_sum(const float *in, float *out) {
    __shared__ float partial[N / 32];
    float sum = in[global_index()];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < N / 32) out[blockIdx.x * (N / 32) + threadIdx.x] = partial[threadIdx.x];
}

__global__ void tree_scan(const int *in, int *out) {
    extern __shared__ int sums[];
    sums[2 * threadIdx.x] = in[2 * global_index()];
    sums[2 * threadIdx.x + 1] = in[2 * global_index() + 1];
    for (unsigned active = blockDim.x, step = 1; active; active /= 2, step *= 2) {
        __syncthreads();
        if (threadIdx.x < active)
            sums[step * (2 * threadIdx.x + 2) - 1] += sums[step * (2 * threadIdx.x + 1) - 1];
    }
    __syncthreads();
    out[global_index()] = sums[threadIdx.x];
}

__global__ void bitonic_sort(const int *in, int *out) {
    __shared__ int keys[2 * N];
    for (int half = 0; half < 2; half++)
        keys[half * N + threadIdx.x] = in[(2 * blockIdx.x + half) * N + threadIdx.x];
    for (unsigned size = 2; size <= 2 * N; size *= 2) {
        for (unsigned step = size / 2; step; step /= 2) {
            __syncthreads();
            unsigned i = 2 * threadIdx.x - (threadIdx.x & (step - 1));
            int a = keys[i], b = keys[i + step];
            if ((a > b) == !(i & size)) keys[i] = b, keys[i + step] = a;
        }
    }
    __syncthreads();
    out[global_index()] = keys[threadIdx.x];
}

__global__ void table_lookup(const int *index, const float *in, float *out) {
    __shared__ float table[N];
    table[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[global_index()] = table[index[global_index()] % N];
}

__global__ void tile_product(const float *a, const float *b, float *out) {
    __shared__ float left[16][16], right[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < 64; start += 16) {
        left[y][x] = a[row * N + start + x];
        right[x][y] = b[(start + y) * N + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += left[y][k] * right[x][k];
        __syncthreads();
    }
    out[row * N + column] = sum;
}

__global__ void blur(const float *in, float *out) {
    __shared__ float tile[18][18];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = in[(blockIdx.y * 16 + i / 18) * N + blockIdx.x * 16 + i % 18];
    __syncthreads();
    float sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) sum += tile[threadIdx.y + dy][threadIdx.x + dx];
    out[(blockIdx.y * 16 + threadIdx.y) * N + blockIdx.x * 16 + threadIdx.x] = sum;
}

__global__ void histogram(const int *index, int *out) {
    __shared__ int bins[N];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[index[global_index()] % N], 1);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
}

// Each thread writes one place and reads another's, `Stride` elements apart; `Share` threads read the same
// one.
template <class T, int Stride, int Share> __device__ void exchange(const T *in, T *out) {
    __shared__ T cells[N * Stride];
    cells[threadIdx.x * Stride] = in[global_index()];
    __syncthreads();
    out[global_index()] = cells[(threadIdx.x ^ 64) / Share * Stride];
}

#define EXCHANGE(name, T, stride, share) \
    extern "C" __global__ void name(const T *in, T *out) { exchange<T, stride, share>(in, out); }
EXCHANGE(exchange_bytes, char, 64, 1)
EXCHANGE(exchange_floats, float, 6, 2)
EXCHANGE(exchange_doubles, double, 1, 1)
EXCHANGE(exchange_strided_doubles, double, 4, 1)
EXCHANGE(exchange_paired_doubles, double, 2, 2)
EXCHANGE(exchange_vectors, float4, 1, 1)
EXCHANGE(exchange_strided_vectors, float4, 2, 1)
EXCHANGE(exchange_paired_vectors, float4, 4, 4)

template <class T> static T *as(void *memory) { return (T *)memory; }

int main() {
    static int numbers[2 * COUNT];
    unsigned state = 1;
    for (int &number : numbers) number = (state = state * 1664525 + 1013904223) >> 16;
    int *index;
    float *in, *out;
    cudaMalloc(&index, sizeof numbers);
    cudaMalloc(&in, 32 * COUNT);
    cudaMalloc(&out, 32 * COUNT);
    cudaMemcpy(index, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaMemset(in, 0, 32 * COUNT);
    dim3 tiles(16, 16);

    shifted_bytes<<<N, N>>>(as<char>(in), as<char>(out));
    strided_doubles<<<N, N>>>(as<double>(in), as<double>(out));
    reversed<<<N, N>>>(in, out);
    gather<<<N, N>>>(index, in, out);
    scatter<<<N, N>>>(index, in, out);
    wide_gather<<<N, N>>>(index, as<float4>(in), as<float4>(out));
    array_of_structures<<<N, N>>>(as<Particle>(out));
    vector_fields<<<N, N>>>(as<float4>(in), as<float2>(in), out);
    row_sums<<<4, 100>>>(in, out, 101);
    grid_stride<<<7, 96>>>(in, out, COUNT - 11);
    five_points<<<dim3(N / 8, N / 8), dim3(8, 8)>>>(in, out);
    ragged_lists<<<N, N>>>(index, in, out);
    odd_and_even<<<N, N>>>(in, out, out + COUNT);
    search<<<N, N>>>(index, as<int>(in), as<int>(out));
    interleaved_sum<<<N, N>>>(in, out);
    shuffled_sum<<<N, N>>>(in, out);
    tree_scan<<<N, N, 2 * N * sizeof(int)>>>(index, as<int>(out));
    bitonic_sort<<<N, N>>>(index, as<int>(out));
    table_lookup<<<N, N>>>(index, in, out);
    tile_product<<<tiles, tiles>>>(in, in, out);
    blur<<<tiles, tiles>>>(in, out);
    histogram<<<N, N>>>(index, as<int>(out));
    exchange_bytes<<<N, N>>>(as<char>(in), as<char>(out));
    exchange_floats<<<N, N>>>(in, out);
    for (auto kernel : {exchange_doubles, exchange_strided_doubles, exchange_paired_doubles})
        kernel<<<N, N>>>(as<double>(in), as<double>(out));
    for (auto kernel : {exchange_vectors, exchange_strided_vectors, exchange_paired_vectors})
        kernel<<<N, N>>>(as<float4>(in), as<float4>(out));
    return cudaDeviceSynchronize() != cudaSuccess;
}
