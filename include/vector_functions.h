/* make_float4 and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __HEDDLE_MAKE(name, parameters, ...) \
    static __heddle_both name make_##name parameters { \
        name __made = {__VA_ARGS__}; \
        return __made; \
    }

#define __HEDDLE_MAKERS(name, T) \
    __HEDDLE_MAKE(name##1, (T x), x) \
    __HEDDLE_MAKE(name##2, (T x, T y), x, y) \
    __HEDDLE_MAKE(name##3, (T x, T y, T z), x, y, z) \
    __HEDDLE_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)
__HEDDLE_VECTOR_FAMILIES(__HEDDLE_MAKERS)
#undef __HEDDLE_MAKERS

#define __HEDDLE_MAKERS(name, T) \
    __HEDDLE_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w) \
    __HEDDLE_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)
__HEDDLE_WIDE_VECTOR_FAMILIES(__HEDDLE_MAKERS)
#undef __HEDDLE_MAKERS
#undef __HEDDLE_MAKE

#endif
