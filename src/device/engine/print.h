/* printf in kernels. */
#pragma once

#include "base/text.h"

#include <pthread.h>
#include <stdatomic.h>

/* What a device's kernels have printed since the last flush. Initialise `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    HdText text;
    atomic_bool pending;
    bool immediate; /* nothing waits: it belongs among the lines of host code, or of a debugger */
} HdOutput;

/* Appends the formatted text. `values` lie each at its natural alignment. Returns how many
 * it read, as CUDA's printf does, or -1 without a format. */
int hd_print_format(HdText *out, const char *format, const void *values);

/* Keeps the text whole. Where CUDA would drop old output to stay within `limit`, this flushes it. */
void hd_output_append(HdOutput *output, HdBytes text, size_t limit);
void hd_output_flush(HdOutput *output);
