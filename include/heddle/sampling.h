/* The device library's texture and surface operations, for it and for the headers that wrap them. */
#ifndef HEDDLE_SAMPLING_H
#define HEDDLE_SAMPLING_H

#ifdef __CUDA__
#define HEDDLE_SAMPLING extern "C" __device__ __attribute__((nothrow))
#else
#define HEDDLE_SAMPLING __attribute__((always_inline))
#endif

/* Arguments of these types, and counts of bytes, are constants. */
enum __heddle_geometry {
    __heddle_1d,
    __heddle_2d,
    __heddle_3d,
    __heddle_cube,
    __heddle_1d_layers,
    __heddle_2d_layers,
    __heddle_cube_layers
};
enum __heddle_result { __heddle_signed_result, __heddle_unsigned_result, __heddle_float_result };
enum __heddle_detail { __heddle_base_level, __heddle_given_level, __heddle_gradients };

struct __heddle_sample {
    float at[3];
    int layer;
    float level, along_x[3], along_y[3];
};

/* `out` receives four channels. */
HEDDLE_SAMPLING void __heddle_texture_fetch(unsigned long long __texture, enum __heddle_result __result,
                                            int __index, unsigned *__out);
HEDDLE_SAMPLING void __heddle_texture_sample(unsigned long long __texture, enum __heddle_result __result,
                                             enum __heddle_geometry __geometry, enum __heddle_detail __detail,
                                             const struct __heddle_sample *__sample, unsigned *__out);
HEDDLE_SAMPLING void __heddle_texture_gather(unsigned long long __texture, enum __heddle_result __result,
                                             float __x, float __y, int __channel, unsigned *__out);

/* `x` counts bytes, `z` is the layer if there are layers, and `words` holds four. */
HEDDLE_SAMPLING void __heddle_surface_load(unsigned long long __surface, enum __heddle_geometry __geometry,
                                           int __bytes, int __boundary, int __x, int __y, int __z,
                                           unsigned *__words);
HEDDLE_SAMPLING void __heddle_surface_store(unsigned long long __surface, enum __heddle_geometry __geometry,
                                            int __bytes, int __boundary, int __x, int __y, int __z,
                                            const unsigned *__words);

#undef HEDDLE_SAMPLING

#endif
