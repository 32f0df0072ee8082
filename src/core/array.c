/* Arrays and mipmaps: their formats, and the shapes that they may have. */
#include "core/array.h"

enum {
    KNOWN_FLAGS = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather
};

static const HdTextureOps *ops_of(const HdObject *object) {
    return object->context->device.ops->memory->textures;
}

HdStatus hd_format_read(const struct cudaChannelFormatDesc *description, HdFormat *out) {
    if (!description) return cudaErrorInvalidValue;
    int bits = description->x;
    unsigned channels = description->w ? 4 : description->y ? 2 : 1;
    *out = (HdFormat){description->f, channels, bits / 8};
    struct cudaChannelFormatDesc regular = hd_format_describe(*out);
    bool size_exists =
        bits == 32 || bits == 16 || (bits == 8 && description->f != cudaChannelFormatKindFloat);
    bool channels_agree =
        description->y == regular.y && description->z == regular.z && description->w == regular.w;
    bool valid = (unsigned)description->f < cudaChannelFormatKindNone && size_exists && channels_agree;
    return valid ? cudaSuccess : cudaErrorInvalidChannelDescriptor;
}

struct cudaChannelFormatDesc hd_format_describe(HdFormat format) {
    int bits = 8 * (int)format.channel_bytes, wide = format.channels == 4 ? bits : 0;
    return (struct cudaChannelFormatDesc){bits, format.channels > 1 ? bits : 0, wide, wide, format.kind};
}

static HdStatus check_shape(HdContext *context, struct cudaExtent extent, unsigned flags) {
    bool layered = flags & cudaArrayLayered, cube = flags & cudaArrayCubemap;
    if (flags & ~KNOWN_FLAGS)
        return flags & (cudaArraySparse | cudaArrayDeferredMapping) ? cudaErrorNotSupported
                                                                    : cudaErrorInvalidValue;
    if (!extent.width || (layered ? !extent.depth : extent.depth && !extent.height))
        return cudaErrorInvalidValue;
    if (cube && (extent.width != extent.height || (layered ? extent.depth % 6 : extent.depth != 6)))
        return cudaErrorInvalidValue;
    if (flags & cudaArrayTextureGather && (!extent.height || extent.depth)) return cudaErrorInvalidValue;
    /* The loosest of the limits: a GPU's driver applies the rest. */
    size_t longest = hd_context_attribute(context, cudaDevAttrMaxTexture2DWidth);
    return HD_MAX(HD_MAX(extent.width, extent.height), extent.depth) <= longest ? cudaSuccess
                                                                                : cudaErrorInvalidValue;
}

static HdArray *new_array(HdContext *context, HdFormat format, struct cudaExtent extent, unsigned flags) {
    HdArray *array = hd_object_new(sizeof *array, hd_array_destroy, context);
    if (array)
        *array = (HdArray){.object = array->object, .format = format, .extent = extent, .flags = flags};
    return array;
}

HdStatus hd_array_create(HdContext *context, HdFormat format, struct cudaExtent extent, unsigned flags,
                         HdArray **out) {
    HD_TRY(check_shape(context, extent, flags));
    HdArray *array = new_array(context, format, extent, flags);
    if (!array) return cudaErrorMemoryAllocation;
    HdStatus status = ops_of(&array->object)->create_array(&context->device, array);
    if (status) hd_object_free(&array->object);
    else *out = array;
    return status;
}

void hd_array_destroy(HdObject *object) {
    HdArray *array = (HdArray *)object;
    if (array->whole) return;
    ops_of(object)->destroy_array(&object->context->device, array);
    hd_object_free(object);
}

struct cudaExtent hd_array_box(const HdArray *array) {
    return (struct cudaExtent){array->extent.width, HD_MAX(array->extent.height, 1),
                               HD_MAX(array->extent.depth, 1)};
}

static bool lies_within(size_t start, size_t count, size_t size) {
    return start <= size && count <= size - start;
}

HdStatus hd_array_region(const HdArray *array, struct cudaPos position, struct cudaExtent extent,
                         HdRegion *out) {
    struct cudaExtent box = hd_array_box(array);
    if (!lies_within(position.x, extent.width, box.width * hd_format_bytes(array->format)) ||
        !lies_within(position.y, extent.height, box.height) ||
        !lies_within(position.z, extent.depth, box.depth))
        return cudaErrorInvalidValue;
    *out = array->region;
    if (out->opaque_array)
        *out =
            (HdRegion){.opaque_array = out->opaque_array, .x = position.x, .y = position.y, .z = position.z};
    else out->address += (position.z * out->rows + position.y) * out->pitch + position.x;
    return cudaSuccess;
}

static size_t halve(size_t size) { return size > 1 ? size / 2 : size; }

static HdStatus add_levels(HdMipmap *mipmap, HdFormat format, struct cudaExtent extent, unsigned flags,
                           unsigned wanted) {
    const HdTextureOps *ops = ops_of(&mipmap->object);
    HdContext *context = mipmap->object.context;
    bool has_depth = !(flags & (cudaArrayLayered | cudaArrayCubemap));
    for (bool last = false; !last;) {
        HdArray *level = new_array(context, format, extent, flags);
        if (!level) return cudaErrorMemoryAllocation;
        level->whole = mipmap;
        mipmap->levels[mipmap->level_count++] = level;
        if (!ops->create_mipmap) HD_TRY(ops->create_array(&context->device, level));
        last = mipmap->level_count >= HD_MIN(wanted, HD_MAX_MIPMAP_LEVELS) ||
               (extent.width | extent.height | (has_depth ? extent.depth : 0)) == 1;
        extent = (struct cudaExtent){halve(extent.width), halve(extent.height),
                                     has_depth ? halve(extent.depth) : extent.depth};
    }
    return ops->create_mipmap ? ops->create_mipmap(&context->device, mipmap) : cudaSuccess;
}

HdStatus hd_mipmap_create(HdContext *context, HdFormat format, struct cudaExtent extent, unsigned flags,
                          unsigned levels, HdMipmap **out) {
    HD_TRY(check_shape(context, extent, flags));
    HdMipmap *mipmap = hd_object_new(sizeof *mipmap, hd_mipmap_destroy, context);
    if (!mipmap) return cudaErrorMemoryAllocation;
    HdStatus status = add_levels(mipmap, format, extent, flags, levels);
    if (status) hd_mipmap_destroy(&mipmap->object);
    else *out = mipmap;
    return status;
}

void hd_mipmap_destroy(HdObject *object) {
    HdMipmap *mipmap = (HdMipmap *)object;
    const HdTextureOps *ops = ops_of(object);
    if (mipmap->opaque) ops->destroy_mipmap(&object->context->device, mipmap);
    for (unsigned i = 0; i < mipmap->level_count; i++) {
        if (mipmap->levels[i]->region.address)
            ops->destroy_array(&object->context->device, mipmap->levels[i]);
        hd_object_free(&mipmap->levels[i]->object);
    }
    hd_object_free(object);
}
