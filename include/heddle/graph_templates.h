/* The graph calls by their forms in CUDA 11 and CUDA 13. Every edge is a full dependency here, which
 * satisfies whatever its data asks for, and so the data that a query gives is the default. */
#ifndef HEDDLE_GRAPH_TEMPLATES_H
#define HEDDLE_GRAPH_TEMPLATES_H

#include "../cuda_runtime_api.h"

extern "C++" {

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                        cudaGraphNode_t *errorNode, char *log, size_t logBytes) {
    if (errorNode) *errorNode = 0;
    if (log && logBytes) *log = 0;
    return ::cudaGraphInstantiateWithFlags(executable, graph, 0);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                       cudaGraphNode_t *errorNode, cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t status = ::cudaGraphExecUpdate(executable, graph, &info);
    if (errorNode) *errorNode = info.errorNode;
    if (result) *result = info.result;
    return status;
}

namespace __heddle {
inline cudaError_t default_edges(cudaError_t status, cudaGraphEdgeData *edges, const size_t *count) {
    if (!status && edges) __builtin_memset(edges, 0, *count * sizeof *edges);
    return status;
}
} // namespace __heddle

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *,
                                    size_t count, cudaGraphNodeParams *parameters) {
    return ::cudaGraphAddNode(node, graph, dependencies, count, parameters);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                            const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                            size_t count) {
    return ::cudaGraphAddDependencies(graph, from, to, count);
}
inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                               const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                               size_t count) {
    return ::cudaGraphRemoveDependencies(graph, from, to, count);
}
inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                     cudaGraphEdgeData *edges, size_t *count) {
    return __heddle::default_edges(::cudaGraphGetEdges(graph, from, to, count), edges, count);
}
inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                cudaGraphEdgeData *edges, size_t *count) {
    return __heddle::default_edges(::cudaGraphNodeGetDependencies(node, nodes, count), edges, count);
}
inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                  cudaGraphEdgeData *edges, size_t *count) {
    return __heddle::default_edges(::cudaGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **dependencies,
                                                   const cudaGraphEdgeData **edges, size_t *count) {
    if (edges) *edges = 0;
    return ::cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t *dependencies,
                                                              const cudaGraphEdgeData *, size_t count,
                                                              unsigned flags) {
    return ::cudaStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

namespace __heddle {
template <class T> void delete_object(void *object) { delete static_cast<T *>(object); }
} // namespace __heddle

template <class T>
inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned count, unsigned flags) {
    return ::cudaUserObjectCreate(object, owned, __heddle::delete_object<T>, count, flags);
}
}

#endif
