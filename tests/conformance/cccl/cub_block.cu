// CUB's collectives of a block and of a warp, in each of their algorithms.
// suite: full
#include "expect.h"

#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>

const int THREADS = 96, ITEMS = 3, TILE = THREADS * ITEMS;

// A permutation of the tile's places.
__device__ int scrambled(int place) { return hidden(place) * 5 % TILE; }

template <class Collective> __device__ typename Collective::TempStorage &room() {
    __shared__ typename Collective::TempStorage storage;
    return storage;
}

// The same for each group of WIDTH threads.
template <class Collective, int WIDTH> __device__ Collective of_group() {
    __shared__ typename Collective::TempStorage storage[THREADS / WIDTH];
    return Collective(storage[threadIdx.x / WIDTH]);
}

template <cub::BlockScanAlgorithm scan, cub::BlockReduceAlgorithm reduce> __global__ void block_sums() {
    using Scan = cub::BlockScan<int, THREADS, scan>;
    using Reduce = cub::BlockReduce<double, THREADS, reduce>;
    int t = threadIdx.x, before, total;
    Scan(room<Scan>()).ExclusiveSum(t, before, total);
    EXPECT(before, t * (t - 1) / 2);
    EXPECT(total, THREADS * (THREADS - 1) / 2);
    double sum = Reduce(room<Reduce>()).Sum(t * 2.0, hidden(70));
    if (t == 0) EXPECT(sum, 70 * 69);
}

__global__ void block_sorts() {
    using Radix = cub::BlockRadixSort<int, THREADS, ITEMS, short>;
    int t = threadIdx.x, keys[ITEMS];
    short places[ITEMS];
    for (int i = 0; i < ITEMS; i++) keys[i] = scrambled(places[i] = t * ITEMS + i) - 100;
    Radix(room<Radix>()).Sort(keys, places);
    for (int i = 0; i < ITEMS; i++) EXPECT(keys[i], t * ITEMS + i - 100);
    for (int i = 0; i < ITEMS; i++) EXPECT(scrambled(places[i]), t * ITEMS + i);
}

__global__ void merge_sorts() {
    using Block = cub::BlockMergeSort<int, 64, ITEMS>;
    using Warp = cub::WarpMergeSort<int, ITEMS, 8>;
    int t = threadIdx.x, keys[ITEMS];
    for (int i = 0; i < ITEMS; i++) keys[i] = hidden(t * ITEMS + i) * 5 % (64 * ITEMS);
    Block(room<Block>()).Sort(keys, cuda::std::less<>());
    for (int i = 0; i < ITEMS; i++) EXPECT(keys[i], t * ITEMS + i);
    of_group<Warp, 8>().Sort(keys, cuda::std::greater<>());
    for (int i = 0; i < ITEMS; i++) EXPECT(keys[i], (t ^ 7) * ITEMS + ITEMS - 1 - i);
}

template <cub::BlockLoadAlgorithm load, cub::BlockStoreAlgorithm store>
__global__ void block_moves(int *tile) {
    using Load = cub::BlockLoad<int, THREADS, ITEMS, load>;
    using Store = cub::BlockStore<int, THREADS, ITEMS, store>;
    using Exchange = cub::BlockExchange<int, THREADS, ITEMS>;
    int t = threadIdx.x, items[ITEMS];
    for (int i = 0; i < ITEMS; i++) items[i] = t * ITEMS + i + 10 * load;
    Store(room<Store>()).Store(tile, items);
    __syncthreads();
    Load(room<Load>()).Load(tile, items, hidden(200), -1);
    Exchange(room<Exchange>()).BlockedToStriped(items, items);
    for (int i = 0, place = t; i < ITEMS; i++, place += THREADS)
        EXPECT(items[i], place < 200 ? place + 10 * load : -1);
}

template <cub::BlockHistogramAlgorithm algorithm> __global__ void block_neighbors_and_bins() {
    using Heads = cub::BlockDiscontinuity<int, THREADS>;
    using Shuffle = cub::BlockShuffle<int, THREADS>;
    using Histogram = cub::BlockHistogram<int, THREADS, ITEMS, 16, algorithm>;
    __shared__ unsigned bins[16];
    int t = threadIdx.x, items[ITEMS], heads[ITEMS], neighbor;
    for (int i = 0; i < ITEMS; i++) items[i] = hidden(t * ITEMS + i) / 18;
    Heads(room<Heads>()).FlagHeads(heads, items, cuda::std::not_equal_to<>());
    for (int i = 0; i < ITEMS; i++) EXPECT(heads[i], (t * ITEMS + i) % 18 == 0);
    Shuffle(room<Shuffle>()).Rotate(t, neighbor, 5);
    EXPECT(neighbor, (t + 5) % THREADS);
    Histogram(room<Histogram>()).Histogram(items, bins);
    __syncthreads();
    EXPECT(bins[t % 16], 18);
}

// A width that is no power of two goes through shared memory instead of shuffles.
template <class T, int WIDTH, int SPAN> __global__ void warp_sums() {
    using Scan = cub::WarpScan<T, WIDTH>;
    using Reduce = cub::WarpReduce<T, WIDTH>;
    int lane = threadIdx.x % SPAN;
    if (lane >= WIDTH) return;
    T through, value = hidden(lane);
    of_group<Scan, SPAN>().InclusiveSum(value, through);
    EXPECT(through, lane * (lane + 1) / 2);
    T sum = of_group<Reduce, SPAN>().Sum(value);
    if (lane == 0) EXPECT(sum, WIDTH * (WIDTH - 1) / 2);
    __syncwarp(__activemask());
    sum = of_group<Reduce, SPAN>().HeadSegmentedSum(value, lane % 4 == 0);
    if (lane % 4 == 0) EXPECT(sum, 4 * lane + 6);
}

int main() {
    using namespace cub;
    Mirrored<int> tile(TILE);
    EXPECT_OF(block_sums<BLOCK_SCAN_RAKING, BLOCK_REDUCE_RAKING><<<2, THREADS>>>());
    EXPECT_OF(block_sums<BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY><<<2, THREADS>>>());
    EXPECT_OF(block_sums<BLOCK_SCAN_WARP_SCANS, BLOCK_REDUCE_WARP_REDUCTIONS><<<2, THREADS>>>());
    EXPECT_OF(block_sorts<<<2, THREADS>>>());
    EXPECT_OF(merge_sorts<<<2, 64>>>());
    EXPECT_OF(block_moves<BLOCK_LOAD_VECTORIZE, BLOCK_STORE_TRANSPOSE><<<1, THREADS>>>(tile.device));
    EXPECT_OF(block_moves<BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>
              <<<1, THREADS>>>(tile.device));
    EXPECT_OF(block_neighbors_and_bins<BLOCK_HISTO_SORT><<<2, THREADS>>>());
    EXPECT_OF(block_neighbors_and_bins<BLOCK_HISTO_ATOMIC><<<2, THREADS>>>());
    EXPECT_OF(warp_sums<int, 32, 32><<<2, THREADS>>>());
    EXPECT_OF(warp_sums<double, 8, 8><<<2, THREADS>>>());
    EXPECT_OF(warp_sums<long long, 12, 32><<<2, THREADS>>>());
    return check_finish();
}
