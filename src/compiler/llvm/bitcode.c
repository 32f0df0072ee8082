#include "compiler/llvm/bitcode.h"

#include "base/diagnostic.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

static bool reported_error;

bool hd_llvm_reported_error(void) { return reported_error; }

static void report(LLVMDiagnosticInfoRef diagnostic, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
    char *message = LLVMGetDiagInfoDescription(diagnostic);
    hd_say("%s", message);
    reported_error = true;
    LLVMDisposeMessage(message);
}

LLVMContextRef hd_llvm_new_context(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, report, NULL);
    return context;
}

/* A copy, since LLVM wants its input aligned. */
static LLVMMemoryBufferRef buffer_of(HdBytes bytes, const char *name) {
    return LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.data, bytes.size, name);
}

static LLVMModuleRef unreadable(const char *name) {
    hd_say("%s is not bitcode that this LLVM can read", name);
    return NULL;
}

LLVMModuleRef hd_llvm_read(LLVMContextRef context, HdBytes bitcode, const char *name) {
    LLVMMemoryBufferRef buffer = buffer_of(bitcode, name);
    LLVMModuleRef module;
    bool failed = LLVMParseBitcodeInContext2(context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return failed ? unreadable(name) : module;
}

LLVMModuleRef hd_llvm_read_lazily(LLVMContextRef context, HdBytes bitcode, const char *name) {
    LLVMModuleRef module;
    return LLVMGetBitcodeModuleInContext2(context, buffer_of(bitcode, name), &module) ? unreadable(name)
                                                                                      : module;
}

void hd_llvm_write(LLVMModuleRef module, HdText *out) {
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    hd_text_append(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
}
