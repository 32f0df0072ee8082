# A kernel that fails gives CUDA's error and a line that names it, and the process lives on.
cat >failures.cu <<'END'
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__global__ void stray(int *pointer) { pointer[threadIdx.x] = 1; }
__device__ int descend(int depth) {
    volatile int frame[64] = {depth};
    return depth < 0 ? 0 : descend(depth + 1) + frame[depth % 64];
}
__global__ void bottomless(int *out) { *out = descend(0); }
__global__ void trapping() { if (blockIdx.x == 2 && threadIdx.x == 5) __trap(); }
__global__ void asserting() { assert(threadIdx.x != 7); }
__global__ void stuck() {
    if (threadIdx.x < 16) __syncwarp();
    else __syncthreads();
}
__global__ void printing(const char *text) { printf("%s %5.2f %lld\n", text ? text : "thread", 0.5f, 1LL << 40); }

static void on_fault(int) { _exit(write(1, "host handler\n", 13) < 0); }

int main(int, char **argv) {
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    if (is("chain")) signal(SIGSEGV, on_fault);
    int *out;
    cudaMalloc(&out, 1024);
    if (is("stray")) stray<<<100, 64>>>((int *)256);
    else if (is("bottomless")) bottomless<<<4, 32>>>(out);
    else if (is("trapping")) trapping<<<4, 32>>>();
    else if (is("asserting")) asserting<<<1, 32>>>();
    else if (is("stuck")) stuck<<<1, 32>>>();
    else if (is("printing")) printing<<<2, 2>>>(nullptr);
    else if (is("bad-string")) printing<<<2, 2>>>((char *)256);
    else stray<<<1, 64>>>(out);
    cudaError_t first = cudaDeviceSynchronize();
    printf("%s, then %s\n", cudaGetErrorName(first), cudaGetErrorName(cudaMalloc(&out, 4)));
    fflush(stdout);
    if (is("chain") || is("host")) *(volatile int *)256 = 0;
}
END
heddle-cc failures.cu -o failures

fails_with() {
    succeeds timeout 60 ./failures "$1"
    prints "^$2, then $2\$"
    prints "$3" 1
}

for HEDDLE_DEVICE in cpu emu; do
    fails_with stray cudaErrorIllegalAddress '^heddle: kernel stray, block .*: illegal memory access at 0x'
    fails_with bottomless cudaErrorIllegalAddress '^heddle: kernel bottomless, .*: stack overflow'
    fails_with bad-string cudaErrorIllegalAddress '^heddle: kernel printing, .*: illegal memory access'
    fails_with trapping cudaErrorLaunchFailure '^heddle: kernel trapping, block \(2,0,0\): thread \(5,0,0\) trapped'
    fails_with asserting cudaErrorAssert \
        '^failures.cu:14: void asserting\(\): block: \[0,0,0\], thread: \[7,0,0\] Assertion `threadIdx.x != 7` failed\.$'
    succeeds ./failures printing
    prints '^thread  0.50 1099511627776$' 4
done

HEDDLE_DEVICE=emu
fails_with stuck cudaErrorLaunchFailure '^heddle: kernel stuck, .*deadlock: thread 0 waits for the lanes .* thread 16 waits at barrier 0'

# A fault outside kernels is still the host program's.
succeeds ./failures chain
prints '^host handler$'
ulimit -c 0
fails ./failures host
((status == 128 + 11))
