/* Matrices that a warp holds in fragments, moved and multiplied with shuffles.
 *
 * A register is a tile of eight rows. Lane 4 * row + quarter holds a quarter of that row: as many elements as
 * fit. A is tiles of its rows, down first and then along; B is tiles of its columns; in C and D a quarter is
 * two elements. The fragments of wmma, whose layout PTX leaves open, are the same. Sums are rounded to
 * nearest term by term, where tensor cores use a wider, truncating adder.
 */
#include "compiler/ptx/instructions.h"

#include "abi/launch.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SUMS = 8, MAX_TILES = 8 };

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

/* The element type of source A, B or C. With halves, wmma names only those of D and C. */
static HdPtxType source_type(const HdPtxLifter *ptx, unsigned source) {
    if (ptx->statement->types.count == 4) return type_at(ptx, source + 1);
    return source == 2 ? type_at(ptx, 1) : HD_PTX_F16;
}

/* wmma gives halves of A and B eight registers, however many they fill. */
static unsigned register_count(const HdPtxLifter *ptx, bool is_factor, HdPtxType type, unsigned filled) {
    return is_opcode(ptx, "wmma") && is_factor && type == HD_PTX_F16 ? MAX_TILES : filled;
}

static void read_registers(HdPtxLifter *ptx, unsigned source, unsigned count, Value *values) {
    HdPtxType type = source_type(ptx, source);
    const HdPtxOperand *registers =
        hd_ptx_expand(ptx, ptx->sources[source], register_count(ptx, source < 2, type, count));
    for (unsigned i = 0; i < count; i++) values[i] = hd_ptx_read(ptx, &registers[i], register_type(type));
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
    HdPtxType a_type = source_type(ptx, 0), b_type = source_type(ptx, 1);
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
    HdPtxType type = source_type(ptx, 2);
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

typedef struct {
    unsigned m, n, k;
} Shape;

/* From the modifier such as m16n8k16. */
static Shape shape_of(const HdPtxLifter *ptx) {
    const char **modifier = ptx->statement->modifiers.items;
    while (**modifier != 'm' || !strchr(*modifier, 'k')) modifier++;
    return (Shape){strtoul(*modifier + 1, NULL, 10), strtoul(strchr(*modifier, 'n') + 1, NULL, 10),
                   strtoul(strchr(*modifier, 'k') + 1, NULL, 10)};
}

/* The operands of a product, with their sizes in tiles. A sparse A is half as long as B. */
typedef struct {
    unsigned down, across, along;
    bool is_sparse;
    Value a[MAX_TILES], b[MAX_TILES];
} Product;

/* A place along the rows of A or the columns of B. */
typedef struct {
    unsigned tile;
    Value quarter;
} Step;

/* A quarter of the row of A that a lane needs for its sums in a row of tiles. */
static Value row_quarter(HdPtxLifter *ptx, const Product *p, unsigned tile_row, Step step) {
    Value lane = plus(ptx, keep(ptx, lane_of(ptx), ~3), step.quarter);
    return from_lane(ptx, p->a[step.tile * p->down + tile_row], lane);
}

/* The same for B, of which a lane needs two columns from each tile. */
static Value column_quarter(HdPtxLifter *ptx, const Product *p, unsigned column, Step step) {
    Value first = plus(ptx, shift_up(ptx, keep(ptx, lane_of(ptx), 3), 3), word(ptx, column % 2 * 4));
    return from_lane(ptx, p->b[step.tile * p->across + column / 2], plus(ptx, first, step.quarter));
}

/* A quarter of a sparse row lies against two of a column, and meets half of them. Two bits of metadata choose
 * one of four units: halves of words, or bytes for the integers. The selector names the lanes of a row that
 * hold them. */
static Value sparse_column(HdPtxLifter *ptx, const Product *p, unsigned column, unsigned tile_row,
                           Step step) {
    Value pair[2], chosen[4], is_late = test_number(ptx, LLVMIntUGE, step.quarter, 2);
    for (unsigned i = 0; i < 2; i++) {
        Value quarter = plus(ptx, keep(ptx, shift_up(ptx, step.quarter, 1), 2), word(ptx, i));
        Value early = column_quarter(ptx, p, column, (Step){2 * step.tile, quarter});
        pair[i] =
            pick(ptx, is_late, column_quarter(ptx, p, column, (Step){2 * step.tile + 1, quarter}), early);
    }
    unsigned units = is_float(source_type(ptx, 0)) ? 2 : 4, holders = p->along * units / 2;
    unsigned holder = units == 2 ? step.tile : 2 * step.tile + tile_row;
    holder += LLVMConstIntGetZExtValue(ptx->in[4]) * holders % 4;
    Value metadata = from_lane(ptx, ptx->in[3], plus(ptx, keep(ptx, lane_of(ptx), ~3), word(ptx, holder)));
    if (units == 2) metadata = shift_down(ptx, metadata, 16 * tile_row);
    metadata = shift_right(ptx, metadata, times(ptx, step.quarter, word(ptx, 2 * units)), false);
    for (unsigned i = 0; i < units; i++) {
        Value from = units == 2 ? join(ptx, pair, 2) : pair[i / 2];
        Value place = times(ptx, keep(ptx, shift_down(ptx, metadata, 2 * i), 3), word(ptx, 32 / units));
        chosen[i] = part_of(ptx, shift_right(ptx, from, resize(ptx, place, width_of(from), false), false), 0,
                            32 / units);
    }
    return join(ptx, chosen, units);
}

static void add_step(HdPtxLifter *ptx, const Product *p, Step step, Value *sums) {
    Value rows[MAX_TILES];
    for (unsigned i = 0; i < p->down; i++) rows[i] = row_quarter(ptx, p, i, step);
    for (unsigned column = 0; column < 2 * p->across; column++) {
        Value dense = p->is_sparse ? NULL : column_quarter(ptx, p, column, step);
        for (unsigned i = 0; i < p->down; i++) {
            Value *sum = &sums[(column / 2 * p->down + i) * 2 + column % 2];
            *sum = add_products(ptx, *sum, rows[i], dense ? dense : sparse_column(ptx, p, column, i, step));
        }
    }
}

/* The quarters go through a loop: a kernel may have dozens of these instructions, and unrolled each took a
 * second to compile. */
static void add_all_steps(HdPtxLifter *ptx, const Product *p, unsigned count, Value *sums) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ptx->builder), after = hd_ptx_new_block(ptx),
                      loop = hd_ptx_new_block(ptx);
    LLVMBuildBr(ptx->builder, loop);
    LLVMPositionBuilderAtEnd(ptx->builder, loop);
    Value quarter = LLVMBuildPhi(ptx->builder, integer_type(ptx, 32), ""), carried[MAX_SUMS];
    for (unsigned i = 0; i < count; i++) {
        carried[i] = LLVMBuildPhi(ptx->builder, LLVMTypeOf(sums[i]), "");
        LLVMAddIncoming(carried[i], &sums[i], &before, 1);
        sums[i] = carried[i];
    }
    for (unsigned tile = 0; tile < p->along; tile++) add_step(ptx, p, (Step){tile, quarter}, sums);
    for (unsigned i = 0; i < count; i++) LLVMAddIncoming(carried[i], &sums[i], &loop, 1);
    Value next = plus(ptx, quarter, word(ptx, 1));
    LLVMAddIncoming(quarter, (Value[]){word(ptx, 0), next}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(ptx->builder, test_number(ptx, LLVMIntULT, next, 4), loop, after);
    LLVMPositionBuilderAtEnd(ptx->builder, after);
}

