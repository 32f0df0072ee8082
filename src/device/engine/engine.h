/* The slots that the two devices which run kernels on the host have in common. They differ only in their
 * code. */
#pragma once

#include "core/device.h"
#include "device/engine/grid.h"
#include "jit/jit.h"

/* `title` is put before the processor's name. */
HdStatus hd_engine_describe(HdDevice *device, HdJitEngine kind, const char *title);
void hd_engine_reset(HdDevice *device);
void hd_engine_unload(HdModule *module);
HdStatus hd_engine_prepare(HdLaunch *launch);
HdStatus hd_engine_run(const HdLaunch *launch);
void hd_engine_share_work(HdDevice *device, HdTask *task, void *context, uint64_t count);
void hd_engine_flush_output(HdDevice *device);

/* For a tool's device: any kind of code, and a function that runs each grid, child grids too, in its own way.
 */
typedef HdStatus HdGridRunner(const HdLaunch *launch, HdGrid *grid);
HdStatus hd_engine_prepare_as(HdLaunch *launch, HdJitEngine kind);
HdStatus hd_engine_run_by(const HdLaunch *launch, HdGridRunner *runner);

#define HD_ENGINE_SLOTS \
    HD_HOST_DEVICE_SLOTS, .reset = hd_engine_reset, .unload = hd_engine_unload, \
        .prepare = hd_engine_prepare, .run = hd_engine_run, .share_work = hd_engine_share_work, \
        .flush_output = hd_engine_flush_output
