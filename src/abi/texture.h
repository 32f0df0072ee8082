/* A texture or surface object on the host devices: its handle is the address of an HdTexture. The runtime
 * fills it in and devlib reads it, and since devlib is part of every built program, this layout only ever
 * grows into its reserved space. */
#pragma once

#include <stdint.h>

enum { HD_MAX_MIPMAP_LEVELS = 18 };

/* How the bits of a channel become the 32 that a fetch returns. */
typedef enum {
    HD_DECODE_WORD, /* as they are: a float, or a 32-bit integer */
    HD_DECODE_UNSIGNED,
    HD_DECODE_SIGNED,
    HD_DECODE_UNSIGNED_FRACTION, /* a float from 0 to 1 */
    HD_DECODE_SIGNED_FRACTION,   /* a float from -1 to 1 */
    HD_DECODE_SRGB,              /* as an unsigned fraction, but the colours go through `srgb` */
    HD_DECODE_HALF,
} HdDecoding;

/* The numbers of cudaTextureAddressMode. */
typedef enum { HD_ADDRESS_WRAP, HD_ADDRESS_CLAMP, HD_ADDRESS_MIRROR, HD_ADDRESS_BORDER } HdAddressMode;

/* Texels are read as aligned 32-bit words, counted by an `int`, which is what a vector gather does best. */
typedef struct {
    uint32_t *words;
    int32_t size[3]; /* each at least 1; layers and the faces of cubes count as depth */
    int32_t row_words, slice_words;
    int32_t reserved;
} HdTextureLevel;

typedef struct {
    int32_t decoding; /* an HdDecoding */
    int32_t channels, channel_bytes;
    int32_t address_modes[3];
    int32_t is_normalized, is_linear, blends_levels;
    float level_bias, least_level, greatest_level;
    float border[4];
    const float *srgb; /* the linear value of each of the 256 */
    uint64_t reserved[7];
    HdTextureLevel levels[];
} HdTexture;
