/* Checks what a texture is made from, and keeps the objects in a tree by value. */
#include "core/texture.h"

#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *objects;

/* Each GPU numbers its textures, and its surfaces, from the start; on the host a value is an address. */
static uintptr_t numbering_of(const HdTextureObject *texture) {
    return (hd_context_is_host(texture->object.context) ? 0 : (uintptr_t)texture->object.context) |
           texture->is_surface;
}

static int compare_objects(const void *left, const void *right) {
    const HdTextureObject *a = left, *b = right;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (numbering_of(a) > numbering_of(b)) - (numbering_of(a) < numbering_of(b));
}

static HdStatus read_array(HdArray *array, HdResource *out) {
    if (!array) return cudaErrorInvalidResourceHandle;
    out->array = array;
    out->format = array->format;
    out->region = array->region;
    out->extent = hd_array_box(array);
    return cudaSuccess;
}

static HdStatus read_memory(HdContext *context, void *address, size_t pitch, HdResource *out) {
    size_t row_bytes = out->extent.width * hd_format_bytes(out->format);
    size_t longest = hd_context_attribute(context, cudaDevAttrMaxTexture1DLinearWidth);
    out->region = (HdRegion){.address = address, .pitch = pitch, .rows = out->extent.height};
    if (!address || !out->extent.width || !out->extent.height || out->extent.width > longest ||
        out->extent.height > longest || row_bytes > pitch)
        return cudaErrorInvalidValue;
    HdAllocation allocation;
    return !hd_context_is_host(context) || hd_memory_find(address, &allocation) ? cudaSuccess
                                                                                : cudaErrorInvalidValue;
}

static HdStatus read_resource(HdContext *context, const struct cudaResourceDesc *resource, HdResource *out) {
    *out = (HdResource){.type = resource->resType};
    switch (resource->resType) {
    case cudaResourceTypeArray:
        return read_array(hd_object_find(resource->res.array.array, hd_array_destroy), out);
    case cudaResourceTypeMipmappedArray: {
        HdMipmap *mipmap = hd_object_find(resource->res.mipmap.mipmap, hd_mipmap_destroy);
        return read_array(mipmap ? mipmap->levels[0] : NULL, out);
    }
    case cudaResourceTypeLinear:
        HD_TRY(hd_format_read(&resource->res.linear.desc, &out->format));
        out->extent =
            (struct cudaExtent){resource->res.linear.sizeInBytes / hd_format_bytes(out->format), 1, 1};
        return read_memory(context, resource->res.linear.devPtr, resource->res.linear.sizeInBytes, out);
    case cudaResourceTypePitch2D:
        HD_TRY(hd_format_read(&resource->res.pitch2D.desc, &out->format));
        out->extent = (struct cudaExtent){resource->res.pitch2D.width, resource->res.pitch2D.height, 1};
        return read_memory(context, resource->res.pitch2D.devPtr, resource->res.pitch2D.pitchInBytes, out);
    }
    return cudaErrorInvalidValue;
}

static HdStatus check_sampling(const HdResource *resource, const struct cudaTextureDesc *sampling) {
    if (!sampling) return resource->type == cudaResourceTypeArray ? cudaSuccess : cudaErrorInvalidValue;
    for (size_t i = 0; i < HD_COUNT(sampling->addressMode); i++)
        if ((unsigned)sampling->addressMode[i] > cudaAddressModeBorder) return cudaErrorInvalidValue;
    if ((unsigned)(sampling->filterMode | sampling->mipmapFilterMode | sampling->readMode) > 1)
        return cudaErrorInvalidValue;
    bool is_float = resource->format.kind == cudaChannelFormatKindFloat;
    bool as_fraction = sampling->readMode == cudaReadModeNormalizedFloat;
    if (as_fraction && (is_float || resource->format.channel_bytes == 4)) return cudaErrorInvalidNormSetting;
    bool filters = sampling->filterMode == cudaFilterModeLinear && resource->type != cudaResourceTypeLinear;
    return filters && !is_float && !as_fraction ? cudaErrorInvalidFilterSetting : cudaSuccess;
}

static void release(HdTextureObject *texture) {
    HdDevice *device = &texture->object.context->device;
    if (texture->value)
        device->ops->memory->textures->destroy_texture(device, texture->value, texture->is_surface);
    hd_object_free(&texture->object);
}

HdStatus hd_texture_create(HdContext *context, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *sampling, HdTextureObject **out) {
    HdResource checked;
    HD_TRY(read_resource(context, resource, &checked));
    HD_TRY(check_sampling(&checked, sampling));
    const HdMemoryOps *ops = context->device.ops->memory;
    if (checked.array && checked.array->object.context->device.ops->memory != ops)
        return cudaErrorInvalidResourceHandle;

    HdTextureObject *texture = hd_object_new(sizeof *texture, hd_texture_destroy, context);
    if (!texture) return cudaErrorMemoryAllocation;
    texture->is_surface = !sampling;
    texture->resource = *resource;
    if (sampling) texture->sampling = *sampling;
    HdStatus status = ops->textures->create_texture(&context->device, &checked, sampling, &texture->value);
    pthread_mutex_lock(&lock);
    if (!status && !tsearch(texture, &objects, compare_objects)) status = cudaErrorMemoryAllocation;
    pthread_mutex_unlock(&lock);
    if (status) release(texture);
    else *out = texture;
    return status;
}

HdTextureObject *hd_texture_find(HdContext *context, uint64_t value, bool is_surface) {
    HdTextureObject key = {.object.context = context, .value = value, .is_surface = is_surface};
    pthread_mutex_lock(&lock);
    HdTextureObject **node = tfind(&key, &objects, compare_objects), *found = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

void hd_texture_destroy(HdObject *object) {
    /* A host device's kernels read the object itself. */
    if (hd_context_is_host(object->context)) hd_context_synchronize(object->context);
    pthread_mutex_lock(&lock);
    tdelete(object, &objects, compare_objects);
    pthread_mutex_unlock(&lock);
    release((HdTextureObject *)object);
}
