/* Floating-point intrinsics: rounding modes, conversions, approximations and views of the bits. */
#ifndef HEDDLE_FLOAT_INTRINSICS_H
#define HEDDLE_FLOAT_INTRINSICS_H

#define __HEDDLE_FAST_INTRINSIC(result, name, parameters) \
    __device__ result __##name parameters noexcept __asm__("__heddle_fast_" #name);
#define __HEDDLE_IEEE_FMA(mode) \
    __device__ float __fmaf_ieee_##mode(float, float, float) noexcept __asm__("__heddle_fmaf_" #mode);
#define __HEDDLE_VIEW(name, To, From) \
    __heddle_device To name(From __x) { return __builtin_bit_cast(To, __x); }

// clang-format off
__HEDDLE_FLOAT_INTRINSICS(__HEDDLE_INTRINSIC)
__HEDDLE_LIBM_TWINNED(__HEDDLE_FAST_INTRINSIC, float, f)
__HEDDLE_IEEE_FMA(rn) __HEDDLE_IEEE_FMA(rz) __HEDDLE_IEEE_FMA(ru) __HEDDLE_IEEE_FMA(rd)

__HEDDLE_VIEW(__float_as_int, int, float)              __HEDDLE_VIEW(__int_as_float, float, int)
__HEDDLE_VIEW(__float_as_uint, unsigned, float)        __HEDDLE_VIEW(__uint_as_float, float, unsigned)
__HEDDLE_VIEW(__double_as_longlong, long long, double) __HEDDLE_VIEW(__longlong_as_double, double, long long)

#undef __HEDDLE_VIEW
#undef __HEDDLE_IEEE_FMA
#undef __HEDDLE_FAST_INTRINSIC

__heddle_device double __int2double_rn(int __x) { return __x; }
// clang-format on
__heddle_device double __uint2double_rn(unsigned __x) { return __x; }
__heddle_device int __double2hiint(double __x) { return (int)(__double_as_longlong(__x) >> 32); }
__heddle_device int __double2loint(double __x) { return (int)__double_as_longlong(__x); }

__heddle_device double __hiloint2double(int __high, int __low) {
    return __builtin_bit_cast(double, (unsigned long long)__high << 32 | (unsigned)__low);
}

#endif
