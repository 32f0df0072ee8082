// What separate.cu and parts/separate_other.cu share.
#pragma once

extern __device__ int counter;
extern __constant__ int factors[2];
extern __managed__ int level;

__device__ int scaled(int x);
__global__ void other_kernel(int *out);
int other_private_value(int *scratch);

template <int n> __global__ void in_both_files(int *out) { *out = n; }
