/* What CUDA adds to libm: host versions of the functions that glibc lacks, and float overloads.
 *
 * The host versions work in long double, whose 11 spare bits let the textbook formulas serve. */
#ifndef HEDDLE_MATH_ADDITIONS_H
#define HEDDLE_MATH_ADDITIONS_H

namespace __heddle_host {

typedef long double __wide;
constexpr __wide __pi = 3.14159265358979323846264338327950288L;
constexpr __wide __root_pi = 1.77245385090551602729816748334114518L;
constexpr __wide __root_two = 1.41421356237309504880168872420969808L;

inline __wide __sinpi(__wide __x) {
    __wide __r = remainderl(__x, 2), __size = fabsl(__r);
    if (__size == 0 || __size == 1) return copysignl(0, __x);
    return copysignl(sinl(__pi * (__size > 0.5L ? 1 - __size : __size)), __r);
}

inline __wide __cospi(__wide __x) { return sinl(__pi * (0.5L - fabsl(remainderl(__x, 2)))); }

inline __wide __erfcx(__wide __x) {
    if (__x < -30) return HUGE_VALL;
    if (!(__x > 30)) return expl(__x * __x) * (1 + fmal(__x, __x, -(__x * __x))) * erfcl(__x);
    __wide __fraction = __x; /* Laplace's continued fraction */
    for (int __k = 12; __k > 0; __k--) __fraction = __x + 0.5L * __k / __fraction;
    return 1 / (__root_pi * __fraction);
}

/* The x for which erf(x) = y and erfc(x) = c, by Newton's method on whichever of the two is the more exact.
 */
inline __wide __inverse_erf(__wide __y, __wide __c) {
    if (!(__c > 0)) return __c == 0 ? HUGE_VALL : NAN;
    __wide __x = __y < 0.5L ? __y : sqrtl(-logl(__c));
    for (int __step = 0; __step < 8; __step++) {
        __wide __miss = __y < 0.5L ? __y - erfl(__x) : logl(erfcl(__x) / __c) * erfcl(__x);
        __x += __miss * expl(__x * __x) * __root_pi / 2;
    }
    return __x;
}

inline __wide __erfinv(__wide __y) { return copysignl(__inverse_erf(fabsl(__y), 1 - fabsl(__y)), __y); }

inline __wide __erfcinv(__wide __c) {
    return __c > 1 ? -__inverse_erf(__c - 1, 2 - __c) : __inverse_erf(1 - __c, __c);
}

inline __wide __rsqrt(__wide __x) { return 1 / sqrtl(__x); }
inline __wide __rcbrt(__wide __x) { return 1 / cbrtl(__x); }
inline __wide __normcdf(__wide __x) { return erfcl(-__x / __root_two) / 2; }
inline __wide __normcdfinv(__wide __p) { return 0 - __root_two * __erfcinv(2 * __p); }

} // namespace __heddle_host

/* Templates, for the reason given at __HEDDLE_REPLACEABLE. */
#define __HEDDLE_FLOAT_OVERLOAD(name) \
    __HEDDLE_REPLACEABLE float name(float __x) { return name##f(__x); }
#define __HEDDLE_ADDITION(name) \
    template <int = 0> inline double name(double __x) { return (double)__heddle_host::__##name(__x); } \
    template <int = 0> inline float name##f(float __x) { return (float)__heddle_host::__##name(__x); } \
    __HEDDLE_FLOAT_OVERLOAD(name)

// clang-format off
__HEDDLE_ADDITION(rsqrt)   __HEDDLE_ADDITION(rcbrt)   __HEDDLE_ADDITION(sinpi)
__HEDDLE_ADDITION(cospi)   __HEDDLE_ADDITION(erfcx)   __HEDDLE_ADDITION(erfinv)
__HEDDLE_ADDITION(erfcinv) __HEDDLE_ADDITION(normcdf) __HEDDLE_ADDITION(normcdfinv)

__HEDDLE_FLOAT_OVERLOAD(exp10)
__HEDDLE_FLOAT_OVERLOAD(j0) __HEDDLE_FLOAT_OVERLOAD(j1)
__HEDDLE_FLOAT_OVERLOAD(y0) __HEDDLE_FLOAT_OVERLOAD(y1)

#undef __HEDDLE_ADDITION
#undef __HEDDLE_FLOAT_OVERLOAD

template <int = 0> inline void sincospi(double __x, double *__sine, double *__cosine) {
    *__sine = sinpi(__x);
    *__cosine = cospi(__x);
}
// clang-format on

template <int = 0> inline void sincospif(float __x, float *__sine, float *__cosine) {
    *__sine = sinpif(__x);
    *__cosine = cospif(__x);
}

__HEDDLE_REPLACEABLE void sincospi(float __x, float *__sine, float *__cosine) {
    sincospif(__x, __sine, __cosine);
}
__HEDDLE_REPLACEABLE void sincos(float __x, float *__sine, float *__cosine) {
    sincosf(__x, __sine, __cosine);
}
__HEDDLE_REPLACEABLE float jn(int __n, float __x) { return jnf(__n, __x); }
__HEDDLE_REPLACEABLE float yn(int __n, float __x) { return ynf(__n, __x); }
template <int = 0> __heddle_device float cyl_bessel_i0(float __x) { return cyl_bessel_i0f(__x); }
template <int = 0> __heddle_device float cyl_bessel_i1(float __x) { return cyl_bessel_i1f(__x); }

#endif
