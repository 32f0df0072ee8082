/* The runtime API: graphs, their edges, and what they own. */
#include "api/graphs.h"

HdStatus hd_api_graph(cudaGraph_t handle, HdGraph **out) {
    HD_TRY(hd_api_start());
    return (*out = hd_graph_find(handle)) ? cudaSuccess : cudaErrorInvalidValue;
}

HdStatus hd_api_node(cudaGraphNode_t handle, HdNode **out) {
    HD_TRY(hd_api_start());
    return (*out = hd_node_find(handle)) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    HdGraph *created;
    HD_API_TRY(hd_api_start());
    HD_API_REQUIRE(graph && !flags);
    HD_API_TRY(hd_graph_create(&created));
    *graph = created->object.handle;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_REQUIRE(!found->is_owned);
    hd_graph_destroy(&found->object);
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
    HdGraph *found, *created;
    HD_API_TRY(hd_api_graph(original, &found));
    HD_API_REQUIRE(clone);
    HD_API_TRY(hd_graph_is_exclusive(found) ? cudaErrorNotSupported : hd_graph_clone(found, &created));
    *clone = created->object.handle;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original, cudaGraph_t clone) {
    HdGraph *graph;
    HdNode *found;
    HD_API_TRY(hd_api_graph(clone, &graph));
    HD_API_TRY(hd_api_node(original, &found));
    found = hd_graph_find_clone(graph, found);
    HD_API_REQUIRE(node && found);
    *node = found->object.handle;
    return cudaSuccess;
}

/* The answer to a query: with no array, how many there are; else as many as fit, and null in the rest. */
typedef struct {
    cudaGraphNode_t *nodes;
    size_t room, count;
} Listing;

static void list(Listing *listing, const HdNode *node) {
    if (listing->nodes && listing->count < listing->room)
        listing->nodes[listing->count] = node->object.handle;
    listing->count++;
}

static size_t finish_listing(const Listing *listing) {
    if (!listing->nodes) return listing->count;
    for (size_t i = listing->count; i < listing->room; i++) listing->nodes[i] = NULL;
    return HD_MIN(listing->count, listing->room);
}

static cudaError_t list_nodes(const HdNodes *among, bool roots_only, cudaGraphNode_t *nodes, size_t *count) {
    HD_API_REQUIRE(count);
    Listing listing = {nodes, *count, 0};
    HD_EACH (node, among)
        if (!roots_only || !(*node)->dependencies.count) list(&listing, *node);
    *count = finish_listing(&listing);
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    return list_nodes(&found->nodes, false, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    return list_nodes(&found->nodes, true, nodes, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
    HdNode *found;
    HD_API_TRY(hd_api_node(node, &found));
    return list_nodes(&found->dependencies, false, nodes, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
    HdNode *found;
    HD_API_TRY(hd_api_node(node, &found));
    return list_nodes(&found->dependents, false, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_REQUIRE(count && !from == !to);
    Listing tails = {from, *count, 0}, heads = {to, *count, 0};
    HD_EACH (node, &found->nodes) {
        HD_EACH (earlier, &(*node)->dependencies) {
            list(&tails, *earlier);
            list(&heads, *node);
        }
    }
    finish_listing(&tails);
    *count = finish_listing(&heads);
    return cudaSuccess;
}

static cudaError_t change_edges(HdStatus change(HdNode *, HdNode *), cudaGraph_t graph,
                                const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_REQUIRE(!count || (from && to));
    for (size_t i = 0; i < count; i++)
        HD_API_TRY(change(hd_graph_node(found, from[i]), hd_graph_node(found, to[i])));
    return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
    return change_edges(hd_node_link, graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count) {
    return change_edges(hd_node_unlink, graph, from, to, count);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    HdNode *found;
    HD_API_TRY(hd_api_node(node, &found));
    HD_API_REQUIRE(type);
    *type = found->work.type;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    HdNode *found;
    HD_API_TRY(hd_api_node(node, &found));
    hd_node_destroy(&found->object);
    return cudaSuccess;
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_REQUIRE(path);
    return hd_api_leave(hd_graph_write_dot(found, path, flags));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned initial, unsigned flags) {
    HdContext *context;
    HdGraph *found;
    void *address;
    HD_API_TRY(hd_api_context(&context));
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_REQUIRE(handle && flags <= cudaGraphCondAssignDefault);
    HD_API_TRY(hd_graph_add_condition(found, context, initial, flags, &address));
    *handle = (uintptr_t)address;
    return cudaSuccess;
}

static HdStatus check_count(unsigned count) {
    HD_TRY(hd_api_start());
    return count && count <= INT_MAX ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destructor,
                                 unsigned count, unsigned flags) {
    HD_API_TRY(check_count(count));
    HD_API_REQUIRE(object && destructor && flags == cudaUserObjectNoDestructorSync);
    return hd_api_leave(hd_user_object_create(destructor, data, count, object));
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
    HD_API_TRY(check_count(count));
    return hd_api_leave(hd_user_object_count(object, count));
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
    HD_API_TRY(check_count(count));
    return hd_api_leave(hd_user_object_count(object, -(int64_t)count));
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_TRY(check_count(count));
    HD_API_REQUIRE(flags <= cudaGraphUserObjectMove);
    return hd_api_leave(hd_graph_count_user_object(found, object, count, flags));
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_TRY(check_count(count));
    return hd_api_leave(hd_graph_count_user_object(found, object, -(int64_t)count, false));
}
