/* The warp's votes, shuffles, matches and reductions, and the forms without _sync that CUDA once had. */
#ifndef HEDDLE_WARP_H
#define HEDDLE_WARP_H

#include "builtins.h"

__heddle_device unsigned __activemask() { return __heddle_activemask(); }

__heddle_device unsigned __ballot_sync(unsigned __mask, int __predicate) {
    return __heddle_ballot(__mask, __predicate != 0);
}
__heddle_device int __any_sync(unsigned __mask, int __predicate) {
    return __ballot_sync(__mask, __predicate) != 0;
}
__heddle_device int __all_sync(unsigned __mask, int __predicate) {
    return __ballot_sync(__mask, !__predicate) == 0;
}
__heddle_device int __uni_sync(unsigned __mask, int __predicate) {
    int __any = __any_sync(__mask, __predicate), __all = __all_sync(__mask, __predicate);
    return __any == __all;
}

__heddle_replaceable unsigned __ballot(int __predicate) { return __ballot_sync(__activemask(), __predicate); }
__heddle_replaceable int __any(int __predicate) { return __any_sync(__activemask(), __predicate); }
__heddle_replaceable int __all(int __predicate) { return __all_sync(__activemask(), __predicate); }

/* Shuffles one or two words within groups of `width` lanes. */
template <class __T>
__heddle_device __T __heddle_shuffle_value(int __mode, unsigned __mask, __T __value, unsigned __lane,
                                           int __width) {
    unsigned __clamp = (32u - __width) << 8 | (__mode == HD_SHUFFLE_UP ? 0 : 31);
    unsigned long long __bits = __heddle_bits_of(__value);
    unsigned long long __low = __heddle_shuffle(__mode, __mask, (unsigned)__bits, __lane, __clamp),
                       __high = 0;
    if (sizeof(__T) > 4) __high = __heddle_shuffle(__mode, __mask, (unsigned)(__bits >> 32), __lane, __clamp);
    return __heddle_from_bits<__T>(__high << 32 | __low);
}

#define __HEDDLE_SHUFFLE(T, name, mode, Lane) \
    __heddle_device T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) { \
        return __heddle_shuffle_value(mode, __mask, __value, __lane, __width); \
    } \
    __heddle_replaceable T name(T __value, Lane __lane, int __width = 32) { \
        return name##_sync(__activemask(), __value, __lane, __width); \
    }

/* The headers of the 16-bit types use this too. */
#define __HEDDLE_SHUFFLES(T) \
    __HEDDLE_SHUFFLE(T, __shfl, HD_SHUFFLE_INDEX, int) \
    __HEDDLE_SHUFFLE(T, __shfl_up, HD_SHUFFLE_UP, unsigned) \
    __HEDDLE_SHUFFLE(T, __shfl_down, HD_SHUFFLE_DOWN, unsigned) \
    __HEDDLE_SHUFFLE(T, __shfl_xor, HD_SHUFFLE_XOR, int)

#define __HEDDLE_EXCHANGES(T) \
    __HEDDLE_SHUFFLES(T) \
    __heddle_device unsigned __match_any_sync(unsigned __mask, T __value) { \
        return __heddle_match(__mask, __heddle_bits_of(__value)); \
    } \
    __heddle_device unsigned __match_all_sync(unsigned __mask, T __value, int *__all_match) { \
        unsigned __present = __ballot_sync(__mask, 1); \
        *__all_match = __match_any_sync(__mask, __value) == __present; \
        return *__all_match ? __present : 0; \
    }

#define __HEDDLE_REDUCTION(T, name, op) \
    __heddle_device T __reduce_##name##_sync(unsigned __mask, T __value) { \
        return (T)__heddle_reduce(HD_ATOMIC_##op, __mask, (unsigned)__value); \
    }

// clang-format off
__HEDDLE_EXCHANGES(int)        __HEDDLE_EXCHANGES(unsigned)
__HEDDLE_EXCHANGES(long)       __HEDDLE_EXCHANGES(unsigned long)
__HEDDLE_EXCHANGES(long long)  __HEDDLE_EXCHANGES(unsigned long long)
__HEDDLE_EXCHANGES(float)      __HEDDLE_EXCHANGES(double)

__HEDDLE_REDUCTION(int, add, ADD)   __HEDDLE_REDUCTION(unsigned, add, ADD)  __HEDDLE_REDUCTION(unsigned, and, AND)
__HEDDLE_REDUCTION(int, min, SMIN)  __HEDDLE_REDUCTION(unsigned, min, UMIN) __HEDDLE_REDUCTION(unsigned, or, OR)
__HEDDLE_REDUCTION(int, max, SMAX)  __HEDDLE_REDUCTION(unsigned, max, UMAX) __HEDDLE_REDUCTION(unsigned, xor, XOR)
#undef __HEDDLE_EXCHANGES
#undef __HEDDLE_REDUCTION

#endif
