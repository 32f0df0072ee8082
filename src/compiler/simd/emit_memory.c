/* Emits loads and stores, in the cheapest form that their addresses allow: one scalar access where the lanes
 * agree, a contiguous vector for a group, and otherwise a gather or scatter. Idle lanes touch no memory.
 *
 * Where several lanes store to one address the last wins, as it would in a loop over the threads. */
#include "compiler/llvm/versions.h"
#include "compiler/simd/emit.h"

static bool is_load(const HdNode *access) { return access->op == HD_OP_LOAD; }

/* Vectors move as integers, but for the two floating-point types that have their own instructions. */
static LLVMTypeRef moved_type(const HdGang *g, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind
               ? type
               : LLVMIntTypeInContext(g->context, hd_type_bits(type));
}

static LLVMValueRef reinterpret(HdGang *g, LLVMValueRef vector, LLVMTypeRef element) {
    LLVMTypeRef from = LLVMGetElementType(LLVMTypeOf(vector)), pointer = g->kernel->pointer;
    LLVMTypeRef bits = hd_gang_vector_type(g, g->kernel->i64), to = hd_gang_vector_type(g, element);
    if (from == element) return vector;
    if (from == pointer) vector = LLVMBuildPtrToInt(g->builder, vector, bits, "");
    if (element != pointer) return LLVMBuildBitCast(g->builder, vector, to, "");
    return LLVMBuildIntToPtr(g->builder, LLVMBuildBitCast(g->builder, vector, bits, ""), to, "");
}

static LLVMValueRef unaligned(LLVMValueRef access) {
    LLVMSetAlignment(access, 1);
    return access;
}

/* ---- One address ---- */

/* A 16-byte volatile access goes through a vector register, so that it stays whole. */
static LLVMTypeRef scalar_access_type(const HdGang *g, HdNode *access) {
    LLVMTypeRef type = hd_access_type(access);
    return access->is_volatile && hd_type_bits(type) == 128 ? LLVMVectorType(g->kernel->i64, 2) : type;
}

static LLVMValueRef load_scalar(HdGang *g, HdNode *access, LLVMValueRef address) {
    LLVMValueRef load = unaligned(LLVMBuildLoad2(g->builder, scalar_access_type(g, access), address, ""));
    LLVMSetVolatile(load, access->is_volatile);
    return LLVMBuildBitCast(g->builder, load, access->type, "");
}

static void store_scalar(HdGang *g, HdNode *access, LLVMValueRef address, LLVMValueRef value) {
    value = LLVMBuildBitCast(g->builder, value, scalar_access_type(g, access), "");
    LLVMSetVolatile(unaligned(LLVMBuildStore(g->builder, value, address)), access->is_volatile);
}

/* An idle part's address may be anything, so it reads the block's descriptor instead. */
static LLVMValueRef load_for_part(HdGang *g, HdNode *load, unsigned part, LLVMValueRef address) {
    LLVMValueRef active = hd_is_uniform(load) ? NULL : hd_gang_part_is_active(g, part);
    return load_scalar(g, load,
                       active ? LLVMBuildSelect(g->builder, active, address, g->block, "") : address);
}

static void store_for_part(HdGang *g, HdNode *store, unsigned part, LLVMValueRef address) {
    HdBranch active = hd_gang_if(g, hd_gang_part_is_active(g, part));
    LLVMValueRef bits = hd_gang_bits(g, hd_gang_mask(g, part));
    LLVMValueRef above =
        hd_gang_builtin(g, "llvm.ctlz", (LLVMValueRef[]){bits, LLVMConstAllOnes(g->kernel->i1)});
    LLVMValueRef last = LLVMBuildSub(g->builder, hd_gang_i32(g, 31), above, "");
    store_scalar(g, store, address, hd_gang_lane(g, hd_arg(store, 1), part, last));
    hd_gang_end_if(g, active);
}

static void emit_at_one_address(HdGang *g, HdNode *access) {
    for (unsigned part = 0; part < (is_load(access) ? hd_gang_copies(g, access) : g->parts); part++) {
        LLVMValueRef address = hd_gang_value(g, hd_arg(access, 0), part);
        if (is_load(access)) access->values[part] = load_for_part(g, access, part, address);
        else store_for_part(g, access, part, address);
    }
}

/* ---- Contiguous groups ---- */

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

static bool runs_backwards(const HdGroup *group) { return group->base->shape.stride < 0; }

static LLVMValueRef in_memory_order(HdGang *g, const HdGroup *group, LLVMValueRef vector) {
    return runs_backwards(group) ? permute(g, vector, REVERSED, 1, 0) : vector;
}

