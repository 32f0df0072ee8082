/* Texture fetches: the hardware's instruction on a GPU, and the software sampler elsewhere. */
#include "abi/intrinsics.h"
#include "texture/sampler.h"

int __heddle_on_gpu(void);
__attribute__((const)) void *__heddle_from_space(int space, unsigned long long address);

/* One instruction with four results. The texture is its operand %4, and the inputs follow. */
#define INSTRUCTION(opcode, type, constraint, field, rest, ...) \
    __asm__(opcode type rest ";" \
            : constraint(texel.field[0]), constraint(texel.field[1]), constraint(texel.field[2]), \
              constraint(texel.field[3]) \
            : "l"(texture), __VA_ARGS__)
#define BY_RESULT(opcode, rest, ...) \
    if (result == __heddle_float_result) INSTRUCTION(opcode, ".v4.f32", "=f", values, rest, __VA_ARGS__); \
    else if (result == __heddle_signed_result) \
        INSTRUCTION(opcode, ".v4.s32", "=r", bits, rest, __VA_ARGS__); \
    else INSTRUCTION(opcode, ".v4.u32", "=r", bits, rest, __VA_ARGS__)

#define INPUTS \
    "f"(sample->at[0]), "f"(sample->at[1]), "f"(sample->at[2]), "r"(sample->layer), "f"(sample->level), \
        "f"(sample->along_x[0]), "f"(sample->along_x[1]), "f"(sample->along_x[2]), "f"(sample->along_y[0]), \
        "f"(sample->along_y[1]), "f"(sample->along_y[2])
#define OPERANDS(coordinates) ".f32 {%0, %1, %2, %3}, [%4, {" coordinates "}]"
#define GRADIENTS_1 ", {%10}, {%13}"
#define GRADIENTS_2 ", {%10, %11}, {%13, %14}"
#define GRADIENTS_3 ", {%10, %11, %12, %12}, {%13, %14, %15, %15}"

#define GEOMETRY(name, suffix, coordinates, gradients) \
    case name: \
        if (detail == __heddle_base_level) { \
            BY_RESULT("tex" suffix, OPERANDS(coordinates), INPUTS); \
        } else if (detail == __heddle_given_level) { \
            BY_RESULT("tex.level" suffix, OPERANDS(coordinates) ", %9", INPUTS); \
        } else { \
            BY_RESULT("tex.grad" suffix, OPERANDS(coordinates) gradients, INPUTS); \
        } \
        break;

INLINE Texel sample_on_gpu(uint64_t texture, enum __heddle_result result, enum __heddle_geometry geometry,
                           enum __heddle_detail detail, const struct __heddle_sample *sample) {
    Texel texel = {0};
    switch (geometry) {
        GEOMETRY(__heddle_1d, ".1d", "%5", GRADIENTS_1)
        GEOMETRY(__heddle_2d, ".2d", "%5, %6", GRADIENTS_2)
        GEOMETRY(__heddle_3d, ".3d", "%5, %6, %7, %7", GRADIENTS_3)
        GEOMETRY(__heddle_cube, ".cube", "%5, %6, %7, %7", GRADIENTS_3)
        GEOMETRY(__heddle_1d_layers, ".a1d", "%8, %5", GRADIENTS_1)
        GEOMETRY(__heddle_2d_layers, ".a2d", "%8, %5, %6, %6", GRADIENTS_2)
        GEOMETRY(__heddle_cube_layers, ".acube", "%8, %5, %6, %7", GRADIENTS_3)
    }
    return texel;
}

INLINE Texel fetch_on_gpu(uint64_t texture, enum __heddle_result result, int index) {
    Texel texel;
    BY_RESULT("tex.1d", ".s32 {%0, %1, %2, %3}, [%4, {%5}]", "r"(index));
    return texel;
}

INLINE Texel gather_on_gpu(uint64_t texture, enum __heddle_result result, float x, float y, int channel) {
    Texel texel;
    switch (channel) {
    case 1: BY_RESULT("tld4.g.2d", OPERANDS("%5, %6"), "f"(x), "f"(y)); break;
    case 2: BY_RESULT("tld4.b.2d", OPERANDS("%5, %6"), "f"(x), "f"(y)); break;
    case 3: BY_RESULT("tld4.a.2d", OPERANDS("%5, %6"), "f"(x), "f"(y)); break;
    default: BY_RESULT("tld4.r.2d", OPERANDS("%5, %6"), "f"(x), "f"(y));
    }
    return texel;
}

INLINE void deliver(Texel texel, unsigned *out) { EACH_CHANNEL(c) out[c] = texel.bits[c]; }

void __heddle_texture_fetch(unsigned long long texture, enum __heddle_result result, int index,
                            unsigned *out) {
    deliver(__heddle_on_gpu() ? fetch_on_gpu(texture, result, index)
                              : fetch_element(__heddle_from_space(HD_SPACE_TEXTURE, texture), index),
            out);
}

void __heddle_texture_sample(unsigned long long texture, enum __heddle_result result,
                             enum __heddle_geometry geometry, enum __heddle_detail detail,
                             const struct __heddle_sample *sample, unsigned *out) {
    deliver(__heddle_on_gpu() ? sample_on_gpu(texture, result, geometry, detail, sample)
                              : sample_texture(__heddle_from_space(HD_SPACE_TEXTURE, texture), result,
                                               geometry, detail, sample),
            out);
}

void __heddle_texture_gather(unsigned long long texture, enum __heddle_result result, float x, float y,
                             int channel, unsigned *out) {
    deliver(__heddle_on_gpu() ? gather_on_gpu(texture, result, x, y, channel)
                              : gather_texels(__heddle_from_space(HD_SPACE_TEXTURE, texture), x, y, channel),
            out);
}
