/* Which threads share a vector.
 *
 * Addresses are linear only while a vector stays within one row of the block. So vectors narrow to fit a
 * short row, and a row that does not fill its last vector is padded, unless the kernel can tell. */
#include "compiler/simd/passes.h"

enum { MIN_WIDTH = HD_WARP_SIZE / HD_MAX_PARTS };

static unsigned row_count(const HdSimdTarget *target) { return target->block[1] * target->block[2]; }

/* The narrowest vector that holds this many lanes, or the machine's widest. */
static unsigned width_for(const HdSimdTarget *target, unsigned lanes) {
    unsigned width = 1;
    while (width < lanes && width < target->vector_bits / 32) width *= 2;
    return width;
}

HdLayout hd_layout_of_warps(const HdSimdTarget *target) {
    unsigned row = target->block[0], width = target->vector_bits / 32;
    if (row_count(target) > 1 && row % MIN_WIDTH == 0)
        while (row % width) width /= 2;
    return (HdLayout){width, row, hd_round_up(row * row_count(target), HD_WARP_SIZE)};
}

HdLayout hd_layout_of_rows(const HdSimdTarget *target) {
    unsigned row = target->block[0], rows = row_count(target);
    unsigned width = width_for(target, row < MIN_WIDTH ? row * rows : row);
    unsigned pitch = row < MIN_WIDTH ? row : hd_round_up(row, width);
    return (HdLayout){width, pitch, hd_round_up(pitch * rows, width)};
}

static HdNode *build_thread_index(HdCursor at, unsigned axis) {
    HdKernelIr *kernel = at.kernel;
    const uint32_t extents[] = {kernel->layout.pitch, kernel->target->block[1], kernel->target->block[2]};
    unsigned below = 1, above = 1;
    for (unsigned i = 0; i < axis; i++) below *= extents[i];
    for (unsigned i = axis + 1; i < 3; i++) above *= extents[i];
    HdNode *index = below > 1 ? hd_build_with(at, HD_OP_UDIV, kernel->thread, below) : kernel->thread;
    return above > 1 ? hd_build_with(at, HD_OP_UREM, index, extents[axis]) : index;
}

HdNode *hd_layout_build_rank(HdCursor at) {
    HdKernelIr *kernel = at.kernel;
    unsigned padding = kernel->layout.pitch - kernel->target->block[0];
    if (!padding || row_count(kernel->target) == 1) return kernel->thread;
    HdNode *row = hd_build_with(at, HD_OP_UDIV, kernel->thread, kernel->layout.pitch);
    return hd_build_binary(at, HD_OP_SUB, kernel->thread, hd_build_with(at, HD_OP_MUL, row, padding));
}

HdNode *hd_layout_build_sreg(HdCursor at, HdSreg sreg) {
    switch (sreg) {
    case HD_SREG_THREAD_X:
    case HD_SREG_THREAD_Y:
    case HD_SREG_THREAD_Z: return build_thread_index(at, sreg - HD_SREG_THREAD_X);
    case HD_SREG_LANE: return hd_build_with(at, HD_OP_UREM, hd_layout_build_rank(at), HD_WARP_SIZE);
    case HD_SREG_WARP: return hd_build_with(at, HD_OP_UDIV, hd_layout_build_rank(at), HD_WARP_SIZE);
    default: return hd_new_leaf(at.kernel, HD_OP_SREG, at.kernel->i32, sreg);
    }
}

HdNode *hd_layout_build_presence(HdCursor at) {
    HdKernelIr *kernel = at.kernel;
    unsigned row = kernel->target->block[0], count = row * row_count(kernel->target);
    if (count == kernel->layout.threads) return NULL;
    bool padded_rows = kernel->layout.pitch != row;
    HdNode *number = padded_rows ? build_thread_index(at, 0) : kernel->thread;
    return hd_build_compare(at, LLVMIntULT, number,
                            hd_integer(kernel, kernel->i32, padded_rows ? row : count));
}
