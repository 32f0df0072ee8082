/* From source IR to portable IR: the optimisation that suits every device.
 *
 * It stops short of what would hide the shape of the program from the SIMD compiler: no unrolling, no jump
 * threading, no unswitching and no widening of loop counters. No pass changes a function's signature or a
 * variable's layout, so the image's tables hold for both forms. */
#include "compiler/emit/ptx.h"
#include "compiler/link/link.h"

#define TIDY "simplifycfg,instcombine<no-verify-fixpoint>"
#define SIMPLIFY \
    "sroa,early-cse<memssa>," TIDY ",correlated-propagation,memcpyopt,sroa,gvn<no-pre;no-load-pre>,"

/* The inliner works from the leaves up, and judges each callee after simplifying it. */
#define PIPELINE \
    "always-inline,cgscc(devirt<4>(inline,function-attrs,function(" SIMPLIFY TIDY "),function-attrs))," \
    "globaldce,function(lower-constant-intrinsics,loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm)," SIMPLIFY \
    "sccp,dse,adce," TIDY "),globaldce"

/* Other threads use a __restrict__ pointer too, and LLVM would move accesses through it across a barrier. */
static void drop_restrict_across_barriers(LLVMValueRef function) {
    if (!hd_llvm_attribute(function, LLVMAttributeFunctionIndex, "convergent")) return;
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        if (!hd_is_kernel(function) || !hd_llvm_attribute(function, i, "readonly"))
            hd_llvm_remove_attribute(function, i, "noalias");
}

void hd_link_make_portable(LLVMModuleRef module) {
    hd_llvm_run_passes(module, NULL, "function(lower-expect,sroa,simplifycfg),cgscc(function-attrs)");
    HD_EACH_FUNCTION (function, module) drop_restrict_across_barriers(function);
    LLVMTargetMachineRef machine = hd_ptx_machine(HD_PTX_BASELINE);
    hd_llvm_run_passes(module, machine, PIPELINE);
    LLVMDisposeTargetMachine(machine);
}
