/* Atomics, fences and barriers. An mbarrier is devlib's (devlib/ptx/mbarrier.c). */
#include "compiler/ptx/instructions.h"

static Value scope_of(const HdPtxLifter *ptx) {
    return word(ptx, has(ptx, "cta")         ? HD_SCOPE_BLOCK
                     : has(ptx, "sys|proxy") ? HD_SCOPE_SYSTEM
                                             : HD_SCOPE_DEVICE);
}

static HdOrder order_of(const HdPtxLifter *ptx, HdOrder unstated) {
    int order = hd_ptx_choice(ptx, "relaxed|acquire|release|acq_rel|sc"); /* as HdOrder */
    return order < 0 ? unstated : (HdOrder)order;
}

Value hd_ptx_atomic(HdPtxLifter *ptx, HdAtomicOp op, unsigned bytes, Value address, Value value,
                    Value expected) {
    value = value ? as_type(ptx, value, HD_PTX_U64) : long_word(ptx, 0);
    expected = expected ? as_type(ptx, expected, HD_PTX_U64) : long_word(ptx, 0);
    return INTRINSIC(ptx, ATOMIC, word(ptx, op), word(ptx, bytes), word(ptx, order_of(ptx, HD_RELAXED)),
                     scope_of(ptx), address, value, expected);
}

HdAtomicOp hd_ptx_atomic_op(const HdPtxLifter *ptx) {
    static const HdAtomicOp ops[] = {HD_ATOMIC_EXCHANGE, HD_ATOMIC_CAS, HD_ATOMIC_AND, HD_ATOMIC_OR,
                                     HD_ATOMIC_XOR,      HD_ATOMIC_INC, HD_ATOMIC_DEC};
    if (has(ptx, "add")) return is_float(ptx->type) ? HD_ATOMIC_FADD : HD_ATOMIC_ADD;
    if (has(ptx, "min")) return is_signed(ptx->type) ? HD_ATOMIC_SMIN : HD_ATOMIC_UMIN;
    if (has(ptx, "max")) return is_signed(ptx->type) ? HD_ATOMIC_SMAX : HD_ATOMIC_UMAX;
    return ops[hd_ptx_choice(ptx, "exch|cas|and|or|xor|inc|dec")];
}

/* Each half of a packed type is atomic by itself. */
Value hd_ptx_lift_atomic(HdPtxLifter *ptx) {
    HdAtomicOp op = hd_ptx_atomic_op(ptx);
    unsigned bytes = bits_of(ptx->type) / 8;
    if (op == HD_ATOMIC_CAS) return hd_ptx_atomic(ptx, op, bytes, ptx->in[0], ptx->in[2], ptx->in[1]);
    if (!is_packed(ptx->type)) return hd_ptx_atomic(ptx, op, bytes, ptx->in[0], ptx->in[1], NULL);
    Value old[2];
    for (unsigned i = 0; i < 2; i++) {
        Value address = offset_by(ptx, ptx->in[0], 2 * i);
        old[i] =
            resize(ptx, hd_ptx_atomic(ptx, op, 2, address, part_of(ptx, ptx->in[1], i, 16), NULL), 16, false);
    }
    return join(ptx, old, 2);
}

void hd_ptx_fence(HdPtxLifter *ptx, HdOrder order) { INTRINSIC(ptx, FENCE, word(ptx, order), scope_of(ptx)); }

Value hd_ptx_lift_fence(HdPtxLifter *ptx) {
    hd_ptx_fence(ptx, order_of(ptx, is_opcode(ptx, "membar") ? HD_SEQ_CST : HD_ACQ_REL));
    return NULL;
}

Value hd_ptx_lift_barrier(HdPtxLifter *ptx) {
    Value id = ptx->in[0], threads = ptx->in[1];
    if (!threads && LLVMIsNull(id)) return INTRINSIC(ptx, BARRIER, NULL);
    return INTRINSIC(ptx, NAMED_BARRIER, id, threads ? threads : word(ptx, 0), word(ptx, has(ptx, "sync")));
}

Value hd_ptx_lift_barrier_reduce(HdPtxLifter *ptx) {
    if (ptx->sources[2])
        hd_ptx_unsupported(ptx->source, ptx->sources[1]->at,
                           "a reduction over part of a block is not supported");
    Value vote = hd_ptx_read(ptx, ptx->sources[1], HD_PTX_PRED);
    Value count =
        INTRINSIC(ptx, BARRIER_COUNT, resize(ptx, has(ptx, "and") ? bit_not(ptx, vote) : vote, 32, false));
    return has(ptx, "popc") ? count : test_number(ptx, has(ptx, "and") ? LLVMIntEQ : LLVMIntNE, count, 0);
}

Value hd_ptx_lift_mbarrier_init(HdPtxLifter *ptx) {
    return DEVLIB(ptx, "ptx_mbarrier_init", LLVMVoidTypeInContext(ptx->context), ptx->in[0], ptx->in[1]);
}

static Value arrive(HdPtxLifter *ptx, Value count, Value dropped) {
    return DEVLIB(ptx, "ptx_mbarrier_arrive", integer_type(ptx, 64), ptx->in[0], count, dropped);
}

Value hd_ptx_lift_mbarrier_arrive(HdPtxLifter *ptx) {
    Value count = ptx->in[1] ? ptx->in[1] : word(ptx, 1);
    return arrive(ptx, count, has(ptx, "arrive_drop") ? count : word(ptx, 0));
}

/* A state's lowest bit is the parity of its phase. */
Value hd_ptx_lift_mbarrier_test(HdPtxLifter *ptx) {
    Value over = DEVLIB(ptx, "ptx_mbarrier_is_over", integer_type(ptx, 32), ptx->in[0],
                        resize(ptx, ptx->in[1], 32, false));
    return test_number(ptx, LLVMIntNE, over, 0);
}

Value hd_ptx_lift_mbarrier_pending(HdPtxLifter *ptx) {
    return DEVLIB(ptx, "ptx_mbarrier_pending", integer_type(ptx, 32), ptx->in[0]);
}

/* The copies are done. Without .noinc the instruction first raises the count that it then lowers. */
Value hd_ptx_lift_mbarrier_after_copies(HdPtxLifter *ptx) {
    return has(ptx, "noinc") ? arrive(ptx, word(ptx, 1), word(ptx, 0)) : NULL;
}
