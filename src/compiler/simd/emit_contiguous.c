/* Emits a group of accesses as one run of memory.
 *
 * Only AVX-512 masks an access for free. Before it, a masked store takes some processors 20 cycles, and bytes
 * cannot be masked at all, so masks are avoided where they can be. */
#include "compiler/llvm/versions.h"
#include "compiler/simd/emit.h"

#include <string.h>

enum { PAGE_BYTES = 4096 };

static bool runs_backwards(const HdGroup *group) { return group->base->shape.stride < 0; }

static LLVMValueRef in_memory_order(HdGang *g, const HdGroup *group, LLVMValueRef vector) {
    return runs_backwards(group)
               ? LLVMBuildShuffleVector(g->builder, vector, vector,
                                        hd_gang_sequence(g->kernel->i32, g->width, g->width - 1, -1), "")
               : vector;
}

/* ---- Moving a run ---- */

/* Its elements are whole words where the group has no gaps, and otherwise fields. */
typedef struct {
    const HdGroup *group;
    LLVMTypeRef type;
    unsigned elements; /* for each lane */
    LLVMValueRef start;
    LLVMValueRef stored; /* NULL for a load */
    LLVMValueRef lanes;  /* the active ones in the order of memory, or NULL for all */
    LLVMValueRef copy;   /* a variable, where lanes move one by one */
} Run;

static bool is_touched(Run run, unsigned element) {
    return run.elements < run.group->field_count || run.group->members[element % run.elements];
}

static LLVMValueRef move_whole(HdGang *g, Run run) {
    return hd_gang_unaligned(run.stored ? LLVMBuildStore(g->builder, run.stored, run.start)
                                        : LLVMBuildLoad2(g->builder, run.type, run.start, ""));
}

/* With no idle lane a load may read the gaps between its fields, but not those after the last. */
static LLVMValueRef mask_of(HdGang *g, Run run) {
    LLVMValueRef touched[HD_MAX_LANES * HD_MAX_FIELDS], lanes[HD_MAX_LANES * HD_MAX_FIELDS];
    unsigned count = g->width * run.elements;
    for (unsigned i = 0; i < count; i++) {
        bool harmless = !run.stored && !run.lanes && i < count - run.elements;
        touched[i] = hd_gang_integer(g->kernel->i1, is_touched(run, i) || harmless);
        lanes[i] = hd_gang_i32(g, i / run.elements);
    }
    if (!run.lanes) return LLVMConstVector(touched, count);
    LLVMValueRef active =
        LLVMBuildShuffleVector(g->builder, run.lanes, run.lanes, LLVMConstVector(lanes, count), "");
    return LLVMBuildAnd(g->builder, active, LLVMConstVector(touched, count), "");
}

static LLVMValueRef move_masked(HdGang *g, Run run) {
    return hd_llvm_masked_access(g->builder, run.stored ? "llvm.masked.store" : "llvm.masked.load",
                                 (LLVMTypeRef[]){run.type, g->kernel->pointer}, run.start, mask_of(g, run),
                                 run.stored);
}

static void move_lane(HdGang *g, LLVMValueRef lane, void *context) {
    const Run *run = context;
    LLVMTypeRef type = LLVMGetElementType(run->type);
    int64_t bytes = hd_type_bytes(type);
    for (unsigned element = 0; element < run->elements; element++) {
        if (!is_touched(*run, element)) continue;
        LLVMValueRef places[] = {run->start, run->copy};
        for (unsigned i = 0; i < 2; i++)
            places[i] = hd_gang_add_bytes(g, hd_gang_advance(g, places[i], bytes * run->elements, lane),
                                          bytes * element);
        if (LLVMIsConstant(lane))
            places[0] = hd_gang_unless_idle(g, hd_gang_bits(g, run->lanes), lane, places[0]);
        LLVMValueRef value =
            hd_gang_unaligned(LLVMBuildLoad2(g->builder, type, places[run->stored != NULL], ""));
        hd_gang_unaligned(LLVMBuildStore(g->builder, value, places[!run->stored]));
    }
}

/* For elements that no instruction masks. A store of one for each lane is common, and has no branches. */
static LLVMValueRef move_by_lanes(HdGang *g, Run run) {
    if (!run.lanes) run.lanes = LLVMConstAllOnes(hd_gang_vector_type(g, g->kernel->i1));
    run.copy = hd_gang_variable(g, run.stored ? run.stored : LLVMConstNull(run.type));
    hd_gang_each_lane(g, run.stored && run.elements == 1 ? NULL : hd_gang_bits(g, run.lanes), g->width,
                      move_lane, &run);
    return hd_gang_read(g, run.copy);
}

/* The block's own memories have margins, and no other worker writes them. So the whole run may be read, and
 * written back, as long as some lane is active. */
static LLVMValueRef move_own(HdGang *g, Run run, unsigned part) {
    LLVMValueRef active = hd_gang_part_is_active(g, part), stored = run.stored;
    if (active)
        run.start = LLVMBuildSelect(g->builder, active, run.start,
                                    hd_gang_value(g, run.group->base->shape.root, 0), "");
    if (stored) {
        LLVMValueRef mask = mask_of(g, run);
        run.stored = NULL;
        run.stored = LLVMBuildSelect(g->builder, mask, stored, move_whole(g, run), "");
    }
    return move_whole(g, run);
}

