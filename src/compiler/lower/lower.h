/* Lowering for the CPU: from a module's device IR to host IR that reaches everything through an HdBlock. */
#pragma once

#include "compiler/llvm/ir.h"

/* Makes scalar, per-thread code of every function that `module` defines. Each keeps its name and gains a
 * trailing HdThread pointer, and each of Heddle's intrinsics becomes loads from that, native atomics or a
 * call of a hook. The functions are replaced, so look them up again by name. */
void hd_lower_threads(LLVMModuleRef module);