/* With no idle lane a load may read the gaps between its fields, but not those after the last. */
static LLVMValueRef group_mask(HdGang *g, const HdGroup *group, unsigned part) {
    LLVMValueRef touched[HD_MAX_LANES * HD_MAX_FIELDS];
    unsigned fields = group->field_count, count = g->width * fields;
    bool reads_gaps = is_load(group->leader) && !g->mask.of[part];
    for (unsigned i = 0; i < count; i++)
        touched[i] =
            hd_gang_integer(g->kernel->i1, group->members[i % fields] || (reads_gaps && i < count - fields));
    LLVMValueRef active =
        permute(g, in_memory_order(g, group, hd_gang_mask(g, part)), LANE_OF_ELEMENT, fields, 0);
    return LLVMBuildAnd(g->builder, active, LLVMConstVector(touched, count), "");
}

static void emit_contiguous(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef lane_0) {
    unsigned fields = group->field_count;
    LLVMTypeRef element = moved_type(g, hd_access_type(group->leader));
    LLVMTypeRef types[] = {LLVMVectorType(element, g->width * fields), g->kernel->pointer};
    int64_t to_lowest = runs_backwards(group) ? group->base->shape.stride * (g->width - 1) : 0;
    LLVMValueRef start = hd_gang_add_bytes(g, lane_0, group->offset + to_lowest),
                 mask = group_mask(g, group, part);
    if (is_load(group->leader)) {
        LLVMValueRef run = in_memory_order(
            g, group, hd_llvm_masked_access(g->builder, "llvm.masked.load", types, start, mask, NULL));
        for (unsigned field = 0; field < fields; field++) {
            HdNode *load = group->members[field];
            if (load)
                load->values[part] =
                    reinterpret(g, permute(g, run, ELEMENT_OF_FIELD, fields, field), load->type);
        }
        return;
    }
    LLVMValueRef values[HD_MAX_FIELDS];
    for (unsigned field = 0; field < fields; field++) {
        HdNode *store = group->members[field];
        values[field] = store ? reinterpret(g, hd_gang_vector(g, hd_arg(store, 1), part), element)
                              : LLVMGetPoison(hd_gang_vector_type(g, element));
    }
    LLVMValueRef run =
        in_memory_order(g, group, permute(g, hd_gang_concatenate(g, values, fields), INTERLEAVED, fields, 0));
    hd_llvm_masked_access(g->builder, "llvm.masked.store", types, start, mask, run);
}

/* ---- Scattered lanes ---- */

typedef struct {
    HdNode *access;
    HdAddresses addresses;
    int64_t offset;
    LLVMValueRef loaded; /* a variable */
} Scattered;

static void access_lane(HdGang *g, LLVMValueRef lane, void *context) {
    Scattered *s = context;
    LLVMValueRef address = hd_gang_add_bytes(g, hd_emit_lane_address(g, &s->addresses, lane), s->offset);
    if (is_load(s->access)) hd_gang_write_lane(g, s->loaded, lane, load_scalar(g, s->access, address));
    else store_scalar(g, s->access, address, hd_gang_lane(g, hd_arg(s->access, 1), s->addresses.part, lane));
}

/* AVX-512 gathers and scatters 32- and 64-bit elements. Even there, scalar accesses are faster when no lane
 * is idle and the addresses need not be fetched out of a vector. */
static bool has_instruction(HdGang *g, const Scattered *s) {
    LLVMTypeRef type = hd_access_type(s->access);
    if (g->kernel->target->vector_bits != 512 || !hd_type_packs(type) || hd_type_bits(type) < 32)
        return false;
    return g->mask.of[0] || !hd_is_linear(s->addresses.index);
}

static void emit_with_instruction(HdGang *g, Scattered *s, unsigned part) {
    LLVMTypeRef element = moved_type(g, hd_access_type(s->access));
    LLVMTypeRef types[] = {hd_gang_vector_type(g, element), hd_gang_vector_type(g, g->kernel->pointer)};
    if (s->addresses.base) s->addresses.base = hd_gang_add_bytes(g, s->addresses.base, s->offset);
    LLVMValueRef addresses =
        hd_emit_address_at(g, &s->addresses, hd_gang_vector(g, s->addresses.index, part));
    if (!s->addresses.base) addresses = hd_gang_add_bytes(g, addresses, s->offset);
    LLVMValueRef stored =
        is_load(s->access) ? NULL : reinterpret(g, hd_gang_vector(g, hd_arg(s->access, 1), part), element);
    LLVMValueRef done =
        hd_llvm_masked_access(g->builder, stored ? "llvm.masked.scatter" : "llvm.masked.gather", types,
                              addresses, hd_gang_mask(g, part), stored);
    if (!stored) s->access->values[part] = reinterpret(g, done, s->access->type);
}

