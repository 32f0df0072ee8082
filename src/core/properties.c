/* cudaDeviceProp, gathered from a device's attributes by their table. */
#include "core/context.h"
#include "core/memory.h"

#include <string.h>

typedef struct {
    enum cudaDeviceAttr attribute;
    unsigned short offset, size;
} Field;

#define PROP(field) offsetof(struct cudaDeviceProp, field), sizeof(((struct cudaDeviceProp *)0)->field)
#define NO_PROP 0, 0
#define AS_FIELD(number, name, driver_name, place, value) {number, place},
static const Field fields[] = {HEDDLE_DEVICE_ATTRIBUTES(AS_FIELD)};

HdStatus hd_context_properties(HdContext *context, struct cudaDeviceProp *out) {
    HdDevice *device = &context->device;
    *out = (struct cudaDeviceProp){.uuid = device->uuid};
    memcpy(out->name, device->name, sizeof out->name);
    for (const Field *field = fields; field < fields + HD_COUNT(fields); field++) {
        if (!field->size) continue;
        void *place = (char *)out + field->offset;
        int value = hd_context_attribute(context, field->attribute);
        if (field->size == sizeof(size_t)) *(size_t *)place = value;
        else *(int *)place = value;
    }
    return device->ops->memory->measure(device, NULL, &out->totalGlobalMem);
}
