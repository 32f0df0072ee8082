/* The special registers. */
#include "compiler/ptx/build.h"

#include <string.h>

enum { MAX_WARPS = 64 }; /* on one multiprocessor of compute capability 8.0 */

static Value read_dimension(HdPtxLifter *ptx, const HdPtxOperand *operand, HdSreg x) {
    int axis = operand->selector ? hd_ptx_find_word("x|y|z|w", operand->selector) : -1;
    if (axis < 0) hd_ptx_malformed(ptx->source, operand->at, "'%s' needs .x, .y or .z", operand->name);
    return axis < 0 || axis == 3 ? word(ptx, 0) : special(ptx, x + axis);
}

static Value read_lane_mask(HdPtxLifter *ptx, int relation) {
    Value own = shift_left(ptx, word(ptx, 1), special(ptx, HD_SREG_LANE));
    Value lower = minus(ptx, own, word(ptx, 1));
    Value masks[] = {own, lower, bit_or(ptx, lower, own)};
    return relation < 3 ? masks[relation] : bit_not(ptx, masks[relation - 2]);
}

static bool is_numbered(const char *name, const char *stem) {
    return hd_starts_with(name, stem) && strspn(name + strlen(stem), "0123456789");
}

Value hd_ptx_read_special(HdPtxLifter *ptx, const HdPtxOperand *operand) {
    /* Both lists follow HdSreg. */
    int found = hd_ptx_find_word("%tid|%ctaid|%ntid|%nctaid", operand->name);
    if (found >= 0) return read_dimension(ptx, operand, HD_SREG_THREAD_X + 3 * found);
    found = hd_ptx_find_word("%laneid|%warpid|%smid|%nsmid|%dynamic_smem_size", operand->name);
    if (found >= 0) return special(ptx, HD_SREG_LANE + found);

    found =
        hd_ptx_find_word("%lanemask_eq|%lanemask_lt|%lanemask_le|%lanemask_ge|%lanemask_gt", operand->name);
    if (found >= 0) return read_lane_mask(ptx, found);
    found = hd_ptx_find_word("%clock64|%clock|%clock_hi|%globaltimer|%globaltimer_lo|%globaltimer_hi",
                             operand->name);
    if (found >= 0)
        return shift_down(ptx, INTRINSIC(ptx, CLOCK, word(ptx, found / 3)), found % 3 == 2 ? 32 : 0);
    if (hd_equal(operand->name, "%nwarpid")) return word(ptx, MAX_WARPS);
    if (is_numbered(operand->name, "%pm") || is_numbered(operand->name, "%envreg")) return word(ptx, 0);

    if (hd_ptx_find_word("%gridid|%total_smem_size|%current_graph_exec", operand->name) >= 0 ||
        hd_starts_with(operand->name, "%reserved_smem"))
        hd_ptx_unsupported(ptx->source, operand->at, "'%s' is not supported", operand->name);
    if (strstr(operand->name, "cluster") || hd_equal(operand->name, "%aggr_smem_size"))
        hd_ptx_unsupported(ptx->source, operand->at, "'%s' is newer than sm_80", operand->name);
    return NULL;
}
