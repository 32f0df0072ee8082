/* Texture and surface references, which CUDA 12 removed: variables at file scope that the host binds to
 * memory. The host's copy holds the settings, and the device's is the handle of an object that the runtime
 * makes from them.
 *
 * Today's programs are free to use the names `texture` and `surface`, so the templates are kept in a
 * namespace, and heddle-cc qualifies a use that finds nothing else. */
#ifndef HEDDLE_TEXTURE_REFERENCES_H
#define HEDDLE_TEXTURE_REFERENCES_H

#include "../channel_descriptor.h"

#ifdef __CUDA__
namespace __heddle {

template <class __T, int __Type = cudaTextureType1D, cudaTextureReadMode __Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
    texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
            cudaTextureAddressMode __address = cudaAddressModeClamp,
            cudaChannelFormatDesc __format = cudaCreateChannelDesc<__T>())
        : textureReference() {
        normalized = __normalized;
        filterMode = __filter;
        addressMode[0] = addressMode[1] = addressMode[2] = __address;
        channelDesc = __format;
        __readMode = __Mode;
    }
};

template <class __T, int __Type = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};

template <class __Reference> __heddle_device unsigned long long handle_of(const __Reference &__reference) {
    return *(const unsigned long long *)(const void *)&__reference;
}

} // namespace __heddle
#endif

extern "C++" {
static inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                          const void *pointer, const cudaChannelFormatDesc &format,
                                          size_t bytes = UINT_MAX) {
    return ::cudaBindTexture(offset, &reference, pointer, &format, bytes);
}
static inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                          const void *pointer, size_t bytes = UINT_MAX) {
    return ::cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, bytes);
}
static inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                            const void *pointer, const cudaChannelFormatDesc &format,
                                            size_t width, size_t height, size_t pitch) {
    return ::cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
static inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                            const void *pointer, size_t width, size_t height, size_t pitch) {
    return ::cudaBindTexture2D(offset, &reference, pointer, &reference.channelDesc, width, height, pitch);
}
/* An array has a format of its own, so the one that is given adds nothing. */
static inline cudaError_t
cudaBindTextureToArray(const textureReference &reference, cudaArray_const_t array,
                       const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
    return ::cudaBindTextureToArray(&reference, array, &format);
}
static inline cudaError_t
cudaBindTextureToMipmappedArray(const textureReference &reference, cudaMipmappedArray_const_t array,
                                const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
    return ::cudaBindTextureToMipmappedArray(&reference, array, &format);
}
static inline cudaError_t
cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array,
                       const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
    return ::cudaBindSurfaceToArray(&reference, array, &format);
}
static inline cudaError_t cudaUnbindTexture(const textureReference &reference) {
    return ::cudaUnbindTexture(&reference);
}
}

#endif
