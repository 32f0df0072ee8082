/* Lowering for the CPU: from a module's device IR to host IR that reaches everything through an HdBlock. */
#pragma once

#include "abi/image.h"
#include "compiler/llvm/ir.h"

/* Reduces one of the image's two modules to the device IR that a kernel reaches, with no inline PTX and no
 * call through a pointer. The module, which may have been read lazily, is used up. Returns the kernel, in a
 * new one, or NULL after saying why the CPU cannot run it. */
LLVMValueRef hd_lower_isolate(HdArena *arena, LLVMModuleRef module, const HdImage *image,
                              const HdImageKernel *kernel);

typedef struct {
    const char *name; /* its symbol */
    uint32_t offset, bytes;
    bool is_dynamic;
} HdSharedVariable;

/* Shared variables with a gap before each, so that a stray access shows, in the order of their offsets. */
typedef struct {
    HD_VECTOR(HdSharedVariable) variables;
} HdSharedLayout;

/* Lowers an isolated kernel for the host that `machine` describes, and returns its replacement. That has no
 * parameters, and no code names a variable that can change or takes a function's address. Shared variables
 * lie close together, unless `apart` is given, which then tells where they are. */
LLVMValueRef hd_lower_for_cpu(HdArena *arena, LLVMValueRef function, const HdImage *image,
                              const HdImageKernel *kernel, LLVMTargetMachineRef machine,
                              HdSharedLayout *apart);

/* Makes scalar, per-thread code of every function that `module` defines. Each keeps its name and gains a
 * trailing HdThread pointer, and each of Heddle's intrinsics becomes loads from that, native atomics or a
 * call of a hook. The functions are replaced, so look them up again by name. */
void hd_lower_threads(LLVMModuleRef module);

/* The host's form of an atomic update of an integer's bits. Only a compare-and-swap reads `expected`. */
LLVMValueRef hd_lower_update(LLVMBuilderRef builder, HdAtomicOp operation, HdOrder order,
                             LLVMValueRef address, LLVMValueRef value, LLVMValueRef expected);
LLVMValueRef hd_lower_ordered_fence(LLVMBuilderRef builder, HdOrder order, HdScope scope);
/* The type that HD_ATOMIC_FADD adds, by size. */
LLVMTypeRef hd_lower_float_type(LLVMContextRef context, unsigned bytes);
