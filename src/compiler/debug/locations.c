/* Kernel code reaches these variables through its HdThread, and DWARF can describe that same path, given a
 * place to start from. So code for the debugger keeps its thread in a thread-local pointer, the focus, which
 * it sets on entry and after each call of a hook, where other fibers may have run. The debugger itself moves
 * the focus to look at another thread.
 *
 * LLVM's C API lets a global carry one variable's location. So each variable has a thread-local anchor of its
 * own, which points to the focus. */
#include "abi/launch.h"
#include "compiler/debug/debug.h"
#include "compiler/debug/declare.h"
#include "compiler/llvm/rewrite.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define FOCUS "heddle_focus"     /* src/tools/debug knows this name */
#define LOCATED "heddle.located" /* the list of the variables that wait for an anchor */

enum { OP_DEREF = 0x06, OP_PLUS_UCONST = 0x23, EXPRESSION_OPERAND = 1 };

/* Each step loads a pointer and adds an offset to it. The first loads the thread. */
static void locate(LLVMModuleRef module, LLVMMetadataRef variable, const uint64_t *offsets, size_t count) {
    if (!variable) return;
    uint64_t operations[1 + 3 * count], *next = operations;
    *next++ = OP_DEREF;
    for (size_t i = 0; i < count; i++) *next++ = OP_DEREF, *next++ = OP_PLUS_UCONST, *next++ = offsets[i];
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMValueRef node = LLVMMetadataAsValue(LLVMGetModuleContext(module), variable);
    LLVMReplaceMDNodeOperandWith(node, EXPRESSION_OPERAND,
                                 LLVMDIBuilderCreateExpression(builder, operations, next - operations));
    LLVMAddNamedMetadataOperand(module, LOCATED, node);
    LLVMDisposeDIBuilder(builder);
}

#define LOCATE(module, variable, ...) \
    locate(module, variable, (uint64_t[]){__VA_ARGS__}, HD_COUNT(((uint64_t[]){__VA_ARGS__})))
#define IN_BLOCK(member) offsetof(HdThread, block), offsetof(HdBlock, member)

static unsigned debug_kind(LLVMModuleRef module) {
    return LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "dbg", strlen("dbg"));
}

/* Takes a global's variable from it. NULL in a program that has only line tables. */
static LLVMMetadataRef take_description(LLVMValueRef global) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef found = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == debug_kind(LLVMGetGlobalParent(global)))
            found = LLVMValueMetadataEntriesGetMetadata(entries, i);
    LLVMDisposeValueMetadataEntries(entries);
    LLVMGlobalEraseMetadata(global, debug_kind(LLVMGetGlobalParent(global)));
    return found;
}

void hd_debug_begin(LLVMModuleRef module, const HdImage *image) {
    LLVMMetadataRef builtins[HD_BUILTIN_COUNT];
    hd_declare_builtins(module, builtins);
    LOCATE(module, builtins[HD_THREAD_IDX], offsetof(HdThread, index));
    LOCATE(module, builtins[HD_BLOCK_IDX], IN_BLOCK(index));
    LOCATE(module, builtins[HD_BLOCK_DIM], IN_BLOCK(size));
    LOCATE(module, builtins[HD_GRID_DIM], IN_BLOCK(grid));
    HD_EACH_GLOBAL (global, module) {
        int index = hd_image_find_variable(image, hd_llvm_name(global));
        if (index != HD_NOT_FOUND)
            LOCATE(module, take_description(global), IN_BLOCK(variables), index * sizeof(void *), 0);
    }
}

bool hd_debug_has_begun(LLVMModuleRef module) { return LLVMGetNamedMetadataNumOperands(module, LOCATED); }

void hd_debug_place_shared(LLVMValueRef variable, uint64_t offset) {
    LLVMModuleRef module = LLVMGetGlobalParent(variable);
    if (!hd_debug_has_begun(module)) return;
    HdArena arena = {0};
    HdDeclarations names = {0};
    if (LLVMIsDeclaration(variable)) names = hd_declare_dynamic_shared(&arena, module);
    else HD_PUSH(&arena, &names, take_description(variable));
    HD_EACH (name, &names) LOCATE(module, *name, IN_BLOCK(shared), offset);
    hd_arena_free(&arena);
}

/* ---- Keeping the focus ---- */

static LLVMValueRef add_thread_local(LLVMModuleRef module, const char *name, LLVMMetadataRef variable) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0);
    LLVMValueRef global = LLVMAddGlobal(module, pointer, name);
    LLVMSetInitializer(global, LLVMConstNull(pointer));
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetThreadLocal(global, true);
    LLVMGlobalSetMetadata(global, debug_kind(module), variable);
    return global;
}

/* A function of the thread, with no lines, so that gdb steps over it. It stores its thread in the focus, and
 * the focus's address in each anchor. */
static LLVMValueRef add_setter(LLVMTypeRef type, LLVMValueRef focus, const HdValues *anchors) {
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(focus), "heddle.set_focus", type);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildStore(builder, LLVMGetParam(function, 0), focus);
    HD_EACH (anchor, anchors) LLVMBuildStore(builder, focus, *anchor);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    return function;
}

static void call_setter(LLVMBuilderRef builder, LLVMValueRef setter) {
    LLVMValueRef thread = LLVMGetLastParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(setter), setter, &thread, 1, "");
}

static LLVMValueRef refocus_after_hook(LLVMBuilderRef builder, LLVMValueRef call, void *setter) {
    if (!LLVMIsACallInst(call) || hd_llvm_callee(call)) return NULL;
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, LLVMGetNextInstruction(call));
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    call_setter(builder, setter);
    return NULL;
}

void hd_debug_end(LLVMValueRef entry) {
    LLVMModuleRef module = LLVMGetGlobalParent(entry);
    HD_EACH_FUNCTION (function, module) /* or gdb may not find where a prologue ends */
        LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
    HdArena arena = {0};
    HdValues variables = hd_llvm_named_metadata(&arena, module, LOCATED), anchors = {0};
    HD_EACH (variable, &variables)
        HD_PUSH(&arena, &anchors, add_thread_local(module, "heddle.anchor", LLVMValueAsMetadata(*variable)));
    LLVMValueRef focus = add_thread_local(module, FOCUS, hd_declare_pointer(module, FOCUS));
    LLVMTypeRef type = LLVMGlobalGetValueType(entry);
    hd_llvm_rewrite(module, refocus_after_hook, add_setter(type, focus, &(HdValues){0}));

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder,
                                                LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    call_setter(builder, add_setter(type, focus, &anchors));
    LLVMDisposeBuilder(builder);
    hd_arena_free(&arena);
}
