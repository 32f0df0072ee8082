/* tex1D, tex2D and their kin. Each has three forms: with an object and the result's type, with an object and
 * a pointer to the result, and with a reference. */
#ifndef __TEXTURE_FETCH_FUNCTIONS_H__
#define __TEXTURE_FETCH_FUNCTIONS_H__

#ifdef __CUDA__
#include "heddle/builtins.h"
#include "heddle/sampling.h"
#include "heddle/texture_references.h"

namespace __heddle {

/* For a texel's type: its channel, and the types that a reference gives in each read mode and for a gather.
 */
template <class __T> struct texel;
#define HEDDLE_TEXEL(type, channel_type, as_floats, family) \
    template <> struct texel<type> { \
        typedef channel_type channel; \
        typedef as_floats fractions; \
        typedef family##4 gathered; \
    };
#define HEDDLE_TEXELS(scalar, family) \
    HEDDLE_TEXEL(scalar, scalar, float, family) \
    HEDDLE_TEXEL(family##1, scalar, float1, family) \
    HEDDLE_TEXEL(family##2, scalar, float2, family) HEDDLE_TEXEL(family##4, scalar, float4, family)
HEDDLE_TEXEL(char, char, float, char)
HEDDLE_TEXELS(signed char, char)
HEDDLE_TEXELS(unsigned char, uchar)
HEDDLE_TEXELS(short, short)
HEDDLE_TEXELS(unsigned short, ushort)
HEDDLE_TEXELS(int, int)
HEDDLE_TEXELS(unsigned, uint)
HEDDLE_TEXELS(float, float)
#undef HEDDLE_TEXELS
#undef HEDDLE_TEXEL

template <class __T, cudaTextureReadMode> struct fetched {
    typedef __T type;
};
template <class __T> struct fetched<__T, cudaReadModeNormalizedFloat> {
    typedef typename texel<__T>::fractions type;
};

/* The four channels of a fetch, on their way to becoming a T. */
template <class __T> struct fetch {
    typedef typename texel<__T>::channel channel;
    static const __heddle_result result = __is_same(channel, float) ? __heddle_float_result
                                          : __is_signed(channel)    ? __heddle_signed_result
                                                                    : __heddle_unsigned_result;
    unsigned words[4];

    __heddle_device __T value() const {
        channel __channels[4] = {__heddle_from_bits<channel>(words[0]), __heddle_from_bits<channel>(words[1]),
                                 __heddle_from_bits<channel>(words[2]),
                                 __heddle_from_bits<channel>(words[3])};
        __T __value;
        __builtin_memcpy(&__value, __channels, sizeof __value);
        return __value;
    }
};

template <class __T> __heddle_device __T fetch_element(cudaTextureObject_t __texture, int __index) {
    fetch<__T> __fetch;
    __heddle_texture_fetch(__texture, fetch<__T>::result, __index, __fetch.words);
    return __fetch.value();
}

template <class __T>
__heddle_device __T sample(cudaTextureObject_t __texture, __heddle_geometry __geometry, float __x, float __y,
                           float __z, int __layer, __heddle_detail __detail = __heddle_base_level,
                           float __level = 0, float4 __dx = float4(), float4 __dy = float4()) {
    const __heddle_sample __sample = {
        {__x, __y, __z}, __layer, __level, {__dx.x, __dx.y, __dx.z}, {__dy.x, __dy.y, __dy.z}};
    fetch<__T> __fetch;
    __heddle_texture_sample(__texture, fetch<__T>::result, __geometry, __detail, &__sample, __fetch.words);
    return __fetch.value();
}

template <class __T>
__heddle_device __T gather(cudaTextureObject_t __texture, float __x, float __y, int __channel) {
    fetch<__T> __fetch;
    __heddle_texture_gather(__texture, fetch<__T>::result, __x, __y, __channel, __fetch.words);
    return __fetch.value();
}

__heddle_device float4 gradient(float __x) { return make_float4(__x, 0, 0, 0); }
__heddle_device float4 gradient(float2 __step) { return make_float4(__step.x, __step.y, 0, 0); }
__heddle_device float4 gradient(float4 __step) { return __step; }

} // namespace __heddle

#define HEDDLE_LIST(...) __VA_ARGS__
#define HEDDLE_FETCHED typename __heddle::fetched<__T, __Mode>::type
#define HEDDLE_FORMS(name, function, Fetched, parameters, arguments) \
    template <class __T> __heddle_device __T name(cudaTextureObject_t __texture, HEDDLE_LIST parameters) { \
        return __heddle::function<__T>(__texture, HEDDLE_LIST arguments); \
    } \
    template <class __T> \
    __heddle_device void name(__T *__out, cudaTextureObject_t __texture, HEDDLE_LIST parameters) { \
        *__out = __heddle::function<__T>(__texture, HEDDLE_LIST arguments); \
    } \
    template <class __T, int __Type, cudaTextureReadMode __Mode> \
    __heddle_device Fetched name(const __heddle::texture<__T, __Type, __Mode> &__texture, \
                                 HEDDLE_LIST parameters) { \
        return __heddle::function<Fetched>(__heddle::handle_of(__texture), HEDDLE_LIST arguments); \
    }
#define HEDDLE_GEOMETRY(name, Step, parameters, arguments) \
    HEDDLE_FORMS(name, sample, HEDDLE_FETCHED, parameters, arguments) \
    HEDDLE_FORMS(name##Lod, sample, HEDDLE_FETCHED, (HEDDLE_LIST parameters, float __level), \
                 (HEDDLE_LIST arguments, __heddle_given_level, __level)) \
    HEDDLE_FORMS( \
        name##Grad, sample, HEDDLE_FETCHED, (HEDDLE_LIST parameters, Step __dx, Step __dy), \
        (HEDDLE_LIST arguments, __heddle_gradients, 0, __heddle::gradient(__dx), __heddle::gradient(__dy)))

/* clang-format off */
HEDDLE_FORMS(tex1Dfetch, fetch_element, HEDDLE_FETCHED, (int __index), (__index))
HEDDLE_FORMS(tex2Dgather, gather, typename __heddle::texel<HEDDLE_FETCHED>::gathered, (float __x, float __y, int __channel = 0), (__x, __y, __channel))
HEDDLE_GEOMETRY(tex1D,             float,  (float __x),                                    (__heddle_1d, __x, 0, 0, 0))
HEDDLE_GEOMETRY(tex2D,             float2, (float __x, float __y),                         (__heddle_2d, __x, __y, 0, 0))
HEDDLE_GEOMETRY(tex3D,             float4, (float __x, float __y, float __z),              (__heddle_3d, __x, __y, __z, 0))
HEDDLE_GEOMETRY(texCubemap,        float4, (float __x, float __y, float __z),              (__heddle_cube, __x, __y, __z, 0))
HEDDLE_GEOMETRY(tex1DLayered,      float,  (float __x, int __layer),                       (__heddle_1d_layers, __x, 0, 0, __layer))
HEDDLE_GEOMETRY(tex2DLayered,      float2, (float __x, float __y, int __layer),            (__heddle_2d_layers, __x, __y, 0, __layer))
HEDDLE_GEOMETRY(texCubemapLayered, float4, (float __x, float __y, float __z, int __layer), (__heddle_cube_layers, __x, __y, __z, __layer))
/* clang-format on */

#undef HEDDLE_GEOMETRY
#undef HEDDLE_FORMS
#undef HEDDLE_FETCHED
#undef HEDDLE_LIST
#endif

#endif
