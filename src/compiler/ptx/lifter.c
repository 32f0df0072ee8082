/* Lifts a body statement by statement. What all instructions have in common is done here, as their forms say:
 * counting and reading the operands, the predicate, packed halves, and writing the result. */
#include "compiler/ptx/build.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

HdPtxLifter hd_ptx_new_lifter(HdArena *arena, LLVMModuleRef module) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    return (HdPtxLifter){
        .arena = arena, .module = module, .context = context, .builder = LLVMCreateBuilderInContext(context)};
}

void hd_ptx_start_function(HdPtxLifter *ptx, Value function, bool is_kernel) {
    ptx->function = function;
    ptx->is_kernel = is_kernel;
    ptx->carry = NULL;
}

/* Blocks keep the order of the text, which is how the engines tell where lanes meet again. */
LLVMBasicBlockRef hd_ptx_new_block(HdPtxLifter *ptx) {
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(ptx->context, "");
    LLVMInsertExistingBasicBlockAfterInsertBlock(ptx->builder, block);
    return block;
}

int hd_ptx_choice(const HdPtxLifter *ptx, const char *list) {
    HD_EACH (modifier, &ptx->statement->modifiers) {
        int index = hd_ptx_find_word(list, *modifier);
        if (index >= 0) return index;
    }
    return -1;
}

HdPtxSpace hd_ptx_space(const HdPtxLifter *ptx) {
    HD_EACH (modifier, &ptx->statement->modifiers)
        if (hd_ptx_space_named(*modifier)) return hd_ptx_space_named(*modifier);
    return HD_PTX_GENERIC;
}

