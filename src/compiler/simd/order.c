/* Decides which ifs and loops run outside the loop over threads.
 *
 * Those around a barrier must. A loop had better when it streams: each iteration takes the block a long way
 * on in memory, where its threads touch one contiguous run, as in a grid-stride loop or a walk down columns.
 * With the whole block taken through each step, the run is read in one piece (Kim and others,
 * "Locality-centric thread scheduling for bulk-synchronous programming models on CPU architectures", CGO
 * 2015). The price is that the loop's varying values live in memory, so a loop that computes much, or a row
 * that fits in one gang, stays inside. */
#include "compiler/simd/steps.h"

enum { MAX_NODES_PER_STREAM = 24, NEAR_BYTES = 256, MAX_STREAMING_LOOPS = 8 };

/* Rows that read the same run had better share it in registers, as in a product of matrices. */
static bool jumps(HdKernelIr *kernel, HdNode *access, const HdNode *loop) {
    if (kernel->layout.extents[HD_AXIS_Y] > 1 && !(hd_arg(access, 0)->shape.axes & 1 << HD_AXIS_Y))
        return false;
    HdNode *step = hd_build_step(kernel, access, loop);
    int64_t bytes;
    return step && (!hd_is_integer(step, &bytes) || bytes > NEAR_BYTES || bytes < -NEAR_BYTES);
}

static bool streams(HdKernelIr *kernel, HdNode *loop) {
    if (kernel->layout.extents[HD_AXIS_X] <= kernel->layout.width) return false;
    unsigned nodes = 0, stream_count = 0, carried = 0;
    bool strides = false;
    HD_EACH_BELOW (node, loop) {
        if (node->op == HD_OP_LOOP || node->op == HD_OP_CALL || hd_needs_lock_step(node)) return false;
        nodes += !hd_is_linear(node);
        carried += node->op == HD_OP_CARRY && !hd_is_linear(node);
        if (!hd_is_stream(node) || !hd_is_inside(hd_arg(node, 0), loop)) continue;
        stream_count++;
        strides = strides || jumps(kernel, node, loop);
    }
    return strides && carried <= 2 * stream_count && nodes <= MAX_NODES_PER_STREAM * stream_count;
}

static void make_outer(const HdKernelIr *kernel, HdNode *control) {
    for (; control != kernel->root; control = hd_parent(control)) control->outer = true;
}

/* Each streaming loop adds several regions, and a kernel with many such loops is no simple stream. */
void hd_choose_order(HdKernelIr *kernel) {
    if (kernel->mode == HD_RUN_WARPS) return;
    HD_VECTOR(HdNode *) loops = {0};
    HD_EACH_BELOW (node, kernel->root) {
        if (hd_class(node) == HD_WAITS) make_outer(kernel, hd_parent(node));
        if (hd_is_loop(node) && streams(kernel, node)) HD_PUSH(kernel->arena, &loops, node);
    }
    if (loops.count > MAX_STREAMING_LOOPS) return;
    HD_EACH (loop, &loops) make_outer(kernel, *loop);
}
