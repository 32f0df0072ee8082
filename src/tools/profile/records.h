/* What a profiled process leaves for `heddle profile`: a file of records in the folder that HEDDLE_PROFILE
 * names.
 *
 * The process has the file mapped, and even counts in it, so it is up to date however the process ends.
 * Records are multiples of 8 bytes long, and one refers to another by its offset in such units. Times are
 * CLOCK_MONOTONIC's. */
#pragma once

#include "abi/launch.h"
#include "abi/probes.h"

#define HD_PROFILE_VARIABLE "HEDDLE_PROFILE"
#define HD_PROFILE_COUNTS_VARIABLE "HEDDLE_PROFILE_COUNTS"

enum { HD_RECORD_UNIT = 8 };

/* X(identifier, category). A range is pushed and popped, and an interval is started and ended. */
// clang-format off
#define HD_SPAN_KINDS(X) \
    X(API, "api") X(RANGE, "range") X(INTERVAL, "interval") X(MARK, "mark") \
    X(KERNEL, "kernel") X(COPY, "copy") X(FILL, "fill") X(CALLBACK, "callback")
// clang-format on

#define AS_ENUMERATOR(id, category) HD_RECORD_##id,
typedef enum {
    HD_RECORD_PADDING,
    HD_RECORD_TEXT,
    HD_RECORD_TRACK,
    HD_RECORD_SHAPE,
    HD_RECORD_CODE,
    HD_RECORD_TALLIES,
    HD_RECORD_LOSS, /* the disk is full, and nothing more was recorded */
    HD_SPAN_KINDS(AS_ENUMERATOR) HD_RECORD_KINDS,
} HdRecordKind;
#undef AS_ENUMERATOR

typedef uint32_t HdRecordId;

/* A length of zero ends the file. */
typedef struct {
    uint32_t kind, bytes;
} HdRecord;

typedef struct {
    HdRecord record;
    char text[];
} HdTextRecord;

/* A row of the timeline: a thread or a stream. */
typedef struct {
    HdRecord record;
    HdRecordId name, device; /* texts; a thread has no device */
} HdTrackRecord;

/* The launches of a kernel that are alike to a multiprocessor. */
typedef struct {
    HdRecord record;
    HdRecordId symbol, name;
    uint32_t block[3], shared_bytes;
    uint32_t max_threads, min_blocks;
    uint32_t registers; /* if a GPU's driver has told */
} HdShapeRecord;

/* A time is zero until it has come. */
typedef struct {
    HdRecord record;
    HdRecordId track, subject; /* a kernel's subject is a shape, and any other a text */
    uint64_t start, end;
    uint64_t amount; /* blocks or bytes */
} HdSpanRecord;

/* The costliest warp that has passed a probe. */
typedef struct {
    uint32_t lanes, cost;
    uint32_t addresses[HD_WARP_SIZE];
} HdSample;

/* Counting code for one block shape. A sample for each probe follows, and then the HdProbeTable. */
typedef struct {
    HdRecord record;
    HdRecordId symbol, name;
    uint32_t probe_count, unused;
    HdSample samples[];
} HdCodeRecord;

typedef struct {
    uint64_t warps, lanes;
    uint64_t cost;       /* sectors, bank conflicts, replays for constants, or divergent branches */
    uint64_t bytes;      /* in the sectors, that some lane wanted */
    uint64_t collisions; /* of an atomic: the turns that lanes took after the first at one address */
} HdTally;

/* One thread's counts for the probes of one code. */
typedef struct {
    HdRecord record;
    HdRecordId code, unused;
    HdTally tallies[];
} HdTalliesRecord;
