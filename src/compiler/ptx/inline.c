/* Replaces each asm call with its lifted text, between registers that stand for its operands.
 *
 * A function's statements are lifted in the order of its blocks, with one scope and one carry flag for all.
 */
#include "compiler/link/passes.h"
#include "compiler/ptx/asm.h"
#include "compiler/ptx/build.h"
#include "compiler/ptx/ptx.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    HdPtxLifter ptx;
    HdPtxScope *scope;
    bool scope_is_spoiled; /* by a statement that was given up, so that later faults may only be echoes */
    HdPtxVerdict tolerated, worst;
    HdMap reported; /* from a template, which inlining may have copied many times */
} Lifting;

static HdPtxType register_type(char letter) {
    switch (letter) {
    case 'b': return HD_PTX_PRED;
    case 'c':
    case 'h': return HD_PTX_B16;
    case 'r': return HD_PTX_B32;
    case 'f': return HD_PTX_F32;
    case 'd': return HD_PTX_F64;
    case 'q': return HD_PTX_B128;
    default: return HD_PTX_B64;
    }
}

static bool fits_register(HdPtxLifter *ptx, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind) return true;
    hd_ptx_unsupported(ptx->source, ptx->source->text, "an operand is a structure that fits no register");
    return false;
}

static void bind_operands(HdPtxLifter *ptx, const HdPtxAsm *statement) {
    ptx->numbered.count = 0;
    HD_EACH (operand, &statement->operands) {
        HdPtxSymbol *symbol = operand->letter ? hd_ptx_new_register(ptx, register_type(operand->letter), 1)
                                              : ptx->numbered.items[operand->tied_to];
        HD_PUSH(ptx->arena, &ptx->numbered, symbol);
        /* An output is cleared each time, or one that is written under a predicate would live around loops.
         */
        bool has_value = operand->argument && fits_register(ptx, LLVMTypeOf(operand->argument));
        LLVMBuildStore(ptx->builder, as_type(ptx, has_value ? operand->argument : word(ptx, 0), symbol->type),
                       symbol->storage);
    }
}

/* The call's value: its one output, or a structure of several. */
static Value collect_results(HdPtxLifter *ptx, const HdPtxAsm *statement) {
    LLVMTypeRef type = LLVMTypeOf(statement->call);
    bool several = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    Value result = LLVMGetTypeKind(type) == LLVMVoidTypeKind ? NULL : LLVMGetPoison(type);
    unsigned count = 0;
    for (size_t i = 0; i < statement->operands.count; i++) {
        if (!statement->operands.items[i].is_result) continue;
        LLVMTypeRef field = several ? LLVMStructGetTypeAtIndex(type, count) : type;
        if (!fits_register(ptx, field)) break;
        const HdPtxSymbol *symbol = ptx->numbered.items[i];
        Value value = hd_ptx_reinterpret(
            ptx, LLVMBuildLoad2(ptx->builder, hd_ptx_llvm_type(ptx, symbol->type), symbol->storage, ""),
            field);
        result = several ? LLVMBuildInsertValue(ptx->builder, result, value, count++, "") : value;
    }
    return result;
}

/* Moves all that precedes the call into a block of its own, which takes over the predecessors and is left
 * open, with the builder at its end. */
static void open_before(HdPtxLifter *ptx, Value call) {
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call),
                      head = LLVMInsertBasicBlockInContext(ptx->context, rest, "");
    LLVMSetCurrentDebugLocation2(ptx->builder, NULL);
    /* Replacing a block also renames it in its successors' phis, unless it has no terminator to find them by.
     */
    Value terminator = LLVMGetBasicBlockTerminator(rest);
    LLVMInstructionRemoveFromParent(terminator);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(rest), LLVMBasicBlockAsValue(head));
    LLVMPositionBuilderAtEnd(ptx->builder, rest);
    LLVMInsertIntoBuilder(ptx->builder, terminator);
    LLVMPositionBuilderAtEnd(ptx->builder, head);
    for (Value first; (first = LLVMGetFirstInstruction(rest)) != call;) {
        const char *name = hd_arena_format(ptx->arena, "%s", hd_llvm_name(first));
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilderWithName(ptx->builder, first, name);
    }
    LLVMSetCurrentDebugLocation2(ptx->builder, LLVMInstructionGetDebugLoc(call));
}

