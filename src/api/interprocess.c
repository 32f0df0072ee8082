/* The runtime API: memory and events that processes share. */
#include "api/api.h"

#include <string.h>

_Static_assert(sizeof(cudaIpcMemHandle_t) == sizeof(HdIpcHandle) &&
                   sizeof(cudaIpcEventHandle_t) == sizeof(HdIpcHandle),
               "they are copied whole");

static HdIpcHandle read_handle(const char *bytes) {
    HdIpcHandle handle;
    memcpy(&handle, bytes, sizeof handle);
    return handle;
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer) {
    HdAllocation allocation;
    HD_API_TRY(hd_api_start());
    HD_API_REQUIRE(handle && hd_memory_find(pointer, &allocation) && allocation.kind == HD_MEMORY_DEVICE &&
                   !allocation.is_variable && !allocation.block && !allocation.imported);
    HdDevice *device = &allocation.context->device;
    /* A host device moves the pages, which their neighbours on any such device may share. */
    for (int i = 0; hd_context_is_host(allocation.context) && i < hd_context_count(); i++)
        hd_context_synchronize(hd_context_at(i));
    return hd_api_leave(device->ops->memory->share(device, &allocation, (HdIpcHandle *)handle));
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags) {
    HdContext *context;
    HD_API_TRY(hd_api_context(&context));
    HD_API_REQUIRE(pointer && flags == cudaIpcMemLazyEnablePeerAccess);
    HdIpcHandle given = read_handle(handle.reserved);
    return hd_api_leave(hd_memory_import(context, &given, pointer));
}

cudaError_t cudaIpcCloseMemHandle(void *pointer) {
    HdAllocation allocation;
    HD_API_TRY(hd_api_start());
    HD_API_REQUIRE(hd_memory_find(pointer, &allocation) && allocation.imported);
    return hd_api_leave(hd_memory_free(pointer));
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event) {
    HdEvent *found;
    HD_API_TRY(hd_api_event(event, &found));
    HD_API_REQUIRE(handle);
    HdDevice *device = &found->object.context->device;
    return hd_api_leave(device->ops->queues->share_marker(device, found->marker, (HdIpcHandle *)handle));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
    HdContext *context;
    HdEvent *opened;
    HD_API_TRY(hd_api_context(&context));
    HD_API_REQUIRE(event);
    HdIpcHandle given = read_handle(handle.reserved);
    HD_API_TRY(hd_event_import(context, &given, &opened));
    *event = opened->object.handle;
    return cudaSuccess;
}
