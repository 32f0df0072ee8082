/* Bourdoncle's weak topological order ("Efficient chaotic iteration strategies with widenings", 1993): find
 * the strongly connected components, take the head out of each, and order the rest of it the same way. It
 * needs no dominators, and irreducible loops are like any other. The order is built from its end. */
#include "compiler/emu/order.h"

#include <limits.h>

enum { UNVISITED = 0, PLACED = INT_MAX };

typedef struct {
    HdArena *arena;
    HdMap by_block;
    HD_VECTOR(HdOrderedBlock *) stack, reversed;
    unsigned visits;
} Search;

static unsigned visit(Search *search, HdOrderedBlock *node);

/* Returns the earliest visit that the node's successors lead back to. */
static unsigned visit_successors(Search *search, const HdOrderedBlock *node) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    unsigned earliest = PLACED;
    for (unsigned i = LLVMGetNumSuccessors(terminator); i-- > 0;) {
        HdOrderedBlock *next = hd_map_get(&search->by_block, LLVMGetSuccessor(terminator, i));
        unsigned reached = next->visit == UNVISITED ? visit(search, next) : next->visit;
        earliest = HD_MIN(earliest, reached);
    }
    return earliest;
}

static unsigned visit(Search *search, HdOrderedBlock *node) {
    unsigned own = node->visit = ++search->visits;
    size_t depth = search->stack.count;
    HD_PUSH(search->arena, &search->stack, node);
    unsigned earliest = visit_successors(search, node);
    if (earliest < own) return earliest;

    while (search->stack.count > depth) search->stack.items[--search->stack.count]->visit = UNVISITED;
    node->visit = PLACED;
    if (earliest == own) {
        size_t before = search->reversed.count;
        visit_successors(search, node);
        node->loop_size = (unsigned)(search->reversed.count - before) + 1;
    }
    HD_PUSH(search->arena, &search->reversed, node);
    return PLACED;
}

HdBlockOrder hd_order_blocks(HdArena *arena, LLVMValueRef function) {
    Search search = {.arena = arena, .by_block = {.arena = arena}};
    HD_EACH_BLOCK (block, function) {
        HdOrderedBlock node = {.block = block, .position = UINT_MAX};
        hd_map_put(&search.by_block, block, hd_arena_copy(arena, &node, sizeof node));
    }
    visit(&search, hd_map_get(&search.by_block, LLVMGetEntryBasicBlock(function)));

    unsigned count = (unsigned)search.reversed.count;
    HdBlockOrder order = {HD_NEW_ARRAY(arena, HdOrderedBlock *, count), count, search.by_block};
    for (unsigned i = 0; i < count; i++) {
        order.blocks[i] = search.reversed.items[count - 1 - i];
        order.blocks[i]->position = i;
    }
    return order;
}

bool hd_order_loop_has(const HdBlockOrder *order, const HdOrderedBlock *header, LLVMBasicBlockRef block) {
    const HdOrderedBlock *node = hd_map_get(&order->by_block, block);
    return node->position - header->position < header->loop_size;
}
