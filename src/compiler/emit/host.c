/* LLVM selects the instructions, and the system's linker makes a shared object of them. Nothing here fuses a
 * multiply with an add: LLVM does so only where the IR has flags that allow it, and an image's has none. */
#include "compiler/emit/host.h"

#include "abi/check.h"
#include "base/file.h"
#include "base/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <llvm-c/Support.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static unsigned vector_bits(const char *processor, const char *features) {
    if (hd_equal(processor, "x86-64-v4") || strstr(features, "+avx512vl")) return 512;
    return hd_equal(processor, "x86-64-v3") || strstr(features, "+avx2") ? 256 : 128;
}

/* Of the cache that one core sees; sysconf would give the whole socket's. 0 if the system does not say. */
static uint64_t last_cache_bytes(void) {
    HdText text = {0};
    bool known = hd_file_read("/sys/devices/system/cpu/cpu0/cache/index3/size", &text) == 0;
    uint64_t kilobytes = known ? strtoull(hd_text_string(&text), NULL, 10) : 0;
    hd_text_free(&text);
    return kilobytes << 10;
}

/* Both settings bound work that grows with the square of a basic block's length. */
static void configure_llvm(void) {
    static const char *const settings[] = {"heddle-compiler", "-post-RA-scheduler=false",
                                           "-dag-maps-huge-region=64"};
    static bool done;
    if (!done) LLVMParseCommandLineOptions(HD_COUNT(settings), settings, NULL);
    done = true;
}

bool hd_host_open(const char *isa, bool optimize, HdHost *out) {
    configure_llvm();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    char *triple = LLVMGetDefaultTargetTriple(), *error = NULL;
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, &error)) {
        hd_say("this LLVM cannot compile for %s: %s", triple, error);
        return false;
    }
    bool native = hd_equal(isa, "native");
    char *processor = native ? LLVMGetHostCPUName() : LLVMCreateMessage(isa);
    char *features = native ? LLVMGetHostCPUFeatures() : LLVMCreateMessage("");
    HdText tuned = {0}; /* the SIMD compiler asks for a gather only where it has judged one best */
    hd_text_format(&tuned, "%s%s+fast-gather", features, *features ? "," : "");
    out->machine = LLVMCreateTargetMachine(target, triple, processor, hd_text_string(&tuned),
                                           optimize ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                           LLVMRelocPIC, LLVMCodeModelDefault);
    out->has_avx512 = vector_bits(processor, features) == 512;
    out->vector_bits = getenv("HEDDLE_FORCE_WIDE") ? 512 : vector_bits(processor, features);
    out->cached_bytes = getenv("HEDDLE_FORCE_STREAMS") ? 1 : last_cache_bytes() / 2 * 3;
    hd_text_free(&tuned);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(processor);
    LLVMDisposeMessage(triple);
    return true;
}

void hd_host_mark_functions(const HdHost *host, LLVMModuleRef module) {
    enum { ASYNCHRONOUS_UNWIND_TABLE = 2 };
    HD_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        /* A large frame must touch the stack's guard, not step over it. */
        LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
        hd_llvm_add_attribute(function, LLVMAttributeFunctionIndex, "uwtable", ASYNCHRONOUS_UNWIND_TABLE);
        if (host->vector_bits < 512) continue;
        /* Or LLVM splits each vector in two, on processors that it tunes for 256 bits. */
        LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
        LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", "512");
    }
}

static uint64_t stack_bytes(LLVMModuleRef module) {
    uint64_t bytes = 0;
    HD_EACH_FUNCTION (function, module)
        HD_EACH_BLOCK (block, function)
            HD_EACH_INSTRUCTION (local, block)
                if (LLVMIsAAllocaInst(local) && LLVMIsAConstantInt(LLVMGetOperand(local, 0)))
                    bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetAllocatedType(local)) *
                             LLVMConstIntGetZExtValue(LLVMGetOperand(local, 0));
    return bytes;
}

/* LLVM calls memcpy or fmaf by name, and must not find a device function of that name. */
static void make_private(LLVMValueRef function) {
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (!dlsym(RTLD_DEFAULT, hd_llvm_name(function))) return;
    HdText name = {0};
    hd_text_format(&name, "%s.device", hd_llvm_name(function));
    LLVMSetValueName2(function, hd_text_string(&name), name.size);
    hd_text_free(&name);
}

static LLVMValueRef add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value,
                                 LLVMLinkage linkage) {
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, linkage);
    return global;
}

