/* Loads the driver. Its absence is the ordinary case, and costs one failed dlopen. */
#include "device/gpu/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

HdDriver hd_driver;

#define AS_IMPORT(member, symbol, parameters) {symbol, offsetof(HdDriver, member)},
static const struct {
    const char *symbol;
    size_t offset;
} imports[] = {HD_DRIVER_CALLS(AS_IMPORT)};

static char failure[256];

static int load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(failure, sizeof failure, "NVIDIA's driver was not found (%s)", dlerror());
        return 0;
    }
    for (size_t i = 0; i < HD_COUNT(imports); i++) {
        void *function = dlsym(library, imports[i].symbol);
        if (!function) {
            snprintf(failure, sizeof failure, "libcuda.so.1 has no %s: the driver is too old",
                     imports[i].symbol);
            return 0;
        }
        memcpy((char *)&hd_driver + imports[i].offset, (const void *)&function, sizeof function);
    }
    int count = 0;
    HdStatus status = hd_driver.init(0);
    if (!status) status = hd_driver.device_count(&count);
    snprintf(failure, sizeof failure, "NVIDIA's driver says: %s",
             hd_status_text(status ? status : cudaErrorNoDevice));
    return status ? 0 : count;
}

int hd_driver_open(const char **why_none) {
    static int count = -1;
    if (count < 0) count = load();
    *why_none = failure;
    return count;
}
