/* The PTX front end: inline asm and whole modules, lifted to scalar LLVM IR and Heddle's intrinsics.
 *
 * Lifted code calls devlib, names address spaces through the intrinsics and keeps registers in allocas. So
 * lift first, then link devlib, fold __heddle_on_gpu in what that brought, and only then lower. */
#pragma once

#include "compiler/llvm/ir.h"

/* Makes LLVM see the variables and functions that asm text names or declares. The link step does this first.
 */
void hd_ptx_expose_symbols(LLVMModuleRef module);

/* Replaces every inline-asm call. Returns false after an error for each statement that is malformed or that
 * the CPU cannot run; the module is then spoiled. */
bool hd_ptx_lift_inline(LLVMModuleRef module);

/* The same for a trial on a copy, when a program is built: a statement that only a GPU can run gets a
 * warning, and only a malformed one gets an error and makes the result false. The module is spoiled. */
bool hd_ptx_check_inline(LLVMModuleRef module);

/* Lifts the text of a .ptx file to device IR like clang's, for the link step. Returns NULL after an error
 * that gives `name`, the line and a caret. */
LLVMModuleRef hd_ptx_lift_module(LLVMContextRef context, const char *name, HdBytes text);
