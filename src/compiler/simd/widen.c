/* Makes 64-bit indices linear where the language promises that their 32-bit arithmetic does not wrap.
 *
 * sext(row * n + column) is only LIKELY, since the sum might wrap inside a vector. But where the addition is
 * signed no running lane may overflow, so it equals sext(row * n) + sext(column), which is linear. Unsigned
 * arithmetic makes no such promise and keeps its run-time test. */
#include "compiler/simd/passes.h"

enum { MAX_DEPTH = 8 };

static bool distributes(HdNode *node, HdOp extension) {
    int64_t shift;
    if (node->shape.kind != HD_LINEAR || !node->shape.stride) return false;
    if (node->op == HD_OP_SHL && !hd_is_integer(hd_arg(node, 1), &shift)) return false;
    bool arithmetic =
        node->op == HD_OP_ADD || node->op == HD_OP_SUB || node->op == HD_OP_MUL || node->op == HD_OP_SHL;
    return arithmetic && (extension == HD_OP_SEXT ? node->no_signed_wrap : node->no_unsigned_wrap);
}

static HdNode *extend(HdCursor at, HdNode *node, HdOp extension, LLVMTypeRef type, unsigned depth) {
    if (depth == MAX_DEPTH || !distributes(node, extension))
        return hd_build_resize(at, extension, node, type);
    HdNode *a = extend(at, hd_arg(node, 0), extension, type, depth + 1);
    return hd_build_binary(at, node->op, a, extend(at, hd_arg(node, 1), extension, type, depth + 1));
}

static void widen_list(HdKernelIr *kernel, HdList *list) {
    HD_EACH_NODE (node, list) {
        for (unsigned i = 0; node->lists && i < HD_LIST_COUNT; i++) widen_list(kernel, &node->lists[i]);
        if ((node->op != HD_OP_SEXT && node->op != HD_OP_ZEXT) || node->shape.kind != HD_LIKELY) continue;
        HdNode *narrow = hd_arg(node, 0);
        HdOp extension = node->no_signed_wrap && distributes(narrow, HD_OP_SEXT) ? HD_OP_SEXT : node->op;
        if (distributes(narrow, extension))
            hd_replace(node, extend(hd_before(kernel, node), narrow, extension, node->type, 0));
    }
}

void hd_widen_indices(HdKernelIr *kernel) { widen_list(kernel, hd_body(kernel->root)); }
