/* `heddle profile`. The records of a run become one JSON document, which docs/profiling.md describes, and
 * every report is made from that. */
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "cli/json.h"
#include "tools/profile/records.h"

#include <stdio.h>

/* ---- metrics.c ---- */

/* X(name, whether less is better, meaning) */
// clang-format off
#define HD_COUNTERS(X) \
    X(global_load_requests,   true,  "loads of global memory, one for each warp") \
    X(global_load_sectors,    true,  "sectors of 32 bytes that global loads touch") \
    X(global_load_bytes,      false, "bytes in loaded sectors that some lane wanted") \
    X(global_store_requests,  true,  "stores to global memory, one for each warp") \
    X(global_store_sectors,   true,  "sectors of 32 bytes that global stores touch") \
    X(global_store_bytes,     false, "bytes in stored sectors that some lane wrote") \
    X(global_atomic_requests, true,  "atomics on global memory, one for each warp") \
    X(global_atomic_sectors,  true,  "sectors of 32 bytes that global atomics touch") \
    X(shared_load_requests,   true,  "loads of shared memory, one for each warp") \
    X(shared_load_conflicts,  true,  "extra passes that bank conflicts cost shared loads") \
    X(shared_store_requests,  true,  "stores to shared memory, one for each warp") \
    X(shared_store_conflicts, true,  "extra passes that bank conflicts cost shared stores") \
    X(shared_atomic_requests, true,  "atomics on shared memory, one for each warp") \
    X(shared_atomic_conflicts, true, "extra passes that bank conflicts cost shared atomics") \
    X(atomic_collisions,      true,  "extra turns of atomics whose lanes meet at one address") \
    X(constant_load_requests, true,  "loads of constant memory, one for each warp") \
    X(constant_load_replays,  true,  "extra passes of constant loads, one for each further address") \
    X(local_load_bytes,       true,  "bytes read from arrays that do not fit in registers") \
    X(local_store_bytes,      true,  "bytes written to arrays that do not fit in registers") \
    X(branches,               true,  "conditional branches, one for each warp") \
    X(divergent_branches,     true,  "branches at which a warp's lanes parted") \
    X(warp_instructions,      true,  "instructions, one for each warp") \
    X(thread_instructions,    true,  "instructions, one for each active lane") \
    X(barriers,               true,  "barriers, one for each warp") \
    X(warp_operations,        true,  "shuffles, votes and the like, one for each warp") \
    X(fp16_operations,        true,  "operations on halves; a fused multiply-add is two") \
    X(fp32_operations,        true,  "operations on floats; a fused multiply-add is two") \
    X(fp64_operations,        true,  "operations on doubles; a fused multiply-add is two") \
    X(integer_operations,     true,  "integer operations, those for addresses among them") \
    X(conversions,            true,  "conversions to or from floating point")
// clang-format on

typedef struct {
    const char *name;
    bool is_cost;
    const char *meaning;
} HdCounter;

/* It ends with a null name. */
extern const HdCounter hd_counters[];

/* Gives a kernel or a line its `ratios`, from its `counters`. */
void hd_profile_add_ratios(json_t *counted);
bool hd_profile_is_metric(const char *name);
/* A kernel's counter, ratio or other number; NULL if it has none. */
json_t *hd_profile_metric(const json_t *kernel, const char *name);

/* ---- gpus.c ---- */

typedef struct HdGpuModel HdGpuModel;

/* NULL after saying which there are. */
const HdGpuModel *hd_gpu_model(const char *name);
json_t *hd_gpu_describe(const HdGpuModel *gpu);
/* Sets the kernel's `occupancy` and `launch`. Without the shape's own count of registers, it takes the
 * estimate. */
void hd_gpu_add_occupancy(const HdGpuModel *gpu, json_t *kernel, const HdShapeRecord *shape,
                          uint32_t estimate);

/* ---- run.c ---- */

/* The records of one process. It may have written anything over them, so nothing in them is trusted. */
typedef struct {
    const char *data;
    size_t size;
} HdProcessRecords;

typedef struct {
    HD_VECTOR(HdProcessRecords) processes;
    uint64_t start, end;
} HdRun;

/* Maps the files in the folder. Returns an errno value. */
int hd_run_open(HdArena *arena, const char *folder, HdRun *run);
void hd_run_close(HdRun *run);
/* The first record for NULL, and NULL after the last. */
const HdRecord *hd_records_next(const HdProcessRecords *process, const HdRecord *record);
/* NULL unless a whole record of that kind is there. */
const void *hd_records_find(const HdProcessRecords *process, HdRecordId id, HdRecordKind kind);
const char *hd_records_text(const HdProcessRecords *process, HdRecordId id);
/* NULL if it is damaged. */
const HdProbeTable *hd_records_probes(const HdCodeRecord *code);

/* A span that began. Times are in nanoseconds from the start of the run. */
typedef struct {
    HdRecordKind kind;
    const char *category, *name;
    size_t process;
    const HdTrackRecord *track;
    const HdShapeRecord *shape; /* of a kernel */
    uint64_t start, end, amount;
    bool unfinished;
} HdSpan;

/* Zero is the start. */
typedef struct {
    size_t process;
    const HdRecord *record;
} HdSpanCursor;

bool hd_run_next_span(const HdRun *run, HdSpanCursor *cursor, HdSpan *out);

/* ---- The document ---- */

/* `registers` replaces each kernel's estimate, unless it is 0. */
json_t *hd_profile_summarize(HdArena *arena, const HdRun *run, const HdGpuModel *gpu, uint32_t registers);
/* counts.c: adds one code's counts, with a tally for each probe, to its kernel. */
void hd_profile_add_counts(json_t *kernel, const HdCodeRecord *code, const HdProbeTable *table,
                           const HdTally *tallies);
/* After the last of those. */
void hd_profile_finish_counts(json_t *kernel);
/* findings.c */
json_t *hd_profile_find_problems(HdArena *arena, const json_t *profile);

/* ---- Reports ---- */

void hd_profile_print(HdArena *arena, const json_t *profile, FILE *file);
void hd_profile_write_trace(HdArena *arena, const HdRun *run, FILE *file);
/* The timeline for the page, where spans that are too many to draw are merged. */
json_t *hd_profile_timeline(HdArena *arena, const HdRun *run);
void hd_profile_write_page(HdArena *arena, const HdRun *run, json_t *profile, FILE *file);
/* "1.25M": three digits of a number, for a table. */
const char *hd_profile_brief(HdArena *arena, double number);

/* ---- compare.c ---- */

typedef struct {
    const char *kernel; /* NULL for all */
    const char *metric;
    double value;
    bool is_most;
} HdProfileLimit;

/* Reads [KERNEL:]METRIC=VALUE. False after saying what is wrong. */
bool hd_profile_parse_limit(HdArena *arena, const char *text, bool is_most, HdProfileLimit *out);
/* Says so if the limit is broken. */
bool hd_profile_keeps_limit(const json_t *profile, const HdProfileLimit *limit);
/* NULL after saying why. */
json_t *hd_profile_load(const char *path);
/* Prints what differs. Returns whether no cost has grown by more than `most_percent`. */
bool hd_profile_compare(HdArena *arena, const json_t *old, const json_t *new, double most_percent);
