/* Emits warp operations. The gang is a whole number of warps in lock step, so each is arithmetic on the 32
 * lanes that a few parts hold together. */
#include "compiler/simd/emit.h"

typedef struct {
    HdNode *node;
    unsigned first_part, part_count;
} Warp;

static LLVMValueRef across_warp(HdGang *g, Warp warp, unsigned argument) {
    LLVMValueRef vectors[HD_MAX_PARTS];
    for (unsigned i = 0; i < warp.part_count; i++)
        vectors[i] = hd_gang_vector(g, hd_arg(warp.node, argument), warp.first_part + i);
    return hd_gang_concatenate(g, vectors, warp.part_count);
}

/* The warp's active lanes that meet a predicate, or all of them for NULL, as bits. */
static LLVMValueRef vote(HdGang *g, Warp warp, HdNode *predicate) {
    LLVMValueRef bits = hd_gang_i32(g, 0);
    for (unsigned i = 0; i < warp.part_count; i++) {
        unsigned part = warp.first_part + i;
        LLVMValueRef votes =
            predicate ? hd_gang_restrict(g, part, hd_gang_vector(g, predicate, part)) : hd_gang_mask(g, part);
        bits = LLVMBuildOr(g->builder, bits,
                           LLVMBuildShl(g->builder, hd_gang_bits(g, votes), hd_gang_i32(g, i * g->width), ""),
                           "");
    }
    return bits;
}

/* ---- Shuffles ---- */

/* The lane that each lane of a part reads, by the rules of PTX's shfl.sync. */
static LLVMValueRef source_lanes(HdGang *g, Warp warp, unsigned part) {
    LLVMBuilderRef b = g->builder;
    LLVMValueRef lane = hd_gang_sequence(g->kernel->i32, g->width, (part - warp.first_part) * g->width, 1);
    LLVMTypeRef type = LLVMTypeOf(lane);
    LLVMValueRef low_bits = hd_gang_integer(type, HD_WARP_SIZE - 1),
                 clamp = hd_gang_vector(g, hd_arg(warp.node, 3), part);
    LLVMValueRef operand = LLVMBuildAnd(b, hd_gang_vector(g, hd_arg(warp.node, 2), part), low_bits, "");
    LLVMValueRef segment =
        LLVMBuildAnd(b, LLVMBuildLShr(b, clamp, hd_gang_integer(type, 8), ""), low_bits, "");
    LLVMValueRef within = LLVMBuildXor(b, segment, low_bits, ""), start = LLVMBuildAnd(b, lane, segment, "");
    LLVMValueRef limit = LLVMBuildOr(b, start, LLVMBuildAnd(b, clamp, within, ""), ""), source;
    switch (warp.node->imm) {
    case HD_SHUFFLE_UP: source = LLVMBuildSub(b, lane, operand, ""); break;
    case HD_SHUFFLE_DOWN: source = LLVMBuildAdd(b, lane, operand, ""); break;
    case HD_SHUFFLE_XOR: source = LLVMBuildXor(b, lane, operand, ""); break;
    default: source = LLVMBuildOr(b, start, LLVMBuildAnd(b, operand, within, ""), "");
    }
    LLVMValueRef valid =
        LLVMBuildICmp(b, warp.node->imm == HD_SHUFFLE_UP ? LLVMIntSGE : LLVMIntSLE, source, limit, "");
    return LLVMBuildSelect(b, valid, source, lane, "");
}

static LLVMValueRef permute_with_avx512(HdGang *g, LLVMValueRef values, LLVMValueRef sources) {
    LLVMValueRef arguments[] = {hd_gang_slice(g, values, values, 0, 16), sources,
                                hd_gang_slice(g, values, values, 16, 16)};
    return hd_llvm_call_builtin(g->builder, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0, arguments);
}

static LLVMValueRef permute_with_avx2(HdGang *g, LLVMValueRef values, LLVMValueRef sources) {
    LLVMValueRef result = NULL;
    for (unsigned first = 0; first < HD_WARP_SIZE; first += 8) {
        LLVMValueRef arguments[] = {hd_gang_slice(g, values, values, first, 8), sources};
        LLVMValueRef picked = hd_llvm_call_builtin(g->builder, "llvm.x86.avx2.permd", NULL, 0, arguments);
        LLVMValueRef here =
            LLVMBuildICmp(g->builder, LLVMIntSGE, sources, hd_gang_integer(LLVMTypeOf(sources), first), "");
        result = result ? LLVMBuildSelect(g->builder, here, picked, result, "") : picked;
    }
    return result;
}

static LLVMValueRef permute(HdGang *g, LLVMValueRef values, LLVMValueRef sources) {
    LLVMBuilderRef b = g->builder;
    if (LLVMIsConstant(sources)) return LLVMBuildShuffleVector(b, values, values, sources, "");
    if (g->width == 16 && g->kernel->target->has_avx512) return permute_with_avx512(g, values, sources);
    if (g->width == 8) return permute_with_avx2(g, values, sources);
    LLVMValueRef result = sources;
    for (unsigned i = 0; i < g->width; i++) {
        LLVMValueRef lane = hd_gang_i32(g, i), source = LLVMBuildExtractElement(b, sources, lane, "");
        result = LLVMBuildInsertElement(b, result, LLVMBuildExtractElement(b, values, source, ""), lane, "");
    }
    return result;
}

