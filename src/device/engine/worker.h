/* A worker is a host thread while it runs kernels: its stacks, its blocks' memory, and the way out of a
 * kernel that fails. */
#pragma once

#include "base/text.h"
#include "device/engine/context.h"
#include "device/engine/grid.h"

/* A block's shared memory and scratch, between guards. */
typedef struct {
    char *shared, *scratch;
    size_t scratch_bytes;
} HdBlockMemory;

typedef struct {
    HdGrid *grid;
    unsigned number;
    const HdBlock *block; /* the one that is running */
    HdText line;          /* printf's, kept here so that a fault in the middle of one leaks nothing */

    HdFiberContext caller, kernel; /* outside kernels, and on `stack` */
    HdStack *stack, *signal_stack;

    /* For HD_RUN_BLOCKS code. */
    HdBlock whole_block;
    HdBlockMemory memory;

    /* For code on fibers. */
    HdResident *residents, *spare_residents, *resident;
    HdStack *spare_stacks;
    size_t fiber_stack_bytes;

    struct {
        int signal; /* 0 for none */
        const void *address;
    } fault;
} HdWorker;

/* The calling thread's worker while it runs kernel code, and otherwise NULL. */
extern _Thread_local HdWorker *hd_running_worker __attribute__((tls_model("initial-exec")));

/* Runs blocks of the grid on the calling thread until none is left or the grid fails. */
void hd_worker_run(HdGrid *grid, unsigned number);
/* Leaves kernel code for good, from any depth: hd_worker_run returns. */
_Noreturn void hd_worker_leave(void);
/* Fails the grid and leaves. The first failure of a grid is reported, with the kernel's name and the block.
 */
_Noreturn void hd_worker_fail(cudaError_t status, const char *format, ...) HD_PRINTF(2, 3);
/* The stack that the grid's code needs, beyond an allowance for the runtime and for spilled registers. */
size_t hd_worker_stack_demand(const HdGrid *grid);

/* Makes room for `scratch_bytes`, keeping what is already large enough. Zero is no memory. */
bool hd_block_memory_reserve(HdBlockMemory *memory, size_t scratch_bytes);
void hd_block_memory_free(HdBlockMemory *memory);
/* The grid's common block, as this worker's and with this memory. */
HdBlock hd_worker_block(const HdWorker *worker, const HdBlockMemory *memory);
