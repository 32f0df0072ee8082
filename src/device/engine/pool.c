/* A job is offered by making `epoch` odd, and withdrawn by making it even again. A helper counts itself
 * `inside` and then looks at the epoch once more, so the offering thread waits only for helpers that arrived
 * in time: one that is slow to wake costs a launch nothing. */
#include "device/engine/pool.h"

#include "device/engine/system.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SPIN_NANOSECONDS = 200000, /* bridges the host's work between two launches; waking costs a tenth of it */
    PAUSES_PER_YIELD = 128,
};

/* A word that threads wait on. */
typedef struct {
    _Alignas(HD_CACHE_LINE) _Atomic uint32_t value;
    _Atomic uint32_t sleepers;
} Signal;

static struct {
    Signal epoch, inside;
    _Alignas(HD_CACHE_LINE) atomic_bool taken;
    HdJob *job;
    void *context;
    bool started;
    unsigned size;
} pool;

static void signal_wake(Signal *signal, uint32_t count) {
    if (atomic_load(&signal->sleepers)) syscall(SYS_futex, &signal->value, FUTEX_WAKE_PRIVATE, count);
}

/* Spins and then sleeps until the value is no longer `old`, and returns the new one. */
static uint32_t signal_await_change(Signal *signal, uint32_t old) {
    uint64_t deadline = 0;
    uint32_t value;
    for (unsigned pauses = 1; (value = atomic_load(&signal->value)) == old; pauses++) {
        hd_system_pause();
        if (pauses % PAUSES_PER_YIELD) continue;
        uint64_t now = hd_system_nanoseconds();
        if (!deadline) deadline = now + SPIN_NANOSECONDS;
        if (now < deadline) {
            sched_yield();
            continue;
        }
        atomic_fetch_add(&signal->sleepers, 1);
        syscall(SYS_futex, &signal->value, FUTEX_WAIT_PRIVATE, old, NULL);
        atomic_fetch_sub(&signal->sleepers, 1);
    }
    return value;
}

static void *help(void *number) {
    pthread_setname_np(pthread_self(), "heddle-worker");
    for (uint32_t epoch = 0;;) {
        epoch = signal_await_change(&pool.epoch, epoch);
        if (epoch % 2 == 0) continue;
        atomic_fetch_add(&pool.inside.value, 1);
        if (atomic_load(&pool.epoch.value) == epoch) pool.job(pool.context, (unsigned)(uintptr_t)number);
        if (atomic_fetch_sub(&pool.inside.value, 1) == 1) signal_wake(&pool.inside, 1);
    }
    return NULL;
}

/* Helpers take none of the host program's signals. If some cannot start, the others do their share. */
static void start_helpers(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    for (uintptr_t number = 1; number < hd_pool_size(); number++)
        if (pthread_create(&thread, NULL, help, (void *)number) == 0) pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pool.started = true;
}

static void choose_size(void) { pool.size = hd_system_worker_count(); }

unsigned hd_pool_size(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_size);
    return pool.size;
}

bool hd_pool_offer(HdJob *job, void *context, uint64_t wanted) {
    if (atomic_load(&pool.taken) || atomic_exchange(&pool.taken, true)) return false;
    pool.job = job;
    pool.context = context;
    atomic_fetch_add(&pool.epoch.value, 1);
    if (!pool.started) start_helpers();
    signal_wake(&pool.epoch, (uint32_t)HD_MIN(wanted, pool.size));
    return true;
}

void hd_pool_withdraw(void) {
    atomic_fetch_add(&pool.epoch.value, 1);
    for (uint32_t inside = atomic_load(&pool.inside.value); inside;)
        inside = signal_await_change(&pool.inside, inside);
    atomic_store(&pool.taken, false);
}
