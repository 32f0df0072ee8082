/* The contract between counting code and the profiler.
 *
 * Counting code reports each warp that passes a probe, through HdHooks.probe. There is a probe before each
 * access to memory and at the end of each basic block, and the code exports a table that says what they stand
 * for. */
#pragma once

#include <stdint.h>

#define HD_PROBE_TABLE_SYMBOL "heddle_probe_table"

enum { HD_WIDEST_ACCESS = 16 };

/* The lanes that vote take the branch, or make the access. */
typedef enum { HD_PROBE_BLOCK, HD_PROBE_BRANCH, HD_PROBE_LOAD, HD_PROBE_STORE, HD_PROBE_ATOMIC } HdProbeKind;

/* In the table, a name is an offset among its strings, and 0 is the empty one. */
typedef struct {
    uint32_t file, line;
} HdProbePlace;

typedef struct {
    HdProbePlace place;
    uint32_t variable; /* "tile[32][32]", if the addresses are offsets in that shared variable */
    uint32_t row_bytes, element_bytes; /* if it is an array of arrays */
    uint8_t kind;                      /* an HdProbeKind */
    uint8_t space;                     /* an HdSpace: global, shared or constant */
    uint8_t bytes;                     /* for each lane */
} HdProbe;

/* What needs no probe of its own, since every lane in the block does the same. */
typedef enum {
    HD_WORK_FP16, /* a fused multiply-add is two of these three */
    HD_WORK_FP32,
    HD_WORK_FP64,
    HD_WORK_INTEGER,
    HD_WORK_CONVERSION,
    HD_WORK_LOCAL_LOAD, /* in bytes */
    HD_WORK_LOCAL_STORE,
    HD_WORK_WARP,
    HD_WORK_BARRIER,
    HD_WORK_INSTRUCTION,
    HD_WORK_KINDS,
} HdWorkKind;

/* One source line's share of a basic block. */
typedef struct {
    HdProbePlace place;
    uint32_t probe; /* at the end of the block */
    uint32_t amounts[HD_WORK_KINDS];
} HdProbeWork;

/* Its probes follow it, then its work, and then its strings. */
typedef struct {
    uint32_t bytes; /* of all that */
    uint32_t probe_count, work_count;
    uint32_t registers; /* an estimate of what a GPU would need for a thread */
} HdProbeTable;

static inline const HdProbe *hd_probes_of(const HdProbeTable *table) { return (const HdProbe *)(table + 1); }
static inline const HdProbeWork *hd_probe_work_of(const HdProbeTable *table) {
    return (const HdProbeWork *)(hd_probes_of(table) + table->probe_count);
}
static inline const char *hd_probe_strings_of(const HdProbeTable *table) {
    return (const char *)(hd_probe_work_of(table) + table->work_count);
}
