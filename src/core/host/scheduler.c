/* Submitting a job wakes nobody to run it. Most programs synchronise next, and the thread that synchronises
 * runs the jobs that it is waiting for itself, and no others, since another may be waiting for that very
 * thread. So a launch and a synchronisation cost no switch of threads.
 *
 * What nobody comes for falls to the helpers. One of them, the watcher, looks at the queues every tick while
 * there is traffic, and sleeps for good when there is none. When it finds a job left over from the tick
 * before, it hands the watch to another helper and sets to work. Jobs run one at a time where that will do,
 * because each kernel uses every core; but a job that stays ready for long starts beside those that run,
 * which may be waiting for it.
 *
 * Tickets stand in for dependency lists: the rules of the default stream only ask which of two jobs came
 * first. */
#include "core/host/scheduler.h"

#include "core/clock.h"
#include "core/host/execute.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static const uint64_t tick = 500 * HD_MICROSECOND;
enum { TICKS_BEFORE_OVERLAP = 8, MAX_HELPERS = 128 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t job_ended, watcher_alarm, watch_vacant;
    HdQueue *busy;           /* the queues that hold jobs */
    uint64_t tickets, ended; /* counts of jobs submitted and ended */
    unsigned running;        /* jobs */
    unsigned helpers, spare_helpers;
    enum { WATCH_VACANT, WATCH_OFFERED, WATCH_TICKING, WATCH_ASLEEP } watch;
    bool polled; /* a program is asking after jobs that it will not run itself */
} scheduler = {.lock = PTHREAD_MUTEX_INITIALIZER,
               .job_ended = PTHREAD_COND_INITIALIZER,
               .watcher_alarm = PTHREAD_COND_INITIALIZER,
               .watch_vacant = PTHREAD_COND_INITIALIZER};

void hd_scheduler_lock(void) { pthread_mutex_lock(&scheduler.lock); }
void hd_scheduler_unlock(void) { pthread_mutex_unlock(&scheduler.lock); }

HdPoint hd_point_copy(HdPoint point) {
    if (point.queue) point.queue->references++;
    return point;
}

void hd_queue_release(HdQueue *queue) {
    if (!queue || --queue->references) return;
    hd_queue_release(queue->legacy);
    free(queue);
}

void hd_marker_release(HdMarker *marker) {
    if (--marker->references) return;
    hd_queue_release(marker->latest.queue);
    hd_shared_marker_release(marker->shared);
    free(marker);
}

/* Order */

static bool holds_up_to(const HdQueue *queue, uint64_t ticket) {
    return queue && queue->first && queue->first->ticket <= ticket;
}

static HdQueue *older(HdQueue *a, HdQueue *b) { return !a || b->first->ticket < a->first->ticket ? b : a; }

/* The queue with the oldest job up to `ticket` among those that `queue` follows, itself included. With no
 * queue, among all of the device's. */
static HdQueue *oldest_ahead(const HdDevice *device, HdQueue *queue, uint64_t ticket) {
    HdQueue *oldest = holds_up_to(queue, ticket) ? queue : NULL;
    if (queue && queue->kind != HD_QUEUE_LEGACY)
        return holds_up_to(queue->legacy, ticket) ? older(oldest, queue->legacy) : oldest;
    for (HdQueue *other = scheduler.busy; other; other = other->next_busy)
        if ((queue ? other->legacy == queue : other->device == device) && holds_up_to(other, ticket))
            oldest = older(oldest, other);
    return oldest;
}

/* A queue whose first job must end before this one's can start. That job is older, so there are no cycles. */
static HdQueue *blocker_of(HdQueue *queue) {
    const HdJob *job = queue->first;
    if (holds_up_to(job->awaited.queue, job->awaited.ticket)) return job->awaited.queue;
    return oldest_ahead(queue->device, queue, job->ticket - 1);
}

static HdQueue *oldest_ready(void) {
    HdQueue *oldest = NULL;
    for (HdQueue *queue = scheduler.busy; queue; queue = queue->next_busy)
        if (!queue->running && older(oldest, queue) == queue && !blocker_of(queue)) oldest = queue;
    return oldest;
}

bool hd_scheduler_is_clear(HdQueue *queue) { return !oldest_ahead(queue->device, queue, scheduler.tickets); }

/* Running */

static void ensure_watch(void);

static void remove_first(HdQueue *queue) {
    HdJob *job = queue->first;
    if (job->command.kind == HD_COMMAND_RECORD) {
        HdMarker *marker = job->command.marker;
        if (marker->latest.queue && marker->latest.ticket == job->ticket) marker->time = hd_clock_now();
        hd_marker_release(marker);
    }
    queue->first = job->next;
    queue->length--;
    hd_queue_release(job->awaited.queue);
    free(job);
    if (queue->first) return;
    *queue->busy_link = queue->next_busy;
    if (queue->next_busy) queue->next_busy->busy_link = queue->busy_link;
    hd_queue_release(queue);
}

/* Returns whether another thread was waiting for the job. */
static bool run_first(HdQueue *queue) {
    queue->running = true;
    scheduler.running++;
    hd_scheduler_unlock();
    hd_host_execute(queue->device, &queue->first->command);
    hd_scheduler_lock();
    queue->running = false;
    scheduler.running--;
    scheduler.ended++;
    bool awaited = queue->waiters;
    queue->waiters = 0;
    remove_first(queue);
    if (awaited) pthread_cond_broadcast(&scheduler.job_ended);
    if (scheduler.busy) ensure_watch();
    return awaited;
}

