// Each kind of cooperative group, and the collectives over it.
// fibers: allowed
#include "expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

struct Span {
    short first;
    double last;
};

template <class Group> __device__ void collectives(const Group &group) {
    int rank = group.thread_rank(), size = group.size();
    auto join = [](Span a, Span b) { return Span{a.first, b.last}; };
    EXPECT(cg::reduce(group, rank - 3, cg::plus<int>()), size * (size - 1) / 2 - 3 * size);
    EXPECT(cg::reduce(group, 0.5f * rank, cg::greater<float>()), 0.5f * (size - 1));
    EXPECT(cg::reduce(group, 9u - rank, cg::less<unsigned>()), max(10 - size, 0));
    EXPECT(cg::inclusive_scan(group, rank), rank * (rank + 1) / 2);
    EXPECT(cg::exclusive_scan(group, 2ll), 2 * rank);
    Span span = cg::inclusive_scan(group, Span{short(rank + 1), 1.0 * rank}, join);
    EXPECT(span.first + span.last, 1 + rank);
    EXPECT(group.shfl(rank, size - 1), size - 1);
    EXPECT(group.any(rank == size - 1) != 0, true);
    EXPECT(group.all(rank != 0), 0);
    EXPECT(cg::invoke_one_broadcast(group, [](int x) { return x + 1; }, size), size + 1);
    group.sync();
}

template <class Group> __device__ void within_warp(const Group &group) {
    unsigned rank = group.thread_rank(), size = group.size(), everyone = ~0u >> (32 - size);
    int all_match;
    collectives(group);
    EXPECT(group.shfl_up(rank, 2), rank >= 2 ? rank - 2 : rank);
    EXPECT(group.shfl_down(rank, 2), rank + 2 < size ? rank + 2 : rank);
    EXPECT(group.ballot(rank % 2), 0xaaaaaaaa & everyone);
    EXPECT(group.match_any(rank % 2), (0x55555555u << rank % 2) & everyone);
    EXPECT(group.match_all(7, all_match), everyone);
}

__device__ int sum_through(cg::thread_group group, int *cells) {
    int *own = cells + cg::this_thread_block().thread_rank() - group.thread_rank(), sum = 0;
    own[group.thread_rank()] = group.thread_rank();
    group.sync();
    for (unsigned i = 0; i < group.size(); i++) sum += own[i];
    group.sync();
    return sum;
}

__global__ void partitions() {
    __shared__ int cells[64];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto four = cg::tiled_partition<4>(warp);
    unsigned t = block.thread_rank(), lane = t % 32;
    EXPECT(warp.meta_group_rank() * 32 + four.meta_group_rank() * 4 + four.thread_rank(), t);
    EXPECT(four.meta_group_size(), 8);
    within_warp(warp);
    within_warp(four);

    cg::coalesced_group third = cg::labeled_partition(warp, lane % 3);
    EXPECT(third.thread_rank(), lane / 3);
    EXPECT(third.meta_group_size(), 3);
    within_warp(third);
    EXPECT(cg::tiled_partition(third, 4).size(), lane < 24 ? 4 : third.size() - 8);
    EXPECT(cg::binary_partition(warp, lane < 5).size(), lane < 5 ? 5 : 27);
    if (lane % 7 == 1) EXPECT(cg::coalesced_threads().shfl(lane, 0) % 7, 1);

    EXPECT(sum_through(block, cells), 63 * 64 / 2);
    EXPECT(sum_through(cg::tiled_partition(block, 16), cells), 15 * 16 / 2);
    EXPECT(sum_through(four, cells), 6);
}

__global__ void wide_tiles() {
    auto half = cg::tiled_partition<128>(cg::this_thread_block());
    if (half.meta_group_rank() == 0) collectives(half);
    else collectives(cg::tiled_partition<64>(half));
}

__global__ void copy(const char *source) {
    alignas(4) __shared__ char staged[200];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, staged, source, 100);
    cg::memcpy_async(block, staged + 100, 100, source + 1, 99);
    cg::wait(block);
    for (int i = threadIdx.x; i < 199; i += blockDim.x) EXPECT(staged[i], i < 100 ? i : i - 99);
}

__global__ void whole_grid(unsigned *cells) {
    cg::grid_group grid = cg::this_grid();
    for (unsigned round = 0; round < 3; round++) {
        cells[grid.thread_rank()] = grid.block_rank() + round;
        grid.sync();
        EXPECT(cells[grid.size() - 1 - grid.thread_rank()],
               grid.num_blocks() - 1 - grid.block_rank() + round);
        cg::sync(grid);
    }
}

int main() {
    EXPECT_OF(partitions<<<1, dim3(16, 4)>>>());
    EXPECT_OF(wide_tiles<<<1, 256>>>());

    Mirrored<char> source(100);
    for (int i = 0; i < 100; i++) source[i] = i;
    EXPECT_OF(copy<<<1, 40>>>(source.upload()));

    Mirrored<unsigned> cells(2 * 40);
    void *arguments[] = {&cells.device};
    EXPECT_OF(CHECK_CUDA(cudaLaunchCooperativeKernel((void *)whole_grid, 2, 40, arguments)));
    return check_finish();
}
