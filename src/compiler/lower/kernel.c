/* The order of the steps that make one kernel's host IR out of a whole module. */
#include "compiler/link/devlib.h"
#include "compiler/link/link.h"
#include "compiler/lower/steps.h"
#include "compiler/ptx/ptx.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>

static void set_linkage(LLVMValueRef global, LLVMLinkage linkage) {
    LLVMSetComdat(global, NULL);
    LLVMSetLinkage(global, linkage);
}

/* The runtime owns the table's variables, so their initial values keep nothing alive here. */
static void forget_table_variables(LLVMModuleRef module, const HdImage *image) {
    HD_EACH_GLOBAL (global, module) {
        if (hd_image_find_variable(image, hd_llvm_name(global)) == HD_NOT_FOUND) continue;
        LLVMSetInitializer(global, NULL);
        set_linkage(global, LLVMExternalLinkage);
    }
}

/* `addressed` is the image whose addressed functions must stay too, or NULL. */
static void mark_roots(LLVMValueRef kernel, const HdImage *addressed) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    HD_EACH_FUNCTION (function, module) {
        bool root = function == kernel ||
                    (addressed && hd_image_find_function(addressed, hd_llvm_name(function)) != HD_NOT_FOUND);
        if (!LLVMIsDeclaration(function))
            set_linkage(function, root ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
    HD_EACH_GLOBAL (global, module)
        if (!LLVMIsDeclaration(global)) set_linkage(global, LLVMInternalLinkage);
}

static void keep_reachable(LLVMValueRef kernel) {
    mark_roots(kernel, NULL);
    hd_llvm_run_passes(LLVMGetGlobalParent(kernel), NULL, "globaldce");
}

/* A module may be a thousand times the size of its kernel. LLVM's linker reads an internal function's body
 * only when something refers to it. */
static LLVMModuleRef read_reachable(LLVMValueRef kernel, const HdImage *image) {
    LLVMModuleRef whole = LLVMGetGlobalParent(kernel);
    LLVMModuleRef part = LLVMModuleCreateWithNameInContext("kernel", LLVMGetModuleContext(whole));
    mark_roots(kernel, image);
    return LLVMLinkModules2(part, whole) ? NULL : part;
}

static void drop_gpu_branches(LLVMModuleRef module) {
    hd_fold_on_gpu(module, false);
    hd_llvm_run_passes(module, NULL, "function(sccp)");
}

static bool has_inline_ptx(LLVMModuleRef module) {
    HD_EACH_FUNCTION (function, module)
        HD_EACH_BLOCK (block, function)
            HD_EACH_INSTRUCTION (instruction, block)
                if (hd_llvm_asm_text(instruction).data) return true;
    return false;
}

static bool lift_inline_ptx(LLVMValueRef kernel) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    if (!has_inline_ptx(module)) return true;
    if (!hd_ptx_lift_inline(module) || !hd_link_devlib(module)) return false;
    drop_gpu_branches(module);
    keep_reachable(kernel);
    return true;
}

/* The string attributes describe the GPU and its floating-point modes. */
static void remove_string_attributes(LLVMValueRef function) {
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex), length;
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsStringAttribute(attributes[i])) continue;
        const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
    }
}

/* Every type has the same layout on a 64-bit host as on the GPU. */
static void retarget(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    hd_llvm_set_target(module, machine);
    HD_EACH_FUNCTION (function, module) remove_string_attributes(function);
}

LLVMValueRef hd_lower_isolate(HdArena *arena, LLVMModuleRef module, const HdImage *image,
                              const HdImageKernel *kernel) {
    LLVMValueRef function = LLVMGetNamedFunction(module, kernel->name);
    if (!function || LLVMIsDeclaration(function)) {
        hd_say("the image has no code for kernel %s", kernel->source_name);
        return NULL;
    }
    forget_table_variables(module, image);
    if (!(module = read_reachable(function, image))) return NULL;
    function = LLVMGetNamedFunction(module, kernel->name);
    drop_gpu_branches(module);
    hd_lower_indirect_calls(arena, module, image);
    keep_reachable(function); /* before lifting, so that PTX elsewhere cannot refuse this kernel */
    return lift_inline_ptx(function) ? function : NULL;
}

LLVMValueRef hd_lower_for_cpu(HdArena *arena, LLVMValueRef function, const HdImage *image,
                              const HdImageKernel *kernel, LLVMTargetMachineRef machine,
                              HdSharedLayout *apart) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    retarget(module, machine);
    hd_lower_addresses(arena, module, image, apart);
    hd_lower_spaces(module, image);
    function = hd_lower_parameters(function, image, kernel);
    keep_reachable(function);
    hd_llvm_verify(module, "lowering for the CPU");
    return function;
}
