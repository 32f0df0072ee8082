/* Shuffles, votes, matches and reductions. The old forms without .sync are for the lanes that are active. */
#include "compiler/ptx/instructions.h"

Value hd_ptx_lift_syncwarp(HdPtxLifter *ptx) { return INTRINSIC(ptx, SYNCWARP, ptx->in[0]); }
Value hd_ptx_lift_activemask(HdPtxLifter *ptx) { return INTRINSIC(ptx, ACTIVEMASK, NULL); }

static Value members(HdPtxLifter *ptx, unsigned index) {
    return ptx->in[index] ? ptx->in[index] : hd_ptx_lift_activemask(ptx);
}

/* Whether the lane that a shuffle names lies within the caller's segment. */
static Value names_own_segment(HdPtxLifter *ptx, HdShuffleMode mode) {
    Value lane = special(ptx, HD_SREG_LANE), offset = keep(ptx, ptx->in[1], 31);
    Value segment_bits = keep(ptx, shift_down(ptx, ptx->in[2], 8), 31),
          lane_bits = bit_xor(ptx, segment_bits, word(ptx, 31));
    Value first = bit_and(ptx, lane, segment_bits),
          bound = bit_or(ptx, first, bit_and(ptx, ptx->in[2], lane_bits));
    switch (mode) {
    case HD_SHUFFLE_UP: return test(ptx, LLVMIntSGE, minus(ptx, lane, offset), bound);
    case HD_SHUFFLE_DOWN: return test(ptx, LLVMIntSLE, plus(ptx, lane, offset), bound);
    case HD_SHUFFLE_XOR: return test(ptx, LLVMIntSLE, bit_xor(ptx, lane, offset), bound);
    default: return test(ptx, LLVMIntSLE, bit_or(ptx, first, bit_and(ptx, offset, lane_bits)), bound);
    }
}

Value hd_ptx_lift_shuffle(HdPtxLifter *ptx) {
    HdShuffleMode mode = hd_ptx_choice(ptx, "idx|up|down|bfly");
    if (ptx->destination->partner) hd_ptx_write_partner(ptx, names_own_segment(ptx, mode));
    return INTRINSIC(ptx, SHUFFLE, word(ptx, mode), members(ptx, 3), ptx->in[0], ptx->in[1], ptx->in[2]);
}

static Value ballot(HdPtxLifter *ptx, Value mask, Value predicate) {
    return INTRINSIC(ptx, BALLOT, mask, resize(ptx, predicate, 32, false));
}

Value hd_ptx_lift_vote(HdPtxLifter *ptx) {
    Value mask = members(ptx, 1), vote = ptx->in[0];
    if (has(ptx, "ballot")) return ballot(ptx, mask, vote);
    if (has(ptx, "any")) return test_number(ptx, LLVMIntNE, ballot(ptx, mask, vote), 0);
    Value all = test_number(ptx, LLVMIntEQ, ballot(ptx, mask, bit_not(ptx, vote)), 0);
    return has(ptx, "all") ? all : bit_or(ptx, all, test_number(ptx, LLVMIntEQ, ballot(ptx, mask, vote), 0));
}

Value hd_ptx_lift_match(HdPtxLifter *ptx) {
    Value peers = INTRINSIC(ptx, MATCH, ptx->in[1], resize(ptx, ptx->in[0], 64, false));
    if (has(ptx, "any")) return peers;
    Value all = test(ptx, LLVMIntEQ, peers, ballot(ptx, ptx->in[1], word(ptx, 1)));
    hd_ptx_write_partner(ptx, all);
    return pick(ptx, all, peers, word(ptx, 0));
}

Value hd_ptx_lift_redux(HdPtxLifter *ptx) {
    return INTRINSIC(ptx, REDUCE, word(ptx, hd_ptx_atomic_op(ptx)), ptx->in[1], ptx->in[0]);
}
