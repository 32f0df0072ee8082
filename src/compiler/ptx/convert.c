/* cvt. The first type is the destination's, and the second the source's. */
#include "compiler/ptx/instructions.h"

static int64_t largest(HdPtxType type) {
    return (int64_t)(UINT64_MAX >> (64 - bits_of(type) + is_signed(type)));
}

/* Clamps `x`, of type `from`, to the values that `to` has as well. */
static Value clamp(HdPtxLifter *ptx, Value x, HdPtxType from, HdPtxType to) {
    if (is_signed(from) && !is_signed(to)) x = maximum(ptx, x, like(x, 0), true);
    else if (is_signed(from) && bits_of(to) < bits_of(from)) x = maximum(ptx, x, like(x, ~largest(to)), true);
    return (uint64_t)largest(to) < (uint64_t)largest(from)
               ? minimum(ptx, x, like(x, largest(to)), is_signed(from))
               : x;
}

Value hd_ptx_lift_resize(HdPtxLifter *ptx) {
    HdPtxType from = type_at(ptx, 1);
    Value x = has(ptx, "sat") ? clamp(ptx, ptx->in[0], from, ptx->type) : ptx->in[0];
    return resize(ptx, x, bits_of(ptx->type), is_signed(from));
}

/* How devlib's conversions spell an integer type of 32 or 64 bits. */
static const char *spelling_of(HdPtxType type) {
    static const char *const names[2][2] = {{"uint", "int"}, {"ull", "ll"}};
    return names[bits_of(type) == 64][is_signed(type)];
}

Value hd_ptx_lift_to_integer(HdPtxLifter *ptx) {
    HdPtxType from = type_at(ptx, 1), through = bits_of(ptx->type) < 32 ? HD_PTX_S32 : ptx->type;
    const char *name =
        hd_arena_format(ptx->arena, "%s2%s", from == HD_PTX_F64 ? "double" : "float", spelling_of(through));
    Value real = hd_ptx_widen(ptx, ptx->in[0], from);
    Value result = clamp(ptx, DEVLIB(ptx, hd_ptx_rounded(ptx, name), hd_ptx_llvm_type(ptx, through), real),
                         through, ptx->type);
    if (from != HD_PTX_F64 || through == ptx->type) return result;
    return pick(ptx, test_reals(ptx, LLVMRealUNO, real, real),
                like(result, INT64_C(1) << (bits_of(ptx->type) - 1)), result);
}

/* Goes through a double, which is exact up to 32 bits, unless a float comes straight. */
Value hd_ptx_lift_from_integer(HdPtxLifter *ptx) {
    HdPtxType from = type_at(ptx, 1),
              through = ptx->type == HD_PTX_F32 || bits_of(from) <= 16 ? HD_PTX_F32 : HD_PTX_F64;
    LLVMTypeRef type = hd_ptx_llvm_type(ptx, through);
    bool is_exact = bits_of(from) <= hd_ptx_types[through].fraction_bits;
    if (!is_exact && ptx->type == HD_PTX_BF16)
        hd_ptx_unsupported(ptx->source, ptx->statement->at,
                           "converting 64 bits to .bf16 is newer than sm_80");
    if (is_exact || has(ptx, "rn"))
        return hd_ptx_narrow(
            ptx, LLVMBuildCast(ptx->builder, is_signed(from) ? LLVMSIToFP : LLVMUIToFP, ptx->in[0], type, ""),
            ptx->type);
    const char *name =
        hd_arena_format(ptx->arena, "%s2%s", spelling_of(from), through == HD_PTX_F32 ? "float" : "double");
    return hd_ptx_narrow(ptx, DEVLIB(ptx, hd_ptx_rounded(ptx, name), type, ptx->in[0]), ptx->type);
}

Value hd_ptx_lift_between_floats(HdPtxLifter *ptx) {
    static const char *const roundings[] = {"llvm.rint", "llvm.trunc", "llvm.floor", "llvm.ceil"};
    if (bits_of(ptx->type) < bits_of(type_at(ptx, 1)) && !has(ptx, ROUNDING))
        hd_ptx_malformed(ptx->source, ptx->statement->at, "this conversion needs .rn, .rz, .rm or .rp");
    Value real = hd_ptx_widen(ptx, ptx->in[0], type_at(ptx, 1));
    int to_integer = hd_ptx_choice(ptx, TO_INTEGER);
    return hd_ptx_narrow(ptx, to_integer < 0 ? real : BUILTIN(ptx, roundings[to_integer], real), ptx->type);
}

Value hd_ptx_lift_to_halves(HdPtxLifter *ptx) {
    Value halves[2];
    for (unsigned i = 0; i < 2; i++) halves[i] = hd_ptx_narrow(ptx, ptx->in[1 - i], element_of(ptx->type));
    return join(ptx, halves, 2);
}

/* To ten bits of fraction, with ties away from zero. */
Value hd_ptx_lift_to_tf32(HdPtxLifter *ptx) {
    enum { UNIT = 1 << 13, INFINITE = 0x7f800000 };
    Value bits = as_bits(ptx, ptx->in[0], HD_PTX_F32), size = keep(ptx, bits, INT32_MAX);
    Value rounded =
        pick(ptx, test_number(ptx, LLVMIntUGT, size, INFINITE), size, plus(ptx, size, word(ptx, UNIT / 2)));
    if (has(ptx, "satfinite"))
        rounded = pick(ptx, test_number(ptx, LLVMIntUGE, rounded, INFINITE),
                       minus(ptx, rounded, word(ptx, UNIT)), rounded);
    return bit_or(ptx, keep(ptx, rounded, -UNIT), keep(ptx, bits, INT32_MIN));
}

Value hd_ptx_lift_pack(HdPtxLifter *ptx) {
    unsigned bits = bits_of(ptx->type);
    Value result = ptx->in[2] ? ptx->in[2] : word(ptx, 0);
    for (unsigned i = 0; i < 2; i++)
        result = bit_or(ptx, shift_up(ptx, result, bits),
                        keep(ptx, saturate(ptx, ptx->in[i], bits, is_signed(ptx->type)), (1 << bits) - 1));
    return result;
}
