/* On the host, clang makes of a __managed__ variable what it makes of any device variable: a shadow whose
 * address only names it. The header puts these shadows in a section of their own, which marks declarations
 * too. Each constant that holds such an address is rebuilt from instructions, on a call to the runtime. */
#include "compiler/host/managed.h"

#include "base/text.h"
#include "compiler/host/lookup.h"
#include "compiler/llvm/redirect.h"

#define MANAGED_SECTION "heddle.managed"
#define ADDRESS_FUNCTION "__heddle_managed_address"

static bool is_managed(LLVMValueRef value, void *unused) {
    (void)unused;
    const char *section = LLVMIsAGlobalVariable(value) ? LLVMGetSection(value) : NULL;
    return section && hd_equal(section, MANAGED_SECTION);
}

static LLVMValueRef ask_runtime(LLVMBuilderRef builder, LLVMValueRef shadow, void *unused) {
    (void)unused;
    return hd_host_call_lookup(builder, ADDRESS_FUNCTION, &shadow, 1);
}

void hd_host_make_managed(LLVMValueRef shadow) { LLVMSetSection(shadow, MANAGED_SECTION); }

/* Initial values, such as that of `int *all[] = {&a, &b}`, are stored once the variables are registered. */
static void redirect_initial_values(const HdRedirection *redirection, LLVMModuleRef module) {
    LLVMValueRef constructor = LLVMGetNamedFunction(module, "__cuda_module_ctor");
    if (!constructor) return;
    LLVMPositionBuilderBefore(redirection->builder,
                              LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(constructor)));
    LLVMSetCurrentDebugLocation2(redirection->builder, NULL);
    HD_EACH_GLOBAL (global, module) {
        const char *name = hd_llvm_name(global);
        if (hd_starts_with(name, "llvm.") || hd_starts_with(name, "__clang_") ||
            !hd_redirection_touches(redirection, LLVMGetInitializer(global)))
            continue;
        LLVMSetGlobalConstant(global, false);
        LLVMBuildStore(redirection->builder, hd_redirect_constant(redirection, LLVMGetInitializer(global)),
                       global);
    }
}

void hd_host_redirect_managed(HdArena *arena, LLVMModuleRef module) {
    HdValues shadows = {0};
    HD_EACH_GLOBAL (global, module)
        if (is_managed(global, NULL)) HD_PUSH(arena, &shadows, global);
    if (!shadows.count) return;

    HdRedirection redirection = {arena, LLVMCreateBuilderInContext(LLVMGetModuleContext(module)), is_managed,
                                 ask_runtime, NULL};
    HD_EACH_FUNCTION (function, module)
        if (!hd_equal(hd_llvm_name(function), "__cuda_register_globals"))
            hd_redirect_in_function(&redirection, function);
    redirect_initial_values(&redirection, module);
    LLVMDisposeBuilder(redirection.builder);
    HD_EACH (shadow, &shadows) LLVMSetSection(*shadow, "");
    hd_llvm_verify(module, "redirecting managed variables");
}
