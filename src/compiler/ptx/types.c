/* The tables of PTX's types and state spaces. */
#include "compiler/ptx/types.h"

#include "base/text.h"
#include "compiler/ptx/source.h"

#define AS_INFO(id, name, class, bits, fraction, element) \
    {#name, HD_PTX_##class, bits, fraction, HD_PTX_##element},
const HdPtxTypeInfo hd_ptx_types[HD_PTX_NOT_TYPE] = {HD_PTX_TYPES(AS_INFO)};

HdPtxType hd_ptx_type_named(const char *name) {
    HdPtxType type = 0;
    while (type < HD_PTX_NOT_TYPE && !hd_equal(name, hd_ptx_types[type].name)) type++;
    return type;
}

HdPtxType hd_ptx_type_of(HdPtxClass class, unsigned bits) {
    HdPtxType type = 0;
    while (type < HD_PTX_NOT_TYPE && (hd_ptx_types[type].class != class || bits_of(type) != bits)) type++;
    return type;
}

HdPtxSpace hd_ptx_space_named(const char *name) {
    static const struct {
        const char *names;
        HdPtxSpace space;
    } spaces[] = {
        {"global", HD_PTX_GLOBAL},  {"shared|shared::cta", HD_PTX_SHARED},
        {"const", HD_PTX_CONSTANT}, {"param|param::entry|param::func", HD_PTX_PARAMETER},
        {"local", HD_PTX_LOCAL},    {"reg", HD_PTX_REGISTER},
    };
    for (size_t i = 0; i < HD_COUNT(spaces); i++)
        if (hd_ptx_find_word(spaces[i].names, name) >= 0) return spaces[i].space;
    return HD_PTX_GENERIC;
}
