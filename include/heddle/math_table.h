/* The functions that the device math library exports. A row called NAME is the symbol __heddle_NAME.
 *
 * The CUDA headers, the library itself and the tests all take their declarations from these tables. Images
 * name the symbols, so rows are only ever added. This file is plain C and includes nothing. */
#ifndef HEDDLE_MATH_TABLE_H
#define HEDDLE_MATH_TABLE_H

// clang-format off

/* libm and CUDA's additions to it, for T = float with f = f, and for T = double with f empty.
 * X(result, name, parameters) */
#define __HEDDLE_LIBM(X, T, f) \
    X(T, acos##f, (T))    X(T, asin##f, (T))    X(T, atan##f, (T))      X(T, atan2##f, (T, T)) \
    X(T, acosh##f, (T))   X(T, asinh##f, (T))   X(T, atanh##f, (T))     X(T, cosh##f, (T)) \
    X(T, sinh##f, (T))    X(T, cospi##f, (T))   X(T, sinpi##f, (T))     X(void, sincospi##f, (T, T *, T *)) \
    X(T, expm1##f, (T))   X(T, log1p##f, (T))   X(T, cbrt##f, (T))      X(T, rcbrt##f, (T)) \
    X(T, rsqrt##f, (T))   X(T, hypot##f, (T, T))                        X(T, rhypot##f, (T, T)) \
    X(T, norm3d##f, (T, T, T))                  X(T, rnorm3d##f, (T, T, T)) \
    X(T, norm4d##f, (T, T, T, T))               X(T, rnorm4d##f, (T, T, T, T)) \
    X(T, norm##f, (int, const T *))             X(T, rnorm##f, (int, const T *)) \
    X(T, erf##f, (T))     X(T, erfc##f, (T))    X(T, erfcx##f, (T))     X(T, normcdf##f, (T)) \
    X(T, erfinv##f, (T))  X(T, erfcinv##f, (T)) X(T, normcdfinv##f, (T)) \
    X(T, lgamma##f, (T))  X(T, tgamma##f, (T))  X(T, cyl_bessel_i0##f, (T)) X(T, cyl_bessel_i1##f, (T)) \
    X(T, j0##f, (T))      X(T, j1##f, (T))      X(T, jn##f, (int, T)) \
    X(T, y0##f, (T))      X(T, y1##f, (T))      X(T, yn##f, (int, T)) \
    X(T, ceil##f, (T))    X(T, floor##f, (T))   X(T, trunc##f, (T))     X(T, round##f, (T)) \
    X(T, rint##f, (T))    X(T, nearbyint##f, (T)) \
    X(long, lrint##f, (T))                      X(long long, llrint##f, (T)) \
    X(long, lround##f, (T))                     X(long long, llround##f, (T)) \
    X(T, fmod##f, (T, T)) X(T, remainder##f, (T, T))                    X(T, remquo##f, (T, T, int *)) \
    X(T, fabs##f, (T))    X(T, fmax##f, (T, T)) X(T, fmin##f, (T, T))   X(T, fdim##f, (T, T)) \
    X(T, fma##f, (T, T, T))                     X(T, copysign##f, (T, T)) \
    X(T, nan##f, (const char *))                X(T, nextafter##f, (T, T)) \
    X(T, frexp##f, (T, int *))                  X(T, modf##f, (T, T *)) \
    X(T, ldexp##f, (T, int))                    X(T, scalbn##f, (T, int)) \
    X(T, scalbln##f, (T, long))                 X(T, logb##f, (T))      X(int, ilogb##f, (T))

/* The rest of libm. In float each has a twin, fast_NAME, which CUDA calls __NAME and fast math selects. */
#define __HEDDLE_LIBM_TWINNED(X, T, f) \
    X(T, sin##f, (T))     X(T, cos##f, (T))     X(T, tan##f, (T))       X(void, sincos##f, (T, T *, T *)) \
    X(T, exp##f, (T))     X(T, exp2##f, (T))    X(T, exp10##f, (T))     X(T, pow##f, (T, T)) \
    X(T, log##f, (T))     X(T, log2##f, (T))    X(T, log10##f, (T))     X(T, tanh##f, (T)) \
    X(T, sqrt##f, (T))    X(T, fdivide##f, (T, T))

/* Rounded to nearest even, toward zero, up and down. */
#define __HEDDLE_ROUNDED(X, result, name, parameters) \
    X(result, name##_rn, parameters) X(result, name##_rz, parameters) \
    X(result, name##_ru, parameters) X(result, name##_rd, parameters)

/* Arithmetic and conversions that CUDA calls __NAME. Conversions to integers saturate. */
#define __HEDDLE_FLOAT_INTRINSICS(X) \
    __HEDDLE_ROUNDED(X, float, fadd, (float, float))       __HEDDLE_ROUNDED(X, double, dadd, (double, double)) \
    __HEDDLE_ROUNDED(X, float, fsub, (float, float))       __HEDDLE_ROUNDED(X, double, dsub, (double, double)) \
    __HEDDLE_ROUNDED(X, float, fmul, (float, float))       __HEDDLE_ROUNDED(X, double, dmul, (double, double)) \
    __HEDDLE_ROUNDED(X, float, fdiv, (float, float))       __HEDDLE_ROUNDED(X, double, ddiv, (double, double)) \
    __HEDDLE_ROUNDED(X, float, frcp, (float))              __HEDDLE_ROUNDED(X, double, drcp, (double)) \
    __HEDDLE_ROUNDED(X, float, fsqrt, (float))             __HEDDLE_ROUNDED(X, double, dsqrt, (double)) \
    __HEDDLE_ROUNDED(X, float, fmaf, (float, float, float)) \
    __HEDDLE_ROUNDED(X, double, fma, (double, double, double)) \
    __HEDDLE_ROUNDED(X, int, float2int, (float))           __HEDDLE_ROUNDED(X, int, double2int, (double)) \
    __HEDDLE_ROUNDED(X, unsigned, float2uint, (float))     __HEDDLE_ROUNDED(X, unsigned, double2uint, (double)) \
    __HEDDLE_ROUNDED(X, long long, float2ll, (float))      __HEDDLE_ROUNDED(X, long long, double2ll, (double)) \
    __HEDDLE_ROUNDED(X, unsigned long long, float2ull, (float)) \
    __HEDDLE_ROUNDED(X, unsigned long long, double2ull, (double)) \
    __HEDDLE_ROUNDED(X, float, int2float, (int))           __HEDDLE_ROUNDED(X, float, uint2float, (unsigned)) \
    __HEDDLE_ROUNDED(X, float, ll2float, (long long))      __HEDDLE_ROUNDED(X, double, ll2double, (long long)) \
    __HEDDLE_ROUNDED(X, float, ull2float, (unsigned long long)) \
    __HEDDLE_ROUNDED(X, double, ull2double, (unsigned long long)) \
    __HEDDLE_ROUNDED(X, float, double2float, (double)) \
    X(float, frsqrt_rn, (float))                           X(float, saturatef, (float))

/* Conversions to and from the bits of a half and of a bfloat16. Any NaN narrows to 0x7fff. */
#define __HEDDLE_HALF_CONVERSIONS(X) \
    __HEDDLE_ROUNDED(X, unsigned short, float2half, (float)) \
    __HEDDLE_ROUNDED(X, unsigned short, double2half, (double)) \
    __HEDDLE_ROUNDED(X, unsigned short, float2bfloat16, (float)) \
    __HEDDLE_ROUNDED(X, unsigned short, double2bfloat16, (double)) \
    X(float, half2float, (unsigned short))                 X(float, bfloat162float, (unsigned short))

/* Integer intrinsics that CUDA calls __NAME and that are too long for its headers. */
#define __HEDDLE_INTEGER_INTRINSICS(X) \
    X(unsigned, fns, (unsigned, unsigned, int))            X(long long, mul64hi, (long long, long long)) \
    X(unsigned long long, umul64hi, (unsigned long long, unsigned long long))

/* Operations on the n = 2 halves or n = 4 bytes of a word, which CUDA calls __NAME. X(name) */
#define __HEDDLE_PACKED_UNARY(X, n) X(vabs##n) X(vabsss##n) X(vneg##n) X(vnegss##n)
#define __HEDDLE_PACKED_BINARY(X, n) \
    X(vadd##n)      X(vaddss##n)    X(vaddus##n)  X(vsub##n)    X(vsubss##n)  X(vsubus##n) \
    X(vabsdiffs##n) X(vabsdiffu##n) X(vsads##n)   X(vsadu##n)   X(vavgs##n)   X(vavgu##n)   X(vhaddu##n) \
    X(vmaxs##n)     X(vmaxu##n)     X(vmins##n)   X(vminu##n) \
    X(vcmpeq##n)    X(vcmpges##n)   X(vcmpgts##n) X(vcmples##n) X(vcmplts##n) \
    X(vcmpne##n)    X(vcmpgeu##n)   X(vcmpgtu##n) X(vcmpleu##n) X(vcmpltu##n) \
    X(vseteq##n)    X(vsetges##n)   X(vsetgts##n) X(vsetles##n) X(vsetlts##n) \
    X(vsetne##n)    X(vsetgeu##n)   X(vsetgtu##n) X(vsetleu##n) X(vsetltu##n)

// clang-format on

#endif
