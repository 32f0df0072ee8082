/* PTX's types and state spaces. */
#pragma once

#include "abi/intrinsics.h"
#include "base/macros.h"

/* X(identifier, name, class, bits, bits of the fraction, the type of each half or else itself) */
// clang-format off
#define HD_PTX_TYPES(X) \
    X(PRED,   pred,   PREDICATE, 1,   0,  PRED) \
    X(B1,     b1,     BITS,      1,   0,  B1) \
    X(B8,     b8,     BITS,      8,   0,  B8) \
    X(B16,    b16,    BITS,      16,  0,  B16) \
    X(B32,    b32,    BITS,      32,  0,  B32) \
    X(B64,    b64,    BITS,      64,  0,  B64) \
    X(B128,   b128,   BITS,      128, 0,  B128) \
    X(U2,     u2,     UNSIGNED,  2,   0,  U2) \
    X(U4,     u4,     UNSIGNED,  4,   0,  U4) \
    X(U8,     u8,     UNSIGNED,  8,   0,  U8) \
    X(U16,    u16,    UNSIGNED,  16,  0,  U16) \
    X(U32,    u32,    UNSIGNED,  32,  0,  U32) \
    X(U64,    u64,    UNSIGNED,  64,  0,  U64) \
    X(S2,     s2,     SIGNED,    2,   0,  S2) \
    X(S4,     s4,     SIGNED,    4,   0,  S4) \
    X(S8,     s8,     SIGNED,    8,   0,  S8) \
    X(S16,    s16,    SIGNED,    16,  0,  S16) \
    X(S32,    s32,    SIGNED,    32,  0,  S32) \
    X(S64,    s64,    SIGNED,    64,  0,  S64) \
    X(F16,    f16,    FLOAT,     16,  10, F16) \
    X(F16X2,  f16x2,  FLOAT,     32,  0,  F16) \
    X(BF16,   bf16,   FLOAT,     16,  7,  BF16) \
    X(BF16X2, bf16x2, FLOAT,     32,  0,  BF16) \
    X(TF32,   tf32,   FLOAT,     32,  10, TF32) \
    X(F32,    f32,    FLOAT,     32,  23, F32) \
    X(F64,    f64,    FLOAT,     64,  52, F64)
// clang-format on

#define AS_ENUMERATOR(id, ...) HD_PTX_##id,
typedef enum { HD_PTX_TYPES(AS_ENUMERATOR) HD_PTX_NOT_TYPE } HdPtxType;
#undef AS_ENUMERATOR

typedef enum { HD_PTX_PREDICATE, HD_PTX_BITS, HD_PTX_UNSIGNED, HD_PTX_SIGNED, HD_PTX_FLOAT } HdPtxClass;

typedef struct {
    const char *name;
    HdPtxClass class;
    unsigned bits, fraction_bits;
    HdPtxType element;
} HdPtxTypeInfo;

extern const HdPtxTypeInfo hd_ptx_types[HD_PTX_NOT_TYPE];

HdPtxType hd_ptx_type_named(const char *name);
/* HD_PTX_NOT_TYPE when there is none. */
HdPtxType hd_ptx_type_of(HdPtxClass class, unsigned bits);

static inline unsigned bits_of(HdPtxType type) { return hd_ptx_types[type].bits; }
static inline bool is_signed(HdPtxType type) { return hd_ptx_types[type].class == HD_PTX_SIGNED; }
static inline bool is_float(HdPtxType type) { return hd_ptx_types[type].class == HD_PTX_FLOAT; }
static inline HdPtxType element_of(HdPtxType type) { return hd_ptx_types[type].element; }
static inline bool is_packed(HdPtxType type) { return element_of(type) != type; }

typedef enum {
    HD_PTX_GENERIC = HD_SPACE_GENERIC,
    HD_PTX_GLOBAL = HD_SPACE_GLOBAL,
    HD_PTX_SHARED = HD_SPACE_SHARED,
    HD_PTX_CONSTANT = HD_SPACE_CONSTANT,
    HD_PTX_LOCAL = HD_SPACE_LOCAL,
    HD_PTX_PARAMETER,
    HD_PTX_REGISTER,
} HdPtxSpace;

/* HD_PTX_GENERIC for a word that names no space. */
HdPtxSpace hd_ptx_space_named(const char *name);
