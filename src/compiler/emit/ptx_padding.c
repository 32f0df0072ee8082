/* LLVM 19 prints a variable's initial value without the padding that follows an address in it, so that all
 * later members move up. Only a type aligned to more than a word can have such padding. Its value is
 * rewritten as one packed structure, which has every gap as a member. */
#include "compiler/emit/ptx.h"
#include "compiler/link/tables.h"

#include <string.h>

typedef struct {
    HdArena arena;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    HdValues members;
    uint64_t size;
} Packed;

static void pad_to(Packed *packed, uint64_t offset) {
    LLVMTypeRef gap = LLVMArrayType2(LLVMInt8TypeInContext(packed->context), offset - packed->size);
    if (offset > packed->size) HD_PUSH(&packed->arena, &packed->members, LLVMConstNull(gap));
    packed->size = offset;
}

static void pack(Packed *packed, uint64_t offset, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value)) {
        for (unsigned i = 0; i < hd_llvm_member_count(type); i++)
            pack(packed, offset + hd_llvm_member_offset(packed->layout, type, i),
                 LLVMGetAggregateElement(value, i));
        return;
    }
    pad_to(packed, offset);
    HD_PUSH(&packed->arena, &packed->members, value);
    packed->size += LLVMABISizeOfType(packed->layout, type);
}

static void replace_initializer(LLVMModuleRef module, LLVMValueRef old, LLVMValueRef value, HdArena *arena) {
    LLVMValueRef new = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), "",
                                                   LLVMGetPointerAddressSpace(LLVMTypeOf(old)));
    LLVMSetInitializer(new, value);
    LLVMSetLinkage(new, LLVMGetLinkage(old));
    LLVMSetAlignment(new, hd_variable_alignment(old));
    LLVMSetGlobalConstant(new, LLVMIsGlobalConstant(old));
    LLVMSetExternallyInitialized(new, LLVMIsExternallyInitialized(old));
    const char *name = hd_arena_format(arena, "%s", hd_llvm_name(old));
    LLVMReplaceAllUsesWith(old, new);
    LLVMDeleteGlobal(old);
    LLVMSetValueName2(new, name, strlen(name));
}

void hd_ptx_spell_out_padding(LLVMModuleRef module) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    HD_EACH_GLOBAL (variable, module) {
        LLVMValueRef value = LLVMGetInitializer(variable);
        if (!value || !(LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value)) ||
            LLVMABIAlignmentOfType(layout, LLVMTypeOf(value)) <= sizeof(uint64_t))
            continue;
        Packed packed = {.context = LLVMGetModuleContext(module), .layout = layout};
        pack(&packed, 0, value);
        pad_to(&packed, LLVMABISizeOfType(layout, LLVMTypeOf(value)));
        value = LLVMConstStructInContext(packed.context, packed.members.items, packed.members.count, true);
        replace_initializer(module, variable, value, &packed.arena);
        hd_arena_free(&packed.arena);
    }
}
