/* __nv_bfloat16, the upper half of a float, and __nv_bfloat162, a pair of them. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_IMPLICIT
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_PAIR_OPERATORS
#endif

#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_TWO __nv_bfloat162
#define __HEDDLE_RAW __nv_bfloat16_raw
#define __HEDDLE_RAW2 __nv_bfloat162_raw
#define __HEDDLE_NAME(before, after) before##bfloat16##after
#define __HEDDLE_WIDE double
#define __HEDDLE_WIDE_BITS unsigned long long
#define __HEDDLE_PTX ".bf16"
#define __HEDDLE_SINCE 80
#define __HEDDLE_ATOMIC_SINCE 90
#include "heddle/short_float.h"

__heddle_both __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a) { return {__a, __a}; }

#ifdef __CUDA__
__heddle_device __nv_bfloat16 __heddle_add_atomically(__nv_bfloat16 *__address, __nv_bfloat16 __value) {
    unsigned short __before = 0, __expected;
    if (__heddle_on_gpu() >= 90) {
        __asm__ volatile("atom.add.noftz.bf16 %0, [%1], %2;"
                         : "=h"(__before)
                         : "l"(__address), "h"(__bfloat16_as_ushort(__value))
                         : "memory");
        return __ushort_as_bfloat16(__before);
    }
    do {
        __expected = __before;
        __nv_bfloat16 __sum = __hadd(__ushort_as_bfloat16(__expected), __value);
        __before = atomicCAS((unsigned short *)__address, __expected, __bfloat16_as_ushort(__sum));
    } while (__before != __expected);
    return __ushort_as_bfloat16(__before);
}
#endif

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16((unsigned short)0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16((unsigned short)0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16((unsigned short)0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16((unsigned short)0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16((unsigned short)0x3f80)

#endif
#endif
