/* The intrinsics as data, for the compiler. */
#pragma once

#include "abi/intrinsics.h"

#define HD_INTRINSIC_PREFIX "__heddle_"

#define AS_ENUMERATOR(id, name, kind, result, parameters) HD_INTRINSIC_##id,
typedef enum { HD_INTRINSICS(AS_ENUMERATOR) HD_NOT_INTRINSIC } HdIntrinsic;
#undef AS_ENUMERATOR

typedef struct {
    const char *name; /* with the prefix */
    HdIntrinsicKind kind;
    const char *result, *parameters; /* as C spells them */
} HdIntrinsicInfo;

extern const HdIntrinsicInfo hd_intrinsics[HD_NOT_INTRINSIC];

HdIntrinsic hd_intrinsic_named(const char *name);
