/* Complex numbers as pairs of floats or doubles, for host and device, in C and C++. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "host_defines.h"
#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __HEDDLE_COMPLEX(Z, T, f) \
    static __heddle_both Z make_##Z(T __real_part, T __imaginary_part) { \
        Z __z = {__real_part, __imaginary_part}; \
        return __z; \
    } \
    static __heddle_both T cuCreal##f(Z __z) { return __z.x; } \
    static __heddle_both T cuCimag##f(Z __z) { return __z.y; } \
    static __heddle_both T cuCabs##f(Z __z) { return hypot##f(__z.x, __z.y); } \
    static __heddle_both Z cuConj##f(Z __z) { return make_##Z(__z.x, -__z.y); } \
    static __heddle_both Z cuCadd##f(Z __a, Z __b) { return make_##Z(__a.x + __b.x, __a.y + __b.y); } \
    static __heddle_both Z cuCsub##f(Z __a, Z __b) { return make_##Z(__a.x - __b.x, __a.y - __b.y); } \
    static __heddle_both Z cuCmul##f(Z __a, Z __b) { \
        return make_##Z(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x); \
    } \
    static __heddle_both Z cuCfma##f(Z __a, Z __b, Z __c) { \
        return make_##Z(__a.x * __b.x + __c.x - __a.y * __b.y, __a.x * __b.y + __c.y + __a.y * __b.x); \
    } \
    /* The divisor is scaled to about 1 first, so that its square cannot overflow. */ \
    static __heddle_both Z cuCdiv##f(Z __a, Z __b) { \
        T __scale = 1 / (fabs##f(__b.x) + fabs##f(__b.y)); \
        Z __unit = make_##Z(__b.x * __scale, -__b.y * __scale); \
        Z __product = cuCmul##f(make_##Z(__a.x * __scale, __a.y * __scale), __unit); \
        T __inverse = 1 / (__unit.x * __unit.x + __unit.y * __unit.y); \
        return make_##Z(__product.x * __inverse, __product.y * __inverse); \
    }

__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
#undef __HEDDLE_COMPLEX

static __heddle_both cuComplex make_cuComplex(float __real_part, float __imaginary_part) {
    return make_cuFloatComplex(__real_part, __imaginary_part);
}

static __heddle_both cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
    return make_cuDoubleComplex(__z.x, __z.y);
}

static __heddle_both cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
    return make_cuFloatComplex((float)__z.x, (float)__z.y);
}

#endif
