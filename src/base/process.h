/* Child processes. No argument ever passes through a shell. */
#pragma once

#include "base/text.h"

#include <sys/types.h>

typedef struct {
    pid_t id;
    int output; /* the pipe that holds its standard output and error, or -1 */
} HdProcess;

/* Starts argv[0], searched on PATH. With `capture`, what it prints is kept for hd_process_wait.
 * Returns 0, or the errno value that says why it did not start. */
int hd_process_start(const char *const *argv, bool capture, HdProcess *out);

/* Waits for the end, and appends captured output to `output`. Returns the exit status, 128 plus the number
 * of a fatal signal, or -1 when the status is lost because the host program collects all children itself. */
int hd_process_wait(HdProcess *process, HdText *output);
