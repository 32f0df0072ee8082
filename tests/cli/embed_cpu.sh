# A program built with --embed-cpu runs its kernels, in blocks of any shape, where there is no compiler.
conformance=$HEDDLE_SOURCE/tests/conformance
cp -L "$HEDDLE_BUILD"/lib/libheddle.so* .
alone=(env LD_LIBRARY_PATH="$PWD" HEDDLE_DEVICE=cpu HEDDLE_EXPLAIN=1 HEDDLE_CACHE="$PWD/empty")

for name in engine/waiting language/threads_and_memory; do
    heddle-cc --embed-cpu=x86-64-v2 -I "$conformance" "$conformance/$name.cu" -o program
    succeeds "${alone[@]}" ./program
    prints ': simd 4 lanes.*, embedded for x86-64-v2$'
    prints 'heddle-compiler' 0
done

cat >twice.cu <<'END'
#include <cstdio>
__global__ void twice(int *p) { p[threadIdx.y * blockDim.x + threadIdx.x] = 2 * threadIdx.x + threadIdx.y; }
int main() {
    int *p;
    cudaMallocManaged(&p, 400);
    twice<<<1, dim3(10, 10)>>>(p);
    printf("%s ", cudaGetErrorName(cudaGetLastError()));
    cudaDeviceSynchronize();
    printf("%d\n", p[99]);
}
END
heddle-cc twice.cu -o plain
succeeds "${alone[@]}" ./plain
prints 'cannot run .*heddle-compiler.*--embed-cpu'
prints '^cudaErrorNoKernelImageForDevice 0$'

# The best of several instruction sets is taken, HEDDLE_ISA caps it, and a compiler at hand is better still.
heddle-cc -rdc=true --embed-cpu=x86-64-v{2,3,4} twice.cu -o several
best=x86-64-v2
if grep -qw avx2 /proc/cpuinfo; then best=x86-64-v3; fi
if grep -qw avx512vl /proc/cpuinfo; then best=x86-64-v4; fi
succeeds "${alone[@]}" ./several
prints "embedded for $best"
prints '^cudaSuccess 27$'
succeeds "${alone[@]}" HEDDLE_ISA=x86-64-v2 ./several
prints 'embedded for x86-64-v2'
succeeds env HEDDLE_DEVICE=cpu HEDDLE_EXPLAIN=1 ./several
prints 'embedded' 0
prints '^cudaSuccess 27$'

fails heddle-cc --embed-cpu=pentium twice.cu
prints 'x86-64-v3'