static void replace_call(HdPtxLifter *ptx, const HdPtxAsm *statement, const HdPtxBody *body) {
    Value call = statement->call;
    open_before(ptx, call);
    bind_operands(ptx, statement);
    hd_ptx_lift_body(ptx, body);
    Value result = collect_results(ptx, statement);
    LLVMBuildBr(ptx->builder, LLVMGetInstructionParent(call));
    if (result) LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
}

static void report(Lifting *lifting, const HdPtxSource *source, HdPlace place, Value template) {
    HdPtxVerdict verdict = lifting->scope_is_spoiled ? HD_PTX_UNSUPPORTED : source->verdict;
    lifting->worst = HD_MAX(lifting->worst, verdict);
    if (hd_map_get(&lifting->reported, template)) return;
    hd_map_put(&lifting->reported, template, template);
    hd_diagnose(place, verdict > lifting->tolerated ? "error" : "warning", "%s: %s",
                verdict == HD_PTX_MALFORMED ? "malformed inline PTX" : "this inline PTX cannot run on a CPU",
                source->message);
    hd_diagnose(hd_ptx_fault_place(source), "note", "here");
}

static void lift_statement(Lifting *lifting, HdPtxAsm *statement) {
    HdPtxLifter *ptx = &lifting->ptx;
    HdPlace place = hd_link_place(ptx->arena, statement->call);
    Value template = LLVMGetCalledValue(statement->call);
    HdPtxScope *before = lifting->scope;
    ptx->source = &statement->source;
    HdPtxBody body = hd_ptx_parse_fragment(ptx->source, &lifting->scope);
    if (!failed(ptx)) replace_call(ptx, statement, &body);
    if (!failed(ptx)) return;
    report(lifting, ptx->source, place, template);
    lifting->scope = before;
    lifting->scope_is_spoiled |= ptx->source->verdict == HD_PTX_UNSUPPORTED;
}

static void lift_function(Lifting *lifting, Value function) {
    HdArena *arena = lifting->ptx.arena;
    HdValues calls = {0};
    HD_EACH_BLOCK (block, function)
        HD_EACH_INSTRUCTION (instruction, block)
            if (hd_llvm_asm_text(instruction).data) HD_PUSH(arena, &calls, instruction);
    bool returns_nothing =
        LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) == LLVMVoidTypeKind;
    hd_ptx_start_function(&lifting->ptx, function, returns_nothing && !LLVMGetFirstUse(function));
    lifting->scope = hd_ptx_new_scope(arena, NULL);
    lifting->scope_is_spoiled = false;
    HD_EACH (call, &calls) lift_statement(lifting, hd_ptx_read_asm(arena, *call));
}

static bool lift_all(LLVMModuleRef module, HdPtxVerdict tolerated) {
    hd_ptx_gather_state(module);
    HdArena arena = {0};
    Lifting lifting = {
        .ptx = hd_ptx_new_lifter(&arena, module), .tolerated = tolerated, .reported = {.arena = &arena}};
    HD_EACH_FUNCTION (function, module) lift_function(&lifting, function);
    LLVMDisposeBuilder(lifting.ptx.builder);
    hd_arena_free(&arena);
    return lifting.worst <= tolerated;
}

bool hd_ptx_lift_inline(LLVMModuleRef module) { return lift_all(module, HD_PTX_SOUND); }
bool hd_ptx_check_inline(LLVMModuleRef module) { return lift_all(module, HD_PTX_UNSUPPORTED); }
