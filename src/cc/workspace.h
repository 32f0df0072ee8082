/* A build's temporary folder and the processes that work in it. Neither outlives heddle-cc: while the
 * workspace is open, a signal that would end the program waits until both are gone. */
#pragma once

#include "base/vector.h"

#include <signal.h>

typedef struct {
    HdArena *arena;
    unsigned parallel; /* steps that may run at once */
    bool verbose, dry_run;
    const char *keep_in; /* where to make a folder that stays, or NULL */

    const char *folder, *usual_temporary;
    sigset_t old_mask;
    int signals; /* readable once a signal waits */
} HdWorkspace;

/* One run of a program. */
typedef struct {
    HdStrings argv;
    int status;         /* 0 when it has succeeded */
    const char *output; /* all that it printed */
} HdStep;

typedef HD_VECTOR(HdStep *) HdSteps;

/* The caller sets the fields before `folder`. Returns false after saying what is wrong. */
bool hd_workspace_open(HdWorkspace *workspace);
void hd_workspace_close(HdWorkspace *workspace);
const char *hd_workspace_path(HdWorkspace *workspace, const char *format, ...) HD_PRINTF(2, 3);

/* Runs steps that do not depend on each other, and gives whether all succeeded. A step that cannot start, or
 * is killed, fails with output that says so. On an interrupt it does not return. */
bool hd_workspace_run(HdWorkspace *workspace, const HdSteps *steps);

/* The word in the form that a shell would read back, for printing. */
const char *hd_shell_word(HdArena *arena, const char *word);
