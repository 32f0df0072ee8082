/* The functions that the table of forms names, and what their files share. Each lifts the lifter's current
 * instruction, and returns the value of its destination, or NULL if it has none or has written it itself. */
#pragma once

#include "compiler/ptx/build.h"
#include "compiler/ptx/forms.h"

#define AS_DECLARATION(opcodes, types, modifiers, operands, kind, function) \
    Value hd_ptx_lift_##function(HdPtxLifter *ptx);
HD_PTX_FORMS(AS_DECLARATION)
#undef AS_DECLARATION

/* floating.c */
/* A float of any type as a float or a double, after .ftz. */
Value hd_ptx_widen(HdPtxLifter *ptx, Value value, HdPtxType type);
/* A float or a double as a result of `type`, after rounding, .sat, .relu, .satfinite and .ftz. */
Value hd_ptx_narrow(HdPtxLifter *ptx, Value real, HdPtxType type);
/* devlib's name for `operation` under the instruction's rounding. */
const char *hd_ptx_rounded(HdPtxLifter *ptx, const char *operation);

/* compare.c: the instruction's comparison of two integers. */
Value hd_ptx_compare_integers(HdPtxLifter *ptx, Value a, Value b, bool with_sign);

/* synchronize.c */
/* An atomic access of `bytes`, with the instruction's order and scope. Values are 64 bits wide, or NULL. */
Value hd_ptx_atomic(HdPtxLifter *ptx, HdAtomicOp op, unsigned bytes, Value address, Value value,
                    Value expected);
/* The instruction's .add, .min, .exch and so on. */
HdAtomicOp hd_ptx_atomic_op(const HdPtxLifter *ptx);
/* A fence at the instruction's scope. */
void hd_ptx_fence(HdPtxLifter *ptx, HdOrder order);
