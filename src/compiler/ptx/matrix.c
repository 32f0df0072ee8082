/* Matrices that a warp holds in fragments, moved and multiplied with shuffles.
 *
 * A register is a tile of eight rows. Lane 4 * row + quarter holds a quarter of that row: as many elements as
 * fit. A is tiles of its rows, down first and then along; B is tiles of its columns; in C and D a quarter is
 * two elements. Sums are rounded to nearest term by term, where tensor cores use a wider, truncating adder.
 */
#include "compiler/ptx/instructions.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SUMS = 8, MAX_TILES = 4 };

static Value lane_of(HdPtxLifter *ptx) { return special(ptx, HD_SREG_LANE); }

/* An integer of 32 or 64 bits, as `lane` has it. */
static Value from_lane(HdPtxLifter *ptx, Value value, Value lane) {
    Value words[2] = {0};
    unsigned count = width_of(value) / 32;
    for (unsigned i = 0; i < count; i++)
        words[i] = INTRINSIC(ptx, SHUFFLE, word(ptx, HD_SHUFFLE_INDEX), word(ptx, UINT32_MAX),
                             part_of(ptx, value, i, 32), lane, word(ptx, 31));
    return join(ptx, words, count);
}

/* This lane's quarter of the transpose of a tile of 16-bit elements. */
static Value transpose(HdPtxLifter *ptx, Value tile) {
    Value lane = lane_of(ptx),
          first = bit_or(ptx, shift_up(ptx, keep(ptx, lane, 3), 3), shift_down(ptx, lane, 3));
    Value place = shift_up(ptx, keep(ptx, lane, 4), 2), halves[2];
    for (unsigned i = 0; i < 2; i++) {
        Value pair = from_lane(ptx, tile, plus(ptx, first, word(ptx, 4 * i)));
        halves[i] = resize(ptx, shift_right(ptx, pair, place, false), 16, false);
    }
    return join(ptx, halves, 2);
}

Value hd_ptx_lift_movmatrix(HdPtxLifter *ptx) { return transpose(ptx, ptx->in[0]); }

/* Lane 8 * tile + row gives the address of that row. */
Value hd_ptx_lift_ldmatrix(HdPtxLifter *ptx) {
    unsigned count = 1u << hd_ptx_choice(ptx, "x1|x2|x4");
    const HdPtxOperand *results = hd_ptx_expand(ptx, ptx->destination, count);
    Value lane = lane_of(ptx),
          address = resize(ptx, hd_ptx_to_space(ptx, ptx->in[0], HD_PTX_SHARED), 32, false);
    for (unsigned i = 0; i < count; i++) {
        Value row = from_lane(ptx, address, plus(ptx, shift_down(ptx, lane, 2), word(ptx, 8 * i)));
        Value quarter =
            hd_ptx_from_space(ptx, plus(ptx, row, shift_up(ptx, keep(ptx, lane, 3), 2)), HD_PTX_SHARED);
        Value tile = LLVMBuildLoad2(ptx->builder, integer_type(ptx, 32), quarter, "");
        hd_ptx_write(ptx, &results[i], HD_PTX_B32, has(ptx, "trans") ? transpose(ptx, tile) : tile);
    }
    /* No lane goes on to overwrite a row that another has yet to read. */
    INTRINSIC(ptx, SYNCWARP, word(ptx, UINT32_MAX));
    return NULL;
}

static HdPtxType register_type(HdPtxType element) { return element == HD_PTX_F64 ? HD_PTX_B64 : HD_PTX_B32; }
static unsigned per_register(HdPtxType element) { return bits_of(register_type(element)) / bits_of(element); }

static void read_registers(HdPtxLifter *ptx, unsigned source, unsigned count, Value *values) {
    const HdPtxOperand *registers = hd_ptx_expand(ptx, ptx->sources[source], count);
    for (unsigned i = 0; i < count; i++)
        values[i] = hd_ptx_read(ptx, &registers[i], register_type(type_at(ptx, source + 1)));
}

