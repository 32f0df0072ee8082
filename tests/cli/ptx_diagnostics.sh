# Malformed inline PTX stops the build. What only a GPU can run is a warning, and stops only its own kernel.
cat >bad.cu <<'END'
__device__ int twice(int x) {
    asm("{ .reg .u32 t;\n  add.u32 t, %0, u;\n}" : "+r"(x));
    return x;
}
__global__ void k(int *p) { p[0] = twice(p[1]) + twice(p[2]); }
END
fails heddle-cc -c bad.cu
prints "bad.cu:2:5: error: malformed inline PTX: 'u' is not declared" 1
prints '^<inline asm>:2:18: note: here$' 1
prints '^ +\| {18}\^$' 1

cat >newer.cu <<'END'
#include <stdio.h>
__global__ void newer() { asm volatile("wgmma.fence.sync.aligned;"); }
__global__ void older(unsigned *p) { asm("mov.u32 %0, %%laneid;" : "=r"(*p)); }
int main() {
    unsigned *p;
    cudaMalloc(&p, sizeof *p);
    newer<<<1, 1>>>();
    printf("newer: %s\n", cudaGetErrorName(cudaGetLastError()));
    older<<<1, 1>>>(p);
    printf("older: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
END
succeeds heddle-cc newer.cu -o newer
prints "newer.cu:2:27: warning: this inline PTX cannot run on a CPU: 'wgmma.fence.sync.aligned' is newer than sm_80" 1
succeeds timeout 60 ./newer
prints "error: .*'wgmma.fence.sync.aligned' is newer than sm_80" 1
prints '^newer: cudaErrorNoKernelImageForDevice$'
prints '^older: cudaSuccess$'

printf '.version 8.0\n.target sm_80\n.address_size 64\n.entry k() { mov.u32 x, 1; }\n' >bad.ptx
fails heddle-cc -fatbin bad.ptx -o bad.image
prints "^bad.ptx:4:22: error: 'x' is not declared$" 1
[[ ! -e bad.image ]]
