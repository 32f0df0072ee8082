/* Comparisons and selections. */
#include "compiler/ptx/instructions.h"

Value hd_ptx_compare_integers(HdPtxLifter *ptx, Value a, Value b, bool with_sign) {
    static const LLVMIntPredicate predicates[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT, LLVMIntSLE, LLVMIntSGT,
                                                  LLVMIntSGE, LLVMIntULT, LLVMIntULE, LLVMIntUGT, LLVMIntUGE};
    int index = hd_ptx_choice(ptx, INTEGER_TESTS);
    bool becomes_unsigned = !with_sign && has(ptx, "lt|le|gt|ge");
    return test(ptx, predicates[becomes_unsigned ? index + 4 : index], a, b);
}

/* The comparison of the first two sources, or of one half of each. */
static Value compare(HdPtxLifter *ptx, HdPtxType type, unsigned half) {
    static const LLVMRealPredicate predicates[] = {
        LLVMRealOEQ, LLVMRealONE, LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealUEQ,
        LLVMRealUNE, LLVMRealULT, LLVMRealULE, LLVMRealUGT, LLVMRealUGE, LLVMRealORD, LLVMRealUNO};
    if (!is_float(type)) return hd_ptx_compare_integers(ptx, ptx->in[0], ptx->in[1], is_signed(type));
    Value x[2];
    for (unsigned i = 0; i < 2; i++)
        x[i] = hd_ptx_widen(ptx, is_packed(type) ? part_of(ptx, ptx->in[i], half, 16) : ptx->in[i],
                            element_of(type));
    return test_reals(ptx, predicates[hd_ptx_choice(ptx, FLOAT_TESTS)], x[0], x[1]);
}

/* Applies .and, .or or .xor with the third source. */
static Value combine(HdPtxLifter *ptx, Value outcome) {
    static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor};
    int operation = hd_ptx_choice(ptx, "and|or|xor");
    if ((operation >= 0) != (ptx->in[2] != NULL))
        hd_ptx_malformed(ptx->source, ptx->statement->at, "a predicate operand goes with .and, .or or .xor");
    return operation < 0 || failed(ptx)
               ? outcome
               : LLVMBuildBinOp(ptx->builder, opcodes[operation], outcome, ptx->in[2], "");
}

Value hd_ptx_lift_setp(HdPtxLifter *ptx) {
    Value first = compare(ptx, ptx->type, 0);
    if (ptx->destination->partner)
        hd_ptx_write_partner(
            ptx, combine(ptx, is_packed(ptx->type) ? compare(ptx, ptx->type, 1) : bit_not(ptx, first)));
    return combine(ptx, first);
}

/* True is 1.0 in a floating type, and all ones in an integer. */
static int64_t truth_in(HdPtxType type) {
    switch (element_of(type)) {
    case HD_PTX_F16: return 0x3c00;
    case HD_PTX_BF16: return 0x3f80;
    case HD_PTX_F32: return 0x3f800000;
    default: return -1;
    }
}

Value hd_ptx_lift_set(HdPtxLifter *ptx) {
    unsigned count = is_packed(type_at(ptx, 1)) ? 2 : 1;
    Value parts[2], zero = LLVMConstNull(integer_type(ptx, bits_of(ptx->type) / count));
    for (unsigned i = 0; i < count; i++)
        parts[i] =
            pick(ptx, combine(ptx, compare(ptx, type_at(ptx, 1), i)), like(zero, truth_in(ptx->type)), zero);
    return join(ptx, parts, count);
}

Value hd_ptx_lift_selp(HdPtxLifter *ptx) { return pick(ptx, ptx->in[2], ptx->in[0], ptx->in[1]); }

Value hd_ptx_lift_slct(HdPtxLifter *ptx) {
    Value c = ptx->in[2];
    Value first = type_at(ptx, 1) == HD_PTX_S32
                      ? test_number(ptx, LLVMIntSGE, c, 0)
                      : test_reals(ptx, LLVMRealOGE, hd_ptx_widen(ptx, c, HD_PTX_F32), real_like(c, 0));
    return pick(ptx, first, ptx->in[0], ptx->in[1]);
}
