/* The device library, lib/heddle/devlib.bc. Linking reads only the functions that a module needs. */
#pragma once

#include "compiler/llvm/ir.h"

/* Returns NULL after saying why. Bodies are not read yet, so this is cheap. */
LLVMModuleRef hd_devlib_open(LLVMContextRef context);
/* Defines, as internal functions, those of the module's declarations that `devlib` has, and consumes it. */
bool hd_devlib_link(LLVMModuleRef module, LLVMModuleRef devlib);
/* Both steps. */
bool hd_link_devlib(LLVMModuleRef module);
