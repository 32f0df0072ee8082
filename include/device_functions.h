/* The functions that CUDA builds into device code. */
#ifndef __DEVICE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__

#ifdef __CUDA__
#include "heddle/c_library.h"

#include "device_atomic_functions.h"
#include "driver_types.h"
#include "heddle/memory_access.h"
#include "heddle/synchronization.h"
#include "heddle/warp.h"
#include "math_functions.h"
#include "surface_functions.h"
#include "texture_fetch_functions.h"

/* The handle is the address of the value, which the graph's launch reads. */
static __device__ inline void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
    *(unsigned *)handle = value;
}
#endif

#endif
