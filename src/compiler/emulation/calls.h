/* Calls from device code to addresses in the host program. */
#pragma once

#include "compiler/llvm/ir.h"

/* Whether clang passes the function's arguments and result alike on both sides. Small structures differ. */
bool hd_has_plain_signature(LLVMValueRef function);
/* A marked call's pointer is an address, and not the index that a pointer to a device function is. */
void hd_mark_host_call(LLVMValueRef call);
bool hd_is_host_call(LLVMValueRef call);
/* Lets a call through a pointer take either kind, if its signature is plain. */
void hd_allow_host_pointer(HdArena *arena, LLVMValueRef call);
