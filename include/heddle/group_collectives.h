/* Reductions and scans over tiles and coalesced groups, and the operators that they recognise. */
#ifndef HEDDLE_GROUP_COLLECTIVES_H
#define HEDDLE_GROUP_COLLECTIVES_H
#if defined(__cplusplus) && defined(__CUDA__)

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

/* The HdAtomicOp with which one instruction reduces a T by an Operator, or -1. */
template <class Operator, class T> struct instruction_for {
    enum { op = -1 };
};

} // namespace details

/* `update` applies the operator to a cuda::atomic or cuda::atomic_ref. */
#define __HEDDLE_OPERATOR(name, result, update, for_int, for_unsigned) \
    template <class T> struct name { \
        __heddle_both T operator()(T a, T b) const { return result; } \
    }; \
    namespace details { \
    template <> struct instruction_for<name<int>, int> { \
        enum { op = HD_ATOMIC_##for_int }; \
    }; \
    template <> struct instruction_for<name<unsigned>, unsigned> { \
        enum { op = HD_ATOMIC_##for_unsigned }; \
    }; \
    template <class Atomic, class T, class U> __heddle_device T fetch(Atomic &atomic, T value, name<U>) { \
        return atomic.update(value); \
    } \
    }
__HEDDLE_OPERATOR(plus, a + b, fetch_add, ADD, ADD)
__HEDDLE_OPERATOR(less, b < a ? b : a, fetch_min, SMIN, UMIN)
__HEDDLE_OPERATOR(greater, a < b ? b : a, fetch_max, SMAX, UMAX)
__HEDDLE_OPERATOR(bit_and, a &b, fetch_and, AND, AND)
__HEDDLE_OPERATOR(bit_or, a | b, fetch_or, OR, OR)
__HEDDLE_OPERATOR(bit_xor, a ^ b, fetch_xor, XOR, XOR)
#undef __HEDDLE_OPERATOR

namespace details {

template <class Atomic, class T, class Operator>
__heddle_device T fetch(Atomic &atomic, T value, Operator combine) {
    auto old = atomic.load();
    while (!atomic.compare_exchange_weak(old, combine(old, value))) {
    }
    return old;
}

template <bool> struct choice {};

__heddle_device thread_block_tile<32> this_warp() { return access::make<thread_block_tile<32>>(0u, 1u); }

template <class Group, class T, class Operator>
__heddle_device T scan_lanes(const Group &group, T value, Operator &combine) {
    for (unsigned step = 1; step < group.size(); step *= 2) {
        T before = group.shfl_up(value, step);
        if (group.thread_rank() >= step) value = combine(before, value);
    }
    return value;
}

template <class Group, class T, class Operator>
__heddle_device T reduce_lanes(const Group &group, T value, Operator &, choice<true>) {
    return (T)__heddle_reduce(instruction_for<Operator, T>::op, access::mask(group), value);
}
template <class T, class Operator>
__heddle_device T reduce_lanes(const coalesced_group &group, T value, Operator &combine, choice<false>) {
    return group.shfl(scan_lanes(group, value, combine), group.size() - 1);
}
template <unsigned Size, class T, class Operator>
__heddle_device T reduce_lanes(const tile<Size, false> &group, T value, Operator &combine, choice<false>) {
#pragma unroll
    for (unsigned step = Size / 2; step; step /= 2) value = combine(value, group.shfl_xor(value, step));
    return value;
}

template <class T, class Operator>
__heddle_device T reduce(const coalesced_group &group, T value, Operator &combine) {
    return reduce_lanes(group, value, combine, choice<(instruction_for<Operator, T>::op >= 0)>());
}
template <unsigned Size, class T, class Operator>
__heddle_device T reduce(const tile<Size, false> &group, T value, Operator &combine) {
    return reduce_lanes(group, value, combine,
                        choice<(Size == 32 && instruction_for<Operator, T>::op >= 0)>());
}
template <unsigned Size, class T, class Operator>
__heddle_device T reduce(const tile<Size, true> &group, T value, Operator &combine) {
    return group.across_warps(details::reduce(this_warp(), value, combine), lane() == 0, 0, Size / 32 - 1,
                              combine);
}

/* The results of a scan for one thread: with its own value, and without. */
template <class T> struct prefixes {
    T inclusive, exclusive;
};

template <class Group, class T, class Operator>
__heddle_device prefixes<T> scan(const Group &group, T value, Operator &combine, const lane_group *) {
    T inclusive = scan_lanes(group, value, combine), before = group.shfl_up(inclusive, 1);
    return {inclusive, group.thread_rank() ? before : T{}};
}
template <class Group, class T, class Operator>
__heddle_device prefixes<T> scan(const Group &group, T value, Operator &combine, const void *) {
    thread_block_tile<32> own_warp = this_warp();
    prefixes<T> own = scan(own_warp, value, combine, &own_warp);
    unsigned warp = group.thread_rank() / 32;
    T before = group.across_warps(own.inclusive, lane() == 31, 0, warp ? warp - 1 : 0, combine);
    if (warp == 0) return own;
    return {combine(before, own.inclusive), lane() ? combine(before, own.exclusive) : before};
}

/* A scan that starts from an atomic's value, and adds the group's total to it. */
template <class Group, class Atomic, class T, class Operator>
__heddle_device prefixes<T> scan_update(const Group &group, Atomic &atomic, T value, Operator &combine) {
    prefixes<T> own = scan(group, value, combine, &group);
    T before{};
    if (group.thread_rank() == group.size() - 1) before = fetch(atomic, own.inclusive, combine);
    before = group.shfl(before, group.size() - 1);
    return {combine(before, own.inclusive), group.thread_rank() ? combine(before, own.exclusive) : before};
}

template <class T> __heddle_device void store(T *destination, T value) { *destination = value; }
template <class Atomic, class T>
__heddle_device auto store(Atomic &destination, T value) -> decltype(destination.store(value)) {
    destination.store(value);
}

} // namespace details

template <class Group, class T, class Operator>
__heddle_device auto reduce(const Group &group, T value, Operator combine)
    -> __decay(decltype(combine(value, value))) {
    return details::reduce(group, (__decay(decltype(combine(value, value))))value, combine);
}

template <class Group, class Atomic, class T, class Operator>
__heddle_device void reduce_update_async(const Group &group, Atomic &&atomic, T value, Operator combine) {
    auto total = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0) details::fetch(atomic, total, combine);
}

template <class Group, class Destination, class T, class Operator>
__heddle_device void reduce_store_async(const Group &group, Destination &&destination, T value,
                                        Operator combine) {
    auto total = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0) details::store(destination, total);
}

#define __HEDDLE_SCAN(kind) \
    template <class Group, class T, class Operator = plus<T>> \
    __heddle_device T kind##_scan(const Group &group, T value, Operator combine = Operator()) { \
        return details::scan(group, value, combine, &group).kind; \
    } \
    template <class Group, class Atomic, class T, class Operator = plus<T>> \
    __heddle_device T kind##_scan_update(const Group &group, Atomic &&atomic, T value, \
                                         Operator combine = Operator()) { \
        return details::scan_update(group, atomic, value, combine).kind; \
    }
__HEDDLE_SCAN(inclusive)
__HEDDLE_SCAN(exclusive)
#undef __HEDDLE_SCAN

} // namespace cooperative_groups

#endif
#endif
