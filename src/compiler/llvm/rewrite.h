/* Rewriting instructions one at a time, and the questions that such rewrites ask. */
#pragma once

#include "compiler/llvm/ir.h"

/* Returns what replaces `instruction`, or NULL to keep it. The builder stands before it, on its line. */
typedef LLVMValueRef HdRewrite(LLVMBuilderRef builder, LLVMValueRef instruction, void *context);

/* Offers every instruction of the module, but not those that the rewrite itself adds. */
void hd_llvm_rewrite(LLVMModuleRef module, HdRewrite *rewrite, void *context);

LLVMModuleRef hd_llvm_module_of(LLVMValueRef instruction);
/* Whether the value is an instruction with this opcode. */
bool hd_llvm_is(LLVMValueRef value, LLVMOpcode opcode);
/* Whether it calls one of LLVM's own intrinsics, such as "llvm.fma", for any types. */
bool hd_llvm_calls_builtin(LLVMValueRef value, const char *name);
/* The text of the inline asm that an instruction calls; `data` is NULL if it calls none. */
HdBytes hd_llvm_asm_text(LLVMValueRef instruction);
/* Calls inline asm. With `effects` it is neither moved nor dropped. */
LLVMValueRef hd_llvm_call_asm(LLVMBuilderRef builder, LLVMTypeRef result, const char *text,
                              const char *constraints, LLVMValueRef *arguments, unsigned count, bool effects);

/* Adds what a getelementptr adds to its pointer. False if that is not a constant. */
bool hd_llvm_add_element_offset(LLVMTargetDataRef layout, LLVMValueRef element, int64_t *offset);

typedef struct {
    LLVMValueRef base; /* a global variable or a function; NULL when `offset` is the whole address */
    int64_t offset;
} HdConstantAddress;

/* Sees through the casts and offsets of a constant pointer. False if the value is anything else. */
bool hd_llvm_constant_address(LLVMModuleRef module, LLVMValueRef value, HdConstantAddress *out);
