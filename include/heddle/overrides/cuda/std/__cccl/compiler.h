/* Stands before the header in which Thrust, CUB and libcu++ ask which compiler reads them. Programs are told
 * __NVCC__, but these libraries know clang too, and are right to treat it differently. */
#ifndef HEDDLE_CCCL_COMPILER_H
#define HEDDLE_CCCL_COMPILER_H

#ifdef __CUDA__
#include <cuda.h> /* under clang they read the version from CUDA_VERSION */
#endif

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")

/* They use any header of these names that they find, which could only be an installed toolkit's. */
#ifndef CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVFP8_SUPPORT
#endif
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

/* With -rdc they would launch from device code too, by calls that Heddle lacks. */
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif

#endif
