/* NVTX: names for the objects of the driver API. */
#ifndef HEDDLE_NVTX_DRIVER_H
#define HEDDLE_NVTX_DRIVER_H

#include "../cuda.h"
#include "nvToolsExt.h"

HEDDLE_NVTX_NAME(nvtxNameCuStream, CUstream, HD_ANNOTATE_NAME_STREAM)
HEDDLE_NVTX_UNSHOWN(nvtxNameCuDevice, CUdevice)
HEDDLE_NVTX_UNSHOWN(nvtxNameCuContext, CUcontext)
HEDDLE_NVTX_UNSHOWN(nvtxNameCuEvent, CUevent)

#endif
