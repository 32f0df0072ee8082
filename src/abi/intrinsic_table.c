#include "abi/intrinsic_table.h"

#include "base/text.h"

#define AS_INFO(id, name, kind, result, parameters) \
    {HD_INTRINSIC_PREFIX #name, HD_KIND_##kind, #result, #parameters},
const HdIntrinsicInfo hd_intrinsics[HD_NOT_INTRINSIC] = {HD_INTRINSICS(AS_INFO)};

HdIntrinsic hd_intrinsic_named(const char *name) {
    if (!hd_starts_with(name, HD_INTRINSIC_PREFIX)) return HD_NOT_INTRINSIC;
    HdIntrinsic id = 0;
    while (id < HD_NOT_INTRINSIC && !hd_equal(name, hd_intrinsics[id].name)) id++;
    return id;
}
