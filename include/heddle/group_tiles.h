/* thread_block_tile: a run of a block's threads whose length, a power of two, is known when compiling.
 * Part of <cooperative_groups.h>. */
#ifndef HEDDLE_GROUP_TILES_H
#define HEDDLE_GROUP_TILES_H

namespace cooperative_groups {
namespace details {

/* A tile of one warp or less. */
template <unsigned Size, bool = (Size > 32)> class tile : public lane_group {
public:
    static __heddle_device unsigned thread_rank() { return lane() % Size; }
    static __heddle_device constexpr unsigned num_threads() { return Size; }
    static __heddle_device constexpr unsigned size() { return Size; }
    static __heddle_device void sync() { __syncwarp(members()); }

    template <class T> __heddle_device T shfl(T value, int rank) const {
        return shuffle(HD_SHUFFLE_INDEX, members(), value, rank, Size);
    }
    template <class T> __heddle_device T shfl_up(T value, unsigned delta) const {
        return shuffle(HD_SHUFFLE_UP, members(), value, delta, Size);
    }
    template <class T> __heddle_device T shfl_down(T value, unsigned delta) const {
        return shuffle(HD_SHUFFLE_DOWN, members(), value, delta, Size);
    }
    template <class T> __heddle_device T shfl_xor(T value, unsigned lanes) const {
        return shuffle(HD_SHUFFLE_XOR, members(), value, lanes, Size);
    }
    __heddle_device unsigned ballot(int predicate) const {
        return by_rank(__ballot_sync(members(), predicate));
    }
    template <class T> __heddle_device unsigned match_any(T value) const {
        return by_rank(__match_any_sync(members(), value));
    }
    template <class T> __heddle_device unsigned match_all(T value, int &all_match) const {
        return by_rank(__match_all_sync(members(), value, &all_match));
    }
    __heddle_device operator coalesced_group() const {
        return access::make<coalesced_group>(members(), meta_rank_, meta_size_);
    }

protected:
    __heddle_device tile(unsigned meta_rank, unsigned meta_size)
        : lane_group(members(), meta_rank, meta_size) {}

private:
    static __heddle_device unsigned first_lane() { return lane() & (32 - Size); }
    static __heddle_device unsigned members() { return ~0u >> (32 - Size) << first_lane(); }
    static __heddle_device unsigned by_rank(unsigned lanes) { return (lanes & members()) >> first_lane(); }
};

/* A tile of several warps. They wait at a named barrier, and exchange values through shared memory. */
template <unsigned Size> class tile<Size, true> {
public:
    static __heddle_device unsigned thread_rank() { return rank_in_block() % Size; }
    static __heddle_device constexpr unsigned num_threads() { return Size; }
    static __heddle_device constexpr unsigned size() { return Size; }
    __heddle_device unsigned meta_group_rank() const { return meta_rank_; }
    __heddle_device unsigned meta_group_size() const { return meta_size_; }

    /* The middle warp tells a tile from those of every size, and is never 0, which __syncthreads uses. */
    static __heddle_device void sync() {
        unsigned middle = (rank_in_block() / Size * Size + Size / 2) / 32;
        bool large = block_threads() > 512;
        if (Size == 64 && large)
            __assert_fail("tiles of 64 threads need a block of 512 at most", __FILE__, __LINE__, __func__);
        __barrier_sync_count(large ? middle / 2 : middle, Size);
    }

    /* Each warp's `giver` offers a value. Returns those of the warps from `first` to `last`, combined. */
    template <class T, class Combine>
    static __heddle_device T across_warps(T value, bool giver, unsigned first, unsigned last,
                                          Combine &&combine) {
        T *offers = slots<T>() + rank_in_block() / Size * (Size / 32);
        if (giver) offers[thread_rank() / 32] = value;
        sync();
        value = offers[first];
        for (unsigned warp = first + 1; warp <= last; warp++) value = combine(value, offers[warp]);
        sync();
        return value;
    }

    template <class T> __heddle_device T shfl(T value, unsigned rank) const {
        return across_warps(value, thread_rank() == rank, rank / 32, rank / 32, [](T a, T) { return a; });
    }
    __heddle_device int any(int predicate) const {
        return across_warps(__any_sync(~0u, predicate), lane() == 0, 0, Size / 32 - 1,
                            [](int a, int b) { return a | b; });
    }
    __heddle_device int all(int predicate) const { return !any(!predicate); }

protected:
    __heddle_device tile(unsigned meta_rank, unsigned meta_size)
        : meta_rank_(meta_rank), meta_size_(meta_size) {}

private:
    template <class T> static __heddle_device T *slots() {
        alignas(T) __shared__ char bytes[32 * sizeof(T)];
        return (T *)bytes;
    }

    unsigned meta_rank_, meta_size_;
};

} // namespace details

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile<Size> {
    static_assert(Size > 0 && Size <= 512 && (Size & (Size - 1)) == 0,
                  "a tile has 1, 2, 4, ... or 512 threads");

protected:
    friend struct details::access;
    __heddle_device thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : details::tile<Size>(meta_rank, meta_size) {}
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
    friend struct details::access;
    __heddle_device thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : thread_block_tile<Size, void>(meta_rank, meta_size) {}
};

} // namespace cooperative_groups

#endif
