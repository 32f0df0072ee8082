/* The scheduler of the host devices: which thread runs which queued job, and when.
 *
 * One lock covers all queues and markers. Every function here is called with it held, and those that run jobs
 * or sleep let go of it meanwhile. */
#pragma once

#include "core/host/sharing.h"

/* Jobs are numbered as they are submitted, across all queues. A point is the part of a queue up to a ticket.
 */
typedef struct {
    HdQueue *queue; /* a reference; NULL for a point that needs nothing */
    uint64_t ticket;
} HdPoint;

struct HdMarker {
    unsigned references;
    HdPoint latest;         /* its latest record */
    uint64_t time;          /* when that was done */
    HdSharedMarker *shared; /* which stands for all that, between processes */
};

typedef struct HdJob {
    struct HdJob *next;
    uint64_t ticket;
    HdPoint awaited;
    HdCommand command; /* a record holds a reference to its marker */
    char data[];       /* what the command points at */
} HdJob;

struct HdQueue {
    unsigned references; /* being busy counts as one */
    HdDevice *device;
    HdQueueKind kind;
    HdQueue *legacy; /* for a blocking queue, a reference to its device's */
    HdJob *first, *last;
    unsigned length;
    bool running;     /* some thread is on the first job */
    unsigned waiters; /* threads that sleep until it is off again */
    HdQueue *next_busy, **busy_link;
};

void hd_scheduler_lock(void);
void hd_scheduler_unlock(void);

HdPoint hd_point_copy(HdPoint point);
void hd_queue_release(HdQueue *queue);
void hd_marker_release(HdMarker *marker);

/* Whether a job that was submitted now would have nothing to wait for. */
bool hd_scheduler_is_clear(HdQueue *queue);
/* Takes the job, and returns its ticket. */
uint64_t hd_scheduler_add(HdQueue *queue, HdJob *job);
/* The next two get the work done with the caller's help if `wait` is set, and else say whether it is done. */
bool hd_scheduler_reach(HdPoint point, bool wait);
/* All that a job submitted now to `queue` would follow, or with no queue all of the device's jobs. */
bool hd_scheduler_finish(HdDevice *device, HdQueue *queue, bool wait);