/* Reading an idle lane gives some value, never poison. */
static void emit_shuffle(HdGang *g, Warp warp) {
    LLVMValueRef values = LLVMBuildFreeze(g->builder, across_warp(g, warp, 1), "");
    for (unsigned part = warp.first_part; part < warp.first_part + warp.part_count; part++)
        hd_gang_define(g, warp.node, part, permute(g, values, source_lanes(g, warp, part)));
}

/* ---- Votes, matches and reductions ---- */

static LLVMValueRef among_members(HdGang *g, HdNode *node, unsigned part, LLVMValueRef bits) {
    if (!hd_is_linear(node) && LLVMTypeOf(bits) == g->kernel->i32) bits = hd_gang_splat(g, bits, g->width);
    return LLVMBuildAnd(g->builder, bits, hd_gang_value_like(g, hd_arg(node, 0), part, node), "");
}

/* A result for each lane of the warp, which the active lanes work out one at a time. */
typedef struct {
    Warp warp;
    LLVMValueRef members, values, active, results;
} PerLane;

static LLVMValueRef as_warp_mask(HdGang *g, LLVMValueRef bits) {
    return LLVMBuildBitCast(g->builder, bits, LLVMVectorType(g->kernel->i1, HD_WARP_SIZE), "");
}

static void answer_for_lane(HdGang *g, LLVMValueRef lane, void *context) {
    const PerLane *each = context;
    LLVMBuilderRef b = g->builder;
    LLVMValueRef members =
                     LLVMBuildAnd(b, LLVMBuildExtractElement(b, each->members, lane, ""), each->active, ""),
                 answer;
    if (each->warp.node->op == HD_OP_REDUCE) {
        answer = hd_emit_reduction(g, each->warp.node->imm, each->values, as_warp_mask(g, members));
    } else {
        LLVMValueRef own = hd_gang_splat(g, LLVMBuildExtractElement(b, each->values, lane, ""), HD_WARP_SIZE);
        answer =
            LLVMBuildAnd(b, members, hd_gang_bits(g, LLVMBuildICmp(b, LLVMIntEQ, each->values, own, "")), "");
    }
    hd_gang_write_lane(g, each->results, lane, answer);
}

static void emit_per_lane(HdGang *g, Warp warp) {
    PerLane each = {warp, across_warp(g, warp, 0), NULL, vote(g, warp, NULL), NULL};
    each.values = LLVMBuildFreeze(g->builder, across_warp(g, warp, 1), "");
    each.results = hd_gang_variable(g, LLVMConstNull(LLVMTypeOf(each.members)));
    hd_gang_each_lane(g, each.active, HD_WARP_SIZE, answer_for_lane, &each);
    LLVMValueRef results = hd_gang_read(g, each.results);
    for (unsigned i = 0; i < warp.part_count; i++)
        warp.node->values[warp.first_part + i] = hd_gang_slice(g, results, results, i * g->width, g->width);
}

/* Where all addresses are 0, as at the end of a block, the hook gets none. */
static void emit_probe(HdGang *g, Warp warp) {
    LLVMTypeRef i32 = g->kernel->i32, pointer = g->kernel->pointer;
    LLVMValueRef addresses = LLVMConstNull(pointer);
    if (!hd_equals(hd_arg(warp.node, 2), 0)) {
        addresses = LLVMBuildAlloca(g->at_entry, LLVMVectorType(i32, HD_WARP_SIZE), "");
        LLVMBuildStore(g->builder, LLVMBuildFreeze(g->builder, across_warp(g, warp, 2), ""), addresses);
    }
    LLVMValueRef arguments[] = {hd_gang_lane(g, hd_arg(warp.node, 0), warp.first_part, hd_gang_i32(g, 0)),
                                vote(g, warp, NULL), vote(g, warp, hd_arg(warp.node, 1)), addresses};
    LLVMValueRef hooks = hd_gang_load_field(g->at_entry, pointer, g->block, offsetof(HdBlock, hooks));
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(g->context),
                                        (LLVMTypeRef[]){i32, i32, i32, pointer}, HD_COUNT(arguments), false);
    LLVMBuildCall2(g->builder, type, hd_gang_load_field(g->builder, pointer, hooks, offsetof(HdHooks, probe)),
                   arguments, HD_COUNT(arguments), "");
}

static LLVMValueRef emit_for_part(HdGang *g, Warp warp, unsigned part) {
    HdNode *node = warp.node;
    if (node->op == HD_OP_ACTIVEMASK) return vote(g, warp, NULL);
    if (node->op == HD_OP_BALLOT) return among_members(g, node, part, vote(g, warp, hd_arg(node, 1)));
    LLVMValueRef members = as_warp_mask(g, among_members(g, node, part, vote(g, warp, NULL)));
    return hd_emit_reduction(g, node->imm, across_warp(g, warp, 1), members);
}

void hd_emit_warp_operation(HdGang *g, HdNode *node) {
    unsigned part_count = HD_WARP_SIZE / g->width;
    for (unsigned first = 0; node->op != HD_OP_SYNCWARP && first < g->parts; first += part_count) {
        Warp warp = {node, first, part_count};
        if (node->op == HD_OP_SHUFFLE) emit_shuffle(g, warp);
        else if (node->op == HD_OP_PROBE) emit_probe(g, warp);
        else if (node->op == HD_OP_MATCH || (node->op == HD_OP_REDUCE && !hd_is_linear(node)))
            emit_per_lane(g, warp);
        else
            for (unsigned part = first; part < first + part_count; part++)
                node->values[part] = emit_for_part(g, warp, part);
    }
}
