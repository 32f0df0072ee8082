// Separate compilation: functions, kernels and variables of another file, and static ones of the same name.
// flags: -rdc=true parts/separate_other.cu
#include "check.h"
#include "parts/separate.cuh"

static __device__ int private_value;
static __global__ void private_kernel(int *out) { *out = scaled(private_value) + atomicAdd(&counter, 1); }

int main() {
    Mirrored<int> out(1);
    int values[] = {2, 3};
    CHECK_CUDA(cudaMemcpyToSymbol(factors, values, sizeof values));
    CHECK_CUDA(cudaMemcpyToSymbol(private_value, values, sizeof(int)));
    CHECK_EQUAL(other_private_value(out.device), 1120);

    private_kernel<<<1, 1>>>(out.device);
    CHECK_EQUAL(out.download()[0], 11);
    level += 100;
    other_kernel<<<1, 1>>>(out.device);
    CHECK_EQUAL(out.download()[0], 113);
    in_both_files<100><<<1, 1>>>(out.device);
    CHECK_EQUAL(out.download()[0], 100);
    return check_finish();
}
