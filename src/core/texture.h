/* Texture and surface objects. A program knows one by the value that its kernels use, which the device
 * chooses. */
#pragma once

#include "core/array.h"

typedef struct {
    HdObject object;
    uint64_t value;
    bool is_surface;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
} HdTextureObject;

/* With no `sampling` it makes a surface. */
HdStatus hd_texture_create(HdContext *context, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *sampling, HdTextureObject **out);
/* NULL if there is none. */
HdTextureObject *hd_texture_find(HdContext *context, uint64_t value, bool is_surface);
/* Kernels that are queued may still use it. */
HdDestructor hd_texture_destroy;
