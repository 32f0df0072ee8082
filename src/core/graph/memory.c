/* The memory of graphs. An allocation node gets its block when it is made, since its address must not change,
 * and holds it for as long as any copy of the node exists. Launches only say when the block is live. */
#include "core/graph/graph.h"

HdPoolBlock *hd_graph_memory_block(HdGraphMemory memory) {
    return hd_object_find(memory.block, hd_pool_block_destroy);
}

void hd_graph_memory_hold(HdGraphMemory memory, int change) {
    HdPoolBlock *block = hd_graph_memory_block(memory);
    if (block) hd_pool_block_hold(block, change);
}

static HdGraphMemory memory_of(const HdPoolBlock *block) {
    return (HdGraphMemory){block->object.handle, block->address, block->bytes};
}

static HdStatus take(HdContext *context, size_t bytes, HdPoolBlock **out) {
    HdPool *pool;
    HD_TRY(hd_pool_of(context, HD_POOL_OF_GRAPHS, &pool));
    return hd_pool_take(pool, bytes, NULL, out);
}

static HdStatus add_node(HdGraph *graph, enum cudaGraphNodeType type, const HdPoolBlock *block,
                         const cudaGraphNode_t *dependencies, size_t count, HdNode **out) {
    if (graph->is_owned) return cudaErrorNotSupported;
    HdContext *context = block->object.context;
    HdWork work = {.type = type, .context = context, .resets = context->resets, .memory = memory_of(block)};
    return hd_graph_add(graph, &work, dependencies, count, out);
}

/* The graph's newest node that allocates or frees the block, or NULL. */
static const HdNode *last_to_touch(const HdGraph *graph, const HdPoolBlock *block) {
    for (size_t i = graph->nodes.count; i--;) {
        const HdWork *work = &graph->nodes.items[i]->work;
        bool touches = work->type == cudaGraphNodeTypeMemAlloc || work->type == cudaGraphNodeTypeMemFree;
        if (touches && work->memory.block == block->object.handle) return graph->nodes.items[i];
    }
    return NULL;
}

/* A block of the graph's own that a marked node has freed. */
static HdPoolBlock *find_freed(const HdGraph *graph, const HdContext *context, size_t bytes) {
    HD_EACH (node, &graph->nodes) {
        const HdWork *work = &(*node)->work;
        if (work->type != cudaGraphNodeTypeMemAlloc || work->context != context ||
            work->memory.bytes != bytes)
            continue;
        HdPoolBlock *block = hd_graph_memory_block(work->memory);
        const HdNode *last = block ? last_to_touch(graph, block) : NULL;
        if (last && last->mark && last->work.type == cudaGraphNodeTypeMemFree) return block;
    }
    return NULL;
}

HdStatus hd_graph_add_allocation(HdGraph *graph, HdContext *context, size_t bytes,
                                 const cudaGraphNode_t *dependencies, size_t count, HdNode **out) {
    if (!bytes) return cudaErrorInvalidValue;
    HD_TRY(hd_graph_mark_ancestors(graph, dependencies, count));
    HdPoolBlock *block = find_freed(graph, context, bytes);
    if (block) hd_pool_block_hold(block, 1);
    else HD_TRY(take(context, bytes, &block));
    HdStatus status = add_node(graph, cudaGraphNodeTypeMemAlloc, block, dependencies, count, out);
    hd_pool_block_hold(block, -1);
    return status;
}

HdStatus hd_graph_add_free(HdGraph *graph, void *address, const cudaGraphNode_t *dependencies, size_t count,
                           HdNode **out) {
    const HdPoolBlock *block = hd_pool_block_at(address);
    if (!block || block->pool->object.handle != block->object.context->pools[HD_POOL_OF_GRAPHS] ||
        !(block->live || block->holders))
        return cudaErrorInvalidValue;
    const HdNode *last = last_to_touch(graph, block);
    if (last && last->work.type == cudaGraphNodeTypeMemFree) return cudaErrorInvalidValue;
    return add_node(graph, cudaGraphNodeTypeMemFree, block, dependencies, count, out);
}

HdStatus hd_graph_add_condition(HdGraph *graph, HdContext *context, unsigned initial, unsigned flags,
                                void **out) {
    HdPoolBlock *block;
    HD_TRY(take(context, sizeof(unsigned), &block));
    *out = block->address;
    if (HD_TRY_PUSH(&graph->conditions, (HdCondition){memory_of(block), initial, flags})) return cudaSuccess;
    hd_pool_block_hold(block, -1);
    return cudaErrorMemoryAllocation;
}
