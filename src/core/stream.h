/* Streams and events. */
#pragma once

#include "base/vector.h"
#include "core/context.h"
#include "core/queue.h"

enum { HD_LEAST_PRIORITY = 0, HD_GREATEST_PRIORITY = -5 };

/* During a capture: the nodes that stand for all the work up to some point. */
typedef HD_VECTOR(cudaGraphNode_t) HdFrontier;

typedef struct HdStream {
    HdObject object;
    HdQueue *queue;
    HdQueueKind kind;
    int priority;
    struct HdCapture *_Atomic capture; /* which takes its commands in place of the queue */
    HdFrontier frontier;
    /* Hints, which no device here acts on. */
    struct cudaAccessPolicyWindow access_policy;
    enum cudaSynchronizationPolicy synchronization_policy;
} HdStream;

typedef struct {
    HdObject object;
    HdMarker *marker;
    unsigned flags;
    _Atomic bool recorded;
    _Atomic unsigned long long capture_id; /* zero unless its latest record was captured */
    HdFrontier frontier;
} HdEvent;

HdStatus hd_stream_create(HdContext *context, HdQueueKind kind, int priority, HdStream **out);
HdDestructor hd_stream_destroy;
HdStatus hd_stream_submit(HdStream *stream, const HdCommand *command);
/* Synchronises if `wait` is set, and otherwise queries. */
HdStatus hd_stream_finish(HdStream *stream, bool wait);

HdStatus hd_event_create(HdContext *context, unsigned flags, HdEvent **out);
HdStatus hd_event_import(HdContext *context, const HdIpcHandle *handle, HdEvent **out);
HdDestructor hd_event_destroy;
HdStatus hd_event_record(HdEvent *event, HdStream *stream);
/* Makes the stream's later commands wait for the event. */
HdStatus hd_event_await(HdEvent *event, HdStream *stream);
/* Synchronises if `wait` is set, and otherwise queries. */
HdStatus hd_event_finish(HdEvent *event, bool wait);
HdStatus hd_event_elapsed(HdEvent *start, HdEvent *end, float *milliseconds);
