/* The meaning of HEDDLE_DEVICE: a list of KIND or KIND:COUNT, where `auto` is the first kind that is there.
 */
#pragma once

#include "core/context.h"

typedef struct {
    int count;
    struct {
        const HdDeviceOps *ops;
        int unit;
    } devices[HD_MAX_DEVICES];
} HdSelection;

/* A program built with -deviceemu asks for this before it starts. Its device is then emu, which runs one
 * block at a time and prints at once. */
void hd_select_emulation(void);
bool hd_emulation_is_selected(void);

/* `choice` may be NULL or empty, for `auto`. Says what is wrong if it fails. */
bool hd_select_devices(const HdDeviceOps *const *kinds, const char *choice, HdSelection *out);
