/* Texture and surface references. Clang makes each a special global, whose value only NVPTX can take. Here it
 * becomes an ordinary variable, into which the runtime writes an object's handle when the reference is bound.
 */
#include "base/text.h"
#include "compiler/link/passes.h"
#include "compiler/llvm/versions.h"

static void load_handles(LLVMValueRef intrinsic, LLVMBuilderRef builder) {
    HD_EACH_OF(LLVMUseRef, use, LLVMGetFirstUse(intrinsic), LLVMGetNextUse) {
        LLVMValueRef call = LLVMGetUser(use);
        LLVMPositionBuilderBefore(builder, call);
        LLVMReplaceAllUsesWith(call, LLVMBuildLoad2(builder, LLVMTypeOf(call), LLVMGetOperand(call, 0), ""));
        LLVMInstructionEraseFromParent(call);
    }
    LLVMDeleteFunction(intrinsic);
}

void hd_link_references(LLVMModuleRef module) {
    HD_EACH_GLOBAL (variable, module) {
        if (LLVMIsDeclaration(variable) ||
            LLVMGetTypeKind(LLVMGlobalGetValueType(variable)) != LLVMIntegerTypeKind)
            continue;
        if (!hd_llvm_take_mark(variable, HD_MARK_TEXTURE) && !hd_llvm_take_mark(variable, HD_MARK_SURFACE))
            continue;
        LLVMSetInitializer(variable, LLVMConstNull(LLVMGlobalGetValueType(variable)));
        LLVMSetAlignment(variable, sizeof(uint64_t));
        LLVMSetExternallyInitialized(variable, true);
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    HD_EACH_FUNCTION (function, module)
        if (hd_starts_with(hd_llvm_name(function), "llvm.nvvm.texsurf.handle.internal"))
            load_handles(function, builder);
    LLVMDisposeBuilder(builder);
}
