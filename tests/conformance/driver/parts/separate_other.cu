// The second file of separate.cu.
#include "separate.cuh"

__device__ int counter = 5;
__constant__ int factors[2];
__managed__ int level = 7;

static __device__ int private_value;
static __global__ void private_kernel(int *out) { *out += private_value + 1000; }

__device__ int scaled(int x) { return x * factors[1]; }
__global__ void other_kernel(int *out) { *out = counter + level; }

int other_private_value(int *scratch) {
    int value = 20;
    cudaMemcpyToSymbol(private_value, &value, sizeof value);
    in_both_files<100><<<1, 1>>>(scratch);
    private_kernel<<<1, 1>>>(scratch);
    cudaMemcpy(&value, scratch, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}
