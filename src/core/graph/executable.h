/* Executable graphs: a private, sorted clone of a graph. A launch copies all that it needs into the stream,
 * so neither a change nor destruction touches the launches before it. */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    HdObject object;
    HdGraph *graph;
    unsigned long long flags;
    HdMilestone launched; /* the end of its latest launch, which the next must follow */
    uint64_t launches;    /* since it last changed */
    void *batch;          /* the handle of its nodes as one batch, if it has been given one */
} HdExecutable;

HdStatus hd_executable_create(HdGraph *graph, unsigned long long flags, HdExecutable **out);
HdDestructor hd_executable_destroy;
/* Takes the parameters of a graph of the same shape. */
HdStatus hd_executable_update(HdExecutable *executable, HdGraph *graph, cudaGraphExecUpdateResultInfo *out);
/* For these two, `node` is one of the executable's own. */
HdStatus hd_executable_set_work(HdExecutable *executable, HdNode *node, const HdWork *work);
void hd_executable_enable(HdExecutable *executable, HdNode *node, bool enabled);
/* After any change. */
void hd_executable_drop_batch(HdExecutable *executable);
/* Waits for the stream at each conditional node, to learn what comes next. */
HdStatus hd_executable_launch(HdExecutable *executable, HdStream *stream);
