/* The engines' runtime, with kernels written in C against the hooks, so that the sanitizers see all of it. */
#include "abi/intrinsics.h"
#include "check.h"
#include "device/engine/grid.h"

#include <stdlib.h>

static _Atomic size_t limits[cudaLimitMallocHeapSize + 1] = {[cudaLimitMallocHeapSize] = 1024};
static HdServices services = {
    .heap.lock = PTHREAD_MUTEX_INITIALIZER, .output.lock = PTHREAD_MUTEX_INITIALIZER, .limits = limits};
static _Atomic uint32_t counter, visits[1000];

static cudaError_t run_program(HdProgram *program, uint32_t blocks, uint32_t threads, bool cooperative) {
    HdGrid grid = {.program = program,
                   .services = &services,
                   .block = {.size = {threads, 1, 1}, .grid = {blocks, 1, 1}},
                   .cooperative = cooperative};
    counter = 0;
    return hd_grid_run(&grid);
}

static cudaError_t run(HdRunFiber *kernel, HdRunMode mode, uint32_t blocks, uint32_t threads,
                       bool cooperative) {
    HdKernelCode code = {.run.fiber = kernel, .mode = mode};
    return run_program(&(HdProgram){.name = "test", .code = &code}, blocks, threads, cooperative);
}

static cudaError_t run_threads(HdRunFiber *kernel, uint32_t blocks, uint32_t threads) {
    return run(kernel, HD_RUN_THREADS, blocks, threads, false);
}

static const HdHooks *hooks(const HdThread *thread) { return thread->block->hooks; }

static void visit_blocks(HdBlock *block, uint64_t first, uint64_t count) {
    CHECK((uintptr_t)block->shared % HD_BLOCK_ALIGNMENT == 0 &&
          (uintptr_t)block->scratch % HD_BLOCK_ALIGNMENT == 0);
    CHECK(block->worker < block->workers);
    memset(block->scratch, 1, 100000);
    for (uint64_t i = first; i < first + count; i++) visits[i]++;
}

static void *launch_often(void *unused) {
    HdKernelCode code = {.run.blocks = visit_blocks, .mode = HD_RUN_BLOCKS, .scratch_bytes = 100000};
    HdProgram program = {.name = "test", .code = &code};
    for (uint32_t blocks = 10; blocks <= HD_COUNT(visits); blocks += 10)
        CHECK_EQUAL(run_program(&program, blocks, 1, false), cudaSuccess);
    return unused;
}

/* Three threads launch at once, so they compete for the pool. */
static void test_each_block_runs_once(void) {
    pthread_t threads[3];
    for (size_t i = 0; i < HD_COUNT(threads); i++) pthread_create(&threads[i], NULL, launch_often, NULL);
    for (size_t i = 0; i < HD_COUNT(threads); i++) pthread_join(threads[i], NULL);
    for (size_t i = 0; i < HD_COUNT(visits); i++) CHECK_EQUAL(visits[i], 3 * (100 - i / 10));
}

static void count_survivors(HdThread *thread) {
    for (uint32_t alive = 100; thread->rank < alive; alive = alive * 2 / 3)
        CHECK_EQUAL(hooks(thread)->barrier(thread, 1), alive);
}

static void meet_from_two_places(HdThread *thread) {
    uint32_t lane = thread->rank % 32, half = lane < 16 ? 0xffff : 0xffff0000;
    if (lane % 3 == 0) CHECK_EQUAL(hooks(thread)->ballot(thread, 0x49249249, lane < 16), 0x9249);
    CHECK_EQUAL(hooks(thread)->reduce(thread, HD_ATOMIC_ADD, half, lane), lane < 16 ? 120 : 376);
    CHECK_EQUAL(hooks(thread)->match(thread, ~0u, (uint64_t)(lane / 16) << 40), half);
    CHECK_EQUAL(hooks(thread)->shuffle(thread, HD_SHUFFLE_DOWN, ~0u, lane, 3, 0x181f),
                lane % 8 < 5 ? lane + 3 : lane);
    if (lane % 2) CHECK_EQUAL(hooks(thread)->converge(thread, 1), 0xaaaaaaaa);
    CHECK_EQUAL(hooks(thread)->converge(thread, 2), ~0u);
}

/* Warp 0 hands ten values to warp 1, which starts by saying that it is ready. */
static void produce_and_consume(HdThread *thread) {
    uint32_t *slot = (uint32_t *)thread->block->shared + thread->rank % 32;
    for (uint32_t value = 0; value < 10; value++) {
        bool producer = thread->rank < 32;
        hooks(thread)->named_barrier(thread, 1, 64, producer);
        if (producer) *slot = value;
        hooks(thread)->named_barrier(thread, 2, 64, !producer);
        if (!producer) CHECK_EQUAL(*slot, value);
    }
}

