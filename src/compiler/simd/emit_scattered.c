/* Emits accesses whose lanes lie apart: with a gather or scatter instruction, or one lane after another. A
 * lane moves all the fields of a group at once. */
#include "compiler/llvm/versions.h"
#include "compiler/simd/emit.h"

#include <inttypes.h>

typedef struct {
    const HdGroup *group;
    HdAddresses addresses;
    LLVMValueRef active; /* the bits of the lanes that are, if idle lanes are visited too */
    LLVMValueRef moved;  /* a variable for the loads of one field; the run for the stores of several */
    LLVMValueRef pieces[HD_MAX_LANES];
} Scattered;

static bool loads(const Scattered *s) { return s->group->leader->op == HD_OP_LOAD; }

static LLVMValueRef address_of_lane(HdGang *g, Scattered *s, LLVMValueRef lane) {
    LLVMValueRef address =
        hd_gang_add_bytes(g, hd_emit_lane_address(g, &s->addresses, lane), s->group->offset);
    return s->active ? hd_gang_unless_idle(g, s->active, lane, address) : address;
}

static void move_field(HdGang *g, LLVMValueRef lane, void *context) {
    Scattered *s = context;
    HdNode *access = s->group->leader;
    LLVMValueRef address = address_of_lane(g, s, lane);
    if (loads(s)) hd_gang_write_lane(g, s->moved, lane, hd_emit_scalar_load(g, access, address));
    else
        hd_emit_scalar_store(g, access, address, hd_gang_lane(g, hd_arg(access, 1), s->addresses.part, lane));
}

static void move_fields(HdGang *g, LLVMValueRef lane, void *context) {
    Scattered *s = context;
    HdWords words = hd_emit_words_of(g, s->group);
    unsigned number = (unsigned)LLVMConstIntGetZExtValue(lane);
    LLVMValueRef address = address_of_lane(g, s, lane);
    LLVMTypeRef type = LLVMVectorType(words.type, words.count);
    s->pieces[number] = hd_gang_unaligned(
        loads(s) ? LLVMBuildLoad2(g->builder, type, address, "")
                 : LLVMBuildStore(g->builder,
                                  hd_gang_slice(g, s->moved, s->moved, number * words.count, words.count),
                                  address));
}

/* Scalar accesses are faster where no lane is idle, unless there are 16 addresses to take from a vector. */
static bool has_instruction(HdGang *g, const Scattered *s, bool rare) {
    const HdSimdTarget *target = g->kernel->target;
    LLVMTypeRef type = hd_access_type(s->group->leader);
    if (s->group->field_count > 1 || !hd_type_packs(type) || hd_type_bits(type) < 32) return false;

    if (hd_has_masks(target)) return rare || g->mask.of[0] || !s->group->base->shape.even;
    return target->vector_bits == 256 && loads(s) && (rare || g->mask.of[0]);
}

static void emit_with_instruction(HdGang *g, Scattered *s, unsigned part) {
    HdNode *access = s->group->leader;
    LLVMTypeRef element = hd_emit_moved_type(g, access);
    LLVMTypeRef types[] = {hd_gang_vector_type(g, element), hd_gang_vector_type(g, g->kernel->pointer)};
    if (s->addresses.base) s->addresses.base = hd_gang_add_bytes(g, s->addresses.base, s->group->offset);
    LLVMValueRef addresses =
        hd_emit_address_at(g, &s->addresses, hd_gang_vector(g, s->addresses.index, part));
    if (!s->addresses.base) addresses = hd_gang_add_bytes(g, addresses, s->group->offset);
    LLVMValueRef stored =
        loads(s) ? NULL : hd_emit_reinterpret(g, hd_gang_vector(g, hd_arg(access, 1), part), element);
    LLVMValueRef done =
        hd_llvm_masked_access(g->builder, stored ? "llvm.masked.scatter" : "llvm.masked.gather", types,
                              addresses, hd_gang_mask(g, part), stored);
    if (!stored) access->values[part] = hd_emit_reinterpret(g, done, access->type);
}

/* ---- Out of line, in a kernel that has too many ---- */

enum { BASE, INDICES, ACTIVE, VALUES, PARAMETER_COUNT };

typedef struct {
    const Scattered *s;
    LLVMValueRef function, loaded;
} Helper;

