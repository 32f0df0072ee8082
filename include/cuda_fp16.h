/* __half, IEEE's 16-bit floating-point type, and __half2, a pair of them. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

#include "heddle/narrow_float.h"

typedef struct __align__(2) {
    unsigned short x;
} __half_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __half2_raw;

#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_IMPLICIT
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_PAIR_OPERATORS
#endif

#define __HEDDLE_ONE __half
#define __HEDDLE_TWO __half2
#define __HEDDLE_RAW __half_raw
#define __HEDDLE_RAW2 __half2_raw
#define __HEDDLE_NAME(before, after) before##half##after
#define __HEDDLE_WIDE float
#define __HEDDLE_WIDE_BITS unsigned
#define __HEDDLE_PTX ".f16"
#define __HEDDLE_SINCE 53
#define __HEDDLE_ATOMIC_SINCE 60
#include "heddle/short_float.h"

__heddle_both __half2 __half2half2(__half __a) { return {__a, __a}; }

#ifdef __CUDA__
__heddle_device __half __heddle_add_atomically(__half *__address, __half __value) {
    return __heddle_from_bits<__half>(__heddle_atomic(HD_ATOMIC_FADD, 2, HD_RELAXED, HD_SCOPE_DEVICE,
                                                      __address, __heddle_bits_of(__value), 0));
}
#endif

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half, nv_half;
typedef __half2 half2, nv_half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half((unsigned short)0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half((unsigned short)0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half((unsigned short)0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half((unsigned short)0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half((unsigned short)0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half((unsigned short)0x0000)
#define CUDART_ONE_FP16 __ushort_as_half((unsigned short)0x3c00)

#endif
#endif
