#include "compiler/link/devlib.h"

#include "base/file.h"
#include "compiler/link/passes.h"
#include "compiler/llvm/bitcode.h"

#include <llvm-c/Linker.h>
#include <string.h>

LLVMModuleRef hd_devlib_open(LLVMContextRef context) {
    HdText path = {0}, content = {0};
    int error = hd_install_root(&path);
    hd_text_format(&path, "/lib/heddle/devlib.bc");
    const char *name = hd_text_string(&path);
    if (!error) error = hd_file_read(name, &content);
    if (error) hd_say("cannot read the device library %s: %s", name, strerror(error));
    LLVMModuleRef devlib = error ? NULL : hd_llvm_read_lazily(context, hd_text_bytes(&content), name);
    hd_text_free(&path);
    hd_text_free(&content);
    return devlib;
}

/* LLVM's linker takes a link-once definition only when something refers to it. */
static void offer(LLVMValueRef global) {
    if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage)
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

static void adopt(LLVMValueRef global) {
    if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage) LLVMSetLinkage(global, LLVMInternalLinkage);
}

static void each_global(LLVMModuleRef module, void (*visit)(LLVMValueRef global)) {
    HD_EACH_FUNCTION (function, module) visit(function);
    HD_EACH_GLOBAL (variable, module) visit(variable);
}

bool hd_devlib_link(LLVMModuleRef module, LLVMModuleRef devlib) {
    each_global(devlib, offer);
    if (LLVMLinkModules2(module, devlib)) return false;
    each_global(module, adopt);
    hd_link_forget_target(module);
    for (HdIntrinsic intrinsic = 0; intrinsic < HD_NOT_INTRINSIC; intrinsic++)
        if (LLVMGetNamedFunction(module, hd_intrinsics[intrinsic].name))
            hd_llvm_declare_intrinsic(module, intrinsic);
    return true;
}

bool hd_link_devlib(LLVMModuleRef module) {
    LLVMModuleRef devlib = hd_devlib_open(LLVMGetModuleContext(module));
    return devlib && hd_devlib_link(module, devlib);
}
