/* Inline asm: finds the statements of a module, and removes those that hold no instruction. */
#include "compiler/ptx/ptx.h"

#include <string.h>

static bool lift_statement(LLVMValueRef call, const char *severity) {
    size_t length;
    unsigned file_length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    if (strspn(text, " \t\n") >= length && !LLVMGetFirstUse(call)) {
        LLVMInstructionEraseFromParent(call);
        return true;
    }
    HdPlace place = {LLVMGetDebugLocFilename(call, &file_length), LLVMGetDebugLocLine(call),
                     LLVMGetDebugLocColumn(call), NULL};
    hd_diagnose(place, severity, "this inline PTX does not run on a CPU");
    return false;
}

static bool lift_all(LLVMModuleRef module, const char *severity) {
    bool lifted = true;
    HD_EACH_FUNCTION (function, module)
        HD_EACH_BLOCK (block, function)
            HD_EACH_INSTRUCTION (call, block)
                if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                    lifted &= lift_statement(call, severity);
    return lifted;
}

bool hd_ptx_lift_inline(LLVMModuleRef module) { return lift_all(module, "error"); }

bool hd_ptx_check_inline(LLVMModuleRef module) {
    lift_all(module, "warning");
    return true;
}
