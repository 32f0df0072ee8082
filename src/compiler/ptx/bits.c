/* Logic, shifts and bit fields. A PTX shift may count past the width, which LLVM's may not. */
#include "compiler/ptx/instructions.h"

static Value is_within(HdPtxLifter *ptx, Value count, Value x) {
    return test_number(ptx, LLVMIntULT, count, width_of(x));
}

static Value clamped_count(HdPtxLifter *ptx, Value count, Value x) {
    return resize(ptx, pick(ptx, is_within(ptx, count, x), count, like(count, width_of(x) - 1)), width_of(x),
                  false);
}

static Value clamped_left(HdPtxLifter *ptx, Value x, Value count) {
    Value shifted = shift_left(ptx, x, resize(ptx, count, width_of(x), false));
    return pick(ptx, is_within(ptx, count, x), shifted, like(x, 0));
}

static Value clamped_right(HdPtxLifter *ptx, Value x, Value count, bool with_sign) {
    if (with_sign) return shift_right(ptx, x, clamped_count(ptx, count, x), true);
    Value shifted = shift_right(ptx, x, resize(ptx, count, width_of(x), false), false);
    return pick(ptx, is_within(ptx, count, x), shifted, like(x, 0));
}

/* `count` ones at the bottom of a value like `x`. */
static Value low_ones(HdPtxLifter *ptx, Value x, Value count) {
    return bit_not(ptx, clamped_left(ptx, like(x, -1), count));
}

Value hd_ptx_lift_logic(HdPtxLifter *ptx) {
    static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor};
    return LLVMBuildBinOp(ptx->builder, opcodes[opcode_among(ptx, "and|or|xor")], ptx->in[0], ptx->in[1], "");
}

Value hd_ptx_lift_invert(HdPtxLifter *ptx) { return bit_not(ptx, ptx->in[0]); }
Value hd_ptx_lift_is_zero(HdPtxLifter *ptx) { return test_number(ptx, LLVMIntEQ, ptx->in[0], 0); }

/* The function of inputs `first` to 2 whose truth table is `table`, by Shannon's expansion. */
static Value expand_table(HdPtxLifter *ptx, unsigned table, unsigned first) {
    if (first == 3) return word(ptx, table ? UINT32_MAX : 0);
    unsigned rows = 4 >> first, all = (1u << rows) - 1, if_clear = table & all,
             change = (table >> rows) ^ if_clear;
    Value base = expand_table(ptx, if_clear, first + 1);
    return change ? bit_xor(ptx, base, bit_and(ptx, ptx->in[first], expand_table(ptx, change, first + 1)))
                  : base;
}

Value hd_ptx_lift_lop3(HdPtxLifter *ptx) {
    Value result = expand_table(ptx, LLVMConstIntGetZExtValue(ptx->in[3]) & 0xff, 0);
    if (ptx->in[4])
        hd_ptx_write_partner(ptx, (has(ptx, "and") ? bit_and : bit_or)(
                                      ptx, test_number(ptx, LLVMIntNE, result, 0), ptx->in[4]));
    return result;
}

Value hd_ptx_lift_shift(HdPtxLifter *ptx) {
    if (is_opcode(ptx, "shl")) return clamped_left(ptx, ptx->in[0], ptx->in[1]);
    return clamped_right(ptx, ptx->in[0], ptx->in[1], is_signed(ptx->type));
}

Value hd_ptx_lift_funnel_shift(HdPtxLifter *ptx) {
    Value low = ptx->in[0], high = ptx->in[1], count = ptx->in[2];
    Value wrapped = BUILTIN(ptx, has(ptx, "l") ? "llvm.fshl" : "llvm.fshr", high, low, count);
    return has(ptx, "wrap") ? wrapped
                            : pick(ptx, is_within(ptx, count, low), wrapped, has(ptx, "l") ? low : high);
}

static Value leading_zeros(HdPtxLifter *ptx, Value x) {
    return resize(ptx, BUILTIN(ptx, "llvm.ctlz", x, LLVMConstNull(integer_type(ptx, 1))), 32, false);
}

Value hd_ptx_lift_count_bits(HdPtxLifter *ptx) {
    return is_opcode(ptx, "clz") ? leading_zeros(ptx, ptx->in[0]) : BUILTIN(ptx, "llvm.ctpop", ptx->in[0]);
}

