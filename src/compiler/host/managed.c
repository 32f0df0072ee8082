/* On the host, clang makes of a __managed__ variable what it makes of any device variable: a shadow whose
 * address only names it. The header puts these shadows in a section of their own, which marks declarations
 * too. Each constant that holds such an address is rebuilt from instructions, on a call to the runtime. */
#include "compiler/host/managed.h"

#include "base/text.h"
#include "compiler/host/lookup.h"

#define MANAGED_SECTION "heddle.managed"
#define ADDRESS_FUNCTION "__heddle_managed_address"

typedef struct {
    HdArena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
} Redirection;

static bool is_managed(LLVMValueRef value) {
    const char *section = LLVMIsAGlobalVariable(value) ? LLVMGetSection(value) : NULL;
    return section && hd_equal(section, MANAGED_SECTION);
}

static bool holds_managed(LLVMValueRef value) {
    if (!value || !LLVMIsAConstant(value)) return false;
    if (LLVMIsAGlobalValue(value)) return is_managed(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (holds_managed(LLVMGetOperand(value, i))) return true;
    return false;
}

static LLVMValueRef rebuild(const Redirection *redirection, LLVMValueRef constant) {
    if (!holds_managed(constant)) return constant;
    if (is_managed(constant))
        return hd_host_call_lookup(redirection->builder, ADDRESS_FUNCTION, &constant, 1);
    LLVMBuilderRef builder = redirection->builder;
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *parts = HD_NEW_ARRAY(redirection->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) parts[i] = rebuild(redirection, LLVMGetOperand(constant, i));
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
static LLVMValueRef rebuild_incoming(const Redirection *redirection, LLVMValueRef phi, unsigned index) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
    for (unsigned i = 0; i < index; i++)
        if (LLVMGetIncomingBlock(phi, i) == from) return LLVMGetOperand(phi, i);
    LLVMPositionBuilderBefore(redirection->builder, LLVMGetBasicBlockTerminator(from));
    return rebuild(redirection, LLVMGetOperand(phi, index));
}

static void redirect_operands(const Redirection *redirection, LLVMValueRef instruction) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!holds_managed(operand)) continue;
        LLVMPositionBuilderBefore(redirection->builder, instruction);
        LLVMSetOperand(instruction, i,
                       LLVMIsAPHINode(instruction) ? rebuild_incoming(redirection, instruction, i)
                                                   : rebuild(redirection, operand));
    }
}

/* Initial values, such as that of `int *all[] = {&a, &b}`, are stored once the variables are registered. */
static void redirect_initial_values(const Redirection *redirection) {
    LLVMValueRef constructor = LLVMGetNamedFunction(redirection->module, "__cuda_module_ctor");
    if (!constructor) return;
    LLVMPositionBuilderBefore(redirection->builder,
                              LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(constructor)));
    LLVMSetCurrentDebugLocation2(redirection->builder, NULL);
    HD_EACH_GLOBAL (global, redirection->module) {
        const char *name = hd_llvm_name(global);
        if (hd_starts_with(name, "llvm.") || hd_starts_with(name, "__clang_") ||
            !holds_managed(LLVMGetInitializer(global)))
            continue;
        LLVMSetGlobalConstant(global, false);
        LLVMBuildStore(redirection->builder, rebuild(redirection, LLVMGetInitializer(global)), global);
    }
}

void hd_host_redirect_managed(HdArena *arena, LLVMModuleRef module) {
    HdValues shadows = {0}, users = {0};
    HD_EACH_GLOBAL (global, module)
        if (is_managed(global)) HD_PUSH(arena, &shadows, global);
    if (!shadows.count) return;

    HD_EACH_FUNCTION (function, module) {
        if (hd_equal(hd_llvm_name(function), "__cuda_register_globals")) continue;
        HD_EACH_BLOCK (block, function)
            HD_EACH_INSTRUCTION (instruction, block) HD_PUSH(arena, &users, instruction);
    }
    Redirection redirection = {arena, module, LLVMCreateBuilderInContext(LLVMGetModuleContext(module))};
    HD_EACH (user, &users) redirect_operands(&redirection, *user);
    redirect_initial_values(&redirection);
    LLVMDisposeBuilder(redirection.builder);
    HD_EACH (shadow, &shadows) LLVMSetSection(*shadow, "");
    hd_llvm_verify(module, "redirecting managed variables");
}
