/* Counting code, for `heddle profile`: a kernel as a GPU's compiler would optimise it, with probes
 * (abi/probes.h). */
#pragma once

#include "compiler/llvm/ir.h"

/* Takes device IR that holds only what the kernel reaches, and no inline PTX. Returns the table of its
 * probes. */
HdBytes hd_count_instrument(HdArena *arena, LLVMValueRef kernel);
/* Adds the table to the finished module. */
void hd_count_export(LLVMModuleRef module, HdBytes table);
