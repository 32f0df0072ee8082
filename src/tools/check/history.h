/* The history of a word of memory: its last plain write, and two later accesses that may be unordered with
 * each other. What it drops may hide a race, and never invents one.
 *
 * An access is remembered by its stamp: the block's serial number, the thread's time, and the thread's rank.
 * A thread's time moves on at each barrier, __syncwarp and fence. So "in an earlier launch" and "before my
 * block's last barrier" are each one comparison of stamps, and most accesses need no more. */
#pragma once

#include "abi/check.h"
#include "base/macros.h"

typedef uint64_t HdStamp; /* 0 is none */

enum { HD_RANK_BITS = 10, HD_TIME_BITS = 24, HD_BLOCK_SHIFT = HD_RANK_BITS + HD_TIME_BITS };
enum { HD_LAST_BLOCK = (1 << (64 - HD_BLOCK_SHIFT)) - 1 };
/* A thread's time stops here, and then counts as before and after everything. */
enum { HD_LAST_TIME = (1 << HD_TIME_BITS) - 1 };

static inline HdStamp hd_stamp(uint64_t block, uint64_t time, uint32_t rank) {
    return block << HD_BLOCK_SHIFT | time << HD_RANK_BITS | rank;
}
static inline uint64_t hd_stamp_block(HdStamp stamp) { return stamp >> HD_BLOCK_SHIFT; }
static inline uint32_t hd_stamp_time(HdStamp stamp) { return stamp >> HD_RANK_BITS & HD_LAST_TIME; }
static inline uint32_t hd_stamp_rank(HdStamp stamp) { return stamp & ((1 << HD_RANK_BITS) - 1); }
static inline bool hd_same_thread(HdStamp a, HdStamp b) { return !((a ^ b) & ~hd_stamp(0, HD_LAST_TIME, 0)); }

/* 0 within a warp, 1 within a block, and otherwise 2. */
static inline int hd_stamp_distance(HdStamp a, HdStamp b) {
    return hd_stamp_block(a ^ b) ? 2 : hd_stamp_rank(a ^ b) >= HD_WARP_SIZE;
}

enum { HD_WORD = 4, HD_SLOTS = 3, HD_WRITER = 0, HD_KIND_BITS = 4 };
enum { HD_SPLIT = 1 << 15 };

typedef struct {
    HdStamp stamps[HD_SLOTS];
    uint16_t sites[HD_SLOTS];
    uint16_t kinds; /* an HdAccess for each slot; or HD_SPLIT, if each byte has a cell elsewhere */
} HdCell;

/* An access, as a cell remembers it. */
typedef struct {
    HdStamp stamp;
    HdAccess kind;
    uint16_t site;
} HdPast;

static inline HdPast hd_cell_slot(const HdCell *cell, int slot) {
    return (HdPast){cell->stamps[slot], cell->kinds >> slot * HD_KIND_BITS & ((1 << HD_KIND_BITS) - 1),
                    cell->sites[slot]};
}

static inline void hd_cell_set(HdCell *cell, int slot, HdPast past) {
    unsigned shift = slot * HD_KIND_BITS;
    cell->stamps[slot] = past.stamp;
    cell->sites[slot] = past.site;
    cell->kinds = (cell->kinds & ~(((1 << HD_KIND_BITS) - 1) << shift)) | past.kind << shift;
}

/* The four cells of a word's bytes. The word is split if it was whole. */
HdCell *hd_cell_split(HdCell *word);
/* The cell that holds the history of one of its bytes, without splitting. */
const HdCell *hd_cell_of_byte(const HdCell *word, size_t byte);

bool hd_access_writes(HdAccess kind);
/* Whether two accesses of these kinds must be ordered. */
bool hd_accesses_conflict(HdAccess a, HdAccess b, bool same_block);
/* "atomic write", and so on. */
const char *hd_access_name(HdAccess kind);
