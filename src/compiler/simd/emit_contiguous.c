/* Emits a group of accesses as one run of memory, with shuffles between that order and the fields'.
 *
 * Only AVX-512 masks an access for free. Before it, a masked store takes some processors 20 cycles, and bytes
 * cannot be masked at all, so masks are avoided where they can be. */
#include "compiler/llvm/versions.h"
#include "compiler/simd/emit.h"

#include <string.h>

/* Vectors move as integers, but for the two floating-point types that have their own instructions. */
LLVMTypeRef hd_emit_moved_type(const HdGang *g, HdNode *access) {
    LLVMTypeRef type = hd_access_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool real = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    return real ? type : LLVMIntTypeInContext(g->context, hd_type_bits(type));
}

LLVMValueRef hd_emit_reinterpret(HdGang *g, LLVMValueRef vector, LLVMTypeRef element) {
    LLVMTypeRef from = LLVMGetElementType(LLVMTypeOf(vector)), pointer = g->kernel->pointer;
    LLVMTypeRef bits = hd_gang_vector_type(g, g->kernel->i64), to = hd_gang_vector_type(g, element);
    if (from == element) return vector;
    if (from == pointer) vector = LLVMBuildPtrToInt(g->builder, vector, bits, "");
    if (element != pointer) return LLVMBuildBitCast(g->builder, vector, to, "");
    return LLVMBuildIntToPtr(g->builder, LLVMBuildBitCast(g->builder, vector, bits, ""), to, "");
}

/* ---- Between fields and runs ---- */

/* Element i of the result is element pick(i) of the vector, where the run has `fields` for each lane. */
typedef enum { LANE_OF_ELEMENT, ELEMENT_OF_FIELD, INTERLEAVED, REVERSED } Pick;

static LLVMValueRef permute(HdGang *g, LLVMValueRef vector, Pick pick, unsigned fields, unsigned field) {
    LLVMValueRef indices[HD_MAX_LANES * HD_MAX_FIELDS];
    unsigned count = pick == ELEMENT_OF_FIELD ? g->width : g->width * fields;
    for (unsigned i = 0; i < count; i++) {
        const unsigned sources[] = {i / fields, i * fields + field, i % fields * g->width + i / fields,
                                    count - 1 - i};
        indices[i] = hd_gang_i32(g, sources[pick]);
    }
    return LLVMBuildShuffleVector(g->builder, vector, vector, LLVMConstVector(indices, count), "");
}

void hd_emit_fields_of_run(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef run) {
    for (unsigned field = 0; field < group->field_count; field++) {
        HdNode *load = group->members[field];
        if (!load) continue;
        load->values[part] =
            hd_emit_reinterpret(g, permute(g, run, ELEMENT_OF_FIELD, group->field_count, field), load->type);
    }
}

LLVMValueRef hd_emit_run_of_fields(HdGang *g, const HdGroup *group, unsigned part) {
    LLVMTypeRef element = hd_emit_moved_type(g, group->leader);
    LLVMValueRef values[HD_MAX_FIELDS];
    for (unsigned field = 0; field < group->field_count; field++) {
        HdNode *store = group->members[field];
        values[field] = store ? hd_emit_reinterpret(g, hd_gang_vector(g, hd_arg(store, 1), part), element)
                              : LLVMGetPoison(hd_gang_vector_type(g, element));
    }
    return permute(g, hd_gang_concatenate(g, values, group->field_count), INTERLEAVED, group->field_count, 0);
}

static bool runs_backwards(const HdGroup *group) { return group->base->shape.stride < 0; }

static LLVMValueRef in_memory_order(HdGang *g, const HdGroup *group, LLVMValueRef vector) {
    return runs_backwards(group) ? permute(g, vector, REVERSED, 1, 0) : vector;
}

/* ---- Moving a run ---- */

typedef struct {
    const HdGroup *group;
    LLVMTypeRef type;
    LLVMValueRef start;
    LLVMValueRef stored; /* NULL for a load */
} Run;

/* `lanes` is NULL if all are active. A load may then read the gaps between its fields, but not those after
 * the last. */
static LLVMValueRef move_masked(HdGang *g, Run run, LLVMValueRef lanes) {
    LLVMValueRef touched[HD_MAX_LANES * HD_MAX_FIELDS];
    unsigned fields = run.group->field_count, count = g->width * fields;
    for (unsigned i = 0; i < count; i++) {
        bool harmless = !run.stored && !lanes && i < count - fields;
        touched[i] = hd_gang_integer(g->kernel->i1, run.group->members[i % fields] || harmless);
    }
    LLVMValueRef mask = LLVMConstVector(touched, count);
    if (lanes)
        mask = LLVMBuildAnd(g->builder,
                            permute(g, in_memory_order(g, run.group, lanes), LANE_OF_ELEMENT, fields, 0),
                            mask, "");
    if (run.stored && run.group->base->shape.root && !hd_has_masks(g->kernel->target)) {
        LLVMValueRef old = hd_gang_unaligned(LLVMBuildLoad2(g->builder, run.type, run.start, ""));
        return hd_gang_unaligned(
            LLVMBuildStore(g->builder, LLVMBuildSelect(g->builder, mask, run.stored, old, ""), run.start));
    }
    return hd_llvm_masked_access(g->builder, run.stored ? "llvm.masked.store" : "llvm.masked.load",
                                 (LLVMTypeRef[]){run.type, g->kernel->pointer}, run.start, mask, run.stored);
}

