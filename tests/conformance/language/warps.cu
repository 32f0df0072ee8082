// Shuffles, votes, matches and reductions, over whole warps and parts of them.
#include "expect.h"

const unsigned WHOLE = 0xffffffff;

// A value that fills its type, and tells its lane.
template <class T> __device__ T value_of(int lane) { return T(lane * 0x100000003ll - 77); }

template <class T> __device__ void shuffles(int width) {
    int lane = threadIdx.x % 32, first = lane / width * width, within = lane - first;
    T mine = value_of<T>(lane);
    EXPECT(__shfl_sync(WHOLE, mine, lane + 3, width), value_of<T>(first + (lane + 3) % width));
    EXPECT(__shfl_sync(WHOLE, mine, -1, width), value_of<T>(first + width - 1));
    EXPECT(__shfl_up_sync(WHOLE, mine, 3, width), value_of<T>(within >= 3 ? lane - 3 : lane));
    EXPECT(__shfl_down_sync(WHOLE, mine, 3, width), value_of<T>(within + 3 < width ? lane + 3 : lane));
    EXPECT(__shfl_xor_sync(WHOLE, mine, 9, width), value_of<T>((lane ^ 9) < first + width ? lane ^ 9 : lane));
}

__global__ void shuffle(int width) {
    shuffles<int>(32);
    shuffles<unsigned long>(8);
    shuffles<long long>(width);
    shuffles<float>(width);
    shuffles<double>(2);

    int lane = threadIdx.x % 32, only_in_first;
    if (lane == 0) only_in_first = hidden(42);
    EXPECT(__shfl_sync(WHOLE, only_in_first, 0), 42);
    EXPECT(__shfl_down(lane, 1), min(lane + 1, 31));
    EXPECT(__shfl_xor(0.5f * lane, 1), 0.5f * (lane ^ 1));
    EXPECT(__ballot(lane < 4), 15);
}

// The lanes in `mask` work together.
__device__ void collectives(unsigned mask) {
    int lane = threadIdx.x % 32, lowest = __ffs(mask) - 1, highest = 31 - __clz(mask), all_match, sum = 0;
    unsigned same = 0;
    for (int other = 0; other < 32; other++)
        if (mask >> other & 1) sum += other - 20, same |= unsigned(other % 5 == lane % 5) << other;

    EXPECT(__ballot_sync(mask, lane & 2) & mask, 0xcccccccc & mask);
    EXPECT(__any_sync(mask, lane == highest) != 0, true);
    EXPECT(__any_sync(mask, 0), 0);
    EXPECT(__all_sync(mask, lane + 1) != 0, true);
    EXPECT(__all_sync(mask, lane != lowest), 0);
    EXPECT(__uni_sync(mask, 0) != 0, true);
    EXPECT(__uni_sync(mask, lane == lowest), 0);
    EXPECT(__shfl_sync(mask, lane, highest), highest);
    EXPECT(__match_any_sync(mask, lane % 5), same);
    EXPECT(__match_any_sync(mask, (long long)(lane % 5) << 40), same);
    EXPECT(__match_all_sync(mask, 2.5, &all_match), mask);
    EXPECT(all_match != 0, true);
    EXPECT(__match_all_sync(mask, lane, &all_match), 0);
    EXPECT(all_match, 0);
    EXPECT(__reduce_add_sync(mask, lane - 20), sum);
    EXPECT(__reduce_min_sync(mask, lane - 20), lowest - 20);
    EXPECT(__reduce_max_sync(mask, lane - 20), highest - 20);
    EXPECT(__reduce_max_sync(mask, lane == lowest ? ~0u : 1u), ~0u);
    EXPECT(__reduce_or_sync(mask, 1u << lane), mask);
    EXPECT(__reduce_and_sync(mask, ~(1u << lane)), ~mask);
    EXPECT(__reduce_xor_sync(mask, 1u << lane), mask);
    __syncwarp(mask);
}

// The second warp has 20 lanes.
__global__ void vote(unsigned some) {
    unsigned present = threadIdx.x < 32 ? WHOLE : 0xfffff, me = 1u << threadIdx.x % 32;
    EXPECT(__activemask(), present);
    collectives(present);
    collectives(present & (some & me ? some : ~some));
}

int main() {
    EXPECT_OF(shuffle<<<1, 64>>>(16));
    EXPECT_OF(vote<<<2, 52>>>(0x80f05533));
    return check_finish();
}