/* `rare` asks for short code rather than fast. */
static void emit_scattered(HdGang *g, HdNode *access, HdNode *base, int64_t offset, unsigned part,
                           bool rare) {
    Scattered s = {access, hd_emit_addresses(g, base, part), offset, NULL};
    if (has_instruction(g, &s)) {
        emit_with_instruction(g, &s, part);
        return;
    }
    if (is_load(access)) s.loaded = hd_gang_variable(g, LLVMConstNull(hd_gang_type_of(g, access)));
    if (rare || g->mask.of[part]) hd_gang_each_active_lane(g, part, access_lane, &s);
    else hd_gang_each_lane(g, NULL, g->width, access_lane, &s);
    if (is_load(access)) access->values[part] = hd_gang_read(g, s.loaded);
}

/* ---- Likely strides ---- */

static void emit_as_expected(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef lane_0) {
    HdNode *access = group->leader;
    if (group->base->shape.stride) emit_contiguous(g, group, part, lane_0);
    else if (is_load(access))
        access->values[part] = hd_gang_splat(g, load_for_part(g, access, part, lane_0), g->width);
    else store_for_part(g, access, part, lane_0);
}

static void emit_tested(HdGang *g, const HdGroup *group) {
    typedef struct {
        LLVMValueRef *value, variable;
    } Loaded;
    HD_VECTOR(Loaded) loads = {0};
    LLVMValueRef holds[HD_MAX_PARTS], lane_0[HD_MAX_PARTS];
    for (unsigned part = 0; part < g->parts; part++) {
        HdAddresses addresses = hd_emit_addresses(g, group->base, part);
        holds[part] = hd_emit_stride_test(g, &addresses, &lane_0[part]);
        for (unsigned field = 0; is_load(group->leader) && field < group->field_count; field++) {
            HdNode *load = group->members[field];
            if (!load) continue;
            LLVMValueRef variable = hd_gang_variable(g, LLVMConstNull(hd_gang_type_of(g, load)));
            HD_PUSH(g->kernel->arena, &loads, (Loaded){&load->values[part], variable});
        }
    }
    HdBranch branch = hd_gang_if(g, hd_gang_all(g, holds, g->parts));
    hd_gang_expect(g, branch);
    for (unsigned part = 0; part < g->parts; part++) emit_as_expected(g, group, part, lane_0[part]);
    HD_EACH (load, &loads) hd_gang_write(g, load->variable, *load->value);
    hd_gang_else(g, branch);
    int64_t field_bytes = hd_type_bytes(hd_access_type(group->leader));
    for (unsigned field = 0; field < group->field_count; field++)
        for (unsigned part = 0; group->members[field] && part < g->parts; part++)
            emit_scattered(g, group->members[field], group->base, group->offset + field * field_bytes, part,
                           true);
    HD_EACH (load, &loads) hd_gang_write(g, load->variable, *load->value);
    hd_gang_end_if(g, branch);
    HD_EACH (load, &loads) *load->value = hd_gang_read(g, load->variable);
}

void hd_emit_access(HdGang *g, HdNode *access) {
    HdNode *address = hd_arg(access, 0);
    const HdGroup *group = access->group;
    if (hd_gang_lanes_agree(g, address)) {
        emit_at_one_address(g, access);
    } else if (address->shape.kind == HD_LIKELY && !address->shape.stride) {
        emit_tested(g, &(HdGroup){.base = address, .members = {access}, .field_count = 1, .leader = access});
    } else if (!group) {
        for (unsigned part = 0; part < g->parts; part++) emit_scattered(g, access, address, 0, part, false);
    } else if (access == group->leader && address->shape.kind == HD_LIKELY) {
        emit_tested(g, group);
    } else if (access == group->leader) {
        for (unsigned part = 0; part < g->parts; part++)
            emit_contiguous(g, group, part, hd_gang_value(g, group->base, part));
    }
}

void hd_emit_prefetch(HdGang *g, HdNode *node) {
    enum { FOR_READING = 0, INTO_LEVEL_2 = 2, DATA = 1 }; /* level 1 has too few misses in flight */
    HdNode *address = hd_arg(node, 0);
    for (unsigned part = 0; part < g->parts; part++) {
        LLVMValueRef first = hd_gang_value(g, address, part);
        if (!hd_gang_is_scalar(g, address)) {
            HdAddresses addresses = hd_emit_addresses(g, address, part);
            first = hd_emit_lane_address(g, &addresses, hd_gang_i32(g, 0));
        }
        for (int64_t offset = 0; offset < address->shape.stride * g->width; offset += HD_LINE_BYTES)
            hd_gang_builtin(g, "llvm.prefetch",
                            (LLVMValueRef[]){hd_gang_add_bytes(g, first, offset), hd_gang_i32(g, FOR_READING),
                                             hd_gang_i32(g, INTO_LEVEL_2), hd_gang_i32(g, DATA)});
    }
}
