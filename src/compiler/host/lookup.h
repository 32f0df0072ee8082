/* Calls that host code makes to find an address. */
#pragma once

#include "compiler/llvm/ir.h"

/* Calls a function from pointers to a pointer. The optimiser takes it for a pure one, so a loop calls it
 * once. */
LLVMValueRef hd_host_call_lookup(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments,
                                 unsigned count);
