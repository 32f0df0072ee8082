/* Scalar code for fibers: what the emu device runs, and the cpu device when a kernel cannot be SIMD code. */
#pragma once

#include "compiler/llvm/ir.h"

/* Takes a kernel that is lowered for the CPU, and returns the HdRunFiber that replaces it. With `optimize`
 * false, variables stay where a debugger finds them. */
LLVMValueRef hd_emu_compile(HdArena *arena, LLVMValueRef kernel, LLVMTargetMachineRef machine, bool optimize);
/* Its first step: makes the lanes of a warp converge, and loops poll, where that shows. */
void hd_emu_add_waits(HdArena *arena, LLVMValueRef kernel, LLVMTargetMachineRef machine, bool optimize);
/* Whether an instruction is the variable in which that step counts a loop's turns, or an access to it. */
bool hd_emu_counts_turns(LLVMValueRef instruction);
