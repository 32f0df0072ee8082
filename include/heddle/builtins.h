/* Declares each of Heddle's intrinsics as __heddle_NAME, for the other headers to build on. */
#ifndef HEDDLE_BUILTINS_H
#define HEDDLE_BUILTINS_H

#include "../host_defines.h"
#include "intrinsics.h"

#define __HEDDLE_DECLARE(id, name, kind, result, parameters) \
    __device__ __attribute__((nothrow)) result __heddle_##name parameters;
extern "C" {
HD_INTRINSICS(__HEDDLE_DECLARE)
}
#undef __HEDDLE_DECLARE

/* The same bits as another type of the same size. */
template <class __To, class __From> __heddle_both __To __heddle_bit_cast(const __From &__value) {
    return __builtin_bit_cast(__To, __value);
}

template <int __Bytes> struct __heddle_unsigned;
template <> struct __heddle_unsigned<1> {
    typedef unsigned char type;
};
template <> struct __heddle_unsigned<2> {
    typedef unsigned short type;
};
template <> struct __heddle_unsigned<4> {
    typedef unsigned type;
};
template <> struct __heddle_unsigned<8> {
    typedef unsigned long long type;
};

/* A value of up to eight bytes as the intrinsics carry it, zero-extended, and back. */
template <class __T> __heddle_both unsigned long long __heddle_bits_of(__T __value) {
    return __builtin_bit_cast(typename __heddle_unsigned<sizeof(__T)>::type, __value);
}
template <class __T> __heddle_both __T __heddle_from_bits(unsigned long long __bits) {
    return __builtin_bit_cast(__T, (typename __heddle_unsigned<sizeof(__T)>::type)__bits);
}

/* A parameter of this type takes no part in deducing T. */
template <class __T> struct __heddle_identity {
    typedef __T type;
};

#endif
