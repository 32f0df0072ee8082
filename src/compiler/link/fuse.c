/* Decides which multiplications and additions round once, so that every device rounds alike.
 *
 * A sum is fused with a product that feeds it when both carry the `contract` flag; of two products, the
 * first. That happens before optimisation, which settles each expression of the source the same way for all
 * engines, and again after inlining, for those that overloaded operators and variables had kept apart. Then
 * the flag is removed. devlib and the _rn intrinsics never have it. */
#include "compiler/link/passes.h"

static bool contracts(LLVMValueRef value, LLVMOpcode opcode) {
    return hd_llvm_is(value, opcode) && LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

static LLVMValueRef build_fma(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
    LLVMTypeRef type = LLVMTypeOf(a);
    return hd_llvm_call_builtin(builder, "llvm.fma", &type, 1, (LLVMValueRef[]){a, b, c});
}

static LLVMValueRef with_sign(LLVMBuilderRef builder, LLVMValueRef value, bool negative) {
    return negative ? LLVMBuildFNeg(builder, value, "") : value;
}

static LLVMValueRef fuse_sum(LLVMBuilderRef builder, LLVMValueRef sum) {
    bool subtracts = contracts(sum, LLVMFSub);
    if (!subtracts && !contracts(sum, LLVMFAdd)) return NULL;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef product = LLVMGetOperand(sum, side);
        bool negated = hd_llvm_is(product, LLVMFNeg);
        if (negated) product = LLVMGetOperand(product, 0);
        if (!contracts(product, LLVMFMul)) continue;
        LLVMValueRef factor =
            with_sign(builder, LLVMGetOperand(product, 0), negated != (subtracts && side == 1));
        LLVMValueRef addend = with_sign(builder, LLVMGetOperand(sum, 1 - side), subtracts && side == 0);
        return build_fma(builder, factor, LLVMGetOperand(product, 1), addend);
    }
    return NULL;
}

static LLVMValueRef fuse(LLVMBuilderRef builder, LLVMValueRef instruction, void *context) {
    const HdLinkOptions *options = context;
    if (!hd_llvm_calls_builtin(instruction, "llvm.fmuladd"))
        return options->no_fma ? NULL : fuse_sum(builder, instruction);
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    LLVMValueRef c = LLVMGetOperand(instruction, 2);
    if (options->no_fma) return LLVMBuildFAdd(builder, LLVMBuildFMul(builder, a, b, ""), c, "");
    return build_fma(builder, a, b, c);
}

void hd_link_fuse(LLVMModuleRef module, HdLinkOptions options) { hd_llvm_rewrite(module, fuse, &options); }

/* The C API can set a flag but not clear one, so the instruction is made anew. */
static LLVMValueRef without_contract(LLVMBuilderRef builder, LLVMValueRef instruction, void *unused) {
    (void)unused;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul) return NULL;
    if (!contracts(instruction, opcode)) return NULL;
    if (!LLVMGetFirstUse(instruction)) return LLVMGetPoison(LLVMTypeOf(instruction));
    return LLVMBuildBinOp(builder, opcode, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                          "");
}

void hd_link_forbid_fusing(LLVMModuleRef module) { hd_llvm_rewrite(module, without_contract, NULL); }
