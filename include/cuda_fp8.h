/* The 8-bit floating-point formats, singly and in twos and fours. They only convert; they have no arithmetic.
 *
 * E5M2 is the upper byte of a half. E4M3 has no infinities, and one NaN of each sign. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

#define __HEDDLE_FP8_OPTIONS __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format

__heddle_both __nv_fp8_storage_t __nv_cvt_double_to_fp8(double __x, __HEDDLE_FP8_OPTIONS) {
    bool __e4m3 = __format == __NV_E4M3;
    unsigned __size = __heddle_narrow::__encode(__x, __e4m3 ? 3 : 2, __e4m3 ? 7 : 15, __heddle_narrow::__rn);
    unsigned __limit = (__e4m3 ? 0x7f : 0x7c) - (__saturation == __NV_SATFINITE);
    __size = __size < __limit ? __size : __limit;
    if (__builtin_isnan(__x)) return 0x7f;
    return (__nv_fp8_storage_t)(__size | (__builtin_signbit(__x) ? 0x80 : 0));
}

__heddle_both __nv_fp8x2_storage_t __nv_cvt_double2_to_fp8x2(double2 __v, __HEDDLE_FP8_OPTIONS) {
    return (__nv_fp8x2_storage_t)(__nv_cvt_double_to_fp8(__v.x, __saturation, __format) |
                                  __nv_cvt_double_to_fp8(__v.y, __saturation, __format) << 8);
}

__heddle_both __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 __v, __HEDDLE_FP8_OPTIONS) {
#ifdef __CUDA_ARCH__
    if (__heddle_on_gpu() >= 90 && __saturation == __NV_SATFINITE) {
        __nv_fp8x2_storage_t __result;
        if (__format == __NV_E4M3)
            __asm__("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(__result) : "f"(__v.y), "f"(__v.x));
        else __asm__("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(__result) : "f"(__v.y), "f"(__v.x));
        return __result;
    }
#endif
    return __nv_cvt_double2_to_fp8x2(make_double2(__v.x, __v.y), __saturation, __format);
}

__heddle_both __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __x, __HEDDLE_FP8_OPTIONS) {
    return (__nv_fp8_storage_t)__nv_cvt_float2_to_fp8x2(make_float2(__x, 0), __saturation, __format);
}

#define __HEDDLE_FP8_FROM_SHORT(name, T) \
    __heddle_both __nv_fp8_storage_t __nv_cvt_##name##raw_to_fp8(T##_raw __x, __HEDDLE_FP8_OPTIONS) { \
        return __nv_cvt_float_to_fp8(__##name##2float(__x), __saturation, __format); \
    } \
    __heddle_both __nv_fp8x2_storage_t __nv_cvt_##name##raw2_to_fp8x2(T##2_raw __v, __HEDDLE_FP8_OPTIONS) { \
        return __nv_cvt_float2_to_fp8x2(__##name##22float2(__v), __saturation, __format); \
    }
__HEDDLE_FP8_FROM_SHORT(half, __half)
__HEDDLE_FP8_FROM_SHORT(bfloat16, __nv_bfloat16)
#undef __HEDDLE_FP8_FROM_SHORT
#undef __HEDDLE_FP8_OPTIONS

__heddle_both __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x, __nv_fp8_interpretation_t __format) {
    unsigned __size = __x & 0x7f;
    if (__size > (__format == __NV_E4M3 ? 0x7e : 0x7c)) return {0x7fff};
    if (__format == __NV_E5M2) return {(unsigned short)(__x << 8)};
    float __value = __heddle_narrow::__decode(__size, 3, 7);
    return __float2half(__x >> 7 ? -__value : __value);
}

__heddle_both __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __v,
                                                     __nv_fp8_interpretation_t __format) {
    return {__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)__v, __format).x,
            __nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)(__v >> 8), __format).x};
}

/* The types' constructors saturate. */
#define __HEDDLE_FP8_FROM_INTEGER(T, One) \
    __heddle_both explicit One(T __value) : One((float)__value) {}