/* An element of a register as a float or a double. */
static Value real_in(HdPtxLifter *ptx, Value packed, unsigned index, HdPtxType type) {
    enum { TF32_BITS = -(1 << 13) };
    if (type == HD_PTX_TF32) return as_type(ptx, keep(ptx, packed, TF32_BITS), HD_PTX_F32);
    return hd_ptx_widen(ptx, as_type(ptx, part_of(ptx, packed, index, bits_of(type)), type), type);
}

/* The same for integers, by shifts, since SIMD lanes have no type of four bits. */
static Value integer_in(HdPtxLifter *ptx, Value packed, unsigned index, HdPtxType type) {
    Value at_top = shift_up(ptx, packed, 32 - (index + 1) * bits_of(type));
    return shift_right(ptx, at_top, word(ptx, 32 - bits_of(type)), is_signed(type));
}

static Value multiply_add(HdPtxLifter *ptx, Value a, Value b, Value sum) {
    if (has(ptx, "rz|rm|rp")) return DEVLIB(ptx, hd_ptx_rounded(ptx, "fma"), LLVMTypeOf(sum), a, b, sum);
    return BUILTIN(ptx, "llvm.fma", a, b, sum);
}

/* Adds the products of the elements of a register of A and one of B. */
static Value add_products(HdPtxLifter *ptx, Value sum, Value a, Value b) {
    HdPtxType a_type = type_at(ptx, 1), b_type = type_at(ptx, 2);
    if (a_type == HD_PTX_B1)
        return plus(ptx, sum, BUILTIN(ptx, "llvm.ctpop", (has(ptx, "xor") ? bit_xor : bit_and)(ptx, a, b)));
    for (unsigned i = 0; i < per_register(a_type); i++) {
        if (is_float(a_type)) {
            Value x = real_in(ptx, a, i, a_type);
            sum = multiply_add(ptx, x, real_in(ptx, b, i, b_type), sum);
        } else {
            Value x = integer_in(ptx, a, i, a_type);
            sum = plus(ptx, sum, times(ptx, x, integer_in(ptx, b, i, b_type)));
        }
    }
    return sum;
}

static void read_sums(HdPtxLifter *ptx, unsigned count, Value *sums) {
    HdPtxType type = type_at(ptx, 3);
    unsigned packing = per_register(type);
    Value registers[MAX_SUMS];
    read_registers(ptx, 2, count / packing, registers);
    for (unsigned i = 0; i < count; i++)
        sums[i] = is_float(type) ? real_in(ptx, registers[i / packing], i % packing, type) : registers[i];
}

static Value write_sums(HdPtxLifter *ptx, unsigned count, Value *sums) {
    unsigned packing = per_register(ptx->type);
    const HdPtxOperand *results = hd_ptx_expand(ptx, ptx->destination, count / packing);
    for (unsigned i = 0; i < count; i++)
        sums[i] = as_bits(ptx, packing == 2 ? hd_ptx_narrow(ptx, sums[i], HD_PTX_F16) : sums[i], ptx->type);
    for (unsigned i = 0; i < count / packing; i++)
        hd_ptx_write(ptx, &results[i], register_type(ptx->type), join(ptx, sums + i * packing, packing));
    return NULL;
}

/* The modifier such as m16n8k16. */
static const char *shape_of(const HdPtxLifter *ptx) {
    const char **modifier = ptx->statement->modifiers.items;
    while (**modifier != 'm') modifier++;
    return *modifier;
}

