/* The attributes of a host device: those of a GPU of compute capability 8.0, but for the few that are
 * measured. */
#include "core/device.h"

#include <limits.h>
#include <unistd.h>

enum { MEASURED = INT_MIN, USUAL_CACHE_BYTES = 4 << 20 };

#define AS_ROW(number, name, driver_name, place, value) [number] = {true, value},
static const struct {
    bool exists;
    int value;
} rows[cudaDevAttrMax] = {HEDDLE_DEVICE_ATTRIBUTES(AS_ROW)};

static int last_cache_bytes(void) {
    long bytes = HD_MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
    return bytes > 0 ? (int)HD_MIN(bytes, INT_MAX) : USUAL_CACHE_BYTES;
}

static int measure(const HdDevice *device, enum cudaDeviceAttr attribute) {
    static _Atomic int cache_bytes;
    switch (attribute) {
    case cudaDevAttrL2CacheSize: return cache_bytes ? cache_bytes : (cache_bytes = last_cache_bytes());
    case cudaDevAttrPciBusId: return device->ordinal;
    default: return device->multiprocessors;
    }
}

HdStatus hd_host_attribute(HdDevice *device, enum cudaDeviceAttr attribute, int *out) {
    if ((unsigned)attribute >= cudaDevAttrMax || !rows[attribute].exists) return cudaErrorInvalidValue;
    *out = rows[attribute].value == MEASURED ? measure(device, attribute) : rows[attribute].value;
    return cudaSuccess;
}
