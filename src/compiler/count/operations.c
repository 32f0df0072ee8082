/* What kind of work an instruction of LLVM's is for a GPU. */
#include "compiler/count/steps.h"

static LLVMTypeRef element_of(LLVMTypeRef type, uint32_t *count) {
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    *count = is_vector ? LLVMGetVectorSize(type) : 1;
    return is_vector ? LLVMGetElementType(type) : type;
}

static HdWorkKind arithmetic_on(LLVMTypeRef element) {
    switch (LLVMGetTypeKind(element)) {
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind: return HD_WORK_FP16;
    case LLVMFloatTypeKind: return HD_WORK_FP32;
    case LLVMDoubleTypeKind: return HD_WORK_FP64;
    default: return HD_WORK_INTEGER;
    }
}

/* A register that holds the value already, or a field of the instruction that uses it. */
static bool is_free(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFreeze:
    case LLVMFNeg:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: return true;
    case LLVMBr: return !LLVMIsConditional(instruction);
    case LLVMGetElementPtr:
        return LLVMIsConstant(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1));
    case LLVMCall:
        return LLVMIsAIntrinsicInst(instruction) && !LLVMIsAMemIntrinsic(instruction) &&
               !LLVMGetFirstUse(instruction);
    default: return false;
    }
}

/* Comparing and choosing are instructions, but no floating-point operations. */
static uint32_t flops_of(LLVMValueRef instruction) {
    if (hd_llvm_calls_builtin(instruction, "llvm.fma")) return 2;
    return LLVMIsABinaryOperator(instruction) || hd_llvm_calls_builtin(instruction, "llvm.sqrt") ||
           hd_llvm_intrinsic_of(instruction) == HD_INTRINSIC_RSQRT;
}

void hd_count_operation(HdProbeDraft *draft, size_t first, LLVMValueRef instruction) {
    if (is_free(instruction)) return;
    hd_count_add_work(draft, first, HD_WORK_INSTRUCTION, 1);
    HdIntrinsic intrinsic = hd_llvm_intrinsic_of(instruction);
    HdIntrinsicKind meeting = intrinsic == HD_NOT_INTRINSIC ? HD_KIND_PURE : hd_intrinsics[intrinsic].kind;
    uint32_t count;
    HdWorkKind kind = arithmetic_on(element_of(LLVMTypeOf(instruction), &count));
    if (meeting >= HD_KIND_WARP) kind = meeting == HD_KIND_WARP ? HD_WORK_WARP : HD_WORK_BARRIER;
    else if (LLVMIsACastInst(instruction)) kind = HD_WORK_CONVERSION;
    else if (kind != HD_WORK_INTEGER) count *= flops_of(instruction);
    else if (!LLVMIsABinaryOperator(instruction) && !LLVMIsAICmpInst(instruction) &&
             !LLVMIsAGetElementPtrInst(instruction) &&
             !(LLVMIsAIntrinsicInst(instruction) && LLVMGetFirstUse(instruction)))
        count = 0;
    hd_count_add_work(draft, first, kind, count);
}
