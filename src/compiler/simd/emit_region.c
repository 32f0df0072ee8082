/* Emits the loops that take gangs through the threads of a block.
 *
 * There is a loop for each axis, so that LLVM can hoist what a row shares and step addresses along it.
 * Siblings come between rows and columns: a row goes on through all of them, which is their purpose. */
#include "compiler/simd/emit.h"

static const HdAxis nesting[HD_AXIS_COUNT] = {HD_AXIS_Z, HD_AXIS_Y, HD_AXIS_SIBLING, HD_AXIS_X};

/* Some threads from the gang's origin on, and the code for them. The first gang runs even if there are none.
 */
typedef struct {
    LLVMValueRef extents[HD_AXIS_COUNT];
    const HdList *code;
} Sweep;

/* A fault names the block that the descriptor holds. */
static void announce_sibling(HdGang *g) {
    hd_gang_store_field(g, g->block, offsetof(HdBlock, index),
                        hd_gang_add_positions(g, g->block_index[0], g->origin[HD_AXIS_SIBLING], 1));
}

static void emit_loops(HdGang *g, const Sweep *sweep, unsigned depth) {
    if (depth == HD_AXIS_COUNT) {
        hd_emit_list(g, sweep->code);
        return;
    }
    HdAxis axis = nesting[depth];
    LLVMValueRef extent = sweep->extents[axis], first = g->origin[axis];
    unsigned span = hd_gang_span(g->size, axis);
    if (LLVMIsAConstantInt(extent) && LLVMConstIntGetZExtValue(extent) <= span) {
        emit_loops(g, sweep, depth + 1);
        return;
    }
    LLVMValueRef counter = hd_gang_variable(g, hd_gang_i32(g, 0));
    LLVMBasicBlockRef start = hd_gang_do(g);
    LLVMValueRef done = hd_gang_read(g, counter);
    g->origin[axis] = hd_gang_add_positions(g, first, done, 1);
    if (axis == HD_AXIS_SIBLING) announce_sibling(g);
    emit_loops(g, sweep, depth + 1);
    done = hd_gang_add_positions(g, done, hd_gang_i32(g, span), 1);
    hd_gang_write(g, counter, done);
    hd_gang_while(g, start, LLVMBuildICmp(g->builder, LLVMIntULT, done, extent, ""));
    g->origin[axis] = first;
}

static void emit_sweep(HdGang *g, const Sweep *sweep, HdGangSize size) {
    HdGangSize outside = g->size;
    hd_gang_resize(g, size);
    emit_loops(g, sweep, 0);
    hd_gang_resize(g, outside);
}

static Sweep sweep_of_gang(const HdGang *g, HdGangSize size, const HdList *code) {
    Sweep sweep = {.code = code};
    for (unsigned axis = 0; axis < HD_AXIS_COUNT; axis++)
        sweep.extents[axis] = hd_gang_i32(g, hd_gang_span(size, axis));
    return sweep;
}

/* On a fiber, the region is the one warp whose first thread the fiber was given. */
static void emit_own_warp(HdGang *g, HdNode *region) {
    LLVMValueRef rank = hd_gang_load_field(g->at_entry, g->kernel->i32, g->thread, offsetof(HdThread, rank));
    rank = LLVMBuildAnd(g->builder, rank, hd_gang_i32(g, -HD_WARP_SIZE), "");
    for (unsigned axis = 0; axis < HD_AXIS_SIBLING; axis++) {
        LLVMValueRef extent = hd_gang_i32(g, g->kernel->layout.extents[axis]);
        g->origin[axis] = LLVMBuildURem(g->builder, rank, extent, "");
        rank = LLVMBuildUDiv(g->builder, rank, extent, "");
    }
    Sweep sweep = sweep_of_gang(g, region->gang, hd_body(region));
    emit_sweep(g, &sweep, region->gang);
}

void hd_emit_region(HdGang *g, HdNode *region) {
    if (g->kernel->mode == HD_RUN_WARPS) {
        emit_own_warp(g, region);
        return;
    }
    Sweep sweep = {.extents[HD_AXIS_SIBLING] = g->siblings, .code = hd_body(region)};
    for (unsigned axis = 0; axis < HD_AXIS_SIBLING; axis++)
        sweep.extents[axis] = hd_gang_i32(g, hd_region_extent(g->kernel, region, axis));
    if (region->arg_count) {
        LLVMValueRef bound = hd_gang_value(g, hd_arg(region, 0), 0);
        LLVMValueRef both[] = {bound,
                               hd_gang_integer(LLVMTypeOf(bound), g->kernel->layout.extents[HD_AXIS_X])};
        sweep.extents[HD_AXIS_X] =
            LLVMBuildIntCast2(g->builder, hd_gang_builtin(g, "llvm.umin", both), g->kernel->i32, false, "");
    }
    emit_sweep(g, &sweep, region->gang);
}

void hd_emit_guess(HdGang *g, HdNode *guess) {
    HdBranch holds = hd_gang_if(g, hd_gang_value(g, hd_arg(guess, 0), 0));
    hd_gang_expect(g, holds);
    hd_emit_list(g, &guess->lists[HD_THEN]);
    hd_gang_else(g, holds);
    Sweep pieces = sweep_of_gang(g, g->size, &guess->lists[HD_ELSE]);
    emit_sweep(g, &pieces, guess->gang);
    hd_gang_end_if(g, holds);
}
