/* Branches, calls and ends.
 *
 * Between lifted functions a scalar is an integer of its size, whatever its declared type, and an array is a
 * pointer to the caller's .param variable. An array that is returned is the first such pointer. */
#include "compiler/llvm/rewrite.h"
#include "compiler/ptx/instructions.h"

#include <string.h>

/* After a terminator: what follows is reached only through a label. */
static Value start_unreached_block(HdPtxLifter *ptx) {
    LLVMPositionBuilderAtEnd(ptx->builder, hd_ptx_new_block(ptx));
    return NULL;
}

static const HdPtxStatement *find_label(HdPtxLifter *ptx, const HdPtxScope *scope,
                                        const HdPtxOperand *operand, HdPtxStatementKind kind) {
    const HdPtxStatement *label = NULL;
    for (; scope && operand->kind == HD_PTX_OPERAND_NAME && !label; scope = scope->parent)
        label = hd_map_get(&scope->labels, hd_ptx_key(operand->name, strlen(operand->name)));
    if (label && label->source == ptx->source && label->kind == kind) return label;
    if (is_inline(ptx) && operand->name)
        hd_ptx_unsupported(ptx->source, operand->at, "the label '%s' is not in this asm statement",
                           operand->name);
    hd_ptx_malformed(ptx->source, operand->at, "expected %s that is in scope",
                     kind == HD_PTX_LABEL ? "a label" : "a list of labels");
    return NULL;
}

/* NULL after a fault. */
static LLVMBasicBlockRef target_of(HdPtxLifter *ptx, const HdPtxScope *scope, const HdPtxOperand *operand) {
    const HdPtxStatement *label = find_label(ptx, scope, operand, HD_PTX_LABEL);
    return label ? hd_map_get(&ptx->blocks, label) : NULL;
}

Value hd_ptx_lift_branch(HdPtxLifter *ptx) {
    LLVMBasicBlockRef target = target_of(ptx, ptx->statement->scope, ptx->sources[0]);
    if (target) LLVMBuildBr(ptx->builder, target);
    return start_unreached_block(ptx);
}

/* An index past the list traps. */
Value hd_ptx_lift_branch_by_index(HdPtxLifter *ptx) {
    const HdPtxStatement *list = find_label(ptx, ptx->statement->scope, ptx->sources[1], HD_PTX_TARGETS);
    if (!list) return NULL;
    LLVMBasicBlockRef past_list = hd_ptx_new_block(ptx);
    Value dispatch = LLVMBuildSwitch(ptx->builder, ptx->in[0], past_list, list->operands.count);
    for (size_t i = 0; i < list->operands.count; i++) {
        LLVMBasicBlockRef target = target_of(ptx, list->scope, &list->operands.items[i]);
        if (target) LLVMAddCase(dispatch, word(ptx, i), target);
    }
    LLVMPositionBuilderAtEnd(ptx->builder, past_list);
    return hd_ptx_lift_trap(ptx);
}

Value hd_ptx_lift_ret(HdPtxLifter *ptx) {
    if (!is_inline(ptx)) LLVMBuildBr(ptx->builder, ptx->return_block);
    else hd_ptx_unsupported(ptx->source, ptx->statement->at, "'ret' is not supported in inline asm");
    return start_unreached_block(ptx);
}

/* IR cannot say "leave the kernel" in a function. There it stays asm, to be lifted after inlining. */
Value hd_ptx_lift_exit(HdPtxLifter *ptx) {
    if (ptx->is_kernel) {
        LLVMBuildRetVoid(ptx->builder);
        return start_unreached_block(ptx);
    }
    if (is_inline(ptx))
        hd_ptx_unsupported(ptx->source, ptx->statement->at,
                           "'exit' is not supported in a function that cannot be inlined");
    return hd_llvm_call_asm(ptx->builder, LLVMVoidTypeInContext(ptx->context), "exit;", "", NULL, 0, true);
}

Value hd_ptx_lift_trap(HdPtxLifter *ptx) { return INTRINSIC(ptx, TRAP, NULL); }
Value hd_ptx_lift_nanosleep(HdPtxLifter *ptx) { return INTRINSIC(ptx, SLEEP, ptx->in[0]); }

static bool is_parameter(const HdPtxSymbol *symbol) { return symbol && symbol->space == HD_PTX_PARAMETER; }

/* A constant has 64 bits until the callee says otherwise. */
static Value read_argument(HdPtxLifter *ptx, const HdPtxOperand *operand, LLVMTypeRef wanted) {
    const HdPtxSymbol *symbol = hd_ptx_symbol_of(ptx, operand);
    if (is_parameter(symbol))
        return symbol->is_array ? symbol->storage
                                : LLVMBuildLoad2(ptx->builder, integer_type(ptx, bits_of(symbol->type)),
                                                 symbol->storage, "");
    if (symbol && symbol->space == HD_PTX_REGISTER)
        return as_bits(ptx, hd_ptx_read(ptx, operand, symbol->type), symbol->type);
    if (!wanted)
        hd_ptx_unsupported(ptx->source, operand->at, "an argument of an indirect call must be a variable");
    bool is_word = wanted == integer_type(ptx, 32) || wanted == hd_ptx_llvm_type(ptx, HD_PTX_F32);
    return hd_ptx_read(ptx, operand, is_word ? HD_PTX_B32 : HD_PTX_B64);
}

