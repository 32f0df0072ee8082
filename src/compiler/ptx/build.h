/* Short names for the IR that instructions are built from. All values are scalars. */
#pragma once

#include "compiler/ptx/lifter.h"

static inline LLVMTypeRef integer_type(const HdPtxLifter *ptx, unsigned bits) {
    return LLVMIntTypeInContext(ptx->context, bits);
}
static inline LLVMTypeRef pointer_type(const HdPtxLifter *ptx) {
    return LLVMPointerTypeInContext(ptx->context, 0);
}
static inline unsigned width_of(Value x) { return LLVMGetIntTypeWidth(LLVMTypeOf(x)); }

/* A constant of the type of `x`. */
static inline Value like(Value x, int64_t n) {
    unsigned bits = width_of(x);
    return LLVMConstInt(LLVMTypeOf(x), bits < 64 ? n & ((UINT64_C(1) << bits) - 1) : (uint64_t)n, bits > 64);
}
static inline Value real_like(Value x, double n) { return LLVMConstReal(LLVMTypeOf(x), n); }
static inline Value word(const HdPtxLifter *ptx, uint32_t n) {
    return LLVMConstInt(integer_type(ptx, 32), n, false);
}
static inline Value long_word(const HdPtxLifter *ptx, uint64_t n) {
    return LLVMConstInt(integer_type(ptx, 64), n, false);
}

#define HD_PTX_BINARY(name, opcode) \
    static inline Value name(const HdPtxLifter *ptx, Value x, Value y) { \
        return LLVMBuildBinOp(ptx->builder, opcode, x, y, ""); \
    }
HD_PTX_BINARY(plus, LLVMAdd)
HD_PTX_BINARY(minus, LLVMSub)
HD_PTX_BINARY(times, LLVMMul)
HD_PTX_BINARY(bit_and, LLVMAnd)
HD_PTX_BINARY(bit_or, LLVMOr)
HD_PTX_BINARY(bit_xor, LLVMXor)
HD_PTX_BINARY(shift_left, LLVMShl)
#undef HD_PTX_BINARY

static inline Value bit_not(const HdPtxLifter *ptx, Value x) { return LLVMBuildNot(ptx->builder, x, ""); }
static inline Value keep(const HdPtxLifter *ptx, Value x, int64_t mask) {
    return bit_and(ptx, x, like(x, mask));
}
static inline Value shift_right(const HdPtxLifter *ptx, Value x, Value n, bool with_sign) {
    return LLVMBuildBinOp(ptx->builder, with_sign ? LLVMAShr : LLVMLShr, x, n, "");
}
static inline Value shift_up(const HdPtxLifter *ptx, Value x, unsigned n) {
    return shift_left(ptx, x, like(x, n));
}
static inline Value shift_down(const HdPtxLifter *ptx, Value x, unsigned n) {
    return shift_right(ptx, x, like(x, n), false);
}

static inline Value test(const HdPtxLifter *ptx, LLVMIntPredicate predicate, Value x, Value y) {
    return LLVMBuildICmp(ptx->builder, predicate, x, y, "");
}
static inline Value test_number(const HdPtxLifter *ptx, LLVMIntPredicate predicate, Value x, int64_t n) {
    return test(ptx, predicate, x, like(x, n));
}
static inline Value test_reals(const HdPtxLifter *ptx, LLVMRealPredicate predicate, Value x, Value y) {
    return LLVMBuildFCmp(ptx->builder, predicate, x, y, "");
}
static inline Value pick(const HdPtxLifter *ptx, Value condition, Value if_true, Value if_false) {
    return LLVMBuildSelect(ptx->builder, condition, if_true, if_false, "");
}

static inline Value resize(const HdPtxLifter *ptx, Value x, unsigned bits, bool with_sign) {
    return LLVMBuildIntCast2(ptx->builder, x, integer_type(ptx, bits), with_sign, "");
}
/* Part number `index` of those of `bits` bits in `x`. */
static inline Value part_of(const HdPtxLifter *ptx, Value x, unsigned index, unsigned bits) {
    return resize(ptx, index ? shift_down(ptx, x, index * bits) : x, bits, false);
}
/* Integers of one size side by side, the first lowest. */
static inline Value join(const HdPtxLifter *ptx, const Value *parts, unsigned count) {
    unsigned bits = width_of(parts[0]);
    Value whole = resize(ptx, parts[0], count * bits, false);
    for (unsigned i = 1; i < count; i++)
        whole = bit_or(ptx, whole, shift_up(ptx, resize(ptx, parts[i], count * bits, false), i * bits));
    return whole;
}
static inline Value as_type(HdPtxLifter *ptx, Value x, HdPtxType type) {
    return hd_ptx_reinterpret(ptx, x, hd_ptx_llvm_type(ptx, type));
}
static inline Value as_bits(HdPtxLifter *ptx, Value x, HdPtxType type) {
    return hd_ptx_reinterpret(ptx, x, integer_type(ptx, bits_of(type)));
}

/* One of LLVM's intrinsics, overloaded on the type of its first argument. */
static inline Value builtin_of(const HdPtxLifter *ptx, const char *name, Value *arguments) {
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    return hd_llvm_call_builtin(ptx->builder, name, &type, 1, arguments);
}
#define BUILTIN(ptx, name, ...) builtin_of(ptx, name, (Value[]){__VA_ARGS__})
#define INTRINSIC(ptx, id, ...) \
    hd_llvm_call_intrinsic((ptx)->builder, HD_INTRINSIC_##id, (Value[]){__VA_ARGS__})
#define DEVLIB(ptx, name, result, ...) hd_ptx_call_devlib(ptx, name, result, (Value[]){__VA_ARGS__, NULL})

static inline Value minimum(const HdPtxLifter *ptx, Value x, Value y, bool with_sign) {
    return BUILTIN(ptx, with_sign ? "llvm.smin" : "llvm.umin", x, y);
}
static inline Value maximum(const HdPtxLifter *ptx, Value x, Value y, bool with_sign) {
    return BUILTIN(ptx, with_sign ? "llvm.smax" : "llvm.umax", x, y);
}
/* Clamps a signed `x` to what fits `bits` bits, which are fewer than its own. */
static inline Value saturate(const HdPtxLifter *ptx, Value x, unsigned bits, bool with_sign) {
    int64_t most = (int64_t)((UINT64_C(1) << (bits - with_sign)) - 1);
    return minimum(ptx, maximum(ptx, x, like(x, with_sign ? ~most : 0), true), like(x, most), true);
}

static inline Value special(const HdPtxLifter *ptx, HdSreg sreg) {
    return INTRINSIC(ptx, SREG, word(ptx, sreg));
}
static inline Value offset_by(const HdPtxLifter *ptx, Value pointer, uint64_t bytes) {
    Value offset = long_word(ptx, bytes);
    return bytes ? LLVMBuildGEP2(ptx->builder, integer_type(ptx, 8), pointer, &offset, 1, "") : pointer;
}
