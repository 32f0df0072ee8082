#include "compiler/llvm/redirect.h"

bool hd_redirection_touches(const HdRedirection *redirection, LLVMValueRef value) {
    if (!value || !LLVMIsAConstant(value)) return false;
    if (LLVMIsAGlobalValue(value)) return redirection->applies_to(value, redirection->context);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (hd_redirection_touches(redirection, LLVMGetOperand(value, i))) return true;
    return false;
}

LLVMValueRef hd_redirect_constant(const HdRedirection *redirection, LLVMValueRef constant) {
    if (!hd_redirection_touches(redirection, constant)) return constant;
    if (LLVMIsAGlobalValue(constant))
        return redirection->build_address(redirection->builder, constant, redirection->context);
    LLVMBuilderRef builder = redirection->builder;
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *parts = HD_NEW_ARRAY(redirection->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = hd_redirect_constant(redirection, LLVMGetOperand(constant, i));
    if (LLVMIsAConstantExpr(constant)) {
        LLVMOpcode opcode = LLVMGetConstOpcode(constant);
        if (opcode == LLVMGetElementPtr)
            return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), parts[0], parts + 1,
                                 count - 1, "");
        return count == 1 ? LLVMBuildCast(builder, opcode, parts[0], LLVMTypeOf(constant), "")
                          : LLVMBuildBinOp(builder, opcode, parts[0], parts[1], "");
    }
    LLVMValueRef aggregate = constant;
    for (unsigned i = 0; i < count; i++)
        if (LLVMIsAInstruction(parts[i]))
            aggregate = LLVMBuildInsertValue(builder, aggregate, parts[i], i, "");
    return aggregate;
}

/* A phi may list a block more than once, and must then get the same value each time. */
static LLVMValueRef rebuild_incoming(const HdRedirection *redirection, LLVMValueRef phi, unsigned index) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
    for (unsigned i = 0; i < index; i++)
        if (LLVMGetIncomingBlock(phi, i) == from) return LLVMGetOperand(phi, i);
    LLVMPositionBuilderBefore(redirection->builder, LLVMGetBasicBlockTerminator(from));
    return hd_redirect_constant(redirection, LLVMGetOperand(phi, index));
}

static void redirect_operands(const HdRedirection *redirection, LLVMValueRef instruction) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!hd_redirection_touches(redirection, operand)) continue;
        LLVMPositionBuilderBefore(redirection->builder, instruction);
        LLVMSetOperand(instruction, i,
                       LLVMIsAPHINode(instruction) ? rebuild_incoming(redirection, instruction, i)
                                                   : hd_redirect_constant(redirection, operand));
    }
}

void hd_redirect_in_function(const HdRedirection *redirection, LLVMValueRef function) {
    HdValues users = {0}; /* listed first, since what is built may name the globals again */
    HD_EACH_BLOCK (block, function)
        HD_EACH_INSTRUCTION (instruction, block) HD_PUSH(redirection->arena, &users, instruction);
    HD_EACH (user, &users) redirect_operands(redirection, *user);
}
