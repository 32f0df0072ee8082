/* The host's accesses, seen through page protection. While no command is running, device memory is closed to
 * the host, and so are the pages of managed and pinned memory that a command has used and the host has not
 * waited for. */
#pragma once

#include "tools/check/object.h"

void hd_guard_start(void);
/* These two surround each command. Memory is closed again when the last one ends. */
void hd_guard_begin(void);
void hd_guard_end(void);
/* Between them: opens an object, or with NULL all memory. */
void hd_guard_open(HdTracked *object);

/* The object has a new usage, or is about to be released. */
void hd_guard_watch(HdTracked *object);
void hd_guard_forget(HdTracked *object);
/* The host has learnt that some work is over. */
void hd_guard_relax(void);
