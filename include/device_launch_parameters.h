/* The built-in variables. They are ordinary objects to the language; the link step replaces each by the
 * values that it stands for. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, because a function for both sides may name them in a branch that the host never takes. */
extern const __device__ __attribute__((weak)) uint3 threadIdx, blockIdx;
extern const __device__ __attribute__((weak)) dim3 blockDim, gridDim;

#ifdef __cplusplus
}
static const int warpSize = 32;
#else
extern const int warpSize;
#endif

#endif
