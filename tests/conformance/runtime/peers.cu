// Several devices: each has its own variables, streams and faults, and they can reach each other's memory.
// devices: cpu
// environment: HEDDLE_DEVICE=cpu:2,emu
// fibers: allowed
#include "check.h"

__device__ int own = 1;
__managed__ int common = 0;
__global__ void add(int *place, int amount) {
    own += amount;
    common += amount;
    *place += amount;
}

int main() {
    int devices, can, value, *memory[3];
    cudaStream_t streams[3];
    cudaEvent_t done[3];
    CHECK_CUDA(cudaGetDeviceCount(&devices));
    if (!CHECK_EQUAL(devices, 3)) return check_finish();
    for (int i = 0; i < 3; i++) {
        CHECK_CUDA(cudaSetDevice(i));
        CHECK_CUDA(cudaMalloc(&memory[i], 4));
        CHECK_CUDA(cudaMemset(memory[i], 0, 4));
        CHECK_CUDA(cudaStreamCreate(&streams[i]));
        CHECK_CUDA(cudaEventCreate(&done[i]));
        CHECK_CUDA(cudaDeviceCanAccessPeer(&can, i, 0));
        CHECK_EQUAL(can, i != 0);
        if (i) CHECK_CUDA(cudaDeviceEnablePeerAccess(0, 0));
        if (i) CHECK_CUDA(cudaStreamWaitEvent(streams[i], done[i - 1]));
        add<<<1, 1, 0, streams[i]>>>(memory[0], 10 << i);
        CHECK_CUDA(cudaEventRecord(done[i], streams[i]));
    }
    CHECK_CUDA(cudaMemcpyPeer(memory[1], 1, memory[0], 0, 4));
    CHECK_CUDA(cudaMemcpy(&value, memory[1], 4, cudaMemcpyDeviceToHost));
    CHECK(value == 70 && common == 70);

    CHECK_ERROR(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
    CHECK_ERROR(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);
    CHECK_ERROR(cudaEventRecord(done[0], streams[1]), cudaErrorInvalidResourceHandle);
    add<<<1, 1, 0, streams[0]>>>(memory[0], 1);
    CHECK_ERROR(cudaGetLastError(), cudaErrorInvalidResourceHandle);
    add<<<1, 1>>>(nullptr, 0);
    CHECK_ERROR(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    CHECK_CUDA(cudaDeviceReset());

    for (int i = 0; i < 3; i++) {
        char id[16];
        cudaPointerAttributes attributes;
        CHECK_CUDA(cudaSetDevice(i));
        CHECK_CUDA(cudaMemcpyFromSymbol(&value, own, 4));
        CHECK_EQUAL(value, i < 2 ? 1 + (10 << i) : 1);
        CHECK_CUDA(cudaPointerGetAttributes(&attributes, memory[i]));
        CHECK_EQUAL(attributes.device, i < 2 ? i : cudaInvalidDeviceId);
        CHECK_CUDA(cudaDeviceGetPCIBusId(id, sizeof id, i));
        CHECK_CUDA(cudaDeviceGetByPCIBusId(&value, id));
        CHECK_EQUAL(value, i);
    }
    return check_finish();
}
