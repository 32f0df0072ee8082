/* An inline-asm call as LLVM has it: a template and constraints. */
#pragma once

#include "compiler/llvm/rewrite.h"
#include "compiler/ptx/lifter.h"

/* An operand, in the order of its number in the template. */
typedef struct {
    char letter;           /* of the constraint: r, l, f and so on; 0 if it is tied */
    unsigned tied_to;      /* the output whose register it shares */
    bool is_result;        /* the call returns it */
    LLVMValueRef argument; /* or NULL */
} HdPtxAsmOperand;

typedef struct {
    LLVMValueRef call;
    HD_VECTOR(HdPtxAsmOperand) operands;
    HdPtxSource source; /* the PTX: constants are spelled out, and the other operands are %0, %1 and so on */
} HdPtxAsm;

/* NULL when the instruction is no asm call. */
HdPtxAsm *hd_ptx_read_asm(HdArena *arena, LLVMValueRef instruction);
/* Inlines the functions that hand asm's own state to each other, so that each function has all of it. */
void hd_ptx_gather_state(LLVMModuleRef module);
