/* Replacing the addresses of globals by instructions that find them at run time. */
#pragma once

#include "compiler/llvm/ir.h"

typedef struct {
    HdArena *arena;
    LLVMBuilderRef builder;
    bool (*applies_to)(LLVMValueRef global, void *context);
    /* Builds what stands for the global. */
    LLVMValueRef (*build_address)(LLVMBuilderRef builder, LLVMValueRef global, void *context);
    void *context;
} HdRedirection;

/* Whether the value is a constant that holds such an address. Accepts NULL. */
bool hd_redirection_touches(const HdRedirection *redirection, LLVMValueRef value);
/* Builds the constant anew, where the builder stands. */
LLVMValueRef hd_redirect_constant(const HdRedirection *redirection, LLVMValueRef constant);
void hd_redirect_in_function(const HdRedirection *redirection, LLVMValueRef function);
