/* The control-flow graph of a reducible LLVM function, with its loops. */
#pragma once

#include "base/map.h"
#include "compiler/llvm/ir.h"

typedef struct HdFlowBlock {
    LLVMBasicBlockRef block;
    unsigned order;             /* in reverse post-order */
    unsigned forward_edges;     /* that lead here, not counting back edges */
    bool is_header;             /* of a loop */
    struct HdFlowBlock *header; /* of the innermost loop around it, not counting a header's own; or NULL */
    HD_VECTOR(struct HdFlowBlock *) predecessors;
} HdFlowBlock;

/* Maps each reachable LLVMBasicBlockRef to its HdFlowBlock. */
HdMap hd_flow_analyse(HdArena *arena, LLVMValueRef function);