static void move_in_helper(HdGang *g, LLVMValueRef lane, void *context) {
    const Helper *helper = context;
    HdAddresses addresses = helper->s->addresses;
    HdNode *access = helper->s->group->leader;
    LLVMValueRef index =
        LLVMBuildExtractElement(g->builder, LLVMGetParam(helper->function, INDICES), lane, "");
    addresses.base = LLVMGetParam(helper->function, BASE);
    LLVMValueRef address = hd_gang_unless_idle(g, LLVMGetParam(helper->function, ACTIVE), lane,
                                               hd_emit_address_at(g, &addresses, index));
    if (loads(helper->s))
        hd_gang_write_lane(g, helper->loaded, lane, hd_emit_scalar_load(g, access, address));
    else
        hd_emit_scalar_store(
            g, access, address,
            LLVMBuildExtractElement(g->builder, LLVMGetParam(helper->function, VALUES), lane, ""));
}

static LLVMValueRef helper_for(const HdGang *caller, const Scattered *s, LLVMValueRef *arguments) {
    LLVMTypeRef types[PARAMETER_COUNT];
    for (unsigned i = 0; i < PARAMETER_COUNT; i++) types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(types[VALUES], types, PARAMETER_COUNT, false);
    char *spelling = LLVMPrintTypeToString(type);
    const char *name = hd_arena_format(caller->kernel->arena, "heddle.%s.%d.%d.%" PRId64 ".%s",
                                       loads(s) ? "gather" : "scatter", s->group->leader->is_volatile,
                                       s->addresses.is_signed, s->addresses.scale, spelling);
    LLVMDisposeMessage(spelling);
    Helper helper = {s, LLVMGetNamedFunction(caller->kernel->module, name), NULL};
    if (helper.function) return helper.function;

    HdGang g = *caller;
    helper.function = hd_gang_begin_function(&g, name, type);
    hd_llvm_add_attribute(helper.function, LLVMAttributeFunctionIndex, "noinline", 0);
    helper.loaded = hd_gang_variable(&g, LLVMGetParam(helper.function, VALUES));
    hd_gang_each_lane(&g, NULL, g.width, move_in_helper, &helper);
    LLVMBuildRet(g.builder, hd_gang_read(&g, helper.loaded));
    hd_gang_end_function(&g);
    return helper.function;
}

static void emit_with_helper(HdGang *g, Scattered *s, unsigned part) {
    HdNode *access = s->group->leader;
    LLVMValueRef indices = LLVMBuildFreeze(g->builder, hd_gang_vector(g, s->addresses.index, part), ""),
                 base = s->addresses.base;
    if (!base) {
        indices = hd_emit_reinterpret(g, indices, g->kernel->i64);
        base = LLVMConstNull(g->kernel->pointer);
        s->addresses.scale = 1;
    }
    LLVMValueRef values =
        loads(s) ? LLVMGetUndef(hd_gang_type_of(g, access)) : hd_gang_vector(g, hd_arg(access, 1), part);
    LLVMValueRef arguments[] = {hd_gang_add_bytes(g, base, s->group->offset), indices,
                                hd_gang_bits(g, hd_gang_mask(g, part)), values};
    LLVMValueRef helper = helper_for(g, s, arguments);
    access->values[part] =
        LLVMBuildCall2(g->builder, LLVMGlobalGetValueType(helper), helper, arguments, PARAMETER_COUNT, "");
}

void hd_emit_scattered(HdGang *g, const HdGroup *group, unsigned part, bool rare) {
    Scattered s = {.group = group, .addresses = hd_emit_addresses(g, group->base, part)};
    HdNode *access = group->leader;
    if (has_instruction(g, &s, rare || g->kernel->is_bulky)) {
        emit_with_instruction(g, &s, part);
        return;
    }
    if (g->kernel->is_bulky && group->field_count == 1) {
        emit_with_helper(g, &s, part);
        return;
    }
    if (!rare && g->mask.of[part]) s.active = hd_gang_bits(g, g->mask.of[part]);
    if (group->field_count > 1) {
        if (!loads(&s)) s.moved = hd_emit_run_of_fields(g, group, part);
        hd_gang_each_lane(g, NULL, g->width, move_fields, &s);
        if (loads(&s)) hd_emit_fields_of_run(g, group, part, hd_gang_concatenate(g, s.pieces, g->width));
        return;
    }
    if (loads(&s)) s.moved = hd_gang_variable(g, LLVMConstNull(hd_gang_type_of(g, access)));
    if (rare) hd_gang_each_active_lane(g, part, move_field, &s);
    else hd_gang_each_lane(g, NULL, g->width, move_field, &s);
    if (loads(&s)) access->values[part] = hd_gang_read(g, s.moved);
}
