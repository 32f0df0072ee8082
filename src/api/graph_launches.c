/* The runtime API: capturing streams, and instantiating and launching graphs. */
#include "api/graphs.h"
#include "core/graph/capture.h"

static cudaError_t begin_capture(cudaStream_t stream, enum cudaStreamCaptureMode mode, HdGraph *graph,
                                 const cudaGraphNode_t *dependencies, size_t count) {
    HdStream *found;
    HD_API_TRY(hd_api_stream(stream, &found));
    HD_API_REQUIRE((unsigned)mode <= cudaStreamCaptureModeRelaxed);
    /* During the capture, the copies that this may take would be forbidden. */
    HD_API_TRY(hd_api_refresh_references(found->object.context));
    return hd_api_leave(hd_capture_begin(found, mode, graph, dependencies, count));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    return begin_capture(stream, mode, NULL, NULL, 0);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                                          size_t count, enum cudaStreamCaptureMode mode) {
    (void)edges; /* a full dependency satisfies every kind */
    HdGraph *found;
    HD_API_TRY(hd_api_graph(graph, &found));
    return begin_capture(stream, mode, found, dependencies, count);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    HdStream *found;
    HD_API_TRY(hd_api_stream(stream, &found));
    return hd_api_leave(hd_capture_end(found, graph));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies, size_t *count) {
    HdStream *found;
    HdCaptureState state;
    HD_API_TRY(hd_api_stream(stream, &found));
    HD_API_REQUIRE(status);
    HD_API_TRY(hd_capture_query(found, &state));
    *status = state.status;
    if (id) *id = state.id;
    if (graph) *graph = state.graph;
    if (dependencies) *dependencies = state.status ? found->frontier.items : NULL;
    if (count) *count = state.status ? found->frontier.count : 0;
    return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t count, unsigned flags) {
    HdStream *found;
    HD_API_TRY(hd_api_stream(stream, &found));
    HD_API_REQUIRE(flags <= cudaStreamSetCaptureDependencies);
    return hd_api_leave(hd_capture_update_frontier(found, dependencies, count, flags));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    HD_API_REQUIRE(mode && (unsigned)*mode <= cudaStreamCaptureModeRelaxed);
    *mode = hd_capture_exchange_mode(*mode);
    return cudaSuccess;
}

static HdStatus find_executable(cudaGraphExec_t handle, HdExecutable **out) {
    HD_TRY(hd_api_start());
    return (*out = hd_object_find(handle, hd_executable_destroy)) ? cudaSuccess : cudaErrorInvalidValue;
}

HdStatus hd_api_executable_node(cudaGraphExec_t executable, cudaGraphNode_t original, HdExecutable **owner,
                                HdNode **out) {
    HD_TRY(find_executable(executable, owner));
    HD_TRY(hd_api_node(original, out));
    return (*out = hd_graph_find_clone((*owner)->graph, *out)) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
    HD_API_TIMED;
    HdGraph *found;
    HdExecutable *created;
    HD_API_TRY(hd_api_graph(graph, &found));
    HD_API_REQUIRE(executable && flags < 2ULL * cudaGraphInstantiateFlagUseNodePriority);
    HD_API_TRY(flags & cudaGraphInstantiateFlagDeviceLaunch
                   ? cudaErrorNotSupported
                   : hd_executable_create(found, flags & ~cudaGraphInstantiateFlagUpload, &created));
    *executable = created->object.handle;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
    HD_API_TIMED;
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *parameters) {
    HD_API_TIMED;
    HD_API_REQUIRE(parameters);
    cudaError_t status = cudaGraphInstantiateWithFlags(executable, graph, parameters->flags);
    parameters->errNode_out = NULL;
    parameters->result_out = status ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
    return status;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    HdExecutable *found;
    HD_API_TRY(find_executable(executable, &found));
    hd_executable_destroy(&found->object);
    return cudaSuccess;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags) {
    HdExecutable *found;
    HD_API_TRY(find_executable(executable, &found));
    HD_API_REQUIRE(flags);
    *flags = found->flags;
    return cudaSuccess;
}

/* Kernels were compiled, and memory was allocated, when their nodes were made: nothing is left to upload. */
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    HdExecutable *found;
    HdStream *unused;
    HD_API_TRY(find_executable(executable, &found));
    return hd_api_leave(hd_api_stream(stream, &unused));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    HD_API_TIMED;
    HdExecutable *found;
    HdStream *target;
    HD_API_TRY(find_executable(executable, &found));
    HD_API_TRY(hd_api_stream(stream, &target));
    HD_API_TRY(hd_api_refresh_references(target->object.context));
    return hd_api_leave(hd_executable_launch(found, target));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result) {
    HD_API_TIMED;
    HdExecutable *found;
    HdGraph *model;
    HD_API_REQUIRE(result);
    *result = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    HD_API_TRY(find_executable(executable, &found));
    HD_API_TRY(hd_api_graph(graph, &model));
    return hd_api_leave(hd_executable_update(found, model, result));
}

static HdStatus find_switchable(cudaGraphExec_t executable, cudaGraphNode_t node, HdExecutable **owner,
                                HdNode **out) {
    HD_TRY(hd_api_executable_node(executable, node, owner, out));
    return (*out)->work.type <= cudaGraphNodeTypeMemset ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
    HdNode *found;
    HdExecutable *owner;
    HD_API_TRY(find_switchable(executable, node, &owner, &found));
    hd_executable_enable(owner, found, enabled);
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned *enabled) {
    HdNode *found;
    HdExecutable *owner;
    HD_API_TRY(find_switchable(executable, node, &owner, &found));
    HD_API_REQUIRE(enabled);
    *enabled = !found->disabled;
    return cudaSuccess;
}
