/* Decides which ifs and loops run outside the loop over threads.
 *
 * Those around a barrier must. A loop had better when it streams: each iteration takes the block a long way
 * on in memory, where its threads touch one contiguous run, as in a grid-stride loop or a walk down columns.
 * With the whole block taken through each step, the run is read in one piece (Kim and others,
 * "Locality-centric thread scheduling for bulk-synchronous programming models on CPU architectures", CGO
 * 2015). The price is that the loop's varying values live in memory, so a loop that computes much, or a row
 * that fits in one gang, stays inside. */
#include "compiler/simd/passes.h"

#include <stdlib.h>

enum { MAX_STREAM_STRIDE = 16, MAX_NODES_PER_STREAM = 24 };

static bool is_stream(HdNode *node, const HdNode *loop) {
    if (!hd_is_access(node)) return false;
    const HdNode *address = hd_arg(node, 0);
    return !address->shape.root && address->shape.stride &&
           llabs(address->shape.stride) <= MAX_STREAM_STRIDE && hd_is_inside(address, loop);
}

static bool is_constant_step(HdNode *carry) {
    HdNode *next = hd_arg(carry, 1);
    int64_t first, step;
    return hd_is_integer(hd_arg(carry, 0), &first) && next->op == HD_OP_ADD && hd_arg(next, 0) == carry &&
           hd_is_integer(hd_arg(next, 1), &step);
}

static bool streams(HdKernelIr *kernel, HdNode *loop) {
    if (kernel->layout.extents[HD_AXIS_X] <= kernel->layout.width) return false;
    unsigned nodes = 0, stream_count = 0, carried = 0;
    bool strides = false;
    HD_EACH_BELOW (node, loop) {
        if (node->op == HD_OP_LOOP || node->op == HD_OP_CALL || hd_needs_lock_step(node)) return false;
        nodes += !hd_is_linear(node);
        stream_count += is_stream(node, loop);
        carried += node->op == HD_OP_CARRY && !hd_is_linear(node);
        strides |= node->op == HD_OP_CARRY && node->shape.stride && !is_constant_step(node);
    }
    return strides && stream_count && carried <= 2 * stream_count &&
           nodes <= MAX_NODES_PER_STREAM * stream_count;
}

void hd_choose_order(HdKernelIr *kernel) {
    if (kernel->mode == HD_RUN_WARPS) return;
    HD_EACH_BELOW (node, kernel->root) {
        bool loop = node->op == HD_OP_LOOP;
        if (hd_class(node) != HD_WAITS && !(loop && streams(kernel, node))) continue;
        for (HdNode *control = loop ? node : hd_parent(node); control != kernel->root;
             control = hd_parent(control))
            control->outer = true;
    }
}
