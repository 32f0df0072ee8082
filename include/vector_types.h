/* CUDA's vector types, with the alignments of the programming guide's table, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* X(name, element): the families, each of which has name1 to name4. */
#define __HEDDLE_VECTOR_FAMILIES(X) \
    X(char, signed char) \
    X(uchar, unsigned char) \
    X(short, short) \
    X(ushort, unsigned short) \
    X(int, int) \
    X(uint, unsigned int) \
    X(long, long) \
    X(ulong, unsigned long) \
    X(longlong, long long) \
    X(ulonglong, unsigned long long) \
    X(float, float) \
    X(double, double)

/* X(name, element): the families whose name4 is 32 bytes, and so also comes as name4_16a and name4_32a. */
#define __HEDDLE_WIDE_VECTOR_FAMILIES(X) \
    X(long, long) \
    X(ulong, unsigned long) \
    X(longlong, long long) \
    X(ulonglong, unsigned long long) \
    X(double, double)

#define __HEDDLE_VECTOR(name, alignment, ...) \
    typedef struct __align__(alignment) name { \
        __VA_ARGS__; \
    } name;

#define __HEDDLE_VECTORS(name, T) \
    __HEDDLE_VECTOR(name##1, sizeof(T), T x) \
    __HEDDLE_VECTOR(name##2, 2 * sizeof(T), T x, y) \
    __HEDDLE_VECTOR(name##3, sizeof(T), T x, y, z) \
    __HEDDLE_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x, y, z, w)
__HEDDLE_VECTOR_FAMILIES(__HEDDLE_VECTORS)
#undef __HEDDLE_VECTORS

#define __HEDDLE_VECTORS(name, T) \
    __HEDDLE_VECTOR(name##4_16a, 16, T x, y, z, w) \
    __HEDDLE_VECTOR(name##4_32a, 32, T x, y, z, w)
__HEDDLE_WIDE_VECTOR_FAMILIES(__HEDDLE_VECTORS)
#undef __HEDDLE_VECTORS
#undef __HEDDLE_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __heddle_constexpr constexpr
#else
#define __heddle_constexpr
#endif

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    __heddle_both __heddle_constexpr dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
        : x(__x), y(__y), z(__z) {}
    __heddle_both __heddle_constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
    __heddle_both constexpr operator uint3() const { return uint3{x, y, z}; }
#else
    __heddle_both operator uint3() const {
        uint3 __v = {x, y, z};
        return __v;
    }
#endif
#endif
} dim3;

#endif
