/* Passes an object to a device function by its address.
 *
 * On NVPTX clang marks every such argument `byval`, which copies its bytes once more, behind the back of its
 * constructors. The caller then destroys a temporary that the callee has not seen: a moved-from unique_ptr
 * frees its memory twice. So no argument stays `byval`, and one that is not already a temporary is copied
 * into one. Only its name tells a temporary, which is why heddle-cc has clang keep names. */
#include "base/text.h"
#include "compiler/link/passes.h"

static bool is_temporary(LLVMValueRef address) {
    return LLVMIsAAllocaInst(address) && hd_starts_with(hd_llvm_name(address), "agg.tmp");
}

static LLVMValueRef copy_before(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef object,
                                LLVMTypeRef type, unsigned alignment) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef copy = LLVMBuildAlloca(builder, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMPositionBuilderBefore(builder, call);
    uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(hd_llvm_module_of(call)), type);
    LLVMTypeRef size = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    LLVMBuildMemCpy(builder, copy, alignment, object, alignment, LLVMConstInt(size, bytes, false));
    return copy;
}

static LLVMValueRef pass_addresses(LLVMBuilderRef builder, LLVMValueRef call, void *unused) {
    (void)unused;
    if (!LLVMIsACallInst(call)) return NULL;
    for (unsigned i = 0; i < LLVMCountParamTypes(LLVMGetCalledFunctionType(call)); i++) {
        LLVMAttributeRef by_value = hd_llvm_call_attribute(call, i + 1, "byval"),
                         alignment = hd_llvm_call_attribute(call, i + 1, "align");
        if (!by_value) continue;
        LLVMValueRef object = LLVMGetOperand(call, i);
        if (!is_temporary(object))
            LLVMSetOperand(call, i,
                           copy_before(builder, call, object, LLVMGetTypeAttributeValue(by_value),
                                       alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 1));
        LLVMRemoveCallSiteEnumAttribute(call, i + 1, LLVMGetEnumAttributeKind(by_value));
    }
    return NULL;
}

static void forget_names(LLVMValueRef function) {
    HD_EACH_BLOCK (block, function) {
        LLVMSetValueName2(LLVMBasicBlockAsValue(block), "", 0);
        HD_EACH_INSTRUCTION (instruction, block) LLVMSetValueName2(instruction, "", 0);
    }
}

void hd_link_pass_by_address(LLVMModuleRef module) {
    if (LLVMGetNamedMetadata(module, HD_KEEPS_HOST_ABI, sizeof HD_KEEPS_HOST_ABI - 1)) return;
    hd_llvm_rewrite(module, pass_addresses, NULL);
    HD_EACH_FUNCTION (function, module) {
        forget_names(function);
        if (hd_is_kernel(function)) continue;
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            hd_llvm_remove_attribute(function, i + 1, "byval");
    }
}
