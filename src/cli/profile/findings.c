/* What is worth a programmer's attention, and what to try.
 *
 * To rank findings of different kinds, each gets a weight: the cycles of one multiprocessor that it wastes,
 * by a crude model. A multiprocessor issues four warp instructions in a cycle, serves one pass of shared or
 * constant memory, and gets about half a sector from global memory. */
#include "abi/intrinsics.h"
#include "cli/profile/profile.h"
#include "tools/profile/request.h"

#include <math.h>

static const double instruction_cycles = 0.25, sector_cycles = 2, collision_cycles = 2;
/* Of the kernel's cycles. Less is not worth a finding. */
static const double least_share = 0.05;
enum { MOST_PADDING = 8 };

typedef struct {
    HdArena *arena;
    json_t *findings;
    const json_t *gpu, *kernel, *line;
    double kernel_cycles;
} Finder;

#define FORMAT(...) hd_arena_format(finder->arena, __VA_ARGS__)

static double counter(const json_t *counted, const char *name) {
    return hd_json_number(json_object_get(counted, "counters"), name);
}

static double cycles_of(const json_t *kernel) {
    double cycles = counter(kernel, "warp_instructions") * instruction_cycles +
                    counter(kernel, "atomic_collisions") * collision_cycles;
    for (const HdCounter *each = hd_counters; each->name; each++) {
        if (hd_ends_with(each->name, "_sectors")) cycles += counter(kernel, each->name) * sector_cycles;
        else if (hd_starts_with(each->name, "shared_") || hd_ends_with(each->name, "_replays"))
            cycles += counter(kernel, each->name);
        else if (hd_starts_with(each->name, "local_"))
            cycles += counter(kernel, each->name) / HD_SECTOR_BYTES;
    }
    return cycles;
}

static void report(Finder *finder, const char *kind, double weight, const char *message, const char *advice) {
    json_t *finding = json_pack(
        "{ss ss ss ss sI so so sf sf}", "kind", kind, "kernel", hd_json_string(finder->kernel, "name"),
        "symbol", hd_json_string(finder->kernel, "symbol"), "file", hd_json_string(finder->line, "file"),
        "line", (json_int_t)hd_json_number(finder->line, "line"), "message", hd_json_text(message), "advice",
        hd_json_text(advice), "weight", weight, "share", weight / finder->kernel_cycles);
    json_array_append_new(finder->findings, finding);
}

/* ---- Accesses ---- */

typedef struct {
    uint32_t lanes, addresses[HD_WARP_SIZE];
    int64_t stride; /* between most neighbouring lanes */
    bool is_regular;
} Warp;

static Warp warp_of(const json_t *access) {
    Warp warp = {0};
    HD_JSON_EACH(address, json_object_get(json_object_get(access, "warp"), "addresses")) {
        warp.lanes |= (uint32_t)json_is_integer(address) << address_index;
        warp.addresses[address_index] = (uint32_t)json_integer_value(address);
    }
    uint32_t pairs = warp.lanes & warp.lanes >> 1, first = pairs ? __builtin_ctz(pairs) : 0, agreeing = 0;
    warp.stride = (int32_t)(warp.addresses[first + 1] - warp.addresses[first]);
    for (unsigned lane = 0; lane + 1 < HD_WARP_SIZE; lane++)
        agreeing +=
            pairs >> lane & 1 && (int32_t)(warp.addresses[lane + 1] - warp.addresses[lane]) == warp.stride;
    warp.is_regular = pairs && 4 * agreeing >= 3 * (uint32_t)__builtin_popcount(pairs);
    return warp;
}

static const char *verb_of(const json_t *access) {
    const char *kind = hd_json_string(access, "kind");
    return hd_equal(kind, "load") ? "read" : hd_equal(kind, "store") ? "write" : "atomic update";
}

static void examine_global(Finder *finder, const json_t *access) {
    double requests = hd_json_number(access, "requests"), sectors = hd_json_number(access, "sectors"),
           width = hd_json_number(access, "width");
    double needed = fmax(requests, hd_json_number(access, "lanes") * width / HD_SECTOR_BYTES),
           waste = (sectors - needed) * sector_cycles;
    if (sectors < 1.2 * needed) return;
    Warp warp = warp_of(access);
    double stride = fabs((double)warp.stride);
    const char *cost = FORMAT("%.3g sectors a request where %.3g would do, and %.0f%% of their bytes used",
                              sectors / requests, needed / requests,
                              round(100 * hd_json_number(access, "bytes") / (sectors * HD_SECTOR_BYTES)));
    if (!warp.is_regular || !stride)
        report(finder, "uncoalesced", waste,
               FORMAT("scattered %s of global memory: %s", verb_of(access), cost),
               "sort or group the data so that neighbouring threads use neighbouring addresses");
    else if (stride == width)
        report(finder, "misaligned", waste,
               FORMAT("misaligned %s of global memory: %s", verb_of(access), cost),
               "start each warp's range on a multiple of 32 bytes, as cudaMallocPitch does for rows");
    else
        report(
            finder, "uncoalesced", waste,
            FORMAT("%s of global memory with lanes %.0f bytes apart: %s", verb_of(access), stride, cost),
            stride <= 2 * HD_SECTOR_BYTES
                ? "keep each field in an array of its own, or move the whole element as one aligned vector such as float4"
                : "let threadIdx.x run along the innermost index, or turn a tile round in shared memory");
}

