/* What the entry points for graphs share. */
#pragma once

#include "api/api.h"
#include "core/graph/executable.h"

HdStatus hd_api_graph(cudaGraph_t handle, HdGraph **out);
HdStatus hd_api_node(cudaGraphNode_t handle, HdNode **out);
/* The executable's own copy of a node. */
HdStatus hd_api_executable_node(cudaGraphExec_t executable, cudaGraphNode_t original, HdExecutable **owner,
                                HdNode **out);
/* The device whose memory the properties ask for. */
HdStatus hd_api_pool_device(const struct cudaMemPoolProps *properties, HdContext **out);
