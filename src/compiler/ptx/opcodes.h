/* The table of forms.h as data, and the search for an instruction's form. */
#pragma once

#include "compiler/ptx/syntax.h"

#include <llvm-c/Types.h>

struct HdPtxLifter;

typedef enum { HD_PTX_PURE, HD_PTX_HALVES, HD_PTX_EFFECT } HdPtxFormKind;

typedef struct HdPtxForm {
    const char *opcodes, *types, *modifiers, *operands;
    HdPtxFormKind kind;
    LLVMValueRef (*lift)(struct HdPtxLifter *ptx);
} HdPtxForm;

extern const HdPtxForm hd_ptx_forms[];
extern const size_t hd_ptx_form_count;

/* NULL when none fits. */
const HdPtxForm *hd_ptx_find_form(const HdPtxStatement *instruction);
/* Records the fault of an instruction that has no form. */
void hd_ptx_explain_missing_form(HdPtxSource *source, HdPtxToken opcode, const HdPtxToken *words,
                                 unsigned count);
/* The item after the first in a list that spaces part; "" after the last. */
const char *hd_ptx_next_item(const char *list);
