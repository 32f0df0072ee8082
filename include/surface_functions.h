/* surf2Dread, surf2Dwrite and their kin, for objects and for references. `x` counts bytes. */
#ifndef __SURFACE_FUNCTIONS_H__
#define __SURFACE_FUNCTIONS_H__

#ifdef __CUDA__
#include "heddle/sampling.h"
#include "heddle/texture_references.h"

namespace __heddle {

struct any_surface {
    cudaSurfaceObject_t handle;

    __heddle_device any_surface(cudaSurfaceObject_t __object) : handle(__object) {}
    template <class __T, int __Type>
    __heddle_device any_surface(const surface<__T, __Type> &__reference) : handle(handle_of(__reference)) {}
};

template <class __T> struct surface_element {
    _Static_assert(sizeof(__T) <= 16 && !(sizeof(__T) & (sizeof(__T) - 1)),
                   "a surface is accessed by 1, 2, 4, 8 or 16 bytes");
    unsigned words[4];
};

template <class __T>
__heddle_device __T load(any_surface __surface, cudaSurfaceBoundaryMode __mode, __heddle_geometry __geometry,
                         int __x, int __y, int __z) {
    surface_element<__T> __element;
    __heddle_surface_load(__surface.handle, __geometry, sizeof(__T), __mode, __x, __y, __z, __element.words);
    __T __value;
    __builtin_memcpy((void *)&__value, __element.words, sizeof __value);
    return __value;
}

template <class __T>
__heddle_device void store(const __T &__value, any_surface __surface, cudaSurfaceBoundaryMode __mode,
                           __heddle_geometry __geometry, int __x, int __y, int __z) {
    surface_element<__T> __element = {{0}};
    __builtin_memcpy(__element.words, &__value, sizeof __value);
    __heddle_surface_store(__surface.handle, __geometry, sizeof(__T), __mode, __x, __y, __z, __element.words);
}

} // namespace __heddle

#define HEDDLE_LIST(...) __VA_ARGS__
#define HEDDLE_PLACE(parameters) \
    __heddle::any_surface __surface, HEDDLE_LIST parameters, \
        cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap
#define HEDDLE_GEOMETRY(name, parameters, ...) \
    template <class __T> __heddle_device __T name##read(HEDDLE_PLACE(parameters)) { \
        return __heddle::load<__T>(__surface, __mode, __VA_ARGS__); \
    } \
    template <class __T> __heddle_device void name##read(__T *__out, HEDDLE_PLACE(parameters)) { \
        *__out = __heddle::load<__T>(__surface, __mode, __VA_ARGS__); \
    } \
    template <class __T> __heddle_device void name##write(__T __value, HEDDLE_PLACE(parameters)) { \
        __heddle::store(__value, __surface, __mode, __VA_ARGS__); \
    }

/* clang-format off */
HEDDLE_GEOMETRY(surf1D,             (int __x),                       __heddle_1d, __x, 0, 0)
HEDDLE_GEOMETRY(surf2D,             (int __x, int __y),              __heddle_2d, __x, __y, 0)
HEDDLE_GEOMETRY(surf3D,             (int __x, int __y, int __z),     __heddle_3d, __x, __y, __z)
HEDDLE_GEOMETRY(surfCubemap,        (int __x, int __y, int __face),  __heddle_cube, __x, __y, __face)
HEDDLE_GEOMETRY(surf1DLayered,      (int __x, int __layer),          __heddle_1d_layers, __x, 0, __layer)
HEDDLE_GEOMETRY(surf2DLayered,      (int __x, int __y, int __layer), __heddle_2d_layers, __x, __y, __layer)
HEDDLE_GEOMETRY(surfCubemapLayered, (int __x, int __y, int __face),  __heddle_cube_layers, __x, __y, __face)
/* clang-format on */

#undef HEDDLE_GEOMETRY
#undef HEDDLE_PLACE
#undef HEDDLE_LIST
#endif

#endif
