/* The CUDA runtime's C++ interface and, in a .cu file, the device language. heddle-cc includes it first. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "host_defines.h"
#include "vector_functions.h"
#include "vector_types.h"

#if __has_include("cuda_runtime_api.h")
#include "cuda_runtime_api.h"
#include "driver_types.h"
#endif
#if defined(__cplusplus) && __has_include("heddle/runtime_templates.h")
#include "heddle/runtime_templates.h"
#endif

#ifdef __CUDA__
#include "device_launch_parameters.h"
#include "heddle/builtins.h"
#if __has_include("math_functions.h")
#include "math_functions.h"
#endif
#endif

#endif
