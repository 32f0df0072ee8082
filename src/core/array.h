/* Arrays, and the texture and surface objects through which kernels use them and other memory. */
#pragma once

#include "abi/texture.h"
#include "core/memory.h"
#include "core/queue.h"

#include <texture_types.h>

typedef struct {
    enum cudaChannelFormatKind kind;
    unsigned channels, channel_bytes;
} HdFormat;

typedef struct HdMipmap HdMipmap;

typedef struct {
    HdObject object;
    HdFormat format;
    struct cudaExtent extent; /* in texels, with zero for a dimension that it lacks */
    unsigned flags;
    HdRegion region; /* all of it */
    HdMipmap *whole; /* which owns it, if it is a level */
} HdArray;

struct HdMipmap {
    HdObject object;
    void *opaque;
    unsigned level_count;
    HdArray *levels[HD_MAX_MIPMAP_LEVELS];
};

/* A cudaResourceDesc, checked. */
typedef struct {
    enum cudaResourceType type;
    HdFormat format;
    HdArray *array; /* or the first level of a mipmap */
    HdRegion region;
    struct cudaExtent extent; /* in texels, each at least 1 */
} HdResource;

/* No slot blocks. A surface is a texture with no `sampling`. */
struct HdTextureOps {
    /* Sets the array's region. */
    HdStatus (*create_array)(HdDevice *device, HdArray *array);
    void (*destroy_array)(HdDevice *device, HdArray *array);
    /* Optional: where levels are not arrays of their own. Sets `opaque` and each level's region. */
    HdStatus (*create_mipmap)(HdDevice *device, HdMipmap *mipmap);
    void (*destroy_mipmap)(HdDevice *device, HdMipmap *mipmap);
    /* If it fails after setting `out`, core destroys that. */
    HdStatus (*create_texture)(HdDevice *device, const HdResource *resource,
                               const struct cudaTextureDesc *sampling, uint64_t *out);
    void (*destroy_texture)(HdDevice *device, uint64_t value, bool is_surface);
};

extern const HdTextureOps hd_host_textures;

HdStatus hd_format_read(const struct cudaChannelFormatDesc *description, HdFormat *out);
struct cudaChannelFormatDesc hd_format_describe(HdFormat format);
static inline size_t hd_format_bytes(HdFormat format) {
    return (size_t)format.channels * format.channel_bytes;
}

HdStatus hd_array_create(HdContext *context, HdFormat format, struct cudaExtent extent, unsigned flags,
                         HdArray **out);
HdDestructor hd_array_destroy;
/* Its extent in texels, with 1 for a dimension that it lacks. */
struct cudaExtent hd_array_box(const HdArray *array);
/* One end of a copy. `position` and `extent` count bytes across. */
HdStatus hd_array_region(const HdArray *array, struct cudaPos position, struct cudaExtent extent,
                         HdRegion *out);

HdStatus hd_mipmap_create(HdContext *context, HdFormat format, struct cudaExtent extent, unsigned flags,
                          unsigned levels, HdMipmap **out);
HdDestructor hd_mipmap_destroy;
