// The runtime as a guest: before main and after it, across fork, and after a kernel's fault.
#include "check.h"

#include <sys/wait.h>
#include <unistd.h>

__device__ int counter = 40;
__global__ void increment() { counter++; }
__global__ void store(int *place) { *place = 1; }

static int increment_and_read() {
    int value = 0;
    increment<<<1, 1>>>();
    CHECK_LAUNCH();
    CHECK_CUDA(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
}

template <class Body> static void in_child(Body body) {
    int status = -1;
    pid_t child = fork();
    if (!child) {
        body();
        _exit(check_finish());
    }
    waitpid(child, &status, 0);
    CHECK_EQUAL(status, 0);
}

static void note_status(cudaStream_t, cudaError_t status, void *out) { *(cudaError_t *)out = status; }

static void faults_stick() {
    void *memory;
    cudaError_t seen = cudaSuccess;
    increment_and_read();
    store<<<1, 1>>>((int *)16);
    bool queued = cudaStreamAddCallback(0, note_status, &seen, 0) == cudaSuccess;
    CHECK_ERROR(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    for (int i = 0; i < 1000 && queued && !*(volatile cudaError_t *)&seen; i++) usleep(1000);
    if (queued) CHECK_ERROR(seen, cudaErrorIllegalAddress);
    CHECK_ERROR(cudaGetLastError(), cudaErrorIllegalAddress);
    CHECK_ERROR(cudaMalloc(&memory, 4), cudaErrorIllegalAddress);
    increment<<<1, 1>>>();
    CHECK_ERROR(cudaGetLastError(), cudaErrorIllegalAddress);
    CHECK_CUDA(cudaDeviceReset());
    if (!check_device_is("gpu")) CHECK_EQUAL(increment_and_read(), 41);
}

static struct Global {
    Global() {
        in_child(faults_stick); // a child that was forked before the first call has a runtime of its own
        CHECK_EQUAL(increment_and_read(), 41);
    }
    ~Global() {
        // NVIDIA's driver has shut down by now.
        if (!check_device_is("gpu")) CHECK_EQUAL(increment_and_read(), 44);
        if (check_finish()) _exit(1);
    }
} global;

int main() {
    CHECK_EQUAL(increment_and_read(), 42);
    in_child([] {
        void *memory;
        CHECK_ERROR(cudaMalloc(&memory, 4), cudaErrorInitializationError);
        CHECK_ERROR(cudaDeviceSynchronize(), cudaErrorInitializationError);
    });
    CHECK_EQUAL(increment_and_read(), 43);
    return check_finish();
}
