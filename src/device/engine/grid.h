/* Running a grid of compiled code on the worker pool. */
#pragma once

#include "abi/launch.h"
#include "device/engine/children.h"
#include "device/engine/heap.h"
#include "device/engine/print.h"
#include "device/engine/system.h"

#include <driver_types.h>

/* What a device lends to its kernels. */
typedef struct {
    HdHeap heap;
    HdOutput output;
    const _Atomic size_t *limits; /* by cudaLimit */
} HdServices;

/* A kernel's code, and what its launches have shown. */
typedef struct {
    const char *name; /* for people */
    const HdKernelCode *code;
    _Atomic uint64_t block_nanoseconds; /* roughly the most that a block has lately taken; 0 at first */
    /* The observer's, if the code has probes. */
    void (*probed)(void *counts, uint32_t probe, uint32_t active, uint32_t votes, const uint32_t *addresses);
    void *counts;
} HdProgram;

typedef struct HdGrid HdGrid;
typedef struct HdResident HdResident; /* device/engine/fibers.h */

/* A tool that watches a grid of HD_RUN_THREADS code. Such a grid runs on the launching thread alone, and in
 * the same order every time. */
typedef struct {
    void (*block_started)(HdGrid *grid, HdResident *resident);
    void (*block_ended)(HdGrid *grid, HdResident *resident);
    /* The block's threads wait for one another, and the grid is about to fail. */
    void (*block_deadlocked)(HdGrid *grid, HdResident *resident);
    /* All running blocks have had a turn, and poll. Returns whether to start one more if there is room. */
    bool (*stalled)(HdGrid *grid, bool has_room);
} HdWatcher;

/* A launch. The caller sets the first group of members, and leaves the rest zero. */
struct HdGrid {
    HdProgram *program;
    HdServices *services;
    HdBlock block; /* the sizes, arguments, and variables of all blocks, and any hooks of a tool */
    bool cooperative;
    HdChildren children;
    const HdWatcher *watcher; /* or NULL */
    void *tool;

    uint64_t block_count, end_block;
    _Atomic cudaError_t status;

    /* The launching thread's own. */
    bool offered, expected_brief;
    uint64_t start_time, launcher_blocks;

    _Alignas(HD_CACHE_LINE) _Atomic uint64_t next_block;
    /* The grid's barrier: in the low half the blocks that it still waits for, in the high half those alive.
     */
    _Alignas(HD_CACHE_LINE) _Atomic uint64_t barrier;
    _Atomic uint32_t barrier_round;
};

/* Blocks until the grid has ended. A failure has been explained on standard error. */
cudaError_t hd_grid_run(HdGrid *grid);
/* The same for the blocks that have not run, up to `end`, which a watcher may raise in `end_block`. */
cudaError_t hd_grid_run_until(HdGrid *grid, uint64_t end);

static inline uint64_t hd_volume(const uint32_t size[3]) { return (uint64_t)size[0] * size[1] * size[2]; }

/* For the grid's workers. Claims the next blocks in ascending order, at most `most`; returns how many. */
uint64_t hd_grid_claim(HdGrid *grid, unsigned worker, uint64_t most, uint64_t *first);
/* Counts a block as having arrived at the grid's barrier, or with `leaving` as gone for good. Returns the
 * round, which changes when the barrier opens. */
uint32_t hd_grid_arrive(HdGrid *grid, bool leaving);
