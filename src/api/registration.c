/* The calls that clang's module constructors and destructors make, and the finding of what they registered.
 */
#include "api/api.h"
#include "core/program.h"
#include "core/selection.h"

#include <dlfcn.h>
#include <link.h>

/* What clang puts around the file that -fcuda-include-gpubinary names. */
typedef struct {
    uint32_t magic, version;
    const void *image;
} Wrapper;

HD_EXPORT HdProgram *__cudaRegisterFatBinary(const Wrapper *wrapper);
HD_EXPORT void __cudaRegisterFatBinaryEnd(HdProgram *program);
HD_EXPORT void __cudaUnregisterFatBinary(HdProgram *program);
/* Clang passes more arguments to these four, which say nothing that the image does not. */
HD_EXPORT int __cudaRegisterFunction(HdProgram *program, const void *stub, const char *name);
HD_EXPORT void __cudaRegisterVar(HdProgram *program, const void *shadow, const char *name);
HD_EXPORT __typeof__(__cudaRegisterVar) __cudaRegisterTexture __attribute__((alias("__cudaRegisterVar")));
HD_EXPORT __typeof__(__cudaRegisterVar) __cudaRegisterSurface __attribute__((alias("__cudaRegisterVar")));
/* heddle-cc turns each use of a managed variable in host code into a call of this. */
HD_EXPORT void *__heddle_managed_address(const void *shadow);
/* For include/heddle/emulation.h. */
HD_EXPORT void __heddle_emulate(void);

void __heddle_emulate(void) { hd_select_emulation(); }

HdProgram *__cudaRegisterFatBinary(const Wrapper *wrapper) { return hd_program_register(wrapper->image); }

void __cudaRegisterFatBinaryEnd(HdProgram *program) { (void)program; }

static bool is_in_executable(const void *address) {
    Dl_info information;
    struct link_map *object = NULL;
    return dladdr1(address, &information, (void **)&object, RTLD_DL_LINKMAP) && !object->l_name[0];
}

/* The executable is never unmapped, so its kernels stay for any destructor that comes later. */
void __cudaUnregisterFatBinary(HdProgram *program) {
    if (program && !hd_contexts_are_orphaned() && !is_in_executable(hd_program_image(program)))
        hd_program_unregister(program);
}

int __cudaRegisterFunction(HdProgram *program, const void *stub, const char *name) {
    hd_program_add_symbol(program, HD_SYMBOL_KERNEL, stub, name);
    return 0;
}

void __cudaRegisterVar(HdProgram *program, const void *shadow, const char *name) {
    hd_program_add_symbol(program, HD_SYMBOL_VARIABLE, shadow, name);
}

/* Host code cannot be refused a variable: with no device to hold it, it gets the shadow. */
void *__heddle_managed_address(const void *shadow) {
    (void)hd_api_start(); /* which refuses a callback or a forked child, though either may use the variable */
    HdContext *context = hd_context_at(hd_api_thread.device);
    void *address;
    return context && !hd_program_find_managed(context, shadow, &address) ? address : (void *)shadow;
}

HdStatus hd_api_kernel(const void *function, HdKernel **out) {
    HdContext *context;
    HD_TRY(hd_api_context(&context));
    return hd_program_find_kernel(context, function, out);
}

HdStatus hd_api_variable(const void *symbol, HdBytes *out) {
    HdContext *context;
    HD_TRY(hd_api_context(&context));
    return hd_program_find_variable(context, symbol, out);
}
