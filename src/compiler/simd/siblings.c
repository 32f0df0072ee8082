/* Runs neighbouring blocks as one wide block, where that makes their runs of memory long.
 *
 * A block of 16 by 16 threads touches 16 rows for one cache line each, and a block in a grid-stride loop
 * jumps away after a kilobyte. The next block along x touches the memory just beyond. So each row of threads
 * goes on through several blocks before the next row starts, and the processor's prefetcher sees a few long
 * streams. */
#include "compiler/simd/steps.h"

enum {
    LONG_RUN = 4096,             /* bytes */
    MAX_SIBLINGS = 4096,         /* when nothing waits between regions */
    MAX_WAITING_THREADS = 32768, /* whose slots should stay in the second-level cache */
};

/* Blocks are apart in their barriers and their shared memory, and so is the order of their printf. */
static bool belongs_to_one_block(const HdNode *node) {
    for (unsigned i = 0; i < node->arg_count; i++)
        if (node->args[i]->op == HD_OP_SHARED) return true;
    return hd_class(node) == HD_WAITS || hd_is_call(node);
}

/* The rows of a block may share cache lines, which a long row would push out before the next one came. */
static bool prefers_square(HdKernelIr *kernel, HdNode *node) {
    if (!hd_is_access(node) || kernel->layout.extents[HD_AXIS_X] == kernel->layout.threads) return false;
    HdShape shape = hd_arg(node, 0)->shape;
    const HdNode *loop = hd_enclosing(node, HD_OP_LOOP);
    if (shape.root || hd_is_same_in_vector(hd_arg(node, 0))) return false;
    return !hd_is_stream(node) || (loop && !loop->outer && !(shape.axes >> HD_AXIS_Y));
}

static bool continues_in_next_block(HdKernelIr *kernel, HdNode *node) {
    if (!hd_is_stream(node)) return false;
    const HdNode *loop = hd_enclosing(node, HD_OP_LOOP), *step = hd_build_step(kernel, node, NULL);
    bool interrupted = (loop && loop->outer) || hd_arg(node, 0)->shape.axes >> HD_AXIS_Y;
    int64_t bytes;
    return interrupted && step && hd_is_integer(step, &bytes) && bytes > 0 && bytes < LONG_RUN;
}

static unsigned count_uniform_loops(HdKernelIr *kernel) {
    unsigned count = 0;
    HD_EACH_BELOW (node, kernel->root)
        count += hd_is_loop(node) && node->outer && hd_is_uniform(hd_arg(node, 0));
    return count;
}

/* Makes blockIdx.x the first sibling's, plus the position among them. */
static HdNode *renumber_blocks(HdKernelIr *kernel) {
    HdCursor start = {kernel, hd_body(kernel->root), hd_body(kernel->root)->first};
    HdNode *first = hd_new_leaf(kernel, HD_OP_SREG, kernel->i32, HD_SREG_BLOCK_X);
    HdNode *own = hd_build_binary(start, HD_OP_ADD, first, kernel->position[HD_AXIS_SIBLING]);
    own->no_signed_wrap = own->no_unsigned_wrap = true;
    HD_EACH_BELOW (node, kernel->root)
        for (unsigned i = 0; node != own && i < node->arg_count; i++)
            if (hd_arg(node, i)->op == HD_OP_SREG && hd_arg(node, i)->imm == HD_SREG_BLOCK_X)
                node->args[i] = own;
    return own;
}

void hd_join_siblings(HdKernelIr *kernel) {
    if (kernel->mode == HD_RUN_WARPS || hd_node_has(kernel->root, belongs_to_one_block)) return;
    bool gains = false, waits = false;
    HD_EACH_BELOW (node, kernel->root) {
        if (prefers_square(kernel, node)) return;
        gains = gains || continues_in_next_block(kernel, node);
        waits |= node->outer;
    }
    if (!gains || (waits && kernel->locals.count)) return;

    unsigned uniform_loops = count_uniform_loops(kernel);
    HdNode *own = renumber_blocks(kernel);
    hd_find_shapes(kernel);
    if (count_uniform_loops(kernel) < uniform_loops) hd_replace(own, hd_arg(own, 0));
    else
        kernel->layout.extents[HD_AXIS_SIBLING] =
            waits ? MAX_WAITING_THREADS / kernel->layout.threads : MAX_SIBLINGS;
}
