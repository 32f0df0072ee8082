/* The video instructions, whose operands select bytes and half-words. Each works on signed values that are
 * wide enough to hold its exact result: 64 bits for the scalar ones, and 32 for a lane of the others. */
#include "compiler/ptx/instructions.h"

#include <string.h>

typedef enum {
    ADD,
    SUBTRACT,
    ABSOLUTE_DIFFERENCE,
    MINIMUM,
    MAXIMUM,
    AVERAGE,
    SET,
    SHIFT_LEFT,
    SHIFT_RIGHT
} Operation;

/* A byte, a half-word or the whole of a register. */
typedef struct {
    unsigned index, bits;
} Part;

static Operation operation_of(HdPtxLifter *ptx) {
    const char *opcode = ptx->statement->opcode;
    return hd_ptx_find_word("vadd|vsub|vabsdiff|vmin|vmax|vavrg|vset|vshl|vshr",
                            hd_arena_string(ptx->arena, opcode, strcspn(opcode, "24")));
}

/* vset names no type for its result. */
static bool source_is_signed(const HdPtxLifter *ptx, unsigned index) {
    return is_signed(type_at(ptx, ptx->statement->types.count - 2 + index));
}

static HdPtxOperand undecorated(const HdPtxOperand *operand) {
    HdPtxOperand plain = *operand;
    plain.selector = NULL;
    return plain;
}

static Value read_whole(HdPtxLifter *ptx, unsigned index) {
    HdPtxOperand plain = undecorated(ptx->sources[index]);
    if (is_opcode(ptx, "vmad")) plain.negated = false;
    return hd_ptx_read(ptx, &plain, HD_PTX_B32);
}

static Value write_whole(HdPtxLifter *ptx, Value result) {
    HdPtxOperand plain = undecorated(ptx->destination);
    hd_ptx_write(ptx, &plain, HD_PTX_B32, result);
    return NULL;
}

static void report_selector(HdPtxLifter *ptx, const HdPtxOperand *operand) {
    hd_ptx_malformed(ptx->source, operand->at, "'.%s' selects nothing here", operand->selector);
}

static Part selected_part(HdPtxLifter *ptx, const HdPtxOperand *operand) {
    int found = operand->selector ? hd_ptx_find_word("b0|b1|b2|b3|h0|h1", operand->selector) : -1;
    if (operand->selector && found < 0) report_selector(ptx, operand);
    return found < 0 ? (Part){0, 32} : found < 4 ? (Part){found, 8} : (Part){found - 4, 16};
}

static Value read_part(HdPtxLifter *ptx, unsigned index) {
    Part part = selected_part(ptx, ptx->sources[index]);
    return resize(ptx, part_of(ptx, read_whole(ptx, index), part.index, part.bits), 64,
                  source_is_signed(ptx, index));
}

static Value shift_count(HdPtxLifter *ptx, Value b) {
    return has(ptx, "wrap") ? keep(ptx, b, 31) : minimum(ptx, b, like(b, 32), false);
}

static Value operate(HdPtxLifter *ptx, Value a, Value b) {
    switch (operation_of(ptx)) {
    case ADD: return plus(ptx, a, b);
    case SUBTRACT: return minus(ptx, a, b);
    case ABSOLUTE_DIFFERENCE:
        return BUILTIN(ptx, "llvm.abs", minus(ptx, a, b), LLVMConstNull(integer_type(ptx, 1)));
    case MINIMUM: return minimum(ptx, a, b, true);
    case MAXIMUM: return maximum(ptx, a, b, true);
    case SET: return resize(ptx, hd_ptx_compare_integers(ptx, a, b, true), width_of(a), false);
    case SHIFT_LEFT: return shift_left(ptx, a, shift_count(ptx, b));
    case SHIFT_RIGHT: return shift_right(ptx, a, shift_count(ptx, b), true);
    case AVERAGE: break;
    }
    Value sum = plus(ptx, a, b),
          away_from_zero = resize(ptx, test_number(ptx, LLVMIntSGE, sum, 0), width_of(sum), false);
    return shift_right(ptx, plus(ptx, sum, away_from_zero), like(sum, 1), true);
}

/* `c` with one part replaced. */
static Value merge(HdPtxLifter *ptx, Value c, Value value, Part part) {
    int64_t mask = (int64_t)(((UINT64_C(1) << part.bits) - 1) << part.index * part.bits);
    Value placed = keep(ptx, shift_up(ptx, resize(ptx, value, 32, false), part.index * part.bits), mask);
    return bit_or(ptx, keep(ptx, c, ~mask), placed);
}

