// The program that tests/cli/debug*.sh debug. They find its lines by the comments.
#include <assert.h>
#include <stdio.h>
#include <string.h>

struct Options {
    int scale;
    float bias;
};

__device__ int launches = 7;
__constant__ float weights[3] = {1, 2, 3};

__device__ int scaled(int value, int by) {
    return value * by; // product
}

__global__ void reduce(int *out, Options options) { // libheddle has a function of this name too
    __shared__ int tile[64];
    extern __shared__ float extra[];
    int t = threadIdx.x;                             // first
    tile[t] = scaled(t + blockIdx.x, options.scale); // fill
    extra[t] = t * weights[1];
    __syncthreads();           // barrier
    int mirror = tile[63 - t]; // after
    out[blockIdx.x * 64 + t] = mirror + launches;
}

template <class T> __global__ void faulty(T *out, char how) {
    int t = threadIdx.x;
    if (how == 'a') assert(t != 3);          // asserts
    if (how == 'n' && t == 4) *(T *)8ul = 1; // faults
    if (how == 'o') out[t * 100] = 1;        // overruns
    if (how == 'd' && t < 8) __syncwarp();   // waits
    if (how == 'd' && t >= 8) __syncthreads();
}

int main(int argc, char **argv) {
    int *out, first;
    dim3 blockDim(64); // host
    cudaMalloc(&out, 8 * 64 * sizeof *out);
    if (argc > 1 && strcmp(argv[1], "host-access") == 0) first = *(volatile int *)out; // peeks
    else if (argc > 1 && strcmp(argv[1], "crash") == 0) *(volatile int *)8ul = 1;      // crashes
    else if (argc > 1) faulty<<<1, 32>>>(out, argv[1][0]);
    reduce<<<8, blockDim, 256>>>(out, Options{10, 0.5f}); // launch
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("first = %d\n", first);
}
