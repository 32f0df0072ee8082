/* Intrinsics on the halves or bytes of a word: SIMD video, dot products and dynamic programming. */
#ifndef HEDDLE_PACKED_INTRINSICS_H
#define HEDDLE_PACKED_INTRINSICS_H

#include "../vector_types.h"
#include "integer_intrinsics.h"

#define __HEDDLE_UNARY(name) __device__ unsigned __##name(unsigned) noexcept __asm__("__heddle_" #name);
#define __HEDDLE_BINARY(name) \
    __device__ unsigned __##name(unsigned, unsigned) noexcept __asm__("__heddle_" #name);

__HEDDLE_PACKED_UNARY(__HEDDLE_UNARY, 2)
__HEDDLE_PACKED_UNARY(__HEDDLE_UNARY, 4)
__HEDDLE_PACKED_BINARY(__HEDDLE_BINARY, 2)
__HEDDLE_PACKED_BINARY(__HEDDLE_BINARY, 4)

#undef __HEDDLE_BINARY
#undef __HEDDLE_UNARY

#define __HEDDLE_NATIVE_DOT(instruction) \
    __HEDDLE_RETURN_ON_GPU(61, instruction " %0, %1, %2, %3;", "r"(__a), "r"(__b), "r"(__sum))

#define __HEDDLE_DOT_OF_VECTORS(name, T, A, B) \
    __heddle_device T name(A __a, B __b, T __sum) { \
        return name(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __sum); \
    }

#define __HEDDLE_DOT2(sign, u, types, part, shift) \
    __heddle_device sign int __dp2a_##part(sign int __a, sign int __b, sign int __sum) { \
        __HEDDLE_NATIVE_DOT("dp2a." #part types) \
        return (unsigned)__sum + (sign short)__a * (sign char)(__b >> shift) + \
               (sign short)(__a >> 16) * (sign char)(__b >> (shift + 8)); \
    } \
    __HEDDLE_DOT_OF_VECTORS(__dp2a_##part, sign int, u##short2, u##char4)

#define __HEDDLE_DOT_PRODUCTS(sign, u, types) \
    __heddle_device sign int __dp4a(sign int __a, sign int __b, sign int __sum) { \
        __HEDDLE_NATIVE_DOT("dp4a" types) \
        return (unsigned)__sum + (sign char)__a * (sign char)__b + \
               (sign char)(__a >> 8) * (sign char)(__b >> 8) + \
               (sign char)(__a >> 16) * (sign char)(__b >> 16) + (__a >> 24) * (__b >> 24); \
    } \
    __HEDDLE_DOT_OF_VECTORS(__dp4a, sign int, u##char4, u##char4) \
    __HEDDLE_DOT2(sign, u, types, lo, 0) \
    __HEDDLE_DOT2(sign, u, types, hi, 16)

__HEDDLE_DOT_PRODUCTS(signed, , ".s32.s32")
__HEDDLE_DOT_PRODUCTS(unsigned, u, ".u32.u32")

#undef __HEDDLE_DOT_PRODUCTS
#undef __HEDDLE_DOT2
#undef __HEDDLE_DOT_OF_VECTORS
#undef __HEDDLE_NATIVE_DOT

/* The dynamic programming intrinsics, for host and device. `op` is max or min, and `wins` is >= or <=. */
#define __HEDDLE_DPX_WORD(op, wins, type, T) \
    __HEDDLE_REPLACEABLE T __vi##op##3##_##type(T __a, T __b, T __c) { return op(op(__a, __b), __c); } \
    __HEDDLE_REPLACEABLE T __viadd##op##_##type(T __a, T __b, T __c) { \
        return op((T)((unsigned)__a + __b), __c); \
    } \
    __HEDDLE_REPLACEABLE T __vib##op##_##type(T __a, T __b, bool *__first) { \
        *__first = __a wins __b; \
        return op(__a, __b); \
    }

#define __HEDDLE_DPX_HALVES(op, wins, type, T) \
    __HEDDLE_REPLACEABLE unsigned __heddle_##op##_##type(unsigned __a, unsigned __b) { \
        return (op((T)__a, (T)__b) & 0xffff) | (unsigned)op((T)(__a >> 16), (T)(__b >> 16)) << 16; \
    } \
    __HEDDLE_REPLACEABLE unsigned __vi##op##3##_##type(unsigned __a, unsigned __b, unsigned __c) { \
        return __heddle_##op##_##type(__heddle_##op##_##type(__a, __b), __c); \
    } \
    __HEDDLE_REPLACEABLE unsigned __viadd##op##_##type(unsigned __a, unsigned __b, unsigned __c) { \
        return __heddle_##op##_##type(((__a + __b) & 0xffff) | ((__a >> 16) + (__b >> 16)) << 16, __c); \
    } \
    __HEDDLE_REPLACEABLE unsigned __vib##op##_##type(unsigned __a, unsigned __b, bool *__high, \
                                                     bool *__low) { \
        *__high = (T)(__a >> 16) wins(T)(__b >> 16); \
        *__low = (T)__a wins(T) __b; \
        return __heddle_##op##_##type(__a, __b); \
    }

/* `larger` is the maximum of two values of the type. */
#define __HEDDLE_DPX_RELU(op, type, T, larger) \
    __HEDDLE_REPLACEABLE T __vi##op##3##_##type##_relu(T __a, T __b, T __c) { \
        return larger(__vi##op##3##_##type(__a, __b, __c), 0); \
    } \
    __HEDDLE_REPLACEABLE T __vi##op##_##type##_relu(T __a, T __b) { \
        return __vi##op##3##_##type##_relu(__a, __b, __b); \
    } \
    __HEDDLE_REPLACEABLE T __viadd##op##_##type##_relu(T __a, T __b, T __c) { \
        return larger(__viadd##op##_##type(__a, __b, __c), 0); \
    }

#define __HEDDLE_DPX(op, wins) \
    __HEDDLE_DPX_WORD(op, wins, s32, int) \
    __HEDDLE_DPX_WORD(op, wins, u32, unsigned) \
    __HEDDLE_DPX_HALVES(op, wins, s16x2, short) \
    __HEDDLE_DPX_HALVES(op, wins, u16x2, unsigned short) \
    __HEDDLE_DPX_RELU(op, s32, int, max) \
    __HEDDLE_DPX_RELU(op, s16x2, unsigned, __heddle_max_s16x2)

__HEDDLE_DPX(max, >=)
__HEDDLE_DPX(min, <=)

#undef __HEDDLE_DPX
#undef __HEDDLE_DPX_RELU
#undef __HEDDLE_DPX_HALVES
#undef __HEDDLE_DPX_WORD

#endif