Value hd_ptx_lift_video(HdPtxLifter *ptx) {
    Part part = selected_part(ptx, ptx->destination);
    bool has_second = has(ptx, "add|min|max"), with_sign = !is_opcode(ptx, "vset") && is_signed(ptx->type);
    if (has_second + (part.bits < 32) != (ptx->sources[2] != NULL)) {
        hd_ptx_malformed(ptx->source, ptx->statement->at,
                         "a fourth operand goes with either a second operation or a part of the destination");
        return NULL;
    }
    Value a = read_part(ptx, 0), result = operate(ptx, a, read_part(ptx, 1));
    if (has(ptx, "sat")) result = saturate(ptx, result, part.bits, with_sign);
    if (!ptx->sources[2]) return write_whole(ptx, result);
    Value c = hd_ptx_read(ptx, ptx->sources[2], HD_PTX_B32);
    if (!has_second) return write_whole(ptx, merge(ptx, c, result, part));
    c = resize(ptx, c, 64, with_sign);
    return write_whole(ptx, has(ptx, "add") ? plus(ptx, result, c)
                                            : (has(ptx, "min") ? minimum : maximum)(ptx, result, c, true));
}

Value hd_ptx_lift_vmad(HdPtxLifter *ptx) {
    bool negates_product = ptx->sources[0]->negated != ptx->sources[1]->negated,
         negates_c = ptx->sources[2]->negated;
    bool has_signed_source = source_is_signed(ptx, 0) || source_is_signed(ptx, 1);
    bool with_sign = has_signed_source || negates_product || negates_c;
    Value a = read_part(ptx, 0), product = times(ptx, a, read_part(ptx, 1));
    /* An unsigned product may not fit, but then it saturates whatever is added. */
    if (has(ptx, "sat") && !has_signed_source)
        product = minimum(ptx, product, like(product, INT64_C(1) << 62), false);
    Value c = read_whole(ptx, 2);
    c = resize(ptx, negates_c ? bit_not(ptx, c) : c, 64, with_sign);
    Value sum = plus(ptx, negates_product ? bit_not(ptx, product) : product, c);
    sum = plus(ptx, sum, like(sum, has(ptx, "po") || negates_product || negates_c));
    sum = shift_right(ptx, sum, like(sum, has(ptx, "shr7") ? 7 : has(ptx, "shr15") ? 15 : 0), true);
    return write_whole(ptx, has(ptx, "sat") ? saturate(ptx, sum, 32, with_sign) : sum);
}

/* The digits of a selector such as .b3210 or .h10, each below `limit`; NULL when there is none. */
static const char *selected_digits(HdPtxLifter *ptx, const HdPtxOperand *operand, unsigned lanes,
                                   unsigned limit) {
    if (!operand->selector) return NULL;
    const char *digits = operand->selector + 1;
    size_t count = strlen(digits);
    bool fits =
        *operand->selector == (lanes == 4 ? 'b' : 'h') && (limit > lanes ? count == lanes : count > 0);
    for (size_t i = 0; i < count; i++) fits &= (unsigned)(digits[i] - '0') < limit;
    if (!fits) report_selector(ptx, operand);
    return fits ? digits : NULL;
}

/* A source's lane may come from either register. */
static Value read_lane(HdPtxLifter *ptx, const Value *registers, unsigned index, unsigned lane,
                       unsigned lanes) {
    const char *digits = selected_digits(ptx, ptx->sources[index], lanes, 2 * lanes);
    unsigned from = digits ? (unsigned)(digits[lanes - 1 - lane] - '0') : index * lanes + lane;
    return resize(ptx, part_of(ptx, registers[from / lanes], from % lanes, 32 / lanes), 32,
                  source_is_signed(ptx, index));
}

Value hd_ptx_lift_video_lanes(HdPtxLifter *ptx) {
    unsigned lanes = hd_ends_with(ptx->statement->opcode, "4") ? 4 : 2;
    const char *written = selected_digits(ptx, ptx->destination, lanes, lanes);
    Value registers[2], result = ptx->in[2];
    for (unsigned i = 0; i < 2; i++) registers[i] = read_whole(ptx, i);
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (written && !strchr(written, (int)('0' + lane))) continue;
        Value a = read_lane(ptx, registers, 0, lane, lanes),
              value = operate(ptx, a, read_lane(ptx, registers, 1, lane, lanes));
        if (has(ptx, "sat")) value = saturate(ptx, value, 32 / lanes, is_signed(ptx->type));
        result =
            has(ptx, "add") ? plus(ptx, result, value) : merge(ptx, result, value, (Part){lane, 32 / lanes});
    }
    return write_whole(ptx, result);
}
