/* What all parts of the checker have in common: one lock, and one account of memory.
 *
 * Everything in this folder runs with the lock held, unless it says otherwise. A checked kernel holds it from
 * start to end, and lets go only while it waits for the world outside. Unlike the rest of libheddle, the
 * checker ends the process when its memory runs out: a check that went on without would pass what it never
 * saw. */
#pragma once

#include "base/map.h"
#include "tools/check/settings.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    HdCheckSettings settings;
    HdArena arena; /* for what lasts as long as the process */
    uint64_t bytes;

    /* For telling a deadlock from a wait. */
    uint64_t changes;                 /* counts whatever may have changed memory that a kernel polls */
    unsigned waiting_hosts;           /* threads that are blocked until device work ends */
    _Atomic uint64_t pauses;          /* counts the times that a polling kernel has let go of the lock */
    _Atomic unsigned unchecked_grids; /* that are running, which they do without it */
} HdChecker;

extern HdChecker hd_checker;

static inline void hd_checker_lock(void) { pthread_mutex_lock(&hd_checker.lock); }
static inline void hd_checker_unlock(void) { pthread_mutex_unlock(&hd_checker.lock); }

/* Counts memory against the cap, or with a negative change gives it back. */
void hd_checker_account(int64_t change);
/* Zeroed and counted. */
void *hd_checker_allocate(size_t bytes);
void hd_checker_free(void *memory, size_t bytes);
/* Says that the checker has run out of `what`, and ends the process. */
_Noreturn void hd_checker_give_up(const char *what);

/* Appends to a vector on the heap. */
#define HD_APPEND(vector, ...) (HD_TRY_PUSH(vector, __VA_ARGS__) ? (void)0 : hd_checker_give_up("memory"))
