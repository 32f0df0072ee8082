/* Declares each of Heddle's intrinsics as __heddle_NAME, for the other headers to build on. */
#ifndef HEDDLE_BUILTINS_H
#define HEDDLE_BUILTINS_H

#include "../host_defines.h"
#include "intrinsics.h"

#define __HEDDLE_DECLARE(id, name, kind, result, parameters) \
    __device__ __attribute__((nothrow)) result __heddle_##name parameters;
extern "C" {
HD_INTRINSICS(__HEDDLE_DECLARE)
}
#undef __HEDDLE_DECLARE

/* The same bits as another type of the same size. */
template <class __To, class __From> __heddle_both __To __heddle_bit_cast(const __From &__value) {
    return __builtin_bit_cast(__To, __value);
}

#endif
