/* Counts the warps that pass each probe. Every thread has tallies of its own, so counting takes no lock.
 *
 * At most probes, each warp has the last one's pattern of addresses at another place. So the pattern is
 * remembered, with its cost for each place in a sector at which it has started. */
#include "tools/profile/parts.h"
#include "tools/profile/request.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t lanes, lane_count;
    uint32_t known;                  /* a bit for each of `costs` */
    uint32_t offsets[HD_WARP_SIZE];  /* from the first lane that takes part */
    uint32_t selected[HD_WARP_SIZE]; /* all ones for those lanes */
    HdRequestCost costs[HD_SECTOR_BYTES];
} Pattern;

typedef struct Code Code;

typedef struct Counts {
    struct Counts *next;
    pthread_t thread;
    Code *code;
    HdTally *tallies;
    Pattern patterns[];
} Counts;

/* It lasts as long as the process, like its record. */
struct Code {
    pthread_mutex_t lock;
    HdRecorded recorded;
    const HdProbeTable *table;
    Counts *counts;
};

static _Thread_local Counts *latest __attribute__((tls_model("initial-exec")));

void *hd_counting_loaded(const HdKernel *kernel, const HdProbeTable *table) {
    size_t table_offset = sizeof(HdCodeRecord) + table->probe_count * sizeof(HdSample);
    HdRecorded recorded = hd_recording_add(HD_RECORD_CODE, table_offset + table->bytes);
    HdCodeRecord *record = recorded.record;
    Code *code = record ? malloc(sizeof *code) : NULL;
    if (!code) return NULL;
    *code = (Code){PTHREAD_MUTEX_INITIALIZER, recorded,
                   memcpy((char *)record + table_offset, table, table->bytes), NULL};
    record->symbol = hd_recording_text(kernel->info.name);
    record->name = hd_recording_text(kernel->info.source_name);
    record->probe_count = table->probe_count;
    return code;
}

static Counts *add_counts(Code *code) {
    size_t probes = code->table->probe_count;
    HdTalliesRecord *record =
        hd_recording_add(HD_RECORD_TALLIES, sizeof *record + probes * sizeof(HdTally)).record;
    Counts *counts = record ? calloc(1, sizeof *counts + probes * sizeof(Pattern)) : NULL;
    if (!counts) return NULL;
    record->code = code->recorded.id;
    *counts = (Counts){code->counts, pthread_self(), code, record->tallies};
    return code->counts = counts;
}

static __attribute__((noinline)) Counts *find_counts(Code *code) {
    if (!code) return NULL;
    pthread_mutex_lock(&code->lock);
    Counts *counts = code->counts;
    while (counts && !pthread_equal(counts->thread, pthread_self())) counts = counts->next;
    if (!counts) counts = add_counts(code);
    pthread_mutex_unlock(&code->lock);
    return latest = counts;
}

static void keep_if_costliest(Code *code, uint32_t probe, uint32_t lanes, const uint32_t *addresses,
                              uint32_t cost) {
    HdSample *sample = &((HdCodeRecord *)code->recorded.record)->samples[probe];
    if (__atomic_load_n(&sample->cost, __ATOMIC_RELAXED) >= cost) return;
    pthread_mutex_lock(&code->lock);
    if (sample->cost < cost) {
        sample->lanes = lanes;
        memcpy(sample->addresses, addresses, sizeof sample->addresses);
        __atomic_store_n(&sample->cost, cost, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&code->lock);
}

static void remember(Pattern *restrict pattern, uint32_t lanes, const uint32_t *restrict addresses,
                     uint32_t start) {
    for (unsigned lane = 0; lane < HD_WARP_SIZE; lane++) pattern->offsets[lane] = addresses[lane] - start;
    pattern->known = 0;
    if (lanes == pattern->lanes) return;
    for (unsigned lane = 0; lane < HD_WARP_SIZE; lane++) pattern->selected[lane] = -(lanes >> lane & 1);
    pattern->lanes = lanes;
    pattern->lane_count = __builtin_popcount(lanes);
}

static void count_access(Counts *counts, uint32_t probe, uint32_t lanes, const uint32_t *addresses) {
    Pattern *pattern = &counts->patterns[probe];
    uint32_t start = addresses[__builtin_ctz(lanes)], place = start % HD_SECTOR_BYTES, differences = 0;
    for (unsigned lane = 0; lane < HD_WARP_SIZE; lane++)
        differences |= (addresses[lane] - start - pattern->offsets[lane]) & pattern->selected[lane];
    if (differences || lanes != pattern->lanes) remember(pattern, lanes, addresses, start);
    HdRequestCost *cost = &pattern->costs[place];
    if (!(pattern->known >> place & 1)) {
        *cost = hd_request_cost(&hd_probes_of(counts->code->table)[probe], lanes, addresses);
        pattern->known |= 1u << place;
        /* Of two that cost the same, the one with more lanes makes the better picture. */
        keep_if_costliest(counts->code, probe, lanes, addresses,
                          (cost->cost + cost->collisions) * 2 * HD_WARP_SIZE + pattern->lane_count);
    }
    HdTally *tally = &counts->tallies[probe];
    tally->warps++;
    tally->lanes += pattern->lane_count;
    tally->cost += cost->cost;
    tally->bytes += cost->bytes;
    tally->collisions += cost->collisions;
}

void hd_counting_probed(void *code, uint32_t probe, uint32_t active, uint32_t votes,
                        const uint32_t *addresses) {
    Counts *counts = latest;
    if (!active || ((!counts || counts->code != code) && !(counts = find_counts(code)))) return;
    if (hd_probes_of(counts->code->table)[probe].kind > HD_PROBE_BRANCH) {
        static const uint32_t zeros[HD_WARP_SIZE];
        if (votes) count_access(counts, probe, votes, addresses ? addresses : zeros);
        return;
    }
    HdTally *tally = &counts->tallies[probe];
    tally->warps++;
    tally->lanes += active == UINT32_MAX ? HD_WARP_SIZE : __builtin_popcount(active);
    tally->cost += votes && votes != active;
}
