/* __managed__ variables on the host side. */
#pragma once

#include "compiler/llvm/ir.h"

/* Has the shadow of a device variable treated as that of a managed one. */
void hd_host_make_managed(LLVMValueRef shadow);
/* Sends each use of one to the address that the runtime gives for it. Needs unoptimised IR. */
void hd_host_redirect_managed(HdArena *arena, LLVMModuleRef module);
