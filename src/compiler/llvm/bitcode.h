/* Modules to and from bytes. */
#pragma once

#include "base/text.h"

#include <llvm-c/Core.h>

/* An option for LLVM that keeps it from verifying each module that it reads. Host code that clang compiled
 * for the device may be invalid there, and is dropped later. */
#define HD_LLVM_READ_UNVERIFIED "-disable-auto-upgrade-debug-info"

/* A context in which an error of LLVM's is printed and returned, instead of ending the process. */
LLVMContextRef hd_llvm_new_context(void);
/* Whether any such context has printed one. A code generator carries on after it. */
bool hd_llvm_reported_error(void);
/* Reads bitcode. Returns NULL after saying why; `name` is for that message. */
LLVMModuleRef hd_llvm_read(LLVMContextRef context, HdBytes bitcode, const char *name);
/* Likewise, but reads each function's body only when the linker asks for it. */
LLVMModuleRef hd_llvm_read_lazily(LLVMContextRef context, HdBytes bitcode, const char *name);
/* Appends the module's bitcode. */
void hd_llvm_write(LLVMModuleRef module, HdText *out);
