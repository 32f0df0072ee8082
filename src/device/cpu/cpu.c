/* The cpu device: kernels as SIMD code, compiled for each block shape that they are launched with. */
#include "device/engine/engine.h"
#include "device/engine/system.h"

static HdStatus describe(HdDevice *device) {
    return hd_engine_describe(device, hd_system_switch("HEDDLE_FORCE_FIBERS") ? HD_JIT_FIBERS : HD_JIT_SIMD,
                              "Heddle CPU");
}

const HdDeviceOps hd_cpu_device = {.kind = "cpu", .describe = describe, HD_ENGINE_SLOTS};
