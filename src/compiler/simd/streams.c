/* Chooses the stores that go past the caches.
 *
 * An ordinary store first reads the line that it is about to overwrite, which is a quarter of the traffic of
 * c = a + b. That read is worth saving only if the line would not have stayed in the cache for the next
 * kernel, so the code weighs the grid's data when it runs. */
#include "compiler/simd/steps.h"

/* These stores are weakly ordered, until a fence after the worker's last block. */
static bool orders_memory(const HdNode *node) {
    bool ordered = node->op == HD_OP_ATOMIC && node->order != HD_RELAXED;
    return ordered || node->op == HD_OP_FENCE || hd_is_call(node) || node->is_volatile;
}

static bool in_same_array(HdNode *a, HdNode *b) {
    const HdNode *x = hd_array_of(a), *y = hd_array_of(b);
    return x == y || (hd_class(x) == HD_LEAF && x->op == y->op && x->imm == y->imm);
}

typedef HD_VECTOR(HdNode *) Accesses;

static bool is_among(HdNode *access, Accesses accesses) {
    HD_EACH (other, &accesses)
        if (in_same_array(access, *other)) return true;
    return false;
}

/* The other arm of a guess repeats the first. */
static bool runs_once_for_item(const HdKernelIr *kernel, const HdNode *node) {
    for (const HdNode *parent; (parent = hd_parent(node)); node = parent)
        if (hd_is_loop(parent) ? !(parent->outer && kernel->item_count)
                               : parent->guess && node->list == &parent->lists[HD_ELSE])
            return false;
    return true;
}

void hd_choose_streams(HdKernelIr *kernel) {
    if (kernel->mode != HD_RUN_BLOCKS || !kernel->target->cached_bytes ||
        hd_node_has(kernel->root, orders_memory))
        return;
    Accesses read = {0};
    uint64_t read_bytes = 0, written_bytes = 0;
    HD_EACH_BELOW (node, kernel->root) {
        if ((node->op != HD_OP_LOAD && node->op != HD_OP_ATOMIC) || is_among(node, read)) continue;
        HD_PUSH(kernel->arena, &read, node);
        if (hd_is_stream(node)) read_bytes += hd_arg(node, 0)->shape.stride;
    }
    HD_EACH_BELOW (node, kernel->root) {
        HdGroup *group = node->group;
        if (node->op != HD_OP_STORE || !hd_is_stream(node) || !group || group->leader != node) continue;
        group->streams = !group->scattered && hd_group_is_full(group) && runs_once_for_item(kernel, node) &&
                         !is_among(node, read);
        if (group->streams) written_bytes += group->base->shape.stride;
    }
    if (written_bytes) kernel->streamed_bytes = read_bytes + written_bytes;
}
