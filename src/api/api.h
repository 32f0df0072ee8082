/* What the entry points of the runtime API share. Each finds its context or stream, checks its arguments,
 * calls core, and leaves through hd_api_leave, which keeps the thread's last error. */
#pragma once

#include "core/stream.h"

#include <cuda_runtime_api.h>

/* For an entry point that the compiler calls, which no header declares. */
#define HD_EXPORT __attribute__((visibility("default")))

typedef struct {
    int device;
    HdStatus last_error;
    bool own_default_stream; /* during a call that came through a per-thread twin */
} HdApiThread;

extern _Thread_local HdApiThread hd_api_thread;

/* Starts the devices, if this is the process's first call. */
HdStatus hd_api_start(void);
/* The context of a device, and that of the thread's current device; neither needs to be open. */
HdStatus hd_api_device(int ordinal, HdContext **out);
HdStatus hd_api_current(HdContext **out);
/* The thread's current context, open and without a fault. */
HdStatus hd_api_context(HdContext **out);
/* These two fail if the object's context has a fault. The stream may be one of the default ones. */
HdStatus hd_api_stream(cudaStream_t handle, HdStream **out);
HdStatus hd_api_event(cudaEvent_t handle, HdEvent **out);
/* What a host address stands for, on the thread's current device. */
HdStatus hd_api_kernel(const void *function, HdKernel **out);
HdStatus hd_api_variable(const void *symbol, HdBytes *out);
/* Brings the bound texture references up to date, before a launch. */
HdStatus hd_api_refresh_references(HdContext *context);

static inline cudaError_t hd_api_leave(HdStatus status) {
    if (status && status != cudaErrorNotReady) hd_api_thread.last_error = status;
    return status;
}

/* Each returns from the entry point if things are not well. */
#define HD_API_TRY(call) HD_TRY(hd_api_leave(call))
#define HD_API_REQUIRE(condition) HD_API_TRY((condition) ? cudaSuccess : cudaErrorInvalidValue)