/* The block's own memories have margins, and no other worker writes them. So the whole run may be read, and
 * written back, as long as some lane is active. */
static LLVMValueRef move_own(HdGang *g, Run run, unsigned part) {
    LLVMValueRef active = hd_gang_part_is_active(g, part);
    if (active)
        run.start = LLVMBuildSelect(g->builder, active, run.start,
                                    hd_gang_value(g, run.group->base->shape.root, 0), "");
    return run.stored ? move_masked(g, run, g->mask.of[part])
                      : hd_gang_unaligned(LLVMBuildLoad2(g->builder, run.type, run.start, ""));
}

static LLVMValueRef move_testing_mask(HdGang *g, Run run, LLVMValueRef lanes) {
    LLVMValueRef loaded = run.stored ? NULL : hd_gang_variable(g, LLVMConstNull(run.type));
    HdBranch full = hd_gang_if(g, hd_gang_all(g, &lanes, 1));
    LLVMValueRef moved = move_masked(g, run, NULL);
    if (loaded) hd_gang_write(g, loaded, moved);
    hd_gang_else(g, full);
    moved = move_masked(g, run, lanes);
    if (loaded) hd_gang_write(g, loaded, moved);
    hd_gang_end_if(g, full);
    return loaded ? hd_gang_read(g, loaded) : NULL;
}

static LLVMValueRef move(HdGang *g, Run run, unsigned part) {
    LLVMValueRef lanes = g->mask.of[part];
    if (hd_has_masks(g->kernel->target)) return move_masked(g, run, lanes);
    if (run.group->base->shape.root) return move_own(g, run, part);
    bool slow = run.stored || hd_type_bits(LLVMGetElementType(run.type)) < 32;
    return lanes && slow ? move_testing_mask(g, run, lanes) : move_masked(g, run, lanes);
}

static Run run_of(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef lane_0) {
    int64_t to_lowest = runs_backwards(group) ? group->base->shape.stride * (g->width - 1) : 0;
    Run run = {group, LLVMVectorType(hd_emit_moved_type(g, group->leader), g->width * group->field_count),
               hd_gang_add_bytes(g, lane_0, group->offset + to_lowest), NULL};
    if (group->leader->op == HD_OP_STORE)
        run.stored = in_memory_order(g, group, hd_emit_run_of_fields(g, group, part));
    return run;
}

void hd_emit_contiguous(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef lane_0) {
    Run run = run_of(g, group, part, lane_0);
    LLVMValueRef loaded = move(g, run, part);
    if (!run.stored) hd_emit_fields_of_run(g, group, part, in_memory_order(g, group, loaded));
}

/* ---- Past the caches ---- */

static void store_past_caches(HdGang *g, Run run, unsigned alignment) {
    LLVMValueRef store = LLVMBuildStore(g->builder, run.stored, run.start);
    LLVMMetadataRef one = LLVMValueAsMetadata(hd_gang_i32(g, 1));
    LLVMSetAlignment(store, alignment);
    LLVMSetMetadata(store, LLVMGetMDKindIDInContext(g->context, "nontemporal", strlen("nontemporal")),
                    LLVMMetadataAsValue(g->context, LLVMMDNodeInContext2(g->context, &one, 1)));
}

/* Such stores are slow unless they fill whole lines, so each row of the gang must start one. */
void hd_emit_streaming_store(HdGang *g, const HdGroup *group) {
    LLVMBuilderRef b = g->builder;
    unsigned bytes = (unsigned)group->base->shape.stride * g->width,
             alignment = HD_MIN(bytes & -bytes, HD_LINE_BYTES);
    Run runs[HD_MAX_PARTS];
    LLVMValueRef strays = LLVMBuildZExt(b, LLVMBuildNot(b, g->overflows_caches, ""), g->kernel->i64, "");
    for (unsigned part = 0; part < g->parts; part++) {
        runs[part] = run_of(g, group, part, hd_gang_value(g, group->base, part));
        LLVMValueRef low_bits =
            hd_gang_integer(g->kernel->i64, (part % g->size.columns ? alignment : HD_LINE_BYTES) - 1);
        strays = LLVMBuildOr(
            b, strays,
            LLVMBuildAnd(b, LLVMBuildPtrToInt(b, runs[part].start, g->kernel->i64, ""), low_bits, ""), "");
    }
    HdBranch streams = hd_gang_if(g, LLVMBuildIsNull(b, strays, ""));
    for (unsigned part = 0; part < g->parts; part++) store_past_caches(g, runs[part], alignment);
    hd_gang_else(g, streams);
    for (unsigned part = 0; part < g->parts; part++) move_masked(g, runs[part], NULL);
    hd_gang_end_if(g, streams);
}
