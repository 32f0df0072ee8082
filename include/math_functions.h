/* CUDA's mathematical functions: libm on the device, CUDA's additions on both sides, and the intrinsics.
 *
 * A device function is only declared here, under the symbol that the device math library gives it. The
 * declarations come before <cmath>, whose templates (pow of mixed types, say) see no later ones. The rest of
 * <cmath> is constexpr, so clang compiles it for both sides, and the link step redirects its builtins. */
#ifndef __MATH_FUNCTIONS_H__
#define __MATH_FUNCTIONS_H__

#ifndef __CUDACC__
#include <math.h>
#include <stdlib.h>
#else

#include "heddle/math_table.h"
#include "host_defines.h"

/* A function for both sides. It is a template so that a program's or a newer libc's own version replaces it
 * without a clash. */
#define __HEDDLE_REPLACEABLE template <int = 0> __heddle_both

#define __HEDDLE_INTRINSIC(result, name, parameters) \
    __device__ result __##name parameters noexcept __asm__("__heddle_" #name);
#define __HEDDLE_DECLARE(result, name, parameters) \
    __device__ result name parameters noexcept __asm__("__heddle_" #name);

__HEDDLE_LIBM(__HEDDLE_DECLARE, float, f)
__HEDDLE_LIBM(__HEDDLE_DECLARE, double, )
__HEDDLE_LIBM_TWINNED(__HEDDLE_DECLARE, double, )
__HEDDLE_LIBM_TWINNED(__HEDDLE_DECLARE, float, f)
#undef __HEDDLE_DECLARE

/* The most negative integer is its own absolute value. */
__heddle_device int abs(int __x) noexcept { return __x < 0 ? 0u - __x : __x; }
__heddle_device long labs(long __x) noexcept { return __x < 0 ? 0ul - __x : __x; }
__heddle_device long long llabs(long long __x) noexcept { return __x < 0 ? 0ull - __x : __x; }

/* The overloads that the standard library does not make constexpr. */
namespace std {
__heddle_device long abs(long __x) { return ::labs(__x); }
__heddle_device long long abs(long long __x) { return ::llabs(__x); }
__heddle_device float frexp(float __x, int *__power) { return ::frexpf(__x, __power); }
__heddle_device float modf(float __x, float *__whole) { return ::modff(__x, __whole); }
__heddle_device float remquo(float __x, float __y, int *__quotient) {
    return ::remquof(__x, __y, __quotient);
}
__heddle_device float hypot(float __x, float __y, float __z) { return ::norm3df(__x, __y, __z); }
__heddle_device double hypot(double __x, double __y, double __z) { return ::norm3d(__x, __y, __z); }
} // namespace std

#include <math.h>
#include <stdlib.h>

/* <stdlib.h> may have been read before the device's overloads were declared. */
namespace std {
using ::abs;
using ::labs;
using ::llabs;
} // namespace std

/* glibc's names for classification. */
#define __HEDDLE_CLASSIFY(name, T, test) \
    __heddle_device int name(T __x) noexcept { return __builtin_##test(__x) != 0; }
// clang-format off
__HEDDLE_CLASSIFY(__isnanf, float, isnan)     __HEDDLE_CLASSIFY(__isnan, double, isnan)
__HEDDLE_CLASSIFY(__isinff, float, isinf)     __HEDDLE_CLASSIFY(__isinf, double, isinf)
__HEDDLE_CLASSIFY(__finitef, float, isfinite) __HEDDLE_CLASSIFY(__finite, double, isfinite)
__HEDDLE_CLASSIFY(__signbitf, float, signbit) __HEDDLE_CLASSIFY(__signbit, double, signbit)
__HEDDLE_CLASSIFY(finitef, float, isfinite)   __HEDDLE_CLASSIFY(finite, double, isfinite)
__HEDDLE_CLASSIFY(isnanf, float, isnan)       __HEDDLE_CLASSIFY(isinff, float, isinf)
#undef __HEDDLE_CLASSIFY
// clang-format on

#include "heddle/math_additions.h"
#include "heddle/min_max.h"

#include "heddle/float_intrinsics.h"
#include "heddle/integer_intrinsics.h"
#include "heddle/packed_intrinsics.h"

#endif
#endif
