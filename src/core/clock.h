/* The monotonic clock, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

#define HD_MICROSECOND UINT64_C(1000)
#define HD_MILLISECOND (1000 * HD_MICROSECOND)
#define HD_SECOND (1000 * HD_MILLISECOND)

static inline uint64_t hd_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * HD_SECOND + now.tv_nsec;
}

static inline struct timespec hd_clock_timespec(uint64_t time) {
    return (struct timespec){(time_t)(time / HD_SECOND), (long)(time % HD_SECOND)};
}

/* Returns how long it really took. */
static inline uint64_t hd_clock_sleep(uint64_t duration) {
    uint64_t start = hd_clock_now();
    struct timespec pause = hd_clock_timespec(duration);
    nanosleep(&pause, NULL);
    return hd_clock_now() - start;
}
