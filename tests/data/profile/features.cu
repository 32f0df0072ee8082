// A kernel for each counter and finding that kernels.cu lacks, and all that a timeline shows. An argument
// chooses a way to end: "crash", "hang" or "many".
#include <nvtx3/nvToolsExtCudaRt.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

template <class T> struct Box {};
__constant__ float weights[32];

// </script><script>document.title = "injected"</script> <b id="injected">
template <class T> __global__ void constants(float *out) { out[threadIdx.x] = weights[threadIdx.x % 8]; }
__global__ void contended(int *sum) { atomicAdd(sum + threadIdx.x % 2, 1); }

__global__ void divergent(double *out) {
    double x = out[threadIdx.x];
#pragma unroll 1
    for (unsigned turn = 0; turn < threadIdx.x % 32; turn++) x = fma(x, x, 1.0);
    out[threadIdx.x] = x;
}

__global__ void local_array(int *out, int index) {
    int counts[8] = {};
    counts[out[threadIdx.x] & 7]++;
    out[threadIdx.x] = counts[index];
}

// Only at run time is it known where the pointer leads.
__global__ void either_space(float *out) {
    __shared__ float own[64 * 32];
    float *volatile place = threadIdx.x < 32 ? own : out;
    place[threadIdx.x * 32] = 1;
    __syncthreads();
}

__global__ void hoarding(float *out) {
    extern __shared__ float hoard[];
    out[threadIdx.x] = hoard[threadIdx.x];
}

// The software sampler's loads are no requests to global memory.
__global__ void sampling(float *out, cudaTextureObject_t texture) {
    out[threadIdx.x] = tex1Dfetch<float>(texture, 64 + 9 * threadIdx.x);
}

// It runs on fibers.
__global__ void locking(int *lock, volatile int *sum) {
    while (atomicCAS(lock, 0, 1)) continue;
    *sum = *sum + 1;
    atomicExch(lock, 0);
}

__global__ void hang(volatile int *started) {
    for (*started = 1; *started;) continue;
}

int main(int argc, char **argv) {
    const char *ending = argc > 1 ? argv[1] : "";
    nvtxRangeId_t whole = nvtxRangeStartW(L"café");
    nvtxRangePush("</script>\"\xff");
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    nvtxNameCudaStream(stream, "<b id=\"injected\">");
    int *memory, sum = 0;
    cudaMalloc(&memory, 1 << 16);
    cudaMemsetAsync(memory, 0, 1 << 16, stream);
    locking<<<1, 32>>>(memory, memory + 1);
    cudaMemcpy(&sum, memory + 1, sizeof sum, cudaMemcpyDefault);
    for (int i = 0; i < 3; i++) constants<Box<Box<int>>><<<1, 64, 0, stream>>>((float *)memory);
    contended<<<2, 32>>>(memory);
    divergent<<<1, 32>>>((double *)memory);
    local_array<<<1, 32>>>(memory, 3);
    either_space<<<1, 64>>>((float *)memory);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 1 << 16};
    cudaTextureDesc plain = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &plain, nullptr);
    sampling<<<1, 32>>>((float *)memory, texture);
    hoarding<<<200, 64, 48000>>>((float *)memory);
    cudaDeviceSynchronize();
    nvtxRangePop();
    nvtxMark("done");
    nvtxRangeEnd(whole);
    printf("sum %d\n", sum);
    fflush(stdout);
    if (!strcmp(ending, "crash")) raise(SIGKILL);
    for (int i = 0; !strcmp(ending, "many") && i < 1000000; i++) contended<<<1, 32>>>(memory);
    if (!strcmp(ending, "hang")) {
        volatile int *started;
        cudaMallocHost((void **)&started, sizeof *started);
        *started = 0;
        hang<<<1, 1>>>(started);
        while (!*started) usleep(1000);
        kill(getppid(), SIGINT);
    }
    return cudaDeviceSynchronize();
}
