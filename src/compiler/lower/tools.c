/* Small edits of IR that several steps of lowering make. */
#include "compiler/lower/steps.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

static void copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index) {
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++) LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

LLVMValueRef hd_lower_move_body(LLVMValueRef old, LLVMTypeRef type, unsigned kept_parameters) {
    HdArena arena = {0};
    const char *name = hd_arena_format(&arena, "%s", hd_llvm_name(old));
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(old), name, type);
    hd_arena_free(&arena);

    LLVMSetLinkage(function, LLVMGetLinkage(old));
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    copy_attributes(function, old, LLVMAttributeFunctionIndex);
    for (unsigned index = 0; index <= kept_parameters; index++) copy_attributes(function, old, index);
    HD_EACH_BLOCK (block, old) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    return function;
}

unsigned hd_lower_constant_operand(LLVMValueRef call, unsigned index) {
    LLVMValueRef operand = LLVMGetOperand(call, index);
    if (LLVMIsAConstantInt(operand)) return (unsigned)LLVMConstIntGetZExtValue(operand);
    hd_say("internal error: operand %u of %s is not a constant", index, hd_llvm_name(hd_llvm_callee(call)));
    abort();
}

void hd_lower_build_at_entry(LLVMBuilderRef builder, LLVMValueRef function) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMValueRef first = LLVMGetFirstInstruction(entry);
    while (LLVMIsAAllocaInst(first)) first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBeforeDbgRecords(builder, entry, first);
    LLVMSetCurrentDebugLocation2(builder, NULL);
}

LLVMValueRef hd_lower_offset(LLVMBuilderRef builder, LLVMValueRef base, uint64_t offset) {
    if (!offset) return base;
    LLVMContextRef context = hd_lower_context(base);
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
    return LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context), base, &index, 1, "");
}