/* Brings the end of the queue's first job one step nearer. */
static void advance(HdQueue *queue) {
    for (HdQueue *blocker; (blocker = blocker_of(queue));) queue = blocker;
    if (!queue->running) {
        run_first(queue);
        return;
    }
    queue->waiters++;
    pthread_cond_wait(&scheduler.job_ended, &scheduler.lock);
}

/* Helpers */

static void sleep_one_tick(void) {
    struct timespec end = hd_clock_timespec(hd_clock_now() + tick);
    pthread_cond_clockwait(&scheduler.watcher_alarm, &scheduler.lock, CLOCK_MONOTONIC, &end);
}

/* Returns a queue whose first job is ready and that nobody else is about to run. */
static HdQueue *watch(void) {
    uint64_t overdue_ticket = 0;
    for (unsigned ticks_overdue = 0;;) {
        scheduler.watch = WATCH_TICKING;
        uint64_t tickets = scheduler.tickets, ended = scheduler.ended;
        if (!scheduler.polled) sleep_one_tick();
        if (scheduler.polled) tickets = scheduler.tickets;
        scheduler.polled = false;
        HdQueue *queue = oldest_ready();
        if (holds_up_to(queue, tickets)) {
            ticks_overdue = queue->first->ticket == overdue_ticket ? ticks_overdue + 1 : 0;
            overdue_ticket = queue->first->ticket;
            if (!scheduler.running || ticks_overdue >= TICKS_BEFORE_OVERLAP) return queue;
        } else if (!queue && scheduler.tickets == tickets && scheduler.ended == ended) {
            scheduler.watch = WATCH_ASLEEP;
            while (scheduler.watch == WATCH_ASLEEP)
                pthread_cond_wait(&scheduler.watcher_alarm, &scheduler.lock);
        }
    }
}

static void *help(void *unused) {
    (void)unused;
    pthread_setname_np(pthread_self(), "heddle-stream");
    hd_scheduler_lock();
    for (;;) {
        scheduler.spare_helpers++;
        while (scheduler.watch != WATCH_VACANT && scheduler.watch != WATCH_OFFERED)
            pthread_cond_wait(&scheduler.watch_vacant, &scheduler.lock);
        scheduler.spare_helpers--;
        HdQueue *queue = watch();
        scheduler.watch = WATCH_VACANT;
        ensure_watch();
        /* A thread that waited for a job goes on from there, and sleeps no more. */
        while (queue && !run_first(queue)) queue = oldest_ready();
    }
    return NULL;
}

/* A helper takes no signal of the program's, only those of its own faults. */
static bool start_helper(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < HD_COUNT(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, help, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) pthread_detach(thread);
    scheduler.helpers += started;
    return started;
}

/* If no thread can be started, the watch stays vacant, and jobs run when the program asks after them. */
static void ensure_watch(void) {
    if (scheduler.watch == WATCH_ASLEEP) {
        scheduler.watch = WATCH_TICKING;
        pthread_cond_signal(&scheduler.watcher_alarm);
    } else if (scheduler.watch == WATCH_VACANT) {
        if (scheduler.spare_helpers) pthread_cond_signal(&scheduler.watch_vacant);
        else if (scheduler.helpers == MAX_HELPERS || !start_helper()) return;
        scheduler.watch = WATCH_OFFERED;
    }
}

/* The program's threads */

uint64_t hd_scheduler_add(HdQueue *queue, HdJob *job) {
    job->ticket = ++scheduler.tickets;
    job->next = NULL;
    if (queue->first) {
        queue->last->next = job;
    } else {
        queue->first = job;
        queue->references++;
        queue->busy_link = &scheduler.busy;
        queue->next_busy = scheduler.busy;
        if (scheduler.busy) scheduler.busy->busy_link = &queue->next_busy;
        scheduler.busy = queue;
    }
    queue->last = job;
    queue->length++;
    if (job->command.returns != HD_RETURN_WHEN_DONE) ensure_watch();
    return job->ticket;
}

/* Returns false if the caller is to leave the queue's job to the helpers. */
static bool attend(HdQueue *queue, bool wait) {
    if (wait || !scheduler.helpers) {
        advance(queue);
        return true;
    }
    if (!scheduler.running && !scheduler.polled) {
        scheduler.polled = true;
        pthread_cond_signal(&scheduler.watcher_alarm);
    }
    return false;
}

bool hd_scheduler_reach(HdPoint point, bool wait) {
    point = hd_point_copy(point);
    bool reached = true;
    while (reached && holds_up_to(point.queue, point.ticket)) reached = attend(point.queue, wait);
    hd_queue_release(point.queue);
    return reached;
}

bool hd_scheduler_finish(HdDevice *device, HdQueue *queue, bool wait) {
    HdPoint now = hd_point_copy((HdPoint){queue, scheduler.tickets});
    bool finished = true;
    for (HdQueue *next; finished && (next = oldest_ahead(device, queue, now.ticket));)
        finished = attend(next, wait);
    hd_queue_release(now.queue);
    return finished;
}