Value hd_ptx_lift_bfind(HdPtxLifter *ptx) {
    Value x = ptx->in[0];
    unsigned top = width_of(x) - 1;
    if (is_signed(ptx->type)) x = bit_xor(ptx, x, shift_right(ptx, x, like(x, top), true));
    Value zeros = leading_zeros(ptx, x);
    if (!has(ptx, "shiftamt")) return minus(ptx, word(ptx, top), zeros);
    return pick(ptx, test_number(ptx, LLVMIntEQ, x, 0), like(zeros, -1), zeros);
}

Value hd_ptx_lift_fns(HdPtxLifter *ptx) {
    return DEVLIB(ptx, "fns", integer_type(ptx, 32), ptx->in[0], ptx->in[1], ptx->in[2]);
}
Value hd_ptx_lift_brev(HdPtxLifter *ptx) { return BUILTIN(ptx, "llvm.bitreverse", ptx->in[0]); }

static Value extract_field(HdPtxLifter *ptx, Value x, Value position, Value length) {
    bool with_sign = is_signed(ptx->type);
    Value ones = low_ones(ptx, x, length),
          field = bit_and(ptx, clamped_right(ptx, x, position, with_sign), ones);
    if (!with_sign) return field;
    Value sign = bit_xor(ptx, ones, shift_down(ptx, ones, 1));
    return minus(ptx, bit_xor(ptx, field, sign), sign);
}

/* A position or a length of bfe or bfi. A GPU ignores all but its low byte only in the 32-bit forms. */
static Value field_operand(HdPtxLifter *ptx, unsigned index) {
    return bits_of(ptx->type) == 32 ? keep(ptx, ptx->in[index], 0xff) : ptx->in[index];
}

Value hd_ptx_lift_bfe(HdPtxLifter *ptx) {
    Value position = field_operand(ptx, 1);
    return extract_field(ptx, ptx->in[0], position, field_operand(ptx, 2));
}

Value hd_ptx_lift_bfi(HdPtxLifter *ptx) {
    Value position = field_operand(ptx, 2), old = ptx->in[1];
    Value mask = clamped_left(ptx, low_ones(ptx, old, field_operand(ptx, 3)), position);
    return bit_xor(ptx, old, bit_and(ptx, mask, bit_xor(ptx, old, clamped_left(ptx, ptx->in[0], position))));
}

static Value wrapped_operand(HdPtxLifter *ptx, unsigned index) {
    return has(ptx, "wrap") ? keep(ptx, ptx->in[index], 31) : ptx->in[index];
}

Value hd_ptx_lift_szext(HdPtxLifter *ptx) {
    return extract_field(ptx, ptx->in[0], word(ptx, 0), wrapped_operand(ptx, 1));
}

Value hd_ptx_lift_bmsk(HdPtxLifter *ptx) {
    Value position = wrapped_operand(ptx, 0);
    return clamped_left(ptx, low_ones(ptx, position, wrapped_operand(ptx, 1)), position);
}

/* A mode of prmt is four ordinary selectors, of which the operand chooses one. */
static Value permutation(HdPtxLifter *ptx) {
    static const uint64_t modes[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                     0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    int mode = hd_ptx_choice(ptx, "f4e|b4e|rc8|ecl|ecr|rc16");
    if (mode < 0) return ptx->in[2];
    Value place = resize(ptx, shift_up(ptx, keep(ptx, ptx->in[2], 3), 4), 64, false);
    return resize(ptx, shift_right(ptx, long_word(ptx, modes[mode]), place, false), 32, false);
}

Value hd_ptx_lift_prmt(HdPtxLifter *ptx) {
    Value selectors = permutation(ptx), bytes[4];
    for (unsigned i = 0; i < 4; i++) {
        Value selector = shift_down(ptx, selectors, 4 * i);
        Value from =
            pick(ptx, test_number(ptx, LLVMIntNE, keep(ptx, selector, 4), 0), ptx->in[1], ptx->in[0]);
        Value byte =
            part_of(ptx, shift_right(ptx, from, shift_up(ptx, keep(ptx, selector, 3), 3), false), 0, 8);
        Value sign = shift_right(ptx, byte, like(byte, 7), true);
        bytes[i] = pick(ptx, test_number(ptx, LLVMIntNE, keep(ptx, selector, 8), 0), sign, byte);
    }
    return join(ptx, bytes, 4);
}