Value hd_ptx_call_devlib(HdPtxLifter *ptx, const char *name, LLVMTypeRef result, const Value *arguments) {
    LLVMTypeRef parameters[HD_PTX_MAX_SOURCES];
    unsigned count = 0;
    for (; arguments[count]; count++) parameters[count] = LLVMTypeOf(arguments[count]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    name = hd_arena_format(ptx->arena, HD_INTRINSIC_PREFIX "%s", name);
    Value function = LLVMGetNamedFunction(ptx->module, name);
    if (!function) function = LLVMAddFunction(ptx->module, name, type);
    return LLVMBuildCall2(ptx->builder, type, function, (Value *)arguments, count, "");
}

static bool is_marked(const char *item, char mark) { return memchr(item, mark, strcspn(item, " ")); }

/* The type that an item of a form's operands gives, or HD_PTX_NOT_TYPE. */
static HdPtxType type_of_item(const HdPtxLifter *ptx, const char *item) {
    item += *item == '=';
    if (*item >= 'T' && *item <= 'V') return type_at(ptx, *item - 'T');
    if (*item == 'W') return hd_ptx_type_of(hd_ptx_types[ptx->type].class, 2 * bits_of(ptx->type));
    return hd_ptx_type_named(hd_arena_string(ptx->arena, item, strcspn(item, " ?|")));
}

static void check_operand_count(HdPtxLifter *ptx) {
    const HdPtxStatement *statement = ptx->statement;
    size_t least = 0, most = 0, count = statement->operands.count;
    for (const char *item = statement->form->operands; *item; item = hd_ptx_next_item(item)) {
        least += *item != '.' && !is_marked(item, '?');
        most = *item == '.' ? HD_PTX_MAX_SOURCES : most + 1;
    }
    if (count >= least && count <= most) return;
    const char *bound = least == most ? "" : count < least ? "at least " : "at most ";
    size_t wanted = count < least ? least : most;
    hd_ptx_malformed(ptx->source, count > most ? statement->operands.items[most].at : statement->at,
                     "this '%s' takes %s%zu operand%s, not %zu", statement->opcode, bound, wanted,
                     wanted == 1 ? "" : "s", count);
}

static Value read_source(HdPtxLifter *ptx, const char *item, const HdPtxOperand *operand) {
    if (*item == '[') return hd_ptx_address(ptx, operand, hd_ptx_space(ptx));
    if (*item == '#') return hd_ptx_constant(ptx, operand, HD_PTX_U32);
    HdPtxType type = type_of_item(ptx, item);
    return type == HD_PTX_NOT_TYPE ? NULL : hd_ptx_read(ptx, operand, type);
}

static void read_operands(HdPtxLifter *ptx) {
    const char *item = ptx->statement->form->operands;
    unsigned count = 0;
    HD_EACH (operand, &ptx->statement->operands) {
        if (operand->partner && !is_marked(item, '|'))
            hd_ptx_malformed(ptx->source, operand->partner->at, "this instruction has no second result");
        if (*item == '=') {
            ptx->destination = operand;
        } else {
            ptx->sources[count] = operand;
            ptx->in[count++] = read_source(ptx, item, operand);
        }
        item = hd_ptx_next_item(item);
    }
}

static Value lift_by_halves(HdPtxLifter *ptx) {
    Value whole[HD_PTX_MAX_SOURCES], halves[2];
    memcpy(whole, ptx->in, sizeof whole);
    ptx->type = element_of(ptx->type);
    for (unsigned half = 0; half < 2; half++) {
        for (unsigned i = 0; whole[i]; i++) ptx->in[i] = part_of(ptx, whole[i], half, 16);
        halves[half] = ptx->statement->form->lift(ptx);
    }
    return join(ptx, halves, 2);
}

static void lift_operation(HdPtxLifter *ptx) {
    const HdPtxForm *form = ptx->statement->form;
    check_operand_count(ptx);
    if (!failed(ptx)) read_operands(ptx);
    if (failed(ptx)) return;
    Value result =
        form->kind == HD_PTX_HALVES && is_packed(ptx->type) ? lift_by_halves(ptx) : form->lift(ptx);
    if (result && ptx->destination)
        hd_ptx_write(ptx, ptx->destination, type_of_item(ptx, form->operands), result);
}

static void lift_instruction(HdPtxLifter *ptx) {
    const HdPtxStatement *statement = ptx->statement;
    ptx->type = statement->types.count ? type_at(ptx, 0) : HD_PTX_B32;
    ptx->destination = NULL;
    memset(ptx->sources, 0, sizeof ptx->sources);
    memset(ptx->in, 0, sizeof ptx->in);
    ptx->guard = statement->guard ? hd_ptx_read(ptx, statement->guard, HD_PTX_PRED) : NULL;
    LLVMBasicBlockRef after = NULL;
    if (ptx->guard && statement->form->kind == HD_PTX_EFFECT) {
        after = hd_ptx_new_block(ptx);
        LLVMBasicBlockRef guarded = hd_ptx_new_block(ptx);
        LLVMBuildCondBr(ptx->builder, ptx->guard, guarded, after);
        LLVMPositionBuilderAtEnd(ptx->builder, guarded);
        ptx->guard = NULL;
    }
    lift_operation(ptx);
    if (!after) return;
    LLVMBuildBr(ptx->builder, after);
    LLVMPositionBuilderAtEnd(ptx->builder, after);
}

static void lift_label(HdPtxLifter *ptx) {
    LLVMBasicBlockRef block = hd_map_get(&ptx->blocks, ptx->statement);
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(ptx->builder));
    LLVMBuildBr(ptx->builder, block);
    LLVMPositionBuilderAtEnd(ptx->builder, block);
}

static void lift_declaration(HdPtxLifter *ptx) {
    HD_EACH (variable, &ptx->statement->variables) hd_ptx_declare(ptx, ptx->statement->scope, variable, NULL);
}

void hd_ptx_lift_body(HdPtxLifter *ptx, const HdPtxBody *body) {
    ptx->blocks = (HdMap){.arena = ptx->arena};
    HD_EACH (statement, body)
        if ((*statement)->kind == HD_PTX_LABEL) hd_map_put(&ptx->blocks, *statement, hd_ptx_new_block(ptx));
    for (size_t i = 0; i < body->count && !failed(ptx); i++) {
        ptx->statement = body->items[i];
        if (ptx->subprogram)
            LLVMSetCurrentDebugLocation2(ptx->builder,
                                         LLVMDIBuilderCreateDebugLocation(ptx->context, ptx->statement->line,
                                                                          0, ptx->subprogram, NULL));
        switch (ptx->statement->kind) {
        case HD_PTX_INSTRUCTION: lift_instruction(ptx); break;
        case HD_PTX_DECLARATION: lift_declaration(ptx); break;
        case HD_PTX_LABEL: lift_label(ptx); break;
        case HD_PTX_TARGETS: break;
        }
    }
}
