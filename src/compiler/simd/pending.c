/* Lets a worker gather its atomic updates, and publish them after its last block.
 *
 * A sum or a histogram in global memory makes the workers fight over a few cache lines. But where nothing
 * uses an update's result, nothing orders it, and its thread touches no global memory afterwards, nobody can
 * tell when it happens. Such updates wait in a small table, by address, and are combined there. */
#include "compiler/simd/passes.h"

enum { ENTRIES = 512, ENTRIES_FOR_UNIFORM = 4 };

static bool touches_global(const HdNode *node) {
    if (hd_is_access(node) || node->op == HD_OP_ATOMIC) return !node->args[0]->shape.root;
    return node->op == HD_OP_FENCE || hd_is_call(node);
}

static bool can_wait(const HdNode *node) {
    if (node->op != HD_OP_ATOMIC || node->used || node->order != HD_RELAXED || !touches_global(node))
        return false;
    return (node->imm >= HD_ATOMIC_ADD && node->imm <= HD_ATOMIC_UMAX) ||
           (node->imm == HD_ATOMIC_FADD && hd_type_bits(node->type) >= 32);
}

/* A pointer that was chosen or loaded may lead into shared memory, which does not outlast the block. */
static bool is_surely_global(const HdKernelIr *kernel, HdNode *atomic) {
    return !kernel->shared->used || hd_class(hd_array_of(atomic)) == HD_LEAF;
}

/* A loop may come round to anything in it. Updates of one kind commute. */
static bool is_last(HdKernelIr *kernel, HdNode *atomic) {
    HdNode *from = atomic;
    for (HdNode *loop = atomic; (loop = hd_enclosing(loop, HD_OP_LOOP));) from = loop;
    for (HdNode *node = from; node; node = hd_following(node, kernel->root))
        if (touches_global(node) &&
            !(can_wait(node) && node->imm == atomic->imm && node->type == atomic->type))
            return false;
    return true;
}

static HdPending *table_for(HdKernelIr *kernel, HdNode *atomic) {
    unsigned entries = hd_is_uniform(hd_arg(atomic, 0)) ? ENTRIES_FOR_UNIFORM : ENTRIES;
    HD_EACH (known, &kernel->pending)
        if ((*known)->op == atomic->imm && (*known)->type == atomic->type && (*known)->entries == entries)
            return *known;
    HdPending *table = HD_NEW(kernel->arena, HdPending);
    *table = (HdPending){atomic->imm, atomic->type, entries,
                         hd_reserve_scratch(kernel, (uint64_t)entries * HD_PENDING_BYTES, 1)};
    HD_PUSH(kernel->arena, &kernel->pending, table);
    return table;
}

void hd_defer_atomics(HdKernelIr *kernel) {
    if (kernel->mode != HD_RUN_BLOCKS) return;
    HD_EACH_BELOW (node, kernel->root)
        if (can_wait(node) && is_surely_global(kernel, node) && is_last(kernel, node))
            node->pending = table_for(kernel, node);
}
