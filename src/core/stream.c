/* Streams and events: the rules that hold on every device, above its queues and markers. */
#include "core/stream.h"

#include "core/graph/capture.h"
#include "core/observer.h"

#include <stdlib.h>

static _Thread_local bool call_is_running;

bool hd_call_is_running(void) { return call_is_running; }

void hd_call_run(const HdCall *call, HdStatus fault) {
    bool before = call_is_running;
    call_is_running = true;
    if (call->callback) call->callback(call->stream, fault, call->data);
    else if (!fault) call->function(call->data);
    call_is_running = before;
}

static HdDevice *device_of(const HdObject *object) { return &object->context->device; }
static const HdQueueOps *ops_of(const HdObject *object) { return device_of(object)->ops->queues; }

HdStatus hd_stream_create(HdContext *context, HdQueueKind kind, int priority, HdStream **out) {
    HdStream *stream = hd_object_new(sizeof *stream, hd_stream_destroy, context);
    if (!stream) return cudaErrorMemoryAllocation;
    stream->kind = kind;
    stream->priority = HD_MAX(HD_MIN(priority, HD_LEAST_PRIORITY), HD_GREATEST_PRIORITY);
    stream->synchronization_policy = cudaSyncPolicyAuto;
    HdStatus status =
        ops_of(&stream->object)->create(&context->device, kind, stream->priority, &stream->queue);
    if (status) hd_object_free(&stream->object);
    else *out = stream;
    return status;
}

void hd_stream_destroy(HdObject *object) {
    HdStream *stream = (HdStream *)object;
    if (stream->capture) hd_capture_leave(stream);
    ops_of(object)->destroy(device_of(object), stream->queue);
    free((void *)stream->frontier.items);
    hd_object_free(object);
}

static HdStatus submit(HdStream *stream, const HdCommand *command) {
    return ops_of(&stream->object)->submit(device_of(&stream->object), stream->queue, command);
}

static HdStatus submit_observed(HdStream *stream, HdCommand command) {
    command.note = hd_observer.submitting(stream, &command);
    HD_TRY(submit(stream, &command));
    HD_OBSERVE(submitted, stream, &command);
    return cudaSuccess;
}

HdStatus hd_stream_submit(HdStream *stream, const HdCommand *command) {
    if (stream->capture) return hd_capture_command(stream, command);
    if (stream->kind == HD_QUEUE_LEGACY) HD_TRY(hd_capture_permit_legacy_stream(stream->object.context));
    HdStatus status = hd_observer.submitting ? submit_observed(stream, *command) : submit(stream, command);
    return command->returns == HD_RETURN_WHEN_DONE ? hd_context_settle(stream->object.context, status)
                                                   : status;
}

HdStatus hd_stream_finish(HdStream *stream, bool wait) {
    if (stream->capture) return hd_capture_refuse(stream);
    if (stream->kind == HD_QUEUE_LEGACY) HD_TRY(hd_capture_permit_legacy_stream(stream->object.context));
    if (wait) HD_OBSERVE(awaiting, stream->object.context, stream, NULL);
    HdStatus status = ops_of(&stream->object)->finish(device_of(&stream->object), stream->queue, wait);
    if (status == cudaErrorNotReady) return status;
    HD_OBSERVE(reached, stream->object.context, stream, NULL);
    return hd_context_settle(stream->object.context, status);
}

static HdStatus make_event(HdContext *context, unsigned flags, const HdIpcHandle *handle, HdEvent **out) {
    HdEvent *event = hd_object_new(sizeof *event, hd_event_destroy, context);
    if (!event) return cudaErrorMemoryAllocation;
    event->flags = flags;
    const HdQueueOps *ops = ops_of(&event->object);
    HdStatus status = handle ? ops->import_marker(&context->device, handle, &event->marker)
                             : ops->create_marker(&context->device, flags, &event->marker);
    if (status) hd_object_free(&event->object);
    else *out = event;
    return status;
}

HdStatus hd_event_create(HdContext *context, unsigned flags, HdEvent **out) {
    return make_event(context, flags, NULL, out);
}

HdStatus hd_event_import(HdContext *context, const HdIpcHandle *handle, HdEvent **out) {
    return make_event(context, cudaEventInterprocess | cudaEventDisableTiming, handle, out);
}

void hd_event_destroy(HdObject *object) {
    ops_of(object)->destroy_marker(device_of(object), ((HdEvent *)object)->marker);
    free((void *)((HdEvent *)object)->frontier.items);
    hd_object_free(object);
}

HdStatus hd_event_record(HdEvent *event, HdStream *stream) {
    if (event->object.context != stream->object.context) return cudaErrorInvalidResourceHandle;
    if (stream->capture) return hd_capture_record(event, stream);
    HD_TRY(hd_stream_submit(stream, &(HdCommand){.kind = HD_COMMAND_RECORD, .marker = event->marker}));
    event->recorded = true;
    event->capture_id = 0;
    return cudaSuccess;
}

HdStatus hd_event_await(HdEvent *event, HdStream *stream) {
    if (event->capture_id || stream->capture) return hd_capture_await(event, stream);
    /* A GPU and a CPU cannot wait for each other, so the caller does it for them. */
    if (ops_of(&event->object) != ops_of(&stream->object)) return hd_event_finish(event, true);
    return hd_stream_submit(stream, &(HdCommand){.kind = HD_COMMAND_WAIT, .marker = event->marker});
}

HdStatus hd_event_finish(HdEvent *event, bool wait) {
    HD_TRY(hd_capture_permit_event_wait(event));
    if (wait) HD_OBSERVE(awaiting, event->object.context, NULL, event->marker);
    HdStatus status = ops_of(&event->object)->reach(device_of(&event->object), event->marker, wait);
    if (status == cudaErrorNotReady) return status;
    HD_OBSERVE(reached, event->object.context, NULL, event->marker);
    return hd_context_settle(event->object.context, status);
}

HdStatus hd_event_elapsed(HdEvent *start, HdEvent *end, float *milliseconds) {
    HD_TRY(hd_capture_permit_event_wait(start));
    HD_TRY(hd_capture_permit_event_wait(end));
    if (!start->recorded || !end->recorded || (start->flags | end->flags) & cudaEventDisableTiming ||
        start->object.context != end->object.context)
        return cudaErrorInvalidResourceHandle;
    return ops_of(&start->object)
        ->elapsed(device_of(&start->object), start->marker, end->marker, milliseconds);
}
