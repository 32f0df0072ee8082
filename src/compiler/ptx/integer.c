/* Integer arithmetic and carry chains. Nothing is wider than 64 bits, so that it all fits SIMD lanes. */
#include "compiler/ptx/instructions.h"

Value hd_ptx_lift_add(HdPtxLifter *ptx) {
    bool subtracts = is_opcode(ptx, "sub");
    if (has(ptx, "sat"))
        return BUILTIN(ptx, subtracts ? "llvm.ssub.sat" : "llvm.sadd.sat", ptx->in[0], ptx->in[1]);
    return (subtracts ? minus : plus)(ptx, ptx->in[0], ptx->in[1]);
}

static Value carry_storage(HdPtxLifter *ptx) {
    if (!ptx->carry) ptx->carry = hd_ptx_new_register(ptx, HD_PTX_PRED, 1)->storage;
    return ptx->carry;
}

static Value read_carry(HdPtxLifter *ptx) {
    return LLVMBuildLoad2(ptx->builder, integer_type(ptx, 1), carry_storage(ptx), "");
}

/* a + b + carry, which may be NULL. With .cc, sets the flag. */
static Value add_in_chain(HdPtxLifter *ptx, Value a, Value b, Value carry) {
    Value partial = plus(ptx, a, b);
    Value sum = carry ? plus(ptx, partial, resize(ptx, carry, width_of(a), false)) : partial;
    if (!has(ptx, "cc")) return sum;
    Value out = test(ptx, LLVMIntULT, partial, a);
    if (carry) out = bit_or(ptx, out, test(ptx, LLVMIntULT, sum, partial));
    LLVMBuildStore(ptx->builder, ptx->guard ? pick(ptx, ptx->guard, out, read_carry(ptx)) : out,
                   carry_storage(ptx));
    return sum;
}

/* The hardware subtracts by adding the complement, so its flag is the opposite of a borrow. That shows when
 * one chain holds both sums and differences. */
Value hd_ptx_lift_add_with_carry(HdPtxLifter *ptx) {
    bool subtracts = is_opcode(ptx, "sub|subc");
    Value carry = is_opcode(ptx, "addc|subc") ? read_carry(ptx)
                  : subtracts                 ? LLVMConstAllOnes(integer_type(ptx, 1))
                                              : NULL;
    return add_in_chain(ptx, ptx->in[0], subtracts ? bit_not(ptx, ptx->in[1]) : ptx->in[1], carry);
}

static Value product(HdPtxLifter *ptx) {
    Value a = ptx->in[0], b = ptx->in[1];
    unsigned bits = width_of(a), used = is_opcode(ptx, "mul24|mad24") ? 24 : bits;
    bool with_sign = is_signed(ptx->type);
    if (has(ptx, "lo") && used == bits) return times(ptx, a, b);
    if (bits == 64) return DEVLIB(ptx, with_sign ? "mul64hi" : "umul64hi", LLVMTypeOf(a), a, b);
    if (used < bits) {
        a = shift_right(ptx, shift_up(ptx, a, bits - used), like(a, bits - used), with_sign);
        b = shift_right(ptx, shift_up(ptx, b, bits - used), like(b, bits - used), with_sign);
    }
    Value whole = times(ptx, resize(ptx, a, 2 * bits, with_sign), resize(ptx, b, 2 * bits, with_sign));
    if (has(ptx, "wide")) return whole;
    return resize(ptx, shift_down(ptx, whole, has(ptx, "hi") ? 2 * used - bits : 0), bits, false);
}

Value hd_ptx_lift_multiply(HdPtxLifter *ptx) {
    Value result = product(ptx);
    if (!ptx->in[2]) return result;
    return has(ptx, "sat") ? BUILTIN(ptx, "llvm.sadd.sat", result, ptx->in[2])
                           : plus(ptx, result, ptx->in[2]);
}

Value hd_ptx_lift_multiply_with_carry(HdPtxLifter *ptx) {
    Value carry = is_opcode(ptx, "madc") ? read_carry(ptx) : NULL;
    return add_in_chain(ptx, product(ptx), ptx->in[2], carry);
}

Value hd_ptx_lift_sad(HdPtxLifter *ptx) {
    bool with_sign = is_signed(ptx->type);
    Value larger = maximum(ptx, ptx->in[0], ptx->in[1], with_sign);
    return plus(ptx, ptx->in[2], minus(ptx, larger, minimum(ptx, ptx->in[0], ptx->in[1], with_sign)));
}

/* Nothing traps: a divisor of zero gives all ones, and the least number divided by -1 wraps. */
Value hd_ptx_lift_divide(HdPtxLifter *ptx) {
    static const LLVMOpcode opcodes[2][2] = {{LLVMUDiv, LLVMSDiv}, {LLVMURem, LLVMSRem}};
    Value a = ptx->in[0], b = ptx->in[1];
    bool with_sign = is_signed(ptx->type), is_remainder = is_opcode(ptx, "rem");
    Value by_zero = test_number(ptx, LLVMIntEQ, b, 0), avoided = by_zero;
    if (with_sign) {
        Value is_least = test(ptx, LLVMIntEQ, a, shift_up(ptx, like(a, 1), width_of(a) - 1));
        avoided = bit_or(ptx, by_zero, bit_and(ptx, is_least, test_number(ptx, LLVMIntEQ, b, -1)));
    }
    Value result = LLVMBuildBinOp(ptx->builder, opcodes[is_remainder][with_sign], a,
                                  pick(ptx, avoided, like(b, 1), b), "");
    return pick(ptx, by_zero, like(a, -1), result);
}

Value hd_ptx_lift_negate(HdPtxLifter *ptx) {
    Value negative = LLVMBuildNeg(ptx->builder, ptx->in[0], "");
    return is_opcode(ptx, "neg") ? negative : maximum(ptx, ptx->in[0], negative, true);
}

Value hd_ptx_lift_extreme(HdPtxLifter *ptx) {
    return (is_opcode(ptx, "min") ? minimum : maximum)(ptx, ptx->in[0], ptx->in[1], is_signed(ptx->type));
}

Value hd_ptx_lift_dot_product(HdPtxLifter *ptx) {
    unsigned count = is_opcode(ptx, "dp4a") ? 4 : 2, first = has(ptx, "hi") ? 2 : 0;
    Value sum = ptx->in[2];
    for (unsigned i = 0; i < count; i++) {
        Value a = resize(ptx, part_of(ptx, ptx->in[0], i, 32 / count), 32, is_signed(type_at(ptx, 0)));
        Value b = resize(ptx, part_of(ptx, ptx->in[1], first + i, 8), 32, is_signed(type_at(ptx, 1)));
        sum = plus(ptx, sum, times(ptx, a, b));
    }
    return sum;
}
