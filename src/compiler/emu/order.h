/* A function's blocks in program order: each after those that lead to it, and each loop in one piece. */
#pragma once

#include "base/map.h"
#include "compiler/llvm/ir.h"

typedef struct {
    LLVMBasicBlockRef block;
    unsigned position;
    unsigned loop_size; /* the blocks, from this one on, of the loop that it heads; 0 if it heads none */
    unsigned visit;     /* for the search */
} HdOrderedBlock;

typedef struct {
    HdOrderedBlock **blocks; /* the reachable ones */
    unsigned count;
    HdMap by_block;
} HdBlockOrder;

HdBlockOrder hd_order_blocks(HdArena *arena, LLVMValueRef function);
/* Whether `block` is in the loop that `header` heads. */
bool hd_order_loop_has(const HdBlockOrder *order, const HdOrderedBlock *header, LLVMBasicBlockRef block);
