/* Instantiating and updating. Two graphs are compared node by node, in the order in which those were added.
 */
#include "core/graph/executable.h"

static HdStatus make_private_clone(HdGraph *graph, cudaGraphExec_t instance, HdGraph **out) {
    if (graph->instance != instance && hd_object_find(graph->instance, hd_executable_destroy) &&
        hd_graph_is_exclusive(graph))
        return cudaErrorNotSupported;
    HdGraph *clone;
    HD_TRY(hd_graph_clone(graph, &clone));
    clone->is_owned = true;
    HdStatus status = hd_graph_sort(clone);
    if (status) {
        hd_graph_destroy(&clone->object);
        return status;
    }
    graph->instance = instance;
    *out = clone;
    return cudaSuccess;
}

HdStatus hd_executable_create(HdGraph *graph, unsigned long long flags, HdExecutable **out) {
    HdExecutable *executable = hd_object_new(sizeof *executable, hd_executable_destroy, NULL);
    if (!executable) return cudaErrorMemoryAllocation;
    executable->flags = flags;
    HdStatus status = make_private_clone(graph, executable->object.handle, &executable->graph);
    if (status) hd_object_free(&executable->object);
    else *out = executable;
    return status;
}

void hd_executable_destroy(HdObject *object) {
    HdExecutable *executable = (HdExecutable *)object;
    hd_graph_destroy(&executable->graph->object);
    hd_executable_drop_batch(executable);
    hd_milestone_clear(&executable->launched);
    hd_object_free(object);
}

typedef cudaGraphExecUpdateResultInfo Difference;

static Difference compare_graphs(const HdGraph *old, const HdGraph *new);

static Difference compare_work(const HdWork *old, const HdWork *new, cudaGraphNode_t node) {
    if (old->type != new->type) return (Difference){cudaGraphExecUpdateErrorNodeTypeChanged, node, NULL};
    if (old->context != new->context || old->body_count != new->body_count ||
        (old->type == cudaGraphNodeTypeConditional && old->condition.type != new->condition.type))
        return (Difference){cudaGraphExecUpdateErrorParametersChanged, node, NULL};
    Difference difference = {0};
    for (unsigned i = 0; i < old->body_count && !difference.result; i++)
        difference = compare_graphs(hd_work_body(old, i), hd_work_body(new, i));
    return difference;
}

static Difference compare_nodes(const HdNode *old, const HdNode *new) {
    Difference topology = {cudaGraphExecUpdateErrorTopologyChanged, new->object.handle, NULL};
    if (old->dependencies.count != new->dependencies.count) return topology;
    for (size_t i = 0; i < new->dependencies.count; i++) {
        topology.errorFromNode = new->dependencies.items[i]->object.handle;
        if (old->dependencies.items[i]->index != new->dependencies.items[i]->index) return topology;
    }
    return compare_work(&old->work, &new->work, new->object.handle);
}

static Difference compare_graphs(const HdGraph *old, const HdGraph *new) {
    Difference difference = {0};
    if (old->nodes.count != new->nodes.count) difference.result = cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0; i < new->nodes.count && !difference.result; i++)
        difference = compare_nodes(old->nodes.items[i], new->nodes.items[i]);
    return difference;
}

static void inherit_in_bodies(const HdWork *old, const HdWork *new);

/* The program goes on naming nodes by those of the graph that it instantiated. */
static void inherit(const HdGraph *old, const HdGraph *new) {
    for (size_t i = 0; i < new->nodes.count; i++) {
        const HdNode *before = old->nodes.items[i];
        HdNode *node = new->nodes.items[i];
        node->origin = before->origin;
        node->disabled = before->disabled;
        inherit_in_bodies(&before->work, &node->work);
    }
}

static void inherit_in_bodies(const HdWork *old, const HdWork *new) {
    for (unsigned i = 0; i < new->body_count; i++) inherit(hd_work_body(old, i), hd_work_body(new, i));
}

HdStatus hd_executable_update(HdExecutable *executable, HdGraph *graph, cudaGraphExecUpdateResultInfo *out) {
    *out = compare_graphs(executable->graph, graph);
    if (out->result) return cudaErrorGraphExecUpdateFailure;
    HdGraph *clone;
    HdStatus status = make_private_clone(graph, executable->object.handle, &clone);
    if (status) {
        out->result = cudaGraphExecUpdateError;
        return status;
    }
    inherit(executable->graph, clone);
    hd_graph_destroy(&executable->graph->object);
    executable->graph = clone;
    hd_executable_drop_batch(executable);
    return cudaSuccess;
}

void hd_executable_enable(HdExecutable *executable, HdNode *node, bool enabled) {
    if (node->disabled == enabled) hd_executable_drop_batch(executable);
    node->disabled = !enabled;
}

HdStatus hd_executable_set_work(HdExecutable *executable, HdNode *node, const HdWork *work) {
    if (compare_work(&node->work, work, NULL).result) return cudaErrorInvalidValue;
    hd_executable_drop_batch(executable);
    HdWork copy;
    HD_TRY(hd_work_copy(work, &copy));
    HdStatus status = copy.body_count ? hd_graph_sort(hd_work_body(&copy, 0)) : cudaSuccess;
    if (!status) inherit_in_bodies(&node->work, &copy);
    hd_work_free(status ? &copy : &node->work);
    if (!status) node->work = copy;
    return status;
}
