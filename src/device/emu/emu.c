/* The emu device: kernels as scalar code with line tables, and a fiber for each thread. */
#include "device/engine/engine.h"

static HdStatus describe(HdDevice *device) {
    return hd_engine_describe(device, HD_JIT_EMU, "Heddle emulator");
}

const HdDeviceOps hd_emu_device = {.kind = "emu", .describe = describe, HD_ENGINE_SLOTS};
