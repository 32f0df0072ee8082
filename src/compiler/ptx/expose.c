/* Asm text can name the program's variables and functions, and declare variables of its own, none of which
 * LLVM sees. So each becomes the operand of an empty asm statement: then it is kept, and has its place in the
 * image's tables, like any that the code uses. */
#include "compiler/ptx/asm.h"
#include "compiler/ptx/build.h"
#include "compiler/ptx/ptx.h"

static void expose(HdPtxLifter *ptx, Value global) {
    Value pointer = LLVMConstPointerCast(global, pointer_type(ptx));
    hd_llvm_call_asm(ptx->builder, LLVMVoidTypeInContext(ptx->context), "", "l", &pointer, 1, true);
}

static void expose_declared(HdPtxLifter *ptx, const HdPtxStatement *declaration) {
    HD_EACH (variable, &declaration->variables) {
        if (variable->space >= HD_PTX_LOCAL || variable->linkage == HD_PTX_EXTERN) continue;
        const HdPtxSymbol *symbol = hd_ptx_declare(ptx, declaration->scope, variable, NULL);
        if (!failed(ptx)) expose(ptx, symbol->storage);
    }
}

/* A register that has the name of a variable keeps that variable too, which does no harm. */
static void expose_named(HdPtxLifter *ptx, const HdPtxStatement *instruction) {
    HD_EACH (operand, &instruction->operands) {
        if (!operand->name) continue;
        Value global = LLVMGetNamedGlobal(ptx->module, operand->name);
        if (!global && hd_equal(instruction->opcode, "call"))
            global = LLVMGetNamedFunction(ptx->module, operand->name);
        if (global && !LLVMIsDeclaration(global)) expose(ptx, global);
    }
}

static Value expose_statement(LLVMBuilderRef builder, Value call, void *unused) {
    (void)unused;
    HdArena arena = {0};
    HdPtxAsm *statement = hd_ptx_read_asm(&arena, call);
    if (!statement) return NULL;
    LLVMModuleRef module = hd_llvm_module_of(call);
    HdPtxLifter ptx = {.arena = &arena,
                       .source = &statement->source,
                       .module = module,
                       .context = LLVMGetModuleContext(module),
                       .builder = builder,
                       .function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))};
    HdPtxScope *scope = hd_ptx_new_scope(&arena, NULL);
    HdPtxBody body = hd_ptx_parse_fragment(ptx.source, &scope);
    /* A fault is reported when the statement is lifted. It may only be an instruction that a GPU has. */
    HD_EACH (item, &body) {
        expose_declared(&ptx, *item);
        if ((*item)->kind == HD_PTX_INSTRUCTION) expose_named(&ptx, *item);
    }
    hd_arena_free(&arena);
    return NULL;
}

void hd_ptx_expose_symbols(LLVMModuleRef module) { hd_llvm_rewrite(module, expose_statement, NULL); }
