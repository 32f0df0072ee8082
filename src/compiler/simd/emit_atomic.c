/* Emits atomic updates and fences.
 *
 * A block never leaves its worker, so an update of shared memory is a plain load and store, one lane after
 * another. In global memory the lanes of a vector that name one address make a single update between them. */
#include "compiler/lower/lower.h"
#include "compiler/simd/emit.h"

typedef struct {
    const char *reduction; /* NULL where the order of the lanes matters */
    const char *builtin;
    LLVMOpcode opcode;
} Operation;

static const Operation operations[HD_ATOMIC_FADD + 1] = {
    [HD_ATOMIC_ADD] = {"llvm.vector.reduce.add", NULL, LLVMAdd},
    [HD_ATOMIC_AND] = {"llvm.vector.reduce.and", NULL, LLVMAnd},
    [HD_ATOMIC_OR] = {"llvm.vector.reduce.or", NULL, LLVMOr},
    [HD_ATOMIC_XOR] = {"llvm.vector.reduce.xor", NULL, LLVMXor},
    [HD_ATOMIC_SMIN] = {"llvm.vector.reduce.smin", "llvm.smin", 0},
    [HD_ATOMIC_SMAX] = {"llvm.vector.reduce.smax", "llvm.smax", 0},
    [HD_ATOMIC_UMIN] = {"llvm.vector.reduce.umin", "llvm.umin", 0},
    [HD_ATOMIC_UMAX] = {"llvm.vector.reduce.umax", "llvm.umax", 0},
};

static int64_t identity_of(HdAtomicOp op, unsigned bits) {
    int64_t highest = (int64_t)(UINT64_MAX >> (65 - bits));
    if (op == HD_ATOMIC_SMIN) return highest;
    if (op == HD_ATOMIC_SMAX || op == HD_ATOMIC_FADD) return -highest - 1; /* which is also -0.0 */
    return op == HD_ATOMIC_AND || op == HD_ATOMIC_UMIN ? -1 : 0;
}

LLVMValueRef hd_emit_combination(HdGang *g, HdAtomicOp op, LLVMValueRef a, LLVMValueRef b) {
    if (operations[op].builtin) return hd_gang_builtin(g, operations[op].builtin, (LLVMValueRef[]){a, b});
    if (op != HD_ATOMIC_FADD) return LLVMBuildBinOp(g->builder, operations[op].opcode, a, b, "");
    LLVMTypeRef type = LLVMTypeOf(a), real;
    if (hd_is_vector_type(type))
        real = LLVMVectorType(hd_lower_float_type(g->context, hd_type_bytes(LLVMGetElementType(type))),
                              LLVMGetVectorSize(type));
    else real = hd_lower_float_type(g->context, hd_type_bytes(type));
    LLVMValueRef sum = LLVMBuildFAdd(g->builder, LLVMBuildBitCast(g->builder, a, real, ""),
                                     LLVMBuildBitCast(g->builder, b, real, ""), "");
    return LLVMBuildBitCast(g->builder, sum, type, "");
}

LLVMValueRef hd_emit_reduction(HdGang *g, HdAtomicOp op, LLVMValueRef vector, LLVMValueRef members) {
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMValueRef identity = hd_gang_integer(type, identity_of(op, hd_type_bits(LLVMGetElementType(type))));
    vector = LLVMBuildSelect(g->builder, members, vector, identity, "");
    if (operations[op].reduction) return hd_gang_builtin(g, operations[op].reduction, &vector);
    for (unsigned half = LLVMGetVectorSize(type) / 2; half; half /= 2)
        vector = hd_emit_combination(g, op, hd_gang_slice(g, vector, vector, 0, half),
                                     hd_gang_slice(g, vector, vector, half, half));
    return LLVMBuildExtractElement(g->builder, vector, hd_gang_i32(g, 0), "");
}

typedef struct {
    HdNode *node;
    HdAddresses addresses;
    LLVMValueRef results; /* a variable */
    LLVMValueRef cell;    /* a variable that stands for the memory, where all lanes name one address */
} Update;

static LLVMValueRef operand(HdGang *g, const Update *u, unsigned index, LLVMValueRef lane) {
    return hd_gang_lane(g, hd_arg(u->node, index), u->addresses.part, lane);
}

/* What a lane leaves in memory that held `old`. */
static LLVMValueRef apply(HdGang *g, const Update *u, LLVMValueRef lane, LLVMValueRef old) {
    LLVMBuilderRef b = g->builder;
    LLVMTypeRef type = u->node->type;
    LLVMValueRef value = operand(g, u, 1, lane), one = hd_gang_integer(type, 1);
    switch (u->node->imm) {
    case HD_ATOMIC_EXCHANGE: return value;
    case HD_ATOMIC_CAS:
        return LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntEQ, old, operand(g, u, 2, lane), ""), value, old,
                               "");
    case HD_ATOMIC_INC:
        return LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntUGE, old, value, ""), LLVMConstNull(type),
                               LLVMBuildAdd(b, old, one, ""), "");
    case HD_ATOMIC_DEC: /* 0 wraps to the largest value, and so becomes `value` too */
        return hd_gang_builtin(g, "llvm.umin", (LLVMValueRef[]){LLVMBuildSub(b, old, one, ""), value});
    default: return hd_emit_combination(g, u->node->imm, old, value);
    }
}

