/* Prefetches what the block will want next.
 *
 * A processor's own prefetcher follows a few long streams. Blocks instead touch short runs in many rows, or
 * jump by the size of the grid, and between barriers they leave memory idle. But their addresses are nearly
 * always linear in blockIdx.x and in the counter of an outer loop. Differentiating an address by whichever of
 * those moves next gives the place to fetch. A wrong guess costs time and nothing else, so wrapping is
 * ignored. */
#include "compiler/simd/passes.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 16,
    LINES_AHEAD = 128, /* about a microsecond of one core's bandwidth */
};

typedef struct {
    HdCursor at;
    const HdNode *loop; /* what moves: this loop's iteration, or for NULL blockIdx.x */
    bool failed;
} Derivation;

/* Steps are 64-bit values; NULL stands for 0. */
static HdNode *widened(Derivation *d, HdNode *value) {
    return hd_build_resize(d->at, HD_OP_SEXT, value, d->at.kernel->i64);
}

static HdNode *times(Derivation *d, HdNode *step, HdNode *factor) {
    if (!step) return NULL;
    d->failed |= !hd_is_uniform(factor);
    return hd_build_binary(d->at, HD_OP_MUL, step, widened(d, factor));
}

static HdNode *times_constant(Derivation *d, HdNode *step, int64_t factor) {
    return times(d, step, hd_integer(d->at.kernel, d->at.kernel->i64, factor));
}

static HdNode *plus(Derivation *d, HdNode *a, HdNode *b) {
    return a && b ? hd_build_binary(d->at, HD_OP_ADD, a, b) : a ? a : b;
}

static HdNode *step_of_carry(Derivation *d, HdNode *carry) {
    HdNode *next = hd_arg(carry, 1);
    if (next->op == HD_OP_ADD || next->op == HD_OP_OFFSET) {
        unsigned side = hd_arg(next, 0) == carry;
        HdNode *amount = hd_arg(next, side);
        if (hd_arg(next, !side) == carry && hd_is_uniform(amount) && !hd_is_inside(amount, d->loop) &&
            amount->type != d->at.kernel->pointer)
            return times_constant(d, widened(d, amount), next->op == HD_OP_OFFSET ? next->imm : 1);
    }
    d->failed = true;
    return NULL;
}

static HdNode *step_of(Derivation *d, HdNode *node, unsigned depth) {
    HdKernelIr *kernel = d->at.kernel;
    if (!d->loop && node->op == HD_OP_SREG && node->imm == HD_SREG_BLOCK_X)
        return hd_integer(kernel, kernel->i64, 1);
    if (hd_class(node) == HD_LEAF || (d->loop && !hd_is_inside(node, d->loop))) return NULL;
    d->failed |= depth++ == MAX_DEPTH;
    if (d->failed) return NULL;
    if (node->op == HD_OP_CARRY && hd_parent(node) == d->loop) return step_of_carry(d, node);
    if (node->op == HD_OP_CARRY) return step_of(d, hd_arg(node, 0), depth);
    if (hd_class(node) != HD_PURE && node->op != HD_OP_LOAD) {
        d->failed = true;
        return NULL;
    }
    HdNode *steps[3] = {0};
    for (unsigned i = 0; i < node->arg_count; i++) steps[i] = step_of(d, hd_arg(node, i), depth);
    int64_t shift;
    switch (node->op) {
    case HD_OP_ADD: return plus(d, steps[0], steps[1]);
    case HD_OP_SUB: return plus(d, steps[0], times_constant(d, steps[1], -1));
    case HD_OP_OFFSET: return plus(d, steps[0], times_constant(d, steps[1], node->imm));
    case HD_OP_MUL: return plus(d, times(d, steps[0], hd_arg(node, 1)), times(d, steps[1], hd_arg(node, 0)));
    case HD_OP_SEXT:
    case HD_OP_ZEXT:
    case HD_OP_TRUNC:
    case HD_OP_FREEZE: return steps[0];
    case HD_OP_SHL:
        if (hd_is_integer(hd_arg(node, 1), &shift) && shift >= 0 && shift < 63)
            return times_constant(d, steps[0], INT64_C(1) << shift);
        break;
    default: break;
    }
    d->failed |= steps[0] || steps[1] || steps[2];
    return NULL;
}

/* A contiguous access to global memory that each thread makes once in a block, or in a turn of an outer loop.
 */
static bool is_candidate(HdNode *node) {
    if ((node->op != HD_OP_LOAD && node->op != HD_OP_STORE) || node->is_volatile) return false;
    const HdNode *loop = hd_enclosing(node, HD_OP_LOOP);
    HdShape shape = hd_arg(node, 0)->shape;
    return (!loop || loop->outer) && !shape.root && shape.stride > 0 && shape.stride <= 16;
}

static bool nearly_same_place(HdNode *a, HdNode *b) {
    int64_t a_offset, b_offset;
    return hd_split_offset(a, &a_offset) == hd_split_offset(b, &b_offset) &&
           llabs(a_offset - b_offset) < HD_LINE_BYTES;
}

typedef HD_VECTOR(HdNode *) Accesses;

static Accesses distinct_streams(HdKernelIr *kernel) {
    Accesses streams = {0};
    HD_EACH_BELOW(node, kernel->root) {
        bool distinct = is_candidate(node);
        for (size_t i = 0; distinct && i < streams.count; i++)
            distinct = !nearly_same_place(hd_arg(streams.items[i], 0), hd_arg(node, 0));
        if (distinct) HD_PUSH(kernel->arena, &streams, node);
    }
    return streams;
}

void hd_add_prefetches(HdKernelIr *kernel) {
    if (kernel->mode == HD_RUN_WARPS) return;
    Accesses streams = distinct_streams(kernel);
    HD_EACH (access, &streams) {
        Derivation d = {hd_before(kernel, *access), hd_enclosing(*access, HD_OP_LOOP), false};
        HdNode *address = hd_arg(*access, 0), *step = step_of(&d, address, 0);
        if (!step || d.failed) continue;
        uint64_t bytes = 0; /* that the block moves in one step */
        HD_EACH (other, &streams)
            if (hd_enclosing(*other, HD_OP_LOOP) == d.loop)
                bytes += (uint64_t)hd_arg(*other, 0)->shape.stride * kernel->layout.threads;
        HdNode *ahead = hd_build_offset(d.at, address, step,
                                        (int64_t)hd_divide_up((uint64_t)LINES_AHEAD * HD_LINE_BYTES, bytes));
        HD_BUILD(d.at, HD_OP_PREFETCH, NULL, ahead);
    }
}