/* A page that an active lane reads can be read throughout. */
static LLVMValueRef may_move_whole(HdGang *g, Run run) {
    LLVMBuilderRef b = g->builder;
    if (run.stored) return hd_gang_all(g, &run.lanes, 1);
    LLVMValueRef place = LLVMBuildAnd(b, LLVMBuildPtrToInt(b, run.start, g->kernel->i32, ""),
                                      hd_gang_i32(g, PAGE_BYTES - 1), "");
    unsigned bytes = g->width * run.elements * hd_type_bytes(LLVMGetElementType(run.type));
    LLVMValueRef within_page = LLVMBuildICmp(b, LLVMIntULE, place, hd_gang_i32(g, PAGE_BYTES - bytes), "");
    return run.lanes ? LLVMBuildAnd(b, within_page, hd_gang_any(g, &run.lanes, 1), "") : within_page;
}

static LLVMValueRef move(HdGang *g, Run run, unsigned part) {
    if (!run.lanes && hd_group_is_full(run.group)) return move_whole(g, run);
    if (hd_has_masks(g->kernel->target)) return move_masked(g, run);
    if (run.group->base->shape.root) return move_own(g, run, part);
    bool maskable = g->kernel->target->vector_bits == 256 && hd_type_bits(LLVMGetElementType(run.type)) >= 32;
    if (maskable && (!run.stored || g->kernel->is_bulky)) return move_masked(g, run);

    LLVMValueRef loaded = hd_gang_variable(g, LLVMConstNull(run.type));
    HdBranch whole = hd_gang_if(g, may_move_whole(g, run));
    LLVMValueRef moved = move_whole(g, run);
    if (!run.stored) hd_gang_write(g, loaded, moved);
    hd_gang_else(g, whole);
    moved = maskable ? move_masked(g, run) : move_by_lanes(g, run);
    if (!run.stored) hd_gang_write(g, loaded, moved);
    hd_gang_end_if(g, whole);
    return hd_gang_read(g, loaded);
}

static Run run_of(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef lane_0) {
    HdWords words = hd_group_is_full(group)
                        ? hd_emit_words_of(g, group)
                        : (HdWords){hd_emit_moved_type(g, group->leader), group->field_count, 1};
    int64_t to_lowest = runs_backwards(group) ? group->base->shape.stride * (g->width - 1) : 0;
    Run run = {group, LLVMVectorType(words.type, g->width * words.count), words.count,
               .start = hd_gang_add_bytes(g, lane_0, group->offset + to_lowest)};
    if (g->mask.of[part]) run.lanes = in_memory_order(g, group, g->mask.of[part]);
    if (group->leader->op == HD_OP_STORE)
        run.stored = LLVMBuildBitCast(
            g->builder, in_memory_order(g, group, hd_emit_run_of_fields(g, group, part)), run.type, "");
    return run;
}

void hd_emit_contiguous(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef lane_0) {
    Run run = run_of(g, group, part, lane_0);
    LLVMValueRef loaded = move(g, run, part);
    if (!run.stored) hd_emit_fields_of_run(g, group, part, in_memory_order(g, group, loaded));
}

/* Lane i takes lane i ^ k, one bit of k at a time. */
static LLVMValueRef exchanged(HdGang *g, LLVMValueRef vector, LLVMValueRef k) {
    LLVMBuilderRef b = g->builder;
    for (unsigned bit = 1; bit < g->width; bit *= 2) {
        LLVMValueRef lanes = hd_gang_sequence(g->kernel->i32, g->width, 0, 1);
        LLVMValueRef swapped = LLVMBuildShuffleVector(
            b, vector, vector, LLVMBuildXor(b, lanes, hd_gang_integer(LLVMTypeOf(lanes), bit), ""), "");
        LLVMValueRef set =
            LLVMBuildIsNotNull(b, LLVMBuildAnd(b, k, hd_gang_integer(LLVMTypeOf(k), bit), ""), "");
        vector = LLVMBuildSelect(b, hd_gang_splat(g, set, g->width), swapped, vector, "");
    }
    return vector;
}

void hd_emit_exchange(HdGang *g, const HdGroup *group, unsigned part) {
    LLVMBuilderRef b = g->builder;
    HdAddresses addresses = hd_emit_addresses(g, group->base, part);
    LLVMValueRef k = hd_gang_value(g, group->exchange, part);
    LLVMValueRef index = LLVMBuildXor(b, hd_gang_value(g, hd_arg(addresses.index, 0), part),
                                      hd_gang_value(g, hd_arg(addresses.index, 1), part), "");
    index = LLVMBuildAnd(b, index, hd_gang_integer(LLVMTypeOf(index), -(int64_t)g->width), "");
    Run run = run_of(g, group, part, hd_emit_address_at(g, &addresses, index));
    if (run.stored) run.stored = exchanged(g, run.stored, k);
    if (run.lanes) {
        LLVMValueRef wide = LLVMBuildSExt(b, run.lanes, hd_gang_vector_type(g, g->kernel->i32), "");
        run.lanes = LLVMBuildICmp(b, LLVMIntSLT, exchanged(g, wide, k), LLVMConstNull(LLVMTypeOf(wide)), "");
    }
    LLVMValueRef loaded = move(g, run, part);
    if (!run.stored) hd_emit_fields_of_run(g, group, part, exchanged(g, loaded, k));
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
    LLVMValueRef strays = LLVMBuildZExt(b, LLVMBuildNot(b, hd_gang_is_streaming(g), ""), g->kernel->i64, "");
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
    for (unsigned part = 0; part < g->parts; part++) move_whole(g, runs[part]);
    hd_gang_end_if(g, streams);
}
