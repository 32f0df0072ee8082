/* What the files of this folder share. */
#pragma once

#include "abi/probes.h"
#include "base/text.h"
#include "compiler/llvm/rewrite.h"

/* The table, while it grows. */
typedef struct {
    HdArena *arena;
    HdText root, strings;
    HD_VECTOR(HdProbe) probes;
    HD_VECTOR(HdProbeWork) work;
    HdProbePlace place; /* the latest that was known */
} HdProbeDraft;

/* table.c */
void hd_count_begin(HdProbeDraft *draft, HdArena *arena);
/* Moves the draft to the instruction's line in the user's own code, if it has one. */
void hd_count_visit(HdProbeDraft *draft, LLVMValueRef instruction);
void hd_count_name_variable(HdProbeDraft *draft, LLVMValueRef variable, HdProbe *probe);
/* Adds to the present line's share of the block whose work starts at `first`. */
void hd_count_add_work(HdProbeDraft *draft, size_t first, HdWorkKind kind, uint32_t amount);
HdBytes hd_count_finish(HdProbeDraft *draft, uint32_t registers);

/* operations.c: adds all of an instruction's work but its accesses. */
void hd_count_operation(HdProbeDraft *draft, size_t first, LLVMValueRef instruction);

/* registers.c */
uint32_t hd_count_registers(HdArena *arena, LLVMValueRef function);