Value hd_ptx_lift_mma(HdPtxLifter *ptx) {
    const char *shape = shape_of(ptx);
    unsigned down = hd_starts_with(shape, "m16") ? 2 : 1;
    unsigned along = strtoul(strchr(shape, 'k') + 1, NULL, 10) / (4 * per_register(type_at(ptx, 1)));
    Value a[MAX_TILES], b[MAX_TILES], c[MAX_SUMS], sums[MAX_SUMS];
    read_registers(ptx, 0, down * along, a);
    read_registers(ptx, 1, along, b);
    read_sums(ptx, 2 * down, c);
    /* Integers saturate once, at the end. */
    for (unsigned i = 0; i < 2 * down; i++) sums[i] = has(ptx, "satfinite") ? word(ptx, 0) : c[i];

    Value lane = lane_of(ptx), own_row = keep(ptx, lane, ~3),
          own_column = shift_up(ptx, keep(ptx, lane, 3), 3);
    for (unsigned step = 0; step < 4 * along; step++) {
        unsigned tile = step / 4, quarter = step % 4;
        Value rows[2], columns[2];
        for (unsigned i = 0; i < down; i++)
            rows[i] = from_lane(ptx, a[tile * down + i], plus(ptx, own_row, word(ptx, quarter)));
        for (unsigned i = 0; i < 2; i++)
            columns[i] = from_lane(ptx, b[tile], plus(ptx, own_column, word(ptx, 4 * i + quarter)));
        for (unsigned i = 0; i < 2 * down; i++)
            sums[i] = add_products(ptx, sums[i], rows[i / 2], columns[i % 2]);
    }
    if (has(ptx, "satfinite"))
        for (unsigned i = 0; i < 2 * down; i++) sums[i] = BUILTIN(ptx, "llvm.sadd.sat", sums[i], c[i]);
    return write_sums(ptx, 2 * down, sums);
}

/* In m8n8k4 with halves, lanes 4q to 4q + 3 and the four that are 16 higher work on a product of their own.
 * Each holds four elements of A and of B, which run along k or else across it. This is element `k` of `line`,
 * a row of A or a column of B. */
static Value quad_pair_element(HdPtxLifter *ptx, Value fragment, bool runs_along_k, Value line, unsigned k) {
    Value within = keep(ptx, line, 3),
          quad = bit_or(ptx, keep(ptx, lane_of(ptx), 12), shift_up(ptx, keep(ptx, line, 4), 2));
    Value held = from_lane(ptx, fragment, plus(ptx, quad, runs_along_k ? within : word(ptx, k)));
    Value place = resize(ptx, shift_up(ptx, runs_along_k ? word(ptx, k) : within, 4), 64, false);
    return real_in(ptx, shift_right(ptx, held, place, false), 0, HD_PTX_F16);
}

/* The row and column of a lane's sum number `i`, which depend on the type. */
static void quad_pair_place(HdPtxLifter *ptx, unsigned i, Value *row, Value *column) {
    Value lane = lane_of(ptx), upper = shift_down(ptx, keep(ptx, lane, 16), 2);
    bool is_half = ptx->type == HD_PTX_F16;
    *row = plus(ptx, upper, is_half ? keep(ptx, lane, 3) : plus(ptx, keep(ptx, lane, 1), word(ptx, i & 2)));
    *column = is_half ? word(ptx, i) : plus(ptx, keep(ptx, lane, 2), word(ptx, i & 5));
}

Value hd_ptx_lift_quad_pair_mma(HdPtxLifter *ptx) {
    if (ptx->type != type_at(ptx, 3))
        hd_ptx_unsupported(ptx->source, ptx->statement->at, "m8n8k4 with two types of sum is not supported");
    Value a[2], b[2], sums[MAX_SUMS];
    read_registers(ptx, 0, 2, a);
    read_registers(ptx, 1, 2, b);
    read_sums(ptx, MAX_SUMS, sums);
    bool a_by_rows = hd_ptx_choice(ptx, "row|col") == 0,
         b_by_columns = a_by_rows ? has(ptx, "col") : !has(ptx, "row");
    Value a_fragment = join(ptx, a, 2), b_fragment = join(ptx, b, 2), row, column;
    for (unsigned i = 0; i < MAX_SUMS; i++) {
        quad_pair_place(ptx, i, &row, &column);
        for (unsigned k = 0; k < 4; k++) {
            Value x = quad_pair_element(ptx, a_fragment, a_by_rows, row, k);
            sums[i] =
                multiply_add(ptx, x, quad_pair_element(ptx, b_fragment, b_by_columns, column, k), sums[i]);
        }
    }
    return write_sums(ptx, MAX_SUMS, sums);
}
