/* Values that outlive their region. */
#pragma once

#include "compiler/simd/passes.h"

HdSlot *hd_new_slot(HdKernelIr *kernel, LLVMTypeRef type, HdShape shape);
HdNode *hd_build_get(HdCursor at, HdSlot *slot);
void hd_build_set(HdCursor at, HdSlot *slot, HdNode *value);

/* Mends each use of a value that another region made, or that lives in a slot. */
void hd_connect_regions(HdKernelIr *kernel);
