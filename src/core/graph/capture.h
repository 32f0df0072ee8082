/* Stream capture: what is submitted to a stream becomes nodes of a graph, and events draw more streams in.
 *
 * A call that a capture forbids invalidates it: from then on its streams refuse all work until it is ended.
 */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    enum cudaStreamCaptureStatus status;
    unsigned long long id;
    cudaGraph_t graph;
} HdCaptureState;

/* With no graph, it makes one. */
HdStatus hd_capture_begin(HdStream *stream, enum cudaStreamCaptureMode mode, HdGraph *graph,
                          const cudaGraphNode_t *dependencies, size_t count);
HdStatus hd_capture_end(HdStream *stream, cudaGraph_t *out);
HdStatus hd_capture_query(HdStream *stream, HdCaptureState *out);
HdStatus hd_capture_update_frontier(HdStream *stream, const cudaGraphNode_t *nodes, size_t count,
                                    bool replace);
/* Sets how strict this thread is about unsafe calls, and returns what it was. */
enum cudaStreamCaptureMode hd_capture_exchange_mode(enum cudaStreamCaptureMode mode);

/* The next six are for a stream that is capturing. */
HdStatus hd_capture_work(HdStream *stream, const HdWork *work);
HdStatus hd_capture_command(HdStream *stream, const HdCommand *command);
HdStatus hd_capture_allocation(HdStream *stream, HdContext *context, size_t bytes, void **out);
HdStatus hd_capture_free(HdStream *stream, void *address);
HdStatus hd_capture_record(HdEvent *event, HdStream *stream);
/* For a call that cannot be captured. */
HdStatus hd_capture_refuse(HdStream *stream);

/* Where the stream is capturing, or the event was captured. */
HdStatus hd_capture_await(HdEvent *event, HdStream *stream);
/* For a stream that is being destroyed. */
void hd_capture_leave(HdStream *stream);

/* Each fails, and invalidates the captures in the way, if the call may not be made now. */
HdStatus hd_capture_permit_legacy_stream(const HdContext *context);
HdStatus hd_capture_permit_device_wait(const HdContext *context);
HdStatus hd_capture_permit_unsafe_call(void);
HdStatus hd_capture_permit_event_wait(const HdEvent *event);
