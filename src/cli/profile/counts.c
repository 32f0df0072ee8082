/* From the tallies of probes to the counters of a kernel and of its source lines. Unrolling and inlining make
 * many probes of one access in the source; on each line, those that are alike are put together again. */
#include "abi/intrinsics.h"
#include "cli/profile/profile.h"
#include "tools/profile/request.h"

#include <stdlib.h>
#include <string.h>

static void zero_counters(json_t *counted) {
    for (const HdCounter *counter = hd_counters; counter->name; counter++)
        hd_json_add(json_object_get(counted, "counters"), counter->name, 0);
}

/* Until the kernel is finished, its lines are an object, whose keys sort as the lines should. */
static json_t *line_at(json_t *kernel, const HdProbeTable *table, HdProbePlace place) {
    const char *file = hd_probe_strings_of(table) + place.file;
    HdText key = {0};
    hd_text_format(&key, "%s:%010u", file, place.line);
    json_t *lines = json_object_get(kernel, "lines"), *line = json_object_get(lines, hd_text_string(&key));
    if (!line) {
        line = json_pack("{so si s{} s[]}", "file", hd_json_text(file), "line", place.line, "counters",
                         "accesses");
        zero_counters(line);
        json_object_set_new_nocheck(lines, hd_text_string(&key), line);
    }
    hd_text_free(&key);
    return line;
}

/* Ignores a name that is not one of the counters. */
static void count(json_t *kernel, json_t *line, const char *name, uint64_t amount) {
    if (!amount || !json_object_get(json_object_get(line, "counters"), name)) return;
    hd_json_add(json_object_get(kernel, "counters"), name, amount);
    hd_json_add(json_object_get(line, "counters"), name, amount);
}

static void add_work(json_t *kernel, json_t *line, const HdProbeWork *work, const HdTally *block) {
    static const struct {
        const char *for_lanes, *for_warps;
    } names[HD_WORK_KINDS] = {
        [HD_WORK_FP16] = {"fp16_operations", ""},
        [HD_WORK_FP32] = {"fp32_operations", ""},
        [HD_WORK_FP64] = {"fp64_operations", ""},
        [HD_WORK_INTEGER] = {"integer_operations", ""},
        [HD_WORK_CONVERSION] = {"conversions", ""},
        [HD_WORK_LOCAL_LOAD] = {"local_load_bytes", ""},
        [HD_WORK_LOCAL_STORE] = {"local_store_bytes", ""},
        [HD_WORK_WARP] = {"", "warp_operations"},
        [HD_WORK_BARRIER] = {"", "barriers"},
        [HD_WORK_INSTRUCTION] = {"thread_instructions", "warp_instructions"},
    };
    for (int kind = 0; kind < HD_WORK_KINDS; kind++) {
        count(kernel, line, names[kind].for_lanes, work->amounts[kind] * block->lanes);
        count(kernel, line, names[kind].for_warps, work->amounts[kind] * block->warps);
    }
}

/* Addresses count from the start of a shared variable, or else from the line of 128 bytes that holds the
 * lowest. */
static json_t *describe_sample(const HdProbe *probe, const HdSample *sample) {
    uint32_t first = sample->addresses[__builtin_ctz(sample->lanes)];
    int32_t lowest = 0;
    for (unsigned lane = 0; lane < HD_WARP_SIZE; lane++)
        if (sample->lanes >> lane & 1) lowest = HD_MIN(lowest, (int32_t)(sample->addresses[lane] - first));
    uint32_t origin = probe->variable ? 0 : (first + lowest) & -(uint32_t)(HD_BANKS * HD_BANK_BYTES);
    json_t *addresses = json_array();
    for (unsigned lane = 0; lane < HD_WARP_SIZE; lane++)
        json_array_append_new(addresses, sample->lanes >> lane & 1
                                             ? json_integer(sample->addresses[lane] - origin)
                                             : json_null());
    HdRequestCost cost = hd_request_cost(probe, sample->lanes, sample->addresses);
    return json_pack("{so si si si}", "addresses", addresses, "cost", cost.cost, "collisions",
                     cost.collisions, "lanes_at_once",
                     hd_request_lanes_at_once(probe, sample->lanes, sample->addresses));
}

