/* The services that wait for no other thread, and the table that joins them to those of the scheduler. */
#include "device/engine/hooks.h"

#include "device/engine/warp.h"
#include "device/engine/worker.h"

#include <stdio.h>

enum { SERVICE_STACK_BYTES = 32 << 10 };

/* A stack that is about to overflow must do so here, and not in the C library with one of its locks held. */
static __attribute__((noinline)) HdServices *enter_service(void) {
    volatile char reach[SERVICE_STACK_BYTES];
    reach[0] = 0;
    (void)reach;
    return hd_running_worker->grid->services;
}

static HdText *empty_line(void) {
    HdText *line = &hd_running_worker->line;
    if (line->failed) hd_text_free(line);
    line->size = 0;
    return line;
}

static int print(HdThread *thread, const char *format, const void *arguments) {
    (void)thread;
    HdServices *services = enter_service();
    HdText *line = empty_line();
    int count = hd_print_format(line, format, arguments);
    hd_output_append(&services->output, hd_text_bytes(line), services->limits[cudaLimitPrintfFifoSize]);
    return line->failed ? -2 : count;
}

static void *allocate(HdThread *thread, uint64_t bytes) {
    (void)thread;
    HdServices *services = enter_service();
    return hd_heap_allocate(&services->heap, bytes, services->limits[cudaLimitMallocHeapSize]);
}

static void release(HdThread *thread, void *memory) {
    if (!hd_heap_release(&enter_service()->heap, memory))
        hd_worker_fail(cudaErrorIllegalAddress,
                       "thread (%u,%u,%u) freed %p, which is not allocated on the heap", thread->index[0],
                       thread->index[1], thread->index[2], memory);
}

static void launch(HdThread *thread, const void *kernel, const void *shape, const void *arguments) {
    enter_service();
    hd_children_launch(&hd_running_worker->grid->children, thread, kernel, shape, arguments);
}

static int launch_error(HdThread *thread, int clear) {
    enter_service();
    return hd_children_error(&hd_running_worker->grid->children, thread, clear);
}

/* A cycle is a nanosecond. */
static uint64_t read_clock(HdThread *thread, int nanoseconds) {
    (void)thread;
    return hd_system_time(nanoseconds ? CLOCK_REALTIME : CLOCK_MONOTONIC);
}

static void trap(HdThread *thread) {
    enter_service();
    hd_worker_fail(cudaErrorLaunchFailure, "thread (%u,%u,%u) trapped", thread->index[0], thread->index[1],
                   thread->index[2]);
}

/* The message has the form that the programming guide gives. */
static void assert_fail(HdThread *thread, const char *condition, const char *file, uint32_t line_number,
                        const char *function) {
    enter_service();
    const uint32_t *block = thread->block->index, *index = thread->index;
    HdText *line = empty_line();
    hd_text_format(line, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
                   line_number, function, block[0], block[1], block[2], index[0], index[1], index[2],
                   condition);
    fwrite(hd_text_string(line), 1, line->size, stderr);
    cudaError_t none = cudaSuccess;
    atomic_compare_exchange_strong(&hd_running_worker->grid->status, &none, cudaErrorAssert);
    hd_worker_leave();
}

static void probe(uint32_t number, uint32_t active, uint32_t votes, const uint32_t *addresses) {
    const HdProgram *program = hd_running_worker->grid->program;
    program->probed(program->counts, number, active, votes, addresses);
}

const HdHooks hd_hooks = {
    .print = print,
    .allocate = allocate,
    .release = release,
    .clock = read_clock,
    .trap = trap,
    .assert_fail = assert_fail,
    .launch = launch,
    .launch_error = launch_error,
    .probe = probe,
    .barrier = hd_warp_barrier,
    .grid_sync = hd_warp_grid_sync,
    .yield = hd_warp_yield,
    .named_barrier = hd_warp_named_barrier,
    .shuffle = hd_warp_shuffle,
    .ballot = hd_warp_ballot,
    .match = hd_warp_match,
    .reduce = hd_warp_reduce,
    .probe_lane = hd_warp_probe,
    .converge = hd_warp_converge,
    .poll = hd_warp_poll,
};