/* The fewest elements, added to each row, that would most reduce this warp's conflicts. */
static unsigned best_padding(const json_t *access, const Warp *warp) {
    uint32_t row = (uint32_t)hd_json_number(access, "row_bytes"),
             element = (uint32_t)hd_json_number(access, "element_bytes");
    HdProbe probe = {.kind = hd_equal(verb_of(access), "read") ? HD_PROBE_LOAD : HD_PROBE_STORE,
                     .space = HD_SPACE_SHARED,
                     .bytes = (uint8_t)hd_json_number(access, "width")};
    unsigned best = 0, fewest = (unsigned)hd_json_number(access, "worst");
    for (unsigned padding = 1; row && element && padding <= MOST_PADDING; padding++) {
        if (padding * element % probe.bytes) continue;
        uint32_t moved[HD_WARP_SIZE];
        for (unsigned lane = 0; lane < HD_WARP_SIZE; lane++)
            moved[lane] = warp->addresses[lane] + warp->addresses[lane] / row * padding * element;
        unsigned conflicts = hd_request_cost(&probe, warp->lanes, moved).cost;
        if (conflicts < fewest) best = padding, fewest = conflicts;
    }
    return best;
}

static void examine_shared(Finder *finder, const json_t *access) {
    double conflicts = hd_json_number(access, "conflicts"), row = hd_json_number(access, "row_bytes");
    if (!conflicts) return;
    Warp warp = warp_of(access);
    const char *variable =
        *hd_json_string(access, "variable") ? hd_json_string(access, "variable") : "shared memory";
    double parts = ceil(__builtin_popcount(warp.lanes) /
                        hd_json_number(json_object_get(access, "warp"), "lanes_at_once"));
    bool by_column = warp.is_regular && row && warp.stride && warp.stride % (int64_t)row == 0;
    const char *what = by_column         ? FORMAT("column %s of %s", verb_of(access), variable)
                       : warp.is_regular ? FORMAT("%s of %s with lanes %lld bytes apart", verb_of(access),
                                                  variable, (long long)warp.stride)
                                         : FORMAT("%s of %s", verb_of(access), variable);
    unsigned padding = best_padding(access, &warp);
    const char *advice =
        padding ? FORMAT("pad rows to %.0f", row / hd_json_number(access, "element_bytes") + padding)
        : warp.is_regular
            ? "give neighbouring threads neighbouring elements, or leave a word free after every 32"
            : "arrange the data so that a warp's lanes fall in different banks: word i is in bank i % 32";
    report(finder, "bank-conflict", conflicts,
           FORMAT("%s: %.0f-way bank conflict", what, 1 + ceil(hd_json_number(access, "worst") / parts)),
           advice);
}

static void examine_access(Finder *finder, const json_t *access) {
    double requests = hd_json_number(access, "requests"), collisions = hd_json_number(access, "collisions"),
           replays = hd_json_number(access, "replays");
    const char *space = hd_json_string(access, "space");
    if (collisions)
        report(
            finder, "atomic-contention", collisions * collision_cycles,
            FORMAT("atomic on %s memory: %.3g lanes of a warp take turns at one address", space,
                   1 + collisions / requests),
            "combine the warp's values with __shfl_down_sync first, or keep several copies and add them up at the end");
    if (replays)
        report(finder, "constant-serialization", replays,
               FORMAT("read of constant memory at %.3g addresses a warp, which are served one at a time",
                      1 + replays / requests),
               "keep a table that lanes index differently in shared or global memory");
    if (hd_equal(space, "global")) examine_global(finder, access);
    if (hd_equal(space, "shared")) examine_shared(finder, access);
}

/* ---- The whole kernel ---- */

static const json_t *line_with_most(const json_t *kernel, const char *name) {
    const json_t *most = NULL;
    HD_JSON_EACH(line, json_object_get(kernel, "lines"))
    if (!most || counter(line, name) > counter(most, name)) most = line;
    return most;
}

static void examine_lanes(Finder *finder) {
    double instructions = counter(finder->kernel, "warp_instructions"),
           lanes = counter(finder->kernel, "thread_instructions") / instructions;
    double threads = 1;
    HD_JSON_EACH(size, json_object_get(json_object_get(finder->kernel, "launch"), "block"))
    threads *= json_number_value(size);
    double present = threads / ceil(threads / HD_WARP_SIZE),
           cycles_for_lane = instructions * instruction_cycles / HD_WARP_SIZE;
    finder->line = json_array_get(json_object_get(finder->kernel, "lines"), 0);
    if (threads > 1 && present < HD_WARP_SIZE)
        report(finder, "partial-warp", (HD_WARP_SIZE - present) * cycles_for_lane,
               FORMAT("blocks of %.0f threads fill %.3g of a warp's 32 lanes", threads, present),
               "make the block's size a multiple of 32");
    finder->line = line_with_most(finder->kernel, "divergent_branches");
    double divergent = counter(finder->line, "divergent_branches");
    if (divergent && lanes < 0.8 * present)
        report(
            finder, "divergence", (present - lanes) * cycles_for_lane,
            FORMAT(
                "warps diverge at %.0f%% of these branches, and the kernel runs with %.3g of 32 lanes active",
                100 * divergent / counter(finder->line, "branches"), lanes),
            "give neighbouring threads the same path and similar amounts of work");
}