Value hd_ptx_lift_mma(HdPtxLifter *ptx) {
    Shape shape = shape_of(ptx);
    Product p = {.down = shape.m / 8, .across = shape.n / 8, .is_sparse = has(ptx, SPARSE)};
    p.along = shape.k / (4 * per_register(source_type(ptx, 0))) >> p.is_sparse;
    unsigned count = 2 * p.down * p.across;
    Value c[MAX_SUMS], sums[MAX_SUMS];
    read_registers(ptx, 0, p.down * p.along, p.a);
    read_registers(ptx, 1, p.across * p.along << p.is_sparse, p.b);
    read_sums(ptx, count, c);
    /* Integers saturate once, at the end. */
    for (unsigned i = 0; i < count; i++) sums[i] = has(ptx, "satfinite") ? word(ptx, 0) : c[i];
    add_all_steps(ptx, &p, count, sums);
    if (has(ptx, "satfinite"))
        for (unsigned i = 0; i < count; i++) sums[i] = BUILTIN(ptx, "llvm.sadd.sat", sums[i], c[i]);
    return write_sums(ptx, count, sums);
}

/* A matrix in memory, seen as its fragment's lines: the columns of B, or the rows of the others. */
typedef struct {
    unsigned lines, length;
    bool lines_are_contiguous;
    HdPtxType element; /* a whole register, where its elements lie together */
    unsigned per_quarter;
    Value stride;
} Stored;

