/* A GPU tells only the time between two markers, as a float. So each context has an origin, a marker whose
 * time on the host's clock is known, which is renewed before the float grows coarse. Markers go straight to
 * the device's queues, past core and its observer. */
#include "core/clock.h"
#include "tools/profile/parts.h"

#include <stdlib.h>

static const uint64_t origin_lifetime = HD_SECOND;
/* Reading takes calls of the driver, which are put off while a program keeps launching. */
enum { MOST_UNREAD = 2048 };

struct HdStopwatch {
    HdStopwatch *next;
    HdMarker *start, *end;
    HdSpanRecord *span;
};

typedef struct {
    HdQueue *queue; /* for the origin alone */
    HdMarker *origin;
    uint64_t origin_time;
    HdStopwatch *running, *last_running, *spare;
    unsigned running_count;
} Clock;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Clock clocks[HD_MAX_DEVICES];

static HdStatus record(HdDevice *device, HdQueue *queue, HdMarker *marker) {
    return device->ops->queues->submit(device, queue,
                                       &(HdCommand){.kind = HD_COMMAND_RECORD, .marker = marker});
}

static void read_at_exit(void) {
    for (int i = 0; i < hd_context_count() && !hd_contexts_are_orphaned(); i++)
        hd_stopwatches_read(hd_context_at(i));
}

static HdStatus renew_origin(HdDevice *device, Clock *clock) {
    static bool reads_at_exit;
    const HdQueueOps *ops = device->ops->queues;
    if (clock->origin_time && hd_clock_now() - clock->origin_time < origin_lifetime) return cudaSuccess;
    if (!reads_at_exit) reads_at_exit = !atexit(read_at_exit);
    if (!clock->queue)
        HD_TRY(ops->create(device, HD_QUEUE_NON_BLOCKING, HD_GREATEST_PRIORITY, &clock->queue));
    if (!clock->origin) HD_TRY(ops->create_marker(device, 0, &clock->origin));
    HD_TRY(record(device, clock->queue, clock->origin));
    HD_TRY(ops->reach(device, clock->origin, true));
    clock->origin_time = hd_clock_now();
    return cudaSuccess;
}

static HdStatus read_one(HdDevice *device, const Clock *clock, const HdStopwatch *stopwatch) {
    float since_origin, duration;
    HD_TRY(device->ops->queues->elapsed(device, stopwatch->start, stopwatch->end, &duration));
    HD_TRY(device->ops->queues->elapsed(device, clock->origin, stopwatch->start, &since_origin));
    stopwatch->span->start = clock->origin_time + (int64_t)((double)since_origin * HD_MILLISECOND);
    stopwatch->span->end = stopwatch->span->start + (int64_t)((double)duration * HD_MILLISECOND);
    return cudaSuccess;
}

/* The origin moves only while nothing is being timed: a busy GPU might keep its marker waiting. */
static void read_all(HdDevice *device, Clock *clock, bool oldest_only) {
    HdStopwatch **link = &clock->running, *last = NULL;
    for (HdStopwatch *stopwatch; (stopwatch = *link);) {
        if (read_one(device, clock, stopwatch) == cudaErrorNotReady) {
            if (oldest_only) return;
            link = &(last = stopwatch)->next;
            continue;
        }
        *link = stopwatch->next;
        stopwatch->next = clock->spare;
        clock->spare = stopwatch;
        clock->running_count--;
    }
    clock->last_running = last;
}

void hd_stopwatches_read(HdContext *context) {
    pthread_mutex_lock(&lock);
    read_all(&context->device, &clocks[context->device.ordinal], false);
    pthread_mutex_unlock(&lock);
}

static HdStopwatch *take(HdDevice *device, Clock *clock) {
    if (!clock->running && renew_origin(device, clock)) return NULL;
    if (clock->running_count > MOST_UNREAD) read_all(device, clock, true);
    HdStopwatch *stopwatch = clock->spare;
    if (stopwatch) {
        clock->spare = stopwatch->next;
        return stopwatch;
    }
    const HdQueueOps *ops = device->ops->queues;
    if (!(stopwatch = malloc(sizeof *stopwatch))) return NULL;
    if (!ops->create_marker(device, 0, &stopwatch->start) && !ops->create_marker(device, 0, &stopwatch->end))
        return stopwatch;
    free(stopwatch);
    return NULL;
}

HdStopwatch *hd_stopwatch_start(HdStream *stream, HdSpanRecord *span) {
    HdDevice *device = &stream->object.context->device;
    pthread_mutex_lock(&lock);
    HdStopwatch *stopwatch = take(device, &clocks[device->ordinal]);
    pthread_mutex_unlock(&lock);
    if (!stopwatch) return NULL;
    stopwatch->span = span;
    record(device, stream->queue, stopwatch->start);
    return stopwatch;
}

void hd_stopwatch_stop(HdStopwatch *stopwatch, HdStream *stream) {
    HdDevice *device = &stream->object.context->device;
    Clock *clock = &clocks[device->ordinal];
    record(device, stream->queue, stopwatch->end);
    pthread_mutex_lock(&lock);
    stopwatch->next = NULL;
    *(clock->running ? &clock->last_running->next : &clock->running) = stopwatch;
    clock->last_running = stopwatch;
    clock->running_count++;
    pthread_mutex_unlock(&lock);
}

/* The reset destroys the markers and the queue. */
void hd_stopwatches_discard(HdContext *context) {
    Clock *clock = &clocks[context->device.ordinal];
    pthread_mutex_lock(&lock);
    read_all(&context->device, clock, false);
    for (HdStopwatch *stopwatch; (stopwatch = clock->spare); free(stopwatch)) clock->spare = stopwatch->next;
    *clock = (Clock){0};
    pthread_mutex_unlock(&lock);
}
