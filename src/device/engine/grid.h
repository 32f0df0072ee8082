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

/* A launch. The caller sets the first group of members, and leaves the rest zero. */
typedef struct {
    HdProgram *program;
    HdServices *services;
    HdBlock block; /* the sizes, arguments and variables, which all blocks have in common */
    bool cooperative;
    HdChildren children;

    uint64_t block_count;
    _Atomic cudaError_t status;

    /* The launching thread's own. */
    bool offered, expected_brief;
    uint64_t start_time, launcher_blocks;

    _Alignas(HD_CACHE_LINE) _Atomic uint64_t next_block;
    /* The grid's barrier: in the low half the blocks that it still waits for, in the high half those alive.
     */
    _Alignas(HD_CACHE_LINE) _Atomic uint64_t barrier;
    _Atomic uint32_t barrier_round;
} HdGrid;

/* Blocks until the grid has ended. A failure has been explained on standard error. */
cudaError_t hd_grid_run(HdGrid *grid);

/* For the grid's workers. Claims the next blocks in ascending order, at most `most`; returns how many. */
uint64_t hd_grid_claim(HdGrid *grid, unsigned worker, uint64_t most, uint64_t *first);
/* Counts a block as having arrived at the grid's barrier, or with `leaving` as gone for good. Returns the
 * round, which changes when the barrier opens. */
uint32_t hd_grid_arrive(HdGrid *grid, bool leaving);
