/* Emits the reads and writes of slots. */
#include "compiler/simd/emit.h"

static LLVMValueRef uniform_variable(HdGang *g, HdSlot *slot) {
    if (!slot->variable) {
        slot->variable = LLVMBuildAlloca(g->at_entry, slot->type, "");
        LLVMBuildStore(g->at_entry, LLVMConstNull(slot->type), slot->variable);
    }
    return slot->variable;
}

static bool is_per_vector(const HdSlot *slot) { return slot->shape.kind == HD_LINEAR; }

static LLVMTypeRef stored_type(const HdGang *g, const HdSlot *slot) {
    LLVMTypeRef type = slot->type;
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        type = LLVMIntTypeInContext(g->context, 8 * hd_slot_element_bytes(slot));
    return is_per_vector(slot) ? type : hd_gang_vector_type(g, type);
}

static LLVMValueRef slot_address(HdGang *g, const HdSlot *slot, unsigned part) {
    LLVMValueRef index = hd_gang_value(g, g->kernel->thread, part);
    if (is_per_vector(slot))
        index = LLVMBuildUDiv(g->builder, index, hd_gang_i32(g, g->kernel->layout.width), "");
    return hd_gang_advance(g, hd_gang_add_bytes(g, g->scratch, (int64_t)slot->offset),
                           hd_slot_element_bytes(slot), index);
}

static LLVMValueRef aligned(LLVMValueRef access, const HdSlot *slot) {
    LLVMSetAlignment(access, HD_MIN(hd_slot_element_bytes(slot), 8));
    return access;
}

static LLVMValueRef load_slot(HdGang *g, const HdSlot *slot, unsigned part) {
    return aligned(LLVMBuildLoad2(g->builder, stored_type(g, slot), slot_address(g, slot, part), ""), slot);
}

static LLVMValueRef emit_get(HdGang *g, HdNode *get, unsigned part) {
    const HdSlot *slot = get->slot;
    LLVMValueRef value = load_slot(g, slot, part);
    if (slot->type == g->kernel->i1) return LLVMBuildIsNotNull(g->builder, value, "");
    value = LLVMBuildTruncOrBitCast(g->builder, value, hd_gang_type_of(g, get), "");
    if (!is_per_vector(slot) || g->width > 1) return value;
    LLVMValueRef lane = LLVMBuildURem(g->builder, hd_gang_value(g, g->kernel->thread, part),
                                      hd_gang_i32(g, g->kernel->layout.width), "");
    return hd_gang_advance(g, value, slot->shape.stride, lane);
}

static void emit_set(HdGang *g, HdNode *set, unsigned part) {
    const HdSlot *slot = set->slot;
    LLVMValueRef value = is_per_vector(slot) ? hd_gang_value(g, hd_arg(set, 0), part)
                                             : hd_gang_vector(g, hd_arg(set, 0), part);
    value = LLVMBuildSExtOrBitCast(g->builder, value, stored_type(g, slot), "");
    if (slot->keeps_idle_lanes) value = hd_gang_blend(g, part, HD_ALL_AXES, value, load_slot(g, slot, part));
    aligned(LLVMBuildStore(g->builder, value, slot_address(g, slot, part)), slot);
}

LLVMValueRef hd_emit_count(HdGang *g, HdNode *predicate) {
    LLVMValueRef count = hd_gang_i32(g, 0);
    for (unsigned part = 0; part < g->parts; part++) {
        LLVMValueRef bits = hd_gang_bits(g, hd_gang_restrict(g, part, hd_gang_vector(g, predicate, part)));
        count = LLVMBuildAdd(g->builder, count, hd_gang_builtin(g, "llvm.ctpop", &bits), "");
    }
    return count;
}

void hd_emit_slot_access(HdGang *g, HdNode *node) {
    if (node->slot->shape.kind != HD_UNIFORM) {
        for (unsigned part = 0; part < g->parts; part++) {
            if (node->op == HD_OP_GET) node->values[part] = emit_get(g, node, part);
            else emit_set(g, node, part);
        }
        return;
    }
    LLVMValueRef variable = uniform_variable(g, node->slot);
    if (node->op == HD_OP_GET) node->values[0] = hd_gang_read(g, variable);
    else if (node->op == HD_OP_SET) hd_gang_write(g, variable, hd_gang_value(g, hd_arg(node, 0), 0));
    else
        hd_gang_write(
            g, variable,
            LLVMBuildAdd(g->builder, hd_gang_read(g, variable), hd_emit_count(g, hd_arg(node, 0)), ""));
}
