/* The structure of graphs: nodes, edges, clones and walks. */
#include "core/graph/graph.h"

#include <stdlib.h>
#include <string.h>

HdStatus hd_graph_create(HdGraph **out) {
    return (*out = hd_object_new(sizeof **out, hd_graph_destroy, NULL)) ? cudaSuccess
                                                                        : cudaErrorMemoryAllocation;
}

static void free_node(HdNode *node) {
    hd_work_free(&node->work);
    free((void *)node->dependencies.items);
    free((void *)node->dependents.items);
    hd_object_free(&node->object);
}

void hd_graph_destroy(HdObject *object) {
    HdGraph *graph = (HdGraph *)object;
    HD_EACH (node, &graph->nodes) free_node(*node);
    HD_EACH (condition, &graph->conditions) hd_graph_memory_hold(condition->memory, -1);
    HD_EACH (held, &graph->user_objects) hd_user_object_count(held->object, -(int64_t)held->count);
    free((void *)graph->nodes.items);
    free((void *)graph->order.items);
    free(graph->conditions.items);
    free(graph->user_objects.items);
    hd_object_free(object);
}

static HdNode **place_of(const HdNodes *nodes, const HdNode *node) {
    HD_EACH (place, nodes)
        if (*place == node) return place;
    return NULL;
}

static bool remove_from(HdNodes *nodes, const HdNode *node) {
    HdNode **place = place_of(nodes, node);
    if (place)
        memmove((void *)place, (void *)(place + 1), (nodes->items + --nodes->count - place) * sizeof *place);
    return place;
}

HdStatus hd_node_link(HdNode *from, HdNode *to) {
    if (!from || !to || from == to || place_of(&to->dependencies, from)) return cudaErrorInvalidValue;
    if (!HD_TRY_PUSH(&from->dependents, to)) return cudaErrorMemoryAllocation;
    if (HD_TRY_PUSH(&to->dependencies, from)) return cudaSuccess;
    from->dependents.count--;
    return cudaErrorMemoryAllocation;
}

HdStatus hd_node_unlink(HdNode *from, HdNode *to) {
    bool found = from && to && remove_from(&to->dependencies, from) && remove_from(&from->dependents, to);
    return found ? cudaSuccess : cudaErrorInvalidValue;
}

void hd_node_destroy(HdObject *object) {
    HdNode *node = (HdNode *)object;
    HdNodes *nodes = &node->graph->nodes;
    HD_EACH (earlier, &node->dependencies) remove_from(&(*earlier)->dependents, node);
    HD_EACH (later, &node->dependents) remove_from(&(*later)->dependencies, node);
    remove_from(nodes, node);
    for (size_t i = node->index; i < nodes->count; i++) nodes->items[i]->index = i;
    free_node(node);
}

HdNode *hd_graph_node(const HdGraph *graph, cudaGraphNode_t handle) {
    HdNode *node = hd_node_find(handle);
    return node && node->graph == graph ? node : NULL;
}

HdStatus hd_node_set_work(HdNode *node, const HdWork *work) {
    HdWork copy;
    HD_TRY(hd_work_copy(work, &copy));
    hd_work_free(&node->work);
    node->work = copy;
    return cudaSuccess;
}

HdStatus hd_graph_add(HdGraph *graph, const HdWork *work, const cudaGraphNode_t *dependencies, size_t count,
                      HdNode **out) {
    if (count && !dependencies) return cudaErrorInvalidValue;
    HdNode *node = hd_object_new(sizeof *node, hd_node_destroy, NULL);
    if (!node) return cudaErrorMemoryAllocation;
    node->graph = graph;
    node->index = graph->nodes.count;
    node->work.type = cudaGraphNodeTypeEmpty;
    HdStatus status = hd_node_set_work(node, work);
    if (!status && !HD_TRY_PUSH(&graph->nodes, node)) status = cudaErrorMemoryAllocation;
    for (size_t i = 0; i < count && !status; i++)
        status = hd_node_link(hd_graph_node(graph, dependencies[i]), node);
    if (status) hd_node_destroy(&node->object);
    else *out = node;
    return status;
}

