#include "compiler/llvm/rewrite.h"

#include <assert.h>
#include <string.h>

enum { MAX_ASM_OPERANDS = 8 };

void hd_llvm_rewrite(LLVMModuleRef module, HdRewrite *rewrite, void *context) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    HD_EACH_FUNCTION (function, module)
        HD_EACH_BLOCK (block, function)
            HD_EACH_INSTRUCTION (instruction, block) {
                LLVMPositionBuilderBefore(builder, instruction);
                LLVMValueRef replacement = rewrite(builder, instruction, context);
                if (!replacement) continue;
                if (LLVMGetFirstUse(instruction) || LLVMTypeOf(replacement) == LLVMTypeOf(instruction))
                    LLVMReplaceAllUsesWith(instruction, replacement);
                LLVMInstructionEraseFromParent(instruction);
            }
    LLVMDisposeBuilder(builder);
}

LLVMModuleRef hd_llvm_module_of(LLVMValueRef instruction) {
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
}

bool hd_llvm_is(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

bool hd_llvm_calls_builtin(LLVMValueRef value, const char *name) {
    LLVMValueRef callee = hd_llvm_callee(value);
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    return id != 0 && id == LLVMLookupIntrinsicID(name, strlen(name));
}

HdBytes hd_llvm_asm_text(LLVMValueRef instruction) {
    HdBytes text = {0};
    if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        text.data = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &text.size);
    return text;
}

LLVMValueRef hd_llvm_call_asm(LLVMBuilderRef builder, LLVMTypeRef result, const char *text,
                              const char *constraints, LLVMValueRef *arguments, unsigned count,
                              bool effects) {
    assert(count <= MAX_ASM_OPERANDS);
    LLVMTypeRef types[MAX_ASM_OPERANDS];
    for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), effects,
                                         false, LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(builder, type, code, arguments, count, "");
}

bool hd_llvm_add_element_offset(LLVMTargetDataRef layout, LLVMValueRef element, int64_t *offset) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
    for (int i = 1; i < LLVMGetNumOperands(element); i++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(element, i))) return false;
        int64_t index = LLVMConstIntGetSExtValue(LLVMGetOperand(element, i));
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            *offset += (int64_t)LLVMOffsetOfElement(layout, type, index);
            type = LLVMStructGetTypeAtIndex(type, index);
        } else {
            if (i > 1) type = LLVMGetElementType(type);
            *offset += index * (int64_t)LLVMABISizeOfType(layout, type);
        }
    }
    return true;
}

bool hd_llvm_constant_address(LLVMModuleRef module, LLVMValueRef value, HdConstantAddress *out) {
    *out = (HdConstantAddress){0};
    for (; LLVMIsAConstantExpr(value); value = LLVMGetOperand(value, 0)) switch (LLVMGetConstOpcode(value)) {
        case LLVMAddrSpaceCast:
        case LLVMPtrToInt:
        case LLVMIntToPtr: break;
        case LLVMGetElementPtr:
            if (!hd_llvm_add_element_offset(LLVMGetModuleDataLayout(module), value, &out->offset))
                return false;
            break;
        case LLVMAdd:
            if (!LLVMIsAConstantInt(LLVMGetOperand(value, 1))) return false;
            out->offset += LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
            break;
        default: return false;
        }
    if (LLVMIsAGlobalObject(value)) out->base = value;
    else if (LLVMIsAConstantInt(value)) out->offset += LLVMConstIntGetSExtValue(value);
    else return LLVMIsAConstantPointerNull(value) != NULL;
    return true;
}
