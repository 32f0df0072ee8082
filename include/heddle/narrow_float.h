/* Conversions between the narrow floating-point formats and the ordinary ones, on bits.
 *
 * The host converts in software, so any C++11 compiler serves. The device calls the math library, which has
 * the hardware's conversions. */
#ifndef HEDDLE_NARROW_FLOAT_H
#define HEDDLE_NARROW_FLOAT_H

#include "../host_defines.h"
#include "../vector_functions.h"
#include "math_table.h"

#ifdef __CUDA__
#include "../cuda_runtime.h"
#endif

namespace __heddle_narrow {

enum __Rounding { __rn, __rz, __ru, __rd };
enum { __one_in_half = 0x3c00, __one_in_bfloat16 = 0x3f80 };

template <class __To, class __From> __heddle_both __To __reinterpret(const __From &__value) {
    __To __result;
    __builtin_memcpy((void *)&__result, &__value, sizeof __result);
    return __result;
}

/* The bits of |x| in a format with `fraction` bits and that bias, as if its exponent had no upper limit. */
__heddle_both unsigned __encode(double __x, int __fraction, int __bias, __Rounding __mode) {
    unsigned long long __bits = __reinterpret<unsigned long long>(__x), __one = 1;
    int __field = (int)(__bits >> 52 & 0x7ff), __exponent = __field - 1023 + __bias;
    int __dropped = 52 - __fraction + (__exponent < 1 ? 1 - __exponent : 0);
    __dropped = __dropped < 63 ? __dropped : 63;
    unsigned long long __mantissa = (__bits & ((__one << 52) - 1)) | (__field ? __one << 52 : 0);
    unsigned long long __unit = __one << __dropped;
    if (__mode == __rn) __mantissa += __unit / 2 - 1 + (__mantissa >> __dropped & 1);
    if (__mode == (__bits >> 63 ? __rd : __ru)) __mantissa += __unit - 1;
    return (unsigned)(__mantissa >> __dropped) +
           (__exponent < 1 ? 0 : (unsigned)(__exponent - 1) << __fraction);
}

/* The value of a finite number's bits, less its sign, in a format of less range than float. */
__heddle_both float __decode(unsigned __bits, int __fraction, int __bias) {
    if (__bits >> __fraction)
        return __reinterpret<float>((__bits << (23 - __fraction)) + ((127 - __bias) << 23));
    return (float)__bits * __reinterpret<float>((128 - __bias - __fraction) << 23);
}

/* To a 16-bit format with IEEE's infinities. */
__heddle_both unsigned short __encode_short(double __x, int __fraction, __Rounding __mode) {
    unsigned long long __bits = __reinterpret<unsigned long long>(__x), __size = __bits << 1 >> 1;
    unsigned __infinity = 0x7fff >> __fraction << __fraction, __negative = (unsigned)(__bits >> 63);
    if (__size > 0x7ffull << 52) return 0x7fff;
    bool __overflows = __size == 0x7ffull << 52 || __mode == __rn || __mode == (__negative ? __rd : __ru);
    unsigned __limit = __overflows ? __infinity : __infinity - 1;
    unsigned __result = __encode(__x, __fraction, (1 << (14 - __fraction)) - 1, __mode);
    return (unsigned short)((__result < __limit ? __result : __limit) | __negative << 15);
}

#ifdef __CUDA_ARCH__
__HEDDLE_HALF_CONVERSIONS(__HEDDLE_INTRINSIC)
#define __HEDDLE_NARROW(From, name, fraction) \
    __heddle_both unsigned short __to_##name(From __x, __Rounding __mode) { \
        return __mode == __rn   ? __##From##2##name##_rn(__x) \
               : __mode == __rz ? __##From##2##name##_rz(__x) \
               : __mode == __ru ? __##From##2##name##_ru(__x) \
                                : __##From##2##name##_rd(__x); \
    }
#else
#define __HEDDLE_NARROW(From, name, fraction) \
    __heddle_both unsigned short __to_##name(From __x, __Rounding __mode) { \
        return __encode_short(__x, fraction, __mode); \
    }
#endif

__HEDDLE_NARROW(float, half, 10)
__HEDDLE_NARROW(double, half, 10)
__HEDDLE_NARROW(float, bfloat16, 7)
__HEDDLE_NARROW(double, bfloat16, 7)
#undef __HEDDLE_NARROW

__heddle_both float __from_bfloat16(unsigned short __bits) {
    return __reinterpret<float>((unsigned)__bits << 16);
}

__heddle_both float __from_half(unsigned short __bits) {
#ifdef __CUDA_ARCH__
    return __half2float(__bits);
#else
    unsigned __size = __bits & 0x7fff;
    if (__size > 0x7c00) return __reinterpret<float>(0x7fffffff);
    float __value = __size == 0x7c00 ? __builtin_inff() : __decode(__size, 10, 15);
    return __bits >> 15 ? -__value : __value;
#endif
}

/* Rounding to odd keeps, in the last bit, that something was lost, so that a later rounding is still right.
 */

/* An integer that a double holds exactly. */
template <class __T> __heddle_both __T __odd_integer(__T __x) {
    if (sizeof __x < 8 || ((double)__x < 9e15 && (double)__x > -9e15)) return __x;
    return __x & 0x7ff ? (__T)((__x & ~(__T)0x7ff) | 0x800) : __x;
}

/* a + b, where Bits is an unsigned type of their size. */
template <class __Bits, class __T> __heddle_both __T __odd_sum(__T __a, __T __b) {
    __T __sum = __a + __b, __b_part = __sum - __a, __error = (__a - (__sum - __b_part)) + (__b - __b_part);
    __Bits __truncated = __reinterpret<__Bits>(__sum) - ((__error < 0) != (__sum < 0));
    return __error < 0 || __error > 0 ? __reinterpret<__T>(__truncated | 1) : __sum;
}

/* A whole number as a T, saturated. NaN gives 0, or for 64 bits the top bit alone. */
template <class __T> __heddle_both __T __to_integer(float __whole) {
    const unsigned long long __top = 1ull << (8 * sizeof(__T) - 1);
    const bool __has_sign = (__T)-1 < (__T)1;
    const __T __least = __has_sign ? (__T)__top : 0;
    if (__whole != __whole) return sizeof(__T) == 8 ? (__T)__top : 0;
    if (__whole >= (float)__top * (__has_sign ? 1 : 2)) return (__T)~__least;
    return __whole > (float)__least ? (__T)__whole : __least;
}

} // namespace __heddle_narrow

/* X(integer type, Class). A class has constructors for the wide ones; those for char follow from int. */
// clang-format off
#define __HEDDLE_WIDE_INTEGERS(X, Class) \
    X(short, Class) X(unsigned short, Class) X(int, Class)       X(unsigned, Class) \
    X(long, Class)  X(unsigned long, Class)  X(long long, Class) X(unsigned long long, Class)
#define __HEDDLE_ALL_INTEGERS(X, Class) \
    X(char, Class) X(signed char, Class) X(unsigned char, Class) __HEDDLE_WIDE_INTEGERS(X, Class)
// clang-format on

#endif