_Static_assert(offsetof(HdKernelCode, explanation) == 8 && offsetof(HdKernelCode, scratch_bytes) == 16 &&
                   offsetof(HdKernelCode, stack_bytes) == 24 && offsetof(HdKernelCode, mode) == 32 &&
                   offsetof(HdKernelCode, checks) == 40,
               "hd_host_describe lists the members in this order");

void hd_host_describe(const HdHost *host, const HdSimdCode *code) {
    LLVMModuleRef module = LLVMGetGlobalParent(code->entry);
    LLVMContextRef context = LLVMGetModuleContext(module);
    hd_host_mark_functions(host, module);
    HD_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function)) make_private(function);
    LLVMValueRef text =
        LLVMConstStringInContext2(context, code->explanation, strlen(code->explanation), false);
    LLVMValueRef checks = LLVMGetNamedGlobal(module, HD_CHECK_TABLES_SYMBOL);
    LLVMValueRef members[] = {
        code->entry,
        add_constant(module, "explanation", text, LLVMPrivateLinkage),
        LLVMConstInt(LLVMInt64TypeInContext(context), code->scratch_bytes, false),
        LLVMConstInt(LLVMInt64TypeInContext(context), stack_bytes(module), false),
        LLVMConstInt(LLVMInt32TypeInContext(context), code->mode, false),
        checks ? checks : LLVMConstNull(LLVMPointerTypeInContext(context, 0)),
    };
    add_constant(module, HD_KERNEL_CODE_SYMBOL,
                 LLVMConstStructInContext(context, members, HD_COUNT(members), false), LLVMExternalLinkage);
}

bool hd_host_write_code(const HdHost *host, LLVMModuleRef module, const char *path,
                        LLVMCodeGenFileType type) {
    char *error = NULL;
    if (!LLVMTargetMachineEmitToFile(host->machine, module, path, type, &error)) return true;
    hd_say("cannot write %s: %s", path, error);
    LLVMDisposeMessage(error);
    return false;
}

/* The libraries of the routines that LLVM calls for an instruction that the processor lacks, or for a
 * thread-local variable. Asking the loader for them needs no development package and no knowledge of the
 * distribution. */
static void add_libraries(HdArena *arena, HdStrings *command) {
    static const char *const names[] = {"libm.so.6", "libgcc_s.so.1", "libc.so.6", "ld-linux-x86-64.so.2"};
    for (size_t i = 0; i < HD_COUNT(names); i++) {
        void *library = dlopen(names[i], RTLD_LAZY);
        struct link_map *map;
        if (library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0) HD_PUSH(arena, command, map->l_name);
    }
}

/* GNU ld starts faster than lld, which loads all of LLVM, and it writes to a file that has no folder. With
 * -Bsymbolic, gdb looks for a name in the running kernel before any other. */
static bool link_object(HdArena *arena, const char *object, const char *path) {
    const char *linker = access("/usr/bin/ld.bfd", X_OK) == 0 ? "/usr/bin/ld.bfd" : "ld";
    const char *words[] = {linker, "-shared",         "--eh-frame-hdr", "-z", "noexecstack",
                           "-z",   "noseparate-code", "--no-undefined", "-o", path,
                           object, "-Bsymbolic",      "--as-needed"};
    HdStrings command = {0};
    for (size_t i = 0; i < HD_COUNT(words); i++) HD_PUSH(arena, &command, words[i]);
    add_libraries(arena, &command);
    HD_PUSH(arena, &command, NULL);
    HdProcess process;
    int error = hd_process_start(command.items, false, &process);
    if (error) hd_say("cannot run %s, which the package binutils provides: %s", linker, strerror(error));
    return !error && hd_process_wait(&process, NULL) == 0;
}

/* The object lives in memory, so that an interrupted compiler leaves nothing behind. */
bool hd_host_write_shared_object(const HdHost *host, LLVMModuleRef module, const char *path) {
    int descriptor = memfd_create("heddle-object", 0);
    if (descriptor < 0) {
        hd_say("cannot make a file in memory: %s", strerror(errno));
        return false;
    }
    HdArena arena = {0};
    const char *object = hd_arena_format(&arena, "/proc/self/fd/%d", descriptor);
    bool done = hd_host_write_code(host, module, object, LLVMObjectFile) && link_object(&arena, object, path);
    hd_arena_free(&arena);
    close(descriptor);
    return done;
}
