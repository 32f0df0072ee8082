/* The counters, and the ratios between them. */
#include "cli/profile/profile.h"
#include "tools/profile/request.h"

#define AS_ROW(name, is_cost, meaning) {#name, is_cost, meaning},
const HdCounter hd_counters[] = {HD_COUNTERS(AS_ROW){0}};

enum { MOST_TERMS = 3 };

/* The sum of some counters over the sum of others, each of which stands for `unit`. */
static const struct {
    const char *name, *above[MOST_TERMS], *below[MOST_TERMS];
    double unit;
} ratios[] = {
    {"global_load_efficiency", {"global_load_bytes"}, {"global_load_sectors"}, HD_SECTOR_BYTES},
    {"global_store_efficiency", {"global_store_bytes"}, {"global_store_sectors"}, HD_SECTOR_BYTES},
    {"divergence", {"divergent_branches"}, {"branches"}, 1},
    {"active_lanes", {"thread_instructions"}, {"warp_instructions"}, 1},
    {"arithmetic_intensity",
     {"fp16_operations", "fp32_operations", "fp64_operations"},
     {"global_load_sectors", "global_store_sectors", "global_atomic_sectors"},
     HD_SECTOR_BYTES},
};

static double sum_of(const json_t *counters, const char *const *names) {
    double sum = 0;
    for (int i = 0; i < MOST_TERMS && names[i]; i++) sum += hd_json_number(counters, names[i]);
    return sum;
}

void hd_profile_add_ratios(json_t *counted) {
    json_t *counters = json_object_get(counted, "counters"), *values = json_object();
    for (size_t i = 0; i < HD_COUNT(ratios); i++) {
        double below = sum_of(counters, ratios[i].below) * ratios[i].unit;
        if (below > 0)
            json_object_set_new(values, ratios[i].name, json_real(sum_of(counters, ratios[i].above) / below));
    }
    json_object_set_new(counted, "ratios", values);
}

bool hd_profile_is_metric(const char *name) {
    for (const HdCounter *counter = hd_counters; counter->name; counter++)
        if (hd_equal(name, counter->name)) return true;
    for (size_t i = 0; i < HD_COUNT(ratios); i++)
        if (hd_equal(name, ratios[i].name)) return true;
    return hd_equal(name, "launches") || hd_equal(name, "seconds") || hd_equal(name, "occupancy");
}

json_t *hd_profile_metric(const json_t *kernel, const char *name) {
    const json_t *places[] = {kernel, json_object_get(kernel, "counters"), json_object_get(kernel, "ratios")};
    for (size_t i = 0; i < HD_COUNT(places); i++)
        if (json_is_number(json_object_get(places[i], name))) return json_object_get(places[i], name);
    return NULL;
}