#define __HEDDLE_FP8_TO_INTEGER(T, One) \
    __heddle_both explicit operator T() const { return __heddle_narrow::__to_integer<T>((float)*this); }

#define __HEDDLE_FP8_TYPES(One, Two, Four, format) \
    struct One { \
        __nv_fp8_storage_t __x; \
\
        One() = default; \
        __heddle_both explicit One(float __value) \
            : __x(__nv_cvt_float_to_fp8(__value, __NV_SATFINITE, format)) {} \
        __heddle_both explicit One(double __value) \
            : __x(__nv_cvt_double_to_fp8(__value, __NV_SATFINITE, format)) {} \
        __heddle_both explicit One(__half __value) : One(__half2float(__value)) {} \
        __heddle_both explicit One(__nv_bfloat16 __value) : One(__bfloat162float(__value)) {} \
        __HEDDLE_WIDE_INTEGERS(__HEDDLE_FP8_FROM_INTEGER, One) \
        __HEDDLE_ALL_INTEGERS(__HEDDLE_FP8_TO_INTEGER, One) \
        __heddle_both explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, format); } \
        __heddle_both explicit operator float() const { \
            return __half2float(__nv_cvt_fp8_to_halfraw(__x, format)); \
        } \
        __heddle_both explicit operator double() const { return (float)*this; } \
        __heddle_both explicit operator __nv_bfloat16() const { return __float2bfloat16((float)*this); } \
        __heddle_both explicit operator bool() const { return (__x & 0x7f) != 0; } \
    }; \
\
    struct Two { \
        __nv_fp8x2_storage_t __x; \
\
        Two() = default; \
        __heddle_both explicit Two(float2 __v) \
            : __x(__nv_cvt_float2_to_fp8x2(__v, __NV_SATFINITE, format)) {} \
        __heddle_both explicit Two(double2 __v) \
            : __x(__nv_cvt_double2_to_fp8x2(__v, __NV_SATFINITE, format)) {} \
        __heddle_both explicit Two(__half2 __v) : Two(__half22float2(__v)) {} \
        __heddle_both explicit Two(__nv_bfloat162 __v) : Two(__bfloat1622float2(__v)) {} \
        __heddle_both explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); } \
        __heddle_both explicit operator float2() const { \
            return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format)); \
        } \
    }; \
\
    struct Four { \
        __nv_fp8x4_storage_t __x; \
\
        Four() = default; \
        __heddle_both explicit Four(float4 __v) \
            : Four(Two(make_float2(__v.x, __v.y)), Two(make_float2(__v.z, __v.w))) {} \
        __heddle_both explicit Four(double4 __v) \
            : Four(Two(make_double2(__v.x, __v.y)), Two(make_double2(__v.z, __v.w))) {} \
        __heddle_both explicit Four(__half2 __low, __half2 __high) : Four(Two(__low), Two(__high)) {} \
        __heddle_both explicit Four(__nv_bfloat162 __low, __nv_bfloat162 __high) \
            : Four(Two(__low), Two(__high)) {} \
        __heddle_both explicit operator float4() const { \
            float2 __low = (float2)__heddle_narrow::__reinterpret<Two>((__nv_fp8x2_storage_t)__x); \
            float2 __high = (float2)__heddle_narrow::__reinterpret<Two>((__nv_fp8x2_storage_t)(__x >> 16)); \
            return make_float4(__low.x, __low.y, __high.x, __high.y); \
        } \
\
    private: \
        __heddle_both Four(Two __low, Two __high) : __x(__low.__x | (unsigned)__high.__x << 16) {} \
    };

__HEDDLE_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__HEDDLE_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#undef __HEDDLE_FP8_TYPES
#undef __HEDDLE_FP8_TO_INTEGER
#undef __HEDDLE_FP8_FROM_INTEGER

#endif
#endif
