/* Declarations of the variables that clang leaves out of the debug information. Each variable comes back as
 * a DIGlobalVariableExpression with no location. */
#pragma once

#include "compiler/llvm/ir.h"

typedef enum { HD_THREAD_IDX, HD_BLOCK_IDX, HD_BLOCK_DIM, HD_GRID_DIM, HD_BUILTIN_COUNT } HdBuiltin;

typedef HD_VECTOR(LLVMMetadataRef) HdDeclarations;

void hd_declare_builtins(LLVMModuleRef module, LLVMMetadataRef out[HD_BUILTIN_COUNT]);
/* The `extern __shared__` arrays. */
HdDeclarations hd_declare_dynamic_shared(HdArena *arena, LLVMModuleRef module);
LLVMMetadataRef hd_declare_pointer(LLVMModuleRef module, const char *name);
