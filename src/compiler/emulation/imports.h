/* The host's functions and variables that device code uses. */
#pragma once

#include "compiler/llvm/ir.h"

/* Makes the device's module find them through `table`, a variable that points to their addresses. Returns
 * them in that order, in `out`; false after saying what cannot be reached. */
bool hd_import_host_symbols(HdArena *arena, LLVMModuleRef device, LLVMModuleRef host, LLVMValueRef table,
                            HdValues *out);
