# OpenMP in the host code of a CUDA file shares one runtime with GCC's, however the program is linked.
cat >threads.cu <<'END'
#include <omp.h>
#include <stdio.h>
__global__ void add(int *total, int amount) { atomicAdd(total, amount); }
int main() {
    int *total;
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    omp_set_num_threads(3);
#pragma omp parallel
    add<<<1, 1>>>(total, 1 << omp_get_thread_num());
    cudaDeviceSynchronize();
    printf("%d\n", *total);
}
END
heddle-cc -c -Xcompiler -fopenmp threads.cu
succeeds heddle-cc threads.o -Xcompiler -fopenmp -lgomp -run
prints '^7$'
succeeds heddle exec g++ threads.o -Wl,--no-as-needed -lgomp -lcudart -o by-gcc
succeeds ./by-gcc
prints '^7$'