static bool has_members_of(json_t *object, json_t *members) {
    const char *key;
    json_t *value;
    json_object_foreach(members, key,
                        value) if (!json_equal(json_object_get(object, key), value)) return false;
    return true;
}

/* Uses up `wanted`. */
static json_t *access_like(json_t *line, json_t *wanted) {
    json_t *accesses = json_object_get(line, "accesses");
    HD_JSON_EACH(access, accesses) if (has_members_of(access, wanted)) return json_decref(wanted), access;
    json_array_append_new(accesses, wanted);
    return wanted;
}

static void add_access(json_t *kernel, json_t *line, const HdProbe *probe, const char *variable,
                       const HdTally *tally, const HdSample *sample) {
    static const char *const kinds[] = {
        [HD_PROBE_LOAD] = "load", [HD_PROBE_STORE] = "store", [HD_PROBE_ATOMIC] = "atomic"};
    bool is_shared = probe->space == HD_SPACE_SHARED, is_constant = probe->space == HD_SPACE_CONSTANT;
    const char *kind = kinds[probe->kind], *space = is_shared     ? "shared"
                                                    : is_constant ? "constant"
                                                                  : "global";
    const struct {
        const char *name;
        uint64_t amount;
    } parts[] = {{"requests", tally->warps},
                 {is_shared     ? "conflicts"
                  : is_constant ? "replays"
                                : "sectors",
                  tally->cost},
                 {"bytes", tally->bytes},
                 {"lanes", tally->lanes},
                 {"collisions", tally->collisions}};
    /* A line's good accesses and its bad ones stay apart, so that the advice fits. */
    HdRequestCost worst = hd_request_cost(probe, sample->lanes, sample->addresses);
    json_t *access = access_like(line, json_pack("{ss ss si so si si si}", "kind", kind, "space", space,
                                                 "width", probe->bytes, "variable", hd_json_text(variable),
                                                 "row_bytes", probe->row_bytes, "element_bytes",
                                                 probe->element_bytes, "worst", worst.cost));
    for (size_t i = 0; i < HD_COUNT(parts); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_%s_%s", space, kind, parts[i].name);
        count(kernel, line, name, parts[i].amount);
        hd_json_add(access, parts[i].name, parts[i].amount);
    }
    count(kernel, line, "atomic_collisions", tally->collisions);
    if (!json_object_get(access, "warp")) json_object_set_new(access, "warp", describe_sample(probe, sample));
}

void hd_profile_add_counts(json_t *kernel, const HdCodeRecord *code, const HdProbeTable *table,
                           const HdTally *tallies) {
    zero_counters(kernel);
    for (uint32_t i = 0; i < table->work_count; i++) {
        const HdProbeWork *work = &hd_probe_work_of(table)[i];
        if (tallies[work->probe].warps)
            add_work(kernel, line_at(kernel, table, work->place), work, &tallies[work->probe]);
    }
    for (uint32_t i = 0; i < table->probe_count; i++) {
        const HdProbe *probe = &hd_probes_of(table)[i];
        if (!tallies[i].warps || probe->kind == HD_PROBE_BLOCK) continue;
        json_t *line = line_at(kernel, table, probe->place);
        if (probe->kind == HD_PROBE_BRANCH) {
            count(kernel, line, "branches", tallies[i].warps);
            count(kernel, line, "divergent_branches", tallies[i].cost);
        } else if (code->samples[i].lanes && probe->bytes <= HD_WIDEST_ACCESS &&
                   hd_is_power_of_two(probe->bytes)) {
            add_access(kernel, line, probe, hd_probe_strings_of(table) + probe->variable, &tallies[i],
                       &code->samples[i]);
        }
    }
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void hd_profile_finish_counts(json_t *kernel) {
    HdArena arena = {0};
    HdStrings keys = {0};
    json_t *by_key = json_object_get(kernel, "lines"), *lines = json_array(), *line;
    const char *key;
    json_object_foreach(by_key, key, line) {
        HD_PUSH(&arena, &keys, key);
        hd_profile_add_ratios(line);
    }
    if (keys.count) qsort((void *)keys.items, keys.count, sizeof *keys.items, compare_keys);
    HD_EACH (sorted, &keys) json_array_append(lines, json_object_get(by_key, *sorted));
    json_object_set_new(kernel, "lines", lines);
    hd_profile_add_ratios(kernel);
    hd_arena_free(&arena);
}
