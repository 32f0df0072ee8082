/* Finds the loads and stores that can move as contiguous vectors.
 *
 * With a stride of a few elements, as in an array of float4, each access alone would touch every cache line
 * of the run and use a part of it. So neighbouring accesses at constant offsets from one address form a
 * group, and one wide access with shuffles serves them all. A stride of one element makes a group of one
 * field. */
#include "compiler/simd/passes.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LOOKAHEAD = 256 };

static int64_t field_bytes(const HdGroup *group) {
    return llabs(group->base->shape.stride) / group->field_count;
}

static HdGroup *start_group(HdKernelIr *kernel, HdNode *access) {
    int64_t stride = hd_arg(access, 0)->shape.stride, bytes = hd_type_bytes(hd_access_type(access));
    bool close = stride == -bytes || (stride > 0 && stride % bytes == 0 && stride / bytes <= HD_MAX_FIELDS);
    if (!close || !hd_type_packs(hd_access_type(access))) return NULL;
    HdGroup *group = HD_NEW(kernel->arena, HdGroup);
    group->base = hd_split_offset(hd_arg(access, 0), &group->offset);
    group->field_count = (unsigned)(llabs(stride) / bytes);
    group->leader = group->members[0] = access;
    return group;
}

static bool try_to_add(HdGroup *group, HdNode *access) {
    if (access->op != group->leader->op || access->group || access->is_volatile) return false;
    int64_t offset, bytes = field_bytes(group), count = group->field_count, used = count;
    if (hd_split_offset(hd_arg(access, 0), &offset) != group->base ||
        hd_type_bits(hd_access_type(access)) != 8 * bytes)
        return false;
    if ((offset - group->offset) % bytes) return false;
    int64_t field = (offset - group->offset) / bytes;
    while (!group->members[used - 1]) used--;
    if (field >= count || used - field > count || (field >= 0 && group->members[field])) return false;
    for (; field < 0; field++, group->offset -= bytes) {
        memmove(group->members + 1, group->members, (count - 1) * sizeof *group->members);
        group->members[0] = NULL;
    }
    group->members[field] = access;
    access->group = group;
    if (access->op == HD_OP_STORE) group->leader = access;
    return true;
}

/* Loads move up to the first of their group, past other loads. Stores move down to the last, past no access.
 */
static void grow(HdGroup *group) {
    bool loads = group->leader->op == HD_OP_LOAD;
    HdNode *node = group->leader->next;
    for (unsigned seen = 0; node && seen < MAX_LOOKAHEAD; node = node->next, seen++) {
        if (try_to_add(group, node) || hd_class(node) == HD_PURE || node->op == HD_OP_GET ||
            node->op == HD_OP_PREFETCH)
            continue;
        if (!loads || node->op != HD_OP_LOAD || node->is_volatile) return;
    }
}

void hd_group_accesses(HdKernelIr *kernel) {
    HD_EACH_BELOW(node, kernel->root) {
        if ((node->op != HD_OP_LOAD && node->op != HD_OP_STORE) || node->group) continue;
        node->group = start_group(kernel, node);
        if (node->group && node->group->field_count > 1 && !node->is_volatile) grow(node->group);
    }
}
