/* The GPUs that a profile can be read against, and how many blocks their multiprocessors hold. */
#include "base/diagnostic.h"
#include "cli/profile/profile.h"

struct HdGpuModel {
    const char *name, *title;
    unsigned multiprocessors, warps, blocks; /* the last two, that one holds */
    unsigned shared_kib, reserved_shared,
        granule; /* its shared memory; what each block adds, and is rounded to */
    double fp32_teraflops, fp64_teraflops,
        terabytes; /* per second, at their peaks and without tensor cores */
};

// clang-format off
static const HdGpuModel models[] = {
    {"h100",    "H100 SXM",    132, 64, 32, 228, 1024, 128, 67.0, 34.0, 3.350},
    {"a100",    "A100 SXM",    108, 64, 32, 164, 1024, 128, 19.5,  9.7, 2.039},
    {"rtx4090", "RTX 4090",    128, 48, 24, 100, 1024, 128, 82.6,  1.3, 1.008},
    {"t4",      "Tesla T4",     40, 32, 16,  64,    0, 256,  8.1, 0.25, 0.320},
};
// clang-format on

/* All of them have these registers, in four files, and hand them to a warp in such units. */
enum { REGISTERS = 65536, REGISTER_FILES = 4, REGISTER_UNIT = 256 };

const HdGpuModel *hd_gpu_model(const char *name) {
    HdText names = {0};
    for (size_t i = 0; i < HD_COUNT(models); i++)
        if (hd_equal(name, models[i].name)) return &models[i];
    for (size_t i = 0; i < HD_COUNT(models); i++)
        hd_text_format(&names, "%s%s", i ? ", " : "", models[i].name);
    hd_say("there is no GPU '%s' in the table, which has %s", name, hd_text_string(&names));
    hd_text_free(&names);
    return NULL;
}

json_t *hd_gpu_describe(const HdGpuModel *gpu) {
    return json_pack("{ss ss si si sf sf sf}", "name", gpu->name, "title", gpu->title, "multiprocessors",
                     gpu->multiprocessors, "warps", gpu->warps, "fp32_peak", gpu->fp32_teraflops * 1e12,
                     "fp64_peak", gpu->fp64_teraflops * 1e12, "bandwidth", gpu->terabytes * 1e12);
}

static uint64_t warps_of(uint64_t threads) { return HD_MAX(hd_divide_up(threads, HD_WARP_SIZE), 1); }

/* A compiler keeps within __launch_bounds__, and a kernel that has run must have fitted. */
static uint32_t bound_estimate(const HdShapeRecord *shape, uint64_t threads, uint32_t estimate) {
    uint64_t warps = warps_of(HD_MAX(threads, (uint64_t)shape->max_threads * HD_MAX(shape->min_blocks, 1)));
    uint64_t most =
        REGISTERS / hd_round_up(warps, REGISTER_FILES) / REGISTER_UNIT * REGISTER_UNIT / HD_WARP_SIZE;
    return (uint32_t)HD_MIN(estimate, most);
}

void hd_gpu_add_occupancy(const HdGpuModel *gpu, json_t *kernel, const HdShapeRecord *shape,
                          uint32_t estimate) {
    const uint32_t *block = shape->block;
    uint64_t threads = (uint64_t)block[0] * block[1] * block[2], warps = warps_of(threads);
    uint64_t registers = shape->registers ? shape->registers : bound_estimate(shape, threads, estimate);
    uint64_t warp_registers = hd_round_up(HD_MAX(registers, 1) * HD_WARP_SIZE, REGISTER_UNIT);
    uint64_t shared =
        hd_round_up(HD_MAX((uint64_t)shape->shared_bytes + gpu->reserved_shared, 1), gpu->granule);
    const struct {
        const char *name;
        uint64_t blocks;
    } limits[] = {{"warps", gpu->warps / warps},
                  {"blocks", gpu->blocks},
                  {"shared memory", (uint64_t)gpu->shared_kib * 1024 / shared},
                  {"registers", REGISTERS / REGISTER_FILES / warp_registers * REGISTER_FILES / warps}};
    size_t tightest = 0;
    for (size_t i = 1; i < HD_COUNT(limits); i++)
        if (limits[i].blocks < limits[tightest].blocks) tightest = i;
    json_object_set_new(kernel, "occupancy",
                        json_real((double)(limits[tightest].blocks * warps) / gpu->warps));
    json_object_set_new(kernel, "launch",
                        json_pack("{s[iii] si so sb si ss}", "block", block[0], block[1], block[2],
                                  "shared_bytes", shape->shared_bytes, "registers",
                                  registers ? json_integer((json_int_t)registers) : json_null(),
                                  "registers_estimated", !shape->registers, "resident_blocks",
                                  (int)limits[tightest].blocks, "limiter", limits[tightest].name));
}
