/* Reads HEDDLE_DEVICE. */
#include "core/selection.h"

#include "base/diagnostic.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool emulation;

void hd_select_emulation(void) { emulation = true; }

bool hd_emulation_is_selected(void) { return emulation; }

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static const HdDeviceOps *find_kind(const HdDeviceOps *const *kinds, const char *name, size_t length) {
    const char *why_none;
    bool automatic = is_word(name, length, "auto");
    for (; *kinds; kinds++) {
        const HdDeviceOps *kind = *kinds;
        if (automatic ? !kind->count || kind->count(&why_none) : is_word(name, length, kind->kind))
            return kind;
    }
    return NULL;
}

/* A `wanted` of zero means all that the machine has, or one host device. */
static bool add_devices(HdSelection *selection, const HdDeviceOps *kind, long wanted, const char *choice) {
    int taken = 0;
    for (int i = 0; i < selection->count; i++) taken += selection->devices[i].ops == kind;
    if (kind->count) {
        const char *why_none = "";
        int present = kind->count(&why_none);
        if (!wanted) wanted = HD_MAX(present - taken, 1);
        if (wanted > present - taken) {
            if (present)
                hd_say("HEDDLE_DEVICE=%s: this machine has only %d of kind %s", choice, present, kind->kind);
            else hd_say("HEDDLE_DEVICE=%s: no GPU is available: %s", choice, why_none);
            return false;
        }
    }
    if (!wanted) wanted = 1;
    if (wanted > HD_MAX_DEVICES - selection->count) {
        hd_say("HEDDLE_DEVICE=%s: there can be at most %d devices", choice, HD_MAX_DEVICES);
        return false;
    }
    for (int i = 0; i < wanted; i++, selection->count++) {
        selection->devices[selection->count].ops = kind;
        selection->devices[selection->count].unit = taken + i;
    }
    return true;
}

bool hd_select_devices(const HdDeviceOps *const *kinds, const char *choice, HdSelection *out) {
    if (!choice || !*choice) choice = "auto";
    if (emulation && !hd_starts_with(choice, "emu")) choice = "emu";
    out->count = 0;
    for (const char *item = choice;;) {
        size_t length = strcspn(item, ":,");
        const HdDeviceOps *kind = find_kind(kinds, item, length);
        char *end = (char *)item + length;
        bool counted = *end == ':';
        long wanted = counted ? strtol(end + 1, &end, 10) : 0;
        if (!kind || (counted && wanted < 1) || (*end && *end != ',')) {
            hd_say("HEDDLE_DEVICE=%s: expected auto, gpu, cpu or emu, or a list such as gpu,cpu:2", choice);
            return false;
        }
        if (!add_devices(out, kind, wanted, choice)) return false;
        if (!*end) return true;
        item = end + 1;
    }
}