static Stored stored_matrix(HdPtxLifter *ptx, Value stride) {
    Shape shape = shape_of(ptx);
    bool is_factor = has(ptx, "a|b");
    Stored s = {has(ptx, "b") ? shape.n : shape.m,       is_factor ? shape.k : shape.n,
                has(ptx, "b") == has(ptx, "col"),        ptx->type,
                is_factor ? per_register(ptx->type) : 2, stride};
    if (!stride) s.stride = word(ptx, s.lines_are_contiguous ? s.length : s.lines);
    if (is_factor && s.lines_are_contiguous) {
        s.stride = LLVMBuildUDiv(ptx->builder, s.stride, word(ptx, s.per_quarter), "");
        s.length /= s.per_quarter;
        s.element = register_type(ptx->type);
        s.per_quarter = 1;
    }
    if (bits_of(s.element) < 8)
        hd_ptx_malformed(ptx->source, ptx->statement->at, "with this type, A is .row and B is .col");
    return s;
}

static Value element_address(HdPtxLifter *ptx, const Stored *s, unsigned index) {
    unsigned tile = index / s->per_quarter, down = s->lines / 8;
    Value line = plus(ptx, shift_down(ptx, lane_of(ptx), 2), word(ptx, tile % down * 8));
    Value quarter = plus(ptx, keep(ptx, lane_of(ptx), 3), word(ptx, tile / down * 4));
    Value place =
        plus(ptx, times(ptx, quarter, word(ptx, s->per_quarter)), word(ptx, index % s->per_quarter));
    Value far = s->lines_are_contiguous ? line : place, near = s->lines_are_contiguous ? place : line;
    Value offset = resize(ptx, plus(ptx, times(ptx, far, s->stride), near), 64, false);
    return LLVMBuildGEP2(ptx->builder, integer_type(ptx, bits_of(s->element)), ptx->in[0], &offset, 1, "");
}

/* The warp meets on both sides, since its lanes touch each other's elements. */
Value hd_ptx_lift_wmma_load(HdPtxLifter *ptx) {
    Stored s = stored_matrix(ptx, ptx->in[1]);
    if (failed(ptx)) return NULL;
    unsigned packing = per_register(s.element), filled = s.lines * s.length / HD_WARP_SIZE / packing;
    unsigned count = register_count(ptx, has(ptx, "a|b"), ptx->type, filled);
    const HdPtxOperand *results = hd_ptx_expand(ptx, ptx->destination, count);
    INTRINSIC(ptx, SYNCWARP, word(ptx, UINT32_MAX));
    for (unsigned i = 0; i < count; i++) {
        Value parts[4];
        for (unsigned part = 0; part < packing; part++)
            parts[part] = LLVMBuildLoad2(ptx->builder, integer_type(ptx, bits_of(s.element)),
                                         element_address(ptx, &s, i % filled * packing + part), "");
        hd_ptx_write(ptx, &results[i], register_type(s.element), join(ptx, parts, packing));
    }
    INTRINSIC(ptx, SYNCWARP, word(ptx, UINT32_MAX));
    return NULL;
}

Value hd_ptx_lift_wmma_store(HdPtxLifter *ptx) {
    Stored s = stored_matrix(ptx, ptx->in[2]);
    unsigned packing = per_register(s.element), count = s.lines * s.length / HD_WARP_SIZE;
    const HdPtxOperand *registers = hd_ptx_expand(ptx, ptx->sources[1], count / packing);
    INTRINSIC(ptx, SYNCWARP, word(ptx, UINT32_MAX));
    for (unsigned i = 0; i < count; i++) {
        Value packed = hd_ptx_read(ptx, &registers[i / packing], register_type(s.element));
        LLVMBuildStore(ptx->builder, part_of(ptx, packed, i % packing, bits_of(s.element)),
                       element_address(ptx, &s, i));
    }
    INTRINSIC(ptx, SYNCWARP, word(ptx, UINT32_MAX));
    return NULL;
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