static void update_at(HdGang *g, const Update *u, LLVMValueRef lane, LLVMValueRef address) {
    LLVMValueRef old = LLVMBuildLoad2(g->builder, u->node->type, address, "");
    LLVMBuildStore(g->builder, apply(g, u, lane, old), address);
    if (u->node->used) hd_gang_write_lane(g, u->results, lane, old);
}

static void update_cell(HdGang *g, LLVMValueRef lane, void *context) {
    Update *u = context;
    update_at(g, u, lane, u->cell);
}

static void update_plainly(HdGang *g, LLVMValueRef lane, void *context) {
    Update *u = context;
    update_at(g, u, lane, hd_emit_lane_address(g, &u->addresses, lane));
}

static void update_atomically(HdGang *g, LLVMValueRef lane, void *context) {
    Update *u = context;
    LLVMValueRef address = hd_emit_lane_address(g, &u->addresses, lane), value = operand(g, u, 1, lane);
    if (u->node->pending) {
        hd_emit_pending_update(g, u->node->pending, address, value);
        return;
    }
    LLVMValueRef old =
        hd_lower_update(g->builder, u->node->imm, u->node->order, address, value, operand(g, u, 2, lane));
    if (u->node->used) hd_gang_write_lane(g, u->results, lane, old);
}

static void for_lanes(HdGang *g, Update *u, HdLaneAction *action) {
    if (g->mask.of[0]) hd_gang_each_active_lane(g, u->addresses.part, action, u);
    else hd_gang_each_lane(g, NULL, g->width, action, u);
}

static bool is_private(HdNode *atomic) { return hd_arg(atomic, 0)->shape.root != NULL; }

/* One update with the lanes' values combined. Each lane's result follows from what memory held before it. */
static void update_combined(HdGang *g, Update *u, LLVMValueRef address) {
    HdNode *node = u->node;
    unsigned part = u->addresses.part;
    LLVMValueRef all =
        hd_emit_reduction(g, node->imm, hd_gang_vector(g, hd_arg(node, 1), part), hd_gang_mask(g, part));
    if (node->pending) hd_emit_pending_update(g, node->pending, address, all);
    else
        u->cell =
            hd_gang_variable(g, hd_lower_update(g->builder, node->imm, node->order, address, all, NULL));
    if (node->used) for_lanes(g, u, update_cell);
}

/* The lanes update a copy in turn, and one compare-and-swap publishes it, or they try again. */
static void update_by_swapping(HdGang *g, Update *u, LLVMValueRef address) {
    LLVMValueRef first = LLVMBuildLoad2(g->builder, u->node->type, address, "");
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    LLVMValueRef seen = hd_gang_variable(g, first);
    LLVMBasicBlockRef retry = hd_gang_do(g);
    LLVMValueRef old = hd_gang_read(g, seen);
    u->cell = hd_gang_variable(g, old);
    for_lanes(g, u, update_cell);
    LLVMValueRef found =
        hd_lower_update(g->builder, HD_ATOMIC_CAS, u->node->order, address, hd_gang_read(g, u->cell), old);
    hd_gang_write(g, seen, found);
    hd_gang_while(g, retry, LLVMBuildICmp(g->builder, LLVMIntNE, found, old, ""));
}

static void update_one_address(HdGang *g, Update *u, LLVMValueRef address) {
    HdBranch active = hd_gang_if(g, hd_gang_part_is_active(g, u->addresses.part));
    if (is_private(u->node)) {
        u->cell = hd_gang_variable(g, LLVMBuildLoad2(g->builder, u->node->type, address, ""));
        for_lanes(g, u, update_cell);
        LLVMBuildStore(g->builder, hd_gang_read(g, u->cell), address);
    } else if (operations[u->node->imm].reduction || u->node->pending) {
        update_combined(g, u, address);
    } else {
        update_by_swapping(g, u, address);
    }
    hd_gang_end_if(g, active);
}

static void emit_part(HdGang *g, Update *u, unsigned part) {
    HdNode *address = hd_arg(u->node, 0);
    u->addresses = hd_emit_addresses(g, address, part);
    if (g->width > 1 && hd_is_same_in_vector(address)) {
        update_one_address(g, u, hd_gang_value(g, address, part));
    } else if (is_private(u->node)) {
        for_lanes(g, u, update_plainly);
    } else if (g->width > 1 && address->shape.kind == HD_LIKELY && !address->shape.stride) {
        LLVMValueRef common;
        HdBranch agree = hd_gang_if(g, hd_emit_stride_test(g, &u->addresses, &common));
        update_one_address(g, u, common);
        hd_gang_else(g, agree);
        hd_gang_each_active_lane(g, part, update_atomically, u);
        hd_gang_end_if(g, agree);
    } else {
        hd_gang_each_active_lane(g, part, update_atomically, u);
    }
}

void hd_emit_atomic(HdGang *g, HdNode *node) {
    for (unsigned part = 0; part < g->parts; part++) {
        Update update = {.node = node,
                         .results = hd_gang_variable(g, LLVMConstNull(hd_gang_type_of(g, node)))};
        emit_part(g, &update, part);
        node->values[part] = hd_gang_read(g, update.results);
    }
}

void hd_emit_fence(HdGang *g, HdNode *node) { hd_lower_ordered_fence(g->builder, node->order, node->imm); }