static HdStatus copy_content(const HdGraph *graph, HdGraph *clone) {
    HD_EACH (node, &graph->nodes) {
        HdNode *copy;
        HD_TRY(hd_graph_add(clone, &(*node)->work, NULL, 0, &copy));
        copy->origin = (*node)->object.handle;
        copy->disabled = (*node)->disabled;
    }
    HD_EACH (node, &graph->nodes) {
        HD_EACH (earlier, &(*node)->dependencies)
            HD_TRY(hd_node_link(clone->nodes.items[(*earlier)->index], clone->nodes.items[(*node)->index]));
    }
    HD_EACH (condition, &graph->conditions) {
        if (!HD_TRY_PUSH(&clone->conditions, *condition)) return cudaErrorMemoryAllocation;
        hd_graph_memory_hold(condition->memory, 1);
    }
    HD_EACH (held, &graph->user_objects) {
        if (held->count) HD_TRY(hd_graph_count_user_object(clone, held->object, held->count, false));
    }
    return cudaSuccess;
}

HdStatus hd_graph_clone(const HdGraph *graph, HdGraph **out) {
    HD_TRY(hd_graph_create(out));
    HdStatus status = copy_content(graph, *out);
    if (status) hd_graph_destroy(&(*out)->object);
    return status;
}

HdNode *hd_graph_find_clone(const HdGraph *clone, const HdNode *original) {
    const HdNodes *nodes = &clone->nodes;
    /* It has the same index, unless nodes have been removed since. */
    for (size_t i = 0; i < nodes->count; i++) {
        HdNode *node = nodes->items[(original->index + i) % nodes->count];
        if (node->origin == original->object.handle) return node;
        for (unsigned body = 0; body < node->work.body_count; body++) {
            HdNode *inner = hd_graph_find_clone(hd_work_body(&node->work, body), original);
            if (inner) return inner;
        }
    }
    return NULL;
}

bool hd_graph_is_exclusive(const HdGraph *graph) {
    HD_EACH (node, &graph->nodes) {
        const HdWork *work = &(*node)->work;
        if (work->type >= cudaGraphNodeTypeMemAlloc) return true;
        if (work->body_count && hd_graph_is_exclusive(hd_work_body(work, 0))) return true;
    }
    return false;
}

/* Kahn's algorithm, in which a node's mark counts the dependencies that are not yet in the order. */
HdStatus hd_graph_sort(HdGraph *graph) {
    HdNodes *order = &graph->order;
    order->count = 0;
    HD_EACH (node, &graph->nodes) {
        for (unsigned i = 0; i < (*node)->work.body_count; i++)
            HD_TRY(hd_graph_sort(hd_work_body(&(*node)->work, i)));
        (*node)->mark = (*node)->dependencies.count;
        if (!(*node)->mark && !HD_TRY_PUSH(order, *node)) return cudaErrorMemoryAllocation;
    }
    for (size_t i = 0; i < order->count; i++) {
        const HdNode *node = order->items[i];
        HD_EACH (later, &node->dependents) {
            if (!--(*later)->mark && !HD_TRY_PUSH(order, *later)) return cudaErrorMemoryAllocation;
        }
    }
    return order->count == graph->nodes.count ? cudaSuccess : cudaErrorInvalidValue;
}

HdStatus hd_graph_mark_ancestors(HdGraph *graph, const cudaGraphNode_t *nodes, size_t count) {
    HdNode **stack = (HdNode **)malloc((graph->nodes.count + 1) * sizeof *stack), **top = stack;
    if (!stack) return cudaErrorMemoryAllocation;
    HD_EACH (node, &graph->nodes) (*node)->mark = false;
    for (size_t i = 0; nodes && i < count; i++) {
        HdNode *node = hd_graph_node(graph, nodes[i]);
        if (node && !node->mark++) *top++ = node;
    }
    while (top > stack) {
        const HdNode *node = *--top;
        HD_EACH (earlier, &node->dependencies)
            if (!(*earlier)->mark++) *top++ = *earlier;
    }
    free((void *)stack);
    return cudaSuccess;
}
