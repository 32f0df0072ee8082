/* What the files of this folder share. */
#pragma once

#include "core/observer.h"
#include "tools/profile/recording.h"

/* counting.c: the observer's slots of the same names. */
void *hd_counting_loaded(const HdKernel *kernel, const HdProbeTable *table);
void hd_counting_probed(void *code, uint32_t probe, uint32_t active, uint32_t votes,
                        const uint32_t *addresses);

/* stopwatch.c: times a command on a GPU, with a marker on each side of it. The span is filled in later. */
typedef struct HdStopwatch HdStopwatch;
/* NULL if it cannot be timed. */
HdStopwatch *hd_stopwatch_start(HdStream *stream, HdSpanRecord *span);
void hd_stopwatch_stop(HdStopwatch *stopwatch, HdStream *stream);
/* Fills in the spans of the commands that are done. */
void hd_stopwatches_read(HdContext *context);
void hd_stopwatches_discard(HdContext *context);
