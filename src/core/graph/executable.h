/* Executable graphs: a private, sorted clone of a graph. A launch copies all that it needs into the stream,
 * so neither a change nor destruction touches the launches before it. */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    HdObject object;
    HdGraph *graph;
    unsigned long long flags;
    HdMilestone launched; /* the end of its latest launch, which the next must follow */
} HdExecutable;

HdStatus hd_executable_create(HdGraph *graph, unsigned long long flags, HdExecutable **out);
HdDestructor hd_executable_destroy;
/* Takes the parameters of a graph of the same shape. */
HdStatus hd_executable_update(HdExecutable *executable, HdGraph *graph, cudaGraphExecUpdateResultInfo *out);
/* `node` is one of an executable's. */
HdStatus hd_executable_set_work(HdNode *node, const HdWork *work);
/* Waits for the stream at each conditional node, to learn what comes next. */
HdStatus hd_executable_launch(HdExecutable *executable, HdStream *stream);
