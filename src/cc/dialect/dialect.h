/* Makes clang take the CUDA that nvcc takes. Flags settle most differences. For the rest, clang's own
 * diagnostic points at the place: that is repaired in a copy of the file, and clang runs again with the copy
 * mapped over the original. The user's files are never written, and system headers never repaired. */
#pragma once

#include "cc/dialect/source.h"
#include "cc/messages.h"

typedef struct {
    const char *path, *identity; /* as clang names it, and its real path */
    const char *copy;            /* NULL until it is repaired */
    HdSource source;
} HdDialectFile;

/* The repairs of one translation unit. The caller sets the first five members. */
typedef struct {
    HdArena *arena;
    const char *copies; /* what the path of each copy starts with */
    bool (*is_system_file)(const void *context, const char *path);
    const void *context;
    bool emulation; /* -deviceemu: each side may call the other's functions */

    HD_VECTOR(HdDialectFile *) files;
    bool host_code_on_device;     /* functions that name no side are compiled for the device too */
    bool late_templates;          /* templates are parsed only when they are used */
    HD_VECTOR(HdRemark) warnings; /* about repairs that the user should know of */
    unsigned rounds;
} HdDialect;

/* Adds clang's flags for one side, with the repairs made so far. */
void hd_dialect_add_flags(const HdDialect *dialect, bool device, HdStrings *argv);
/* Gives whether anything was repaired, so that clang should run again. */
bool hd_dialect_repair(HdDialect *dialect, const HdMessages *messages);
/* Whether a warning is on only to find places to repair. */
bool hd_dialect_asked_for(const HdMessage *message);