static void examine_locals(Finder *finder) {
    double bytes = counter(finder->kernel, "local_load_bytes") + counter(finder->kernel, "local_store_bytes");
    finder->line = line_with_most(finder->kernel, "local_load_bytes");
    if (bytes)
        report(finder, "local-memory", bytes / HD_SECTOR_BYTES,
               FORMAT("%s bytes move to and from local memory, because an array cannot stay in registers",
                      hd_profile_brief(finder->arena, bytes)),
               "index the array only with constants, by unrolling its loops, or move it to shared memory");
}

/* An idle multiprocessor matters only to a launch that takes much longer than launching does. */
static void examine_occupancy(Finder *finder) {
    const double long_launch_cycles = 1e5;
    const json_t *launch = json_object_get(finder->kernel, "launch");
    double launches = hd_json_number(finder->kernel, "launches"),
           occupancy = hd_json_number(finder->kernel, "occupancy");
    if (!launch) return;
    double blocks = hd_json_number(finder->kernel, "blocks") / launches,
           multiprocessors = hd_json_number(finder->gpu, "multiprocessors");
    const char *limiter = hd_json_string(launch, "limiter"), *title = hd_json_string(finder->gpu, "title");
    finder->line = json_array_get(json_object_get(finder->kernel, "lines"), 0);
    if (blocks < multiprocessors && occupancy) {
        if (finder->kernel_cycles / launches / blocks > long_launch_cycles)
            report(finder, "small-grid", finder->kernel_cycles * (1 - blocks / multiprocessors),
                   FORMAT("a grid of %.0f leaves some of the %s's %.0f multiprocessors idle", blocks, title,
                          multiprocessors),
                   "cut the work into more blocks");
    } else if (occupancy <= 0.5) {
        bool by_registers = hd_equal(limiter, "registers");
        const char *advice = by_registers
                                 ? "keep fewer values at once, or bound the registers with __launch_bounds__"
                             : hd_equal(limiter, "shared memory") ? "use less shared memory for each thread"
                                                                  : "launch blocks of 128 or 256 threads";
        bool estimated = by_registers && json_is_true(json_object_get(launch, "registers_estimated"));
        report(finder, "occupancy", finder->kernel_cycles * (0.6 - occupancy),
               FORMAT("occupancy is %.0f%% on the %s, limited by %s%s", round(100 * occupancy), title,
                      limiter, estimated ? " (an estimate)" : ""),
               advice);
    }
}

/* Findings of one kind on one line add up, and the weightiest speaks for them. */
static json_t *merge(json_t *findings) {
    static const char *const identity[] = {"kind", "symbol", "file", "line"};
    json_t *merged = json_array(), *kept = json_array();
    hd_json_sort(findings, "weight");
    HD_JSON_EACH(finding, findings) {
        json_t *twin = NULL;
        HD_JSON_EACH(other, merged) {
            bool same = true;
            for (size_t i = 0; same && i < HD_COUNT(identity); i++)
                same = json_equal(json_object_get(finding, identity[i]), json_object_get(other, identity[i]));
            if (same) twin = other;
        }
        if (!twin) json_array_append(merged, finding);
        for (const char *const *key = (const char *[]){"weight", "share", NULL}; twin && *key; key++)
            json_object_set_new(twin, *key,
                                json_real(hd_json_number(twin, *key) + hd_json_number(finding, *key)));
    }
    HD_JSON_EACH(finding, merged)
    if (hd_json_number(finding, "share") >= least_share) json_array_append(kept, finding);
    json_decref(merged);
    json_decref(findings);
    return kept;
}

json_t *hd_profile_find_problems(HdArena *arena, const json_t *profile) {
    json_t *all = json_array();
    HD_JSON_EACH(kernel, json_object_get(profile, "kernels")) {
        if (!counter(kernel, "warp_instructions")) continue;
        Finder finder = {arena,  json_array(), json_object_get(profile, "gpu"),
                         kernel, NULL,         cycles_of(kernel)};
        HD_JSON_EACH(line, json_object_get(kernel, "lines")) {
            finder.line = line;
            HD_JSON_EACH(access, json_object_get(line, "accesses")) examine_access(&finder, access);
        }
        examine_lanes(&finder);
        examine_locals(&finder);
        examine_occupancy(&finder);
        json_t *merged = merge(finder.findings);
        json_array_extend(all, merged);
        json_decref(merged);
    }
    hd_json_sort(all, "weight");
    return all;
}