/* The last thread of the last block goes first, so every block must become resident. */
static void take_turns_backwards(HdThread *thread) {
    const HdBlock *block = thread->block;
    uint32_t turn = block->grid[0] * block->size[0] - 1 - (block->index[0] * block->size[0] + thread->rank);
    while (counter != turn) hooks(thread)->yield(thread);
    counter++;
}

static void sync_grid(HdThread *thread) {
    if (thread->block->index[0] == 3) return;
    for (uint32_t round = 1; round <= 3; round++) {
        counter++;
        hooks(thread)->grid_sync(thread);
        CHECK_EQUAL(counter, round * 19 * 4);
        hooks(thread)->grid_sync(thread);
    }
}

static void test_waiting(void) {
    CHECK_EQUAL(run_threads(count_survivors, 5, 128), cudaSuccess);
    CHECK_EQUAL(run_threads(meet_from_two_places, 3, 64), cudaSuccess);
    CHECK_EQUAL(run_threads(produce_and_consume, 2, 64), cudaSuccess);
    CHECK_EQUAL(run(produce_and_consume, HD_RUN_WARPS, 2, 64, false), cudaSuccess);
    CHECK_EQUAL(run_threads(take_turns_backwards, 9, 35), cudaSuccess);
    CHECK_EQUAL(counter, 9 * 35);
    CHECK_EQUAL(run(sync_grid, HD_RUN_THREADS, 20, 4, true), cudaSuccess);
    CHECK_EQUAL(run(sync_grid, HD_RUN_WARPS, 20, 100, true), cudaSuccess);
}

static void deadlock(HdThread *thread) {
    if (thread->rank == 5) hooks(thread)->ballot(thread, ~0u, 0);
    else hooks(thread)->barrier(thread, 0);
}

/* The other blocks wait for ever, unless the failure stops them. */
static void fault(HdThread *thread) {
    hooks(thread)->barrier(thread, 0);
    if (thread->block->index[0] == 1) thread->block->shared[-HD_BLOCK_MARGIN - 1] = 0;
    for (;;) hooks(thread)->yield(thread);
}

static void overflow(HdThread *thread) {
    volatile char frame[1000] = {1};
    if (frame[0]) overflow(thread);
    frame[1] = 0;
}

static void use_heap(HdThread *thread) {
    char *first = hooks(thread)->allocate(thread, 1000);
    CHECK(first && (uintptr_t)first % 16 == 0 && !hooks(thread)->allocate(thread, 100));
    CHECK(!hooks(thread)->allocate(thread, UINT64_MAX));
    hooks(thread)->release(thread, first);
    char *second = hooks(thread)->allocate(thread, 1024);
    if (CHECK(second)) hooks(thread)->release(thread, (char *)memset(second, 0, 1024) + 512);
}

static void test_failures(void) {
    for (int again = 0; again < 2; again++) {
        CHECK_EQUAL(run_threads(deadlock, 4, 64), cudaErrorLaunchFailure);
        CHECK_EQUAL(run_threads(sync_grid, 1, 4), cudaErrorLaunchFailure);
        CHECK_EQUAL(run_threads(fault, 3, 64), cudaErrorIllegalAddress);
        CHECK_EQUAL(run_threads(overflow, 2, 2), cudaErrorIllegalAddress);
        CHECK_EQUAL(run_threads(use_heap, 1, 1), cudaErrorIllegalAddress);
        hd_heap_clear(&services.heap);
        CHECK_EQUAL(run_threads(count_survivors, 5, 128), cudaSuccess);
    }
}

static void check_format(const char *format, const void *arguments, int count, const char *wanted) {
    HdText text = {0};
    CHECK_EQUAL(hd_print_format(&text, format, arguments), count);
    CHECK_STRING(hd_text_string(&text), wanted);
    hd_text_free(&text);
}

static void test_formats(void) {
    struct {
        int a;
        long long b;
        int width, precision;
        double c;
        const char *text, *none;
        int letter, narrow;
    } values = {-7, 1LL << 40, 9, 2, 3.14159, "warp", NULL, 'x', 0x1ff};
    check_format("%+04d %lx %*.*f|%-6.2s|%s %c %hhu%%", &values, 9,
                 "-007 10000000000      3.14|wa    |(null) x 255%");
    check_format("%n %y %", &values, 0, "%n %y %");
    check_format("%d", NULL, 0, "%d");
    check_format(NULL, NULL, -1, "");
}

int main(void) {
    setenv("HEDDLE_THREADS", "3", true);
    test_each_block_runs_once();
    test_waiting();
    test_failures();
    test_formats();
    return check_finish();
}
