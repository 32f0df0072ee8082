/* NVTX: names for the objects of the runtime API. */
#ifndef HEDDLE_NVTX_RUNTIME_H
#define HEDDLE_NVTX_RUNTIME_H

#include "../driver_types.h"
#include "nvToolsExt.h"

HEDDLE_NVTX_NAME(nvtxNameCudaStream, cudaStream_t, HD_ANNOTATE_NAME_STREAM)
HEDDLE_NVTX_UNSHOWN(nvtxNameCudaDevice, int)
HEDDLE_NVTX_UNSHOWN(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