static bool is_scalar(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
           kind == LLVMPointerTypeKind;
}

typedef struct {
    const HdPtxOperand *result, *callee; /* the first may be NULL */
    HdPtxOperands arguments;
} Call;

/* call (result)?, callee, (arguments)?, prototype? */
static Call sort_operands(HdPtxLifter *ptx) {
    const HdPtxOperand **next = ptx->sources;
    Call call = {0};
    if ((*next)->kind == HD_PTX_OPERAND_LIST && next[1]) {
        if ((*next)->items.count > 1)
            hd_ptx_unsupported(ptx->source, (*next)->at, "a function has one result at most");
        call.result = (*next++)->items.items;
    }
    call.callee = *next++;
    if (*next && (*next)->kind == HD_PTX_OPERAND_LIST) call.arguments = (*next)->items;
    return call;
}

/* The system calls are intrinsics. That of assert has a fifth argument, the size of a character. */
static Value direct_callee(HdPtxLifter *ptx, Call *call) {
    static const HdIntrinsic services[] = {HD_INTRINSIC_PRINTF, HD_INTRINSIC_MALLOC, HD_INTRINSIC_FREE,
                                           HD_INTRINSIC_ASSERT_FAIL};
    const HdPtxSymbol *symbol = hd_ptx_symbol_of(ptx, call->callee);
    Value function = symbol ? LLVMIsAFunction(symbol->storage) : NULL;
    int service = function && LLVMIsDeclaration(function)
                      ? hd_ptx_find_word("vprintf|malloc|free|__assertfail", call->callee->name)
                      : -1;
    if (service < 0) return function;
    call->arguments.count = HD_MIN(call->arguments.count, 4);
    return hd_llvm_declare_intrinsic(ptx->module, services[service]);
}

static void write_result(HdPtxLifter *ptx, const HdPtxOperand *operand, const HdPtxSymbol *symbol,
                         Value value) {
    if (!is_scalar(LLVMTypeOf(value)))
        hd_ptx_malformed(ptx->source, operand->at, "the function has no such result");
    else if (is_parameter(symbol))
        LLVMBuildStore(ptx->builder, as_bits(ptx, value, symbol->type), symbol->storage);
    else hd_ptx_write(ptx, operand, symbol ? symbol->type : HD_PTX_B32, value);
}

Value hd_ptx_lift_call(HdPtxLifter *ptx) {
    Call call = sort_operands(ptx);
    Value callee = direct_callee(ptx, &call);
    const HdPtxSymbol *result = call.result ? hd_ptx_symbol_of(ptx, call.result) : NULL;
    unsigned first = is_parameter(result) && result->is_array, count = first + call.arguments.count;
    if (callee && LLVMCountParams(callee) != count) {
        hd_ptx_malformed(ptx->source, call.callee->at, "this call does not fit the declaration of '%s'",
                         call.callee->name);
        return NULL;
    }
    Value *arguments = HD_NEW_ARRAY(ptx->arena, Value, count);
    LLVMTypeRef *types = HD_NEW_ARRAY(ptx->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count && !failed(ptx); i++) {
        const HdPtxOperand *operand = i < first ? call.result : &call.arguments.items[i - first];
        LLVMTypeRef wanted = callee ? LLVMTypeOf(LLVMGetParam(callee, i)) : NULL;
        Value argument = read_argument(ptx, operand, wanted);
        types[i] = wanted ? wanted : LLVMTypeOf(argument);
        if (is_scalar(types[i])) arguments[i] = hd_ptx_reinterpret(ptx, argument, types[i]);
        else hd_ptx_unsupported(ptx->source, operand->at, "a structure cannot be passed from inline asm");
    }
    LLVMTypeRef returned =
        result && !first ? integer_type(ptx, bits_of(result->type)) : LLVMVoidTypeInContext(ptx->context);
    if (failed(ptx)) return NULL;
    LLVMTypeRef type =
        callee ? LLVMGlobalGetValueType(callee) : LLVMFunctionType(returned, types, count, false);
    if (!callee) callee = hd_ptx_from_space(ptx, hd_ptx_read(ptx, call.callee, HD_PTX_U64), HD_PTX_GENERIC);
    Value value = LLVMBuildCall2(ptx->builder, type, callee, arguments, count, "");
    if (call.result && !first) write_result(ptx, call.result, result, value);
    return NULL;
}
