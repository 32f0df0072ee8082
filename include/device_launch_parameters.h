/* The built-in variables. They are ordinary objects to the language; the link step replaces each by the
 * values that it stands for. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

#ifdef __cplusplus
}
static const int warpSize = 32;
#else
extern const int warpSize;
#endif

#endif
