/* Workers claim contiguous chunks of blocks in ascending order, each a fixed share of what is left: large at
 * first, which keeps streams of memory long, and small at the end, which balances the load. So a block that
 * waits for an earlier one always waits for one that has a worker.
 *
 * The launching thread is worker 0. It asks for help only if the grid is worth it, and if another launch has
 * the pool it carries on alone and asks again at each claim. */
#include "device/engine/grid.h"

#include "device/engine/pool.h"
#include "device/engine/worker.h"

enum {
    BRIEF_NANOSECONDS = 4000, /* a grid this short gains less from helpers than moving its data costs */
    SHARES_PER_WORKER = 4,
    LARGEST_TO_SMALLEST =
        16, /* among chunks; smaller ones would gain less in balance than they lose in streams */
    HALF_BITS = 32,
};

static void work(void *grid, unsigned worker) { hd_worker_run(grid, worker); }

static void consider_help(HdGrid *grid, uint64_t blocks_left) {
    if (grid->offered || blocks_left < 2 || grid->block.workers < 2) return;
    if (grid->expected_brief && hd_system_nanoseconds() - grid->start_time < BRIEF_NANOSECONDS) return;
    grid->expected_brief = false;
    grid->offered = hd_pool_offer(work, grid, blocks_left - 1);
}

static uint64_t chunk_size(const HdGrid *grid, unsigned worker, uint64_t blocks_left) {
    if (grid->block.workers == 1) return blocks_left;
    if (worker == 0 && grid->expected_brief)
        return HD_MIN(blocks_left, hd_divide_up(grid->block_count, SHARES_PER_WORKER));
    uint64_t shares = (uint64_t)SHARES_PER_WORKER * grid->block.workers;
    uint64_t chunk =
        HD_MAX(hd_divide_up(blocks_left, shares), grid->block_count / (shares * LARGEST_TO_SMALLEST));
    return HD_MIN(chunk, blocks_left);
}

uint64_t hd_grid_claim(HdGrid *grid, unsigned worker, uint64_t most, uint64_t *first) {
    *first = atomic_load(&grid->next_block);
    if (worker == 0) consider_help(grid, grid->end_block - *first);
    uint64_t count;
    do {
        if (*first == grid->end_block || atomic_load(&grid->status) != cudaSuccess) return 0;
        count = chunk_size(grid, worker, grid->end_block - *first);
        count = HD_MIN(count, most);
    } while (!atomic_compare_exchange_weak(&grid->next_block, first, *first + count));
    if (worker == 0) grid->launcher_blocks += count;
    return count;
}

uint32_t hd_grid_arrive(HdGrid *grid, bool leaving) {
    uint32_t round = atomic_load(&grid->barrier_round);
    uint64_t change = 1 + ((uint64_t)leaving << HALF_BITS);
    uint64_t state = atomic_fetch_sub(&grid->barrier, change) - change;
    if ((uint32_t)state == 0) {
        atomic_fetch_add(&grid->barrier, state >> HALF_BITS);
        atomic_fetch_add(&grid->barrier_round, 1);
    }
    return round;
}

/* The estimate rises at once and falls slowly, since running a long grid alone is the costly mistake. */
static void update_estimate(HdGrid *grid, uint64_t before) {
    uint64_t measured = (hd_system_nanoseconds() - grid->start_time) / HD_MAX(grid->launcher_blocks, 1) + 1;
    atomic_store_explicit(&grid->program->block_nanoseconds, HD_MAX(measured, before - before / 4 - 1),
                          memory_order_relaxed);
}

cudaError_t hd_grid_run(HdGrid *grid) { return hd_grid_run_until(grid, hd_volume(grid->block.grid)); }

cudaError_t hd_grid_run_until(HdGrid *grid, uint64_t end) {
    grid->block_count = hd_volume(grid->block.grid);
    grid->end_block = end;
    grid->offered = false;
    grid->block.workers = grid->watcher ? 1 : hd_pool_size();
    atomic_init(&grid->barrier, grid->block_count << HALF_BITS | grid->block_count);

    bool timed = grid->block_count > 1 && grid->block.workers > 1;
    uint64_t estimate = atomic_load_explicit(&grid->program->block_nanoseconds, memory_order_relaxed);
    grid->expected_brief = estimate && estimate < BRIEF_NANOSECONDS / grid->block_count;
    if (timed) grid->start_time = hd_system_nanoseconds();

    hd_worker_run(grid, 0);
    if (timed) update_estimate(grid, HD_MAX(estimate, 1));
    if (grid->offered) hd_pool_withdraw();
    return atomic_load(&grid->status);
}
