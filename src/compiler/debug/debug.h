/* Debug information that lets gdb find a CUDA thread's built-in, shared and device variables. */
#pragma once

#include "abi/image.h"
#include "compiler/llvm/ir.h"

/* Starts on a module of source IR, before it is lowered. */
void hd_debug_begin(LLVMModuleRef module, const HdImage *image);
bool hd_debug_has_begun(LLVMModuleRef module);
/* Tells where in the block a shared variable lies. Does nothing unless its module has begun. */
void hd_debug_place_shared(LLVMValueRef variable, uint64_t offset);
/* Ends on the scalar code of one thread, which starts at `entry`. */
void hd_debug_end(LLVMValueRef entry);
