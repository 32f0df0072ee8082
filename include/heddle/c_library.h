/* The part of the C library that device code has, and the host's headers that a .cu file gets unasked.
 *
 * The device's overloads come first, so that the using-declarations of <cstdlib> and its kin bring them into
 * std. The link step leads printf, malloc, free and __assert_fail to their intrinsics. */
#ifndef HEDDLE_C_LIBRARY_H
#define HEDDLE_C_LIBRARY_H

#include "builtins.h"

extern "C" {
__device__ int printf(const char *__format, ...);
__device__ void *malloc(__SIZE_TYPE__ __bytes) noexcept;
__device__ void free(void *__memory) noexcept;
__device__ __attribute__((noreturn)) void __assert_fail(const char *__condition, const char *__file,
                                                        unsigned __line, const char *__function) noexcept;
}

__heddle_device void *memcpy(void *__to, const void *__from, __SIZE_TYPE__ __bytes) noexcept {
    return __builtin_memcpy(__to, __from, __bytes);
}
__heddle_replaceable void *memmove(void *__to, const void *__from, __SIZE_TYPE__ __bytes) noexcept {
    return __builtin_memmove(__to, __from, __bytes);
}
__heddle_device void *memset(void *__to, int __byte, __SIZE_TYPE__ __bytes) noexcept {
    return __builtin_memset(__to, __byte, __bytes);
}

__heddle_device long long clock64() { return (long long)__heddle_clock(0); }
__heddle_device long clock() noexcept { return (long)__heddle_clock(0); }

#include "../math_functions.h" /* which also has overloads to declare before <stdlib.h> */

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <new> /* clang's wrapper of it adds the device's operators new and delete */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#endif
