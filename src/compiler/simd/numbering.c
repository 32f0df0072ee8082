/* Merges pure nodes that compute the same thing. LLVM would do it later, but accesses are grouped by their
 * common base before then. */
#include "compiler/simd/passes.h"

/* Equal leaves are not always one node. */
static uint64_t identity(const HdNode *node) {
    if (node->op == HD_OP_CONSTANT) return (uintptr_t)node->ref;
    bool named = hd_class(node) == HD_LEAF && node->op != HD_OP_LOCAL;
    return named ? ((uint64_t)node->imm << 8 | node->op) << 1 | 1 : (uintptr_t)node;
}

static const void *key_of(HdNode *node) {
    const uint64_t mixer = 0x9e3779b97f4a7c15;
    uint64_t key = ((uintptr_t)node->type + node->op + ((uint64_t)node->imm << 8)) * mixer;
    for (unsigned i = 0; i < node->arg_count; i++)
        key = (key ^ key >> 32 ^ identity(hd_arg(node, i))) * mixer;
    return (const void *)(uintptr_t)(key | 1);
}

static bool computes_the_same(HdNode *a, HdNode *b) {
    if (a->op != b->op || a->type != b->type || a->imm != b->imm || a->op == HD_OP_BUILTIN) return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (identity(hd_arg(a, i)) != identity(hd_arg(b, i)) || hd_arg(a, i)->type != hd_arg(b, i)->type)
            return false;
    return true;
}

static void merge_in_list(HdKernelIr *kernel, HdList *list, HdMap *latest) {
    HD_EACH_NODE (node, list) {
        for (unsigned i = 0; hd_class(node) == HD_CONTROL && i < HD_PHIS; i++) {
            /* The other arm of a guess runs in gangs of another size, which earlier values do not fit. */
            bool apart = node->guess && i == HD_ELSE;
            merge_in_list(kernel, &node->lists[i], apart ? &(HdMap){.arena = kernel->arena} : latest);
        }
        if (hd_class(node) != HD_PURE) continue;
        HdNode *earlier = hd_map_get(latest, key_of(node));
        if (!earlier || !computes_the_same(earlier, node) ||
            !hd_is_in_scope(earlier, hd_before(kernel, node))) {
            hd_map_put(latest, key_of(node), node);
            continue;
        }
        earlier->no_signed_wrap &= node->no_signed_wrap;
        earlier->no_unsigned_wrap &= node->no_unsigned_wrap;
        hd_replace(node, earlier);
    }
}

void hd_merge_duplicates(HdKernelIr *kernel) {
    merge_in_list(kernel, hd_body(kernel->root), &(HdMap){.arena = kernel->arena});
}
