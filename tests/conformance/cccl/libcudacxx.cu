// libcu++ on the device: scoped atomics, barriers, pipelines and semaphores, alone and with groups.
// fibers: allowed
// suite: full
// tidy: skip
// tidy: skip
#include "expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/complex>
#include <cuda/std/span>

namespace cg = cooperative_groups;

const int THREADS = 64;

struct Totals {
    cuda::atomic<int, cuda::thread_scope_device> sum;
    cuda::atomic<short> narrow;
    float greatest;
    int guarded, tickets;
};

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

__global__ void atomics(Totals *totals, int *owners) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::reduce_update_async(warp, totals->sum, (int)threadIdx.x, cg::plus<int>());
    totals->narrow.fetch_sub(1);
    cuda::atomic_ref<float, cuda::thread_scope_device>(totals->greatest).fetch_max(threadIdx.x / 2.0f);
    cuda::atomic_ref<int, cuda::thread_scope_device> tickets(totals->tickets);
    owners[cg::exclusive_scan_update(warp, tickets, 1)] += 1;
    lock.acquire();
    totals->guarded++;
    lock.release();
    EXPECT(cuda::std::abs(cuda::std::complex<float>(hidden(3.0f), 4)), 5);
}

__global__ void barriers(cuda::std::span<const int> input) {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int staged[THREADS];
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    for (size_t first = 0; first < input.size(); first += THREADS) {
        cuda::memcpy_async(block, staged, &input[first], sizeof staged, barrier);
        barrier.arrive_and_wait();
        EXPECT(staged[THREADS - 1 - threadIdx.x], first + THREADS - 1 - threadIdx.x);
        barrier.wait(barrier.arrive());
    }
}

__global__ void pipelines(cuda::std::span<const int> input) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int staged[2][THREADS];
    cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    size_t batches = input.size() / THREADS;
    for (size_t used = 0, fetched = 0; used < batches; used++) {
        for (; fetched < batches && fetched < used + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, staged[fetched % 2], &input[fetched * THREADS], sizeof staged[0],
                               pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        EXPECT(staged[used % 2][threadIdx.x ^ 33], used * THREADS + (threadIdx.x ^ 33));
        pipeline.consumer_release();
    }
}

int main() {
    Mirrored<Totals> totals(1);
    Mirrored<int> numbers(3 * THREADS);
    EXPECT_OF(atomics<<<3, THREADS>>>(totals.device, numbers.device));
    totals.download();
    numbers.download();
    CHECK_EQUAL(totals[0].sum.load(), 3 * THREADS * (THREADS - 1) / 2);
    CHECK_EQUAL(totals[0].narrow.load(), -3 * THREADS);
    CHECK_EQUAL(totals[0].greatest, 31.5);
    CHECK_EQUAL(totals[0].guarded, 3 * THREADS);
    for (size_t i = 0; i < numbers.count; i++) {
        CHECK_EQUAL(numbers[i], 1);
        numbers[i] = i;
    }
    cuda::std::span<const int> input(numbers.upload(), numbers.count);
    EXPECT_OF(barriers<<<2, THREADS>>>(input));
    EXPECT_OF(pipelines<<<2, THREADS>>>(input));
    return check_finish();
}
