// Barriers beyond __syncthreads: over the largest grid that a cooperative launch allows, and between named
// warps.
// fibers: allowed
#include "check.h"

#include <cooperative_groups.h>

// Each round passes every value to the next block. Shared memory must stay each block's own meanwhile.
__global__ void rotate_through_grid(int *values, int rounds) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    __shared__ int owner;
    if (threadIdx.x == 0) owner = blockIdx.x;
    int own = grid.thread_rank(), value = own;
    for (int round = 0; round < rounds; round++) {
        values[(own + blockDim.x) % grid.size()] = value;
        grid.sync();
        value = values[own];
        grid.sync();
    }
    values[own] = value - owner * blockDim.x;
}

// The first warp feeds the second through one buffer, while the third has already left.
__global__ void produce_and_consume(int *out) {
    __shared__ int buffer[32];
    int lane = threadIdx.x % 32, sum = 0;
    if (threadIdx.x >= 64) return;
    for (int item = 1; item <= 10; item++) {
        if (threadIdx.x < 32) {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            buffer[lane] = item * lane;
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
            sum += buffer[31 - lane];
        }
    }
    if (threadIdx.x >= 32) out[lane] = sum;
}

static void test_grid_sync() {
    int threads = 96, rounds = 3, per_multiprocessor, multiprocessors;
    CHECK_CUDA(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, rotate_through_grid, threads, 0));
    CHECK_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    int blocks = per_multiprocessor * multiprocessors, count = blocks * threads;
    Mirrored<int> values(count);
    void *arguments[] = {&values.device, &rounds};
    CHECK_ERROR(cudaLaunchCooperativeKernel((void *)rotate_through_grid, blocks + 1, threads, arguments),
                cudaErrorCooperativeLaunchTooLarge);
    cudaGetLastError();
    CHECK_CUDA(cudaLaunchCooperativeKernel((void *)rotate_through_grid, blocks, threads, arguments));
    values.download();
    for (int i = 0; i < count; i++)
        CHECK_EQUAL(values[i], (i + rounds * (count - threads)) % count - i / threads * threads);
}

int main() {
    test_grid_sync();
    Mirrored<int> sums(32);
    produce_and_consume<<<1, 96>>>(sums.device);
    sums.download();
    for (int lane = 0; lane < 32; lane++) CHECK_EQUAL(sums[lane], 55 * (31 - lane));
    return check_finish();
}
