/* Findings: each is described once, printed at once, and from then on only counted. */
#pragma once

#include "base/diagnostic.h"
#include "tools/check/state.h"
#include "tools/check/trace.h"

typedef struct HdFinding HdFinding;

/* `first` and `second` are whatever tells this occurrence from others cheaply, such as its sites. If they
 * have been seen, it is counted and the result is NULL. Otherwise describe it, and close it. */
HdFinding *hd_finding_open(HdFindingKind kind, bool is_warning, const void *first, const void *second);
/* The error itself, and then any other side of it. Their lines are what makes two findings the same. */
void hd_finding_side(HdFinding *finding, HdTrace trace, const char *format, ...) HD_PRINTF(3, 4);
/* A note is left out if its place is unknown. */
void hd_finding_note(HdFinding *finding, HdTrace trace, const char *format, ...) HD_PRINTF(3, 4);
/* Names the kernel, and adds a last note at its launch. */
void hd_finding_set_launch(HdFinding *finding, const char *kernel, HdHostStack *stack);
void hd_finding_close(HdFinding *finding, const char *hint);
/* In place of all that, if it turns out to be none. */
void hd_finding_dismiss(HdFinding *finding);

/* Logs the occurrences since the last time. */
void hd_findings_flush(void);
/* Appends whole lines to the log, if there is one. */
void hd_log(const char *format, ...) HD_PRINTF(1, 2);

/* Text for a message. It lasts, so use it only for a new finding. */
#define HD_PHRASE(...) hd_arena_format(&hd_checker.arena, __VA_ARGS__)
const char *hd_phrase_count(uint64_t count, const char *noun);
