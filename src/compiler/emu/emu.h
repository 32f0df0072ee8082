/* Scalar code for fibers: what the emu device runs, and the cpu device when a kernel cannot be SIMD code. */
#pragma once

#include "compiler/llvm/ir.h"

/* Takes a kernel that is lowered for the CPU, and returns the HdRunFiber that replaces it. With `optimize`
 * false, variables stay where a debugger finds them. */
LLVMValueRef hd_emu_compile(HdArena *arena, LLVMValueRef kernel, LLVMTargetMachineRef machine, bool optimize);
