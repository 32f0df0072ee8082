/* In a reducible graph every edge that goes back in reverse post-order closes a loop, so no dominators are
 * needed to find them. */
#include "compiler/simd/flow.h"

typedef HD_VECTOR(HdFlowBlock *) Blocks;

static HdFlowBlock *visit(HdMap *blocks, LLVMBasicBlockRef block, Blocks *post_order) {
    HdFlowBlock *flow = hd_map_get(blocks, block);
    if (flow) return flow;
    flow = HD_NEW(blocks->arena, HdFlowBlock);
    flow->block = block;
    hd_map_put(blocks, block, flow);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = LLVMGetNumSuccessors(terminator); i-- > 0;) {
        HdFlowBlock *successor = visit(blocks, LLVMGetSuccessor(terminator, i), post_order);
        HD_PUSH(blocks->arena, &successor->predecessors, flow);
    }
    HD_PUSH(blocks->arena, post_order, flow);
    return flow;
}

/* Walks back from a latch to the header. An inner loop, found earlier, joins whole through its header. */
static void add_to_loop(HdFlowBlock *header, HdFlowBlock *block) {
    while (block->header) block = block->header;
    if (block == header) return;
    block->header = header;
    HD_EACH (predecessor, &block->predecessors) add_to_loop(header, *predecessor);
}

HdMap hd_flow_analyse(HdArena *arena, LLVMValueRef function) {
    HdMap blocks = {.arena = arena};
    Blocks post_order = {0};
    visit(&blocks, LLVMGetEntryBasicBlock(function), &post_order);
    for (size_t i = 0; i < post_order.count; i++) post_order.items[i]->order = post_order.count - 1 - i;
    HD_EACH (item, &post_order) {
        HdFlowBlock *block = *item;
        HD_EACH (predecessor, &block->predecessors) {
            if ((*predecessor)->order < block->order) {
                block->forward_edges++;
            } else {
                block->is_header = true;
                add_to_loop(block, *predecessor);
            }
        }
    }
    return blocks;
}
