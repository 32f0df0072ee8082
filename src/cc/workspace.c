#include "cc/workspace.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

typedef struct {
    HdStep *step; /* NULL while the slot is free */
    HdProcess process;
    HdText output;
} Slot;

static int hold_signals(sigset_t *old_mask) {
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    sigset_t held;
    sigemptyset(&held);
    sigprocmask(SIG_BLOCK, NULL, old_mask);
    for (size_t i = 0; i < HD_COUNT(fatal); i++) {
        struct sigaction action;
        sigaction(fatal[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(old_mask, fatal[i])) sigaddset(&held, fatal[i]);
    }
    sigprocmask(SIG_BLOCK, &held, NULL);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, no step would have a status */
    return signalfd(-1, &held, SFD_CLOEXEC);
}

bool hd_workspace_open(HdWorkspace *workspace) {
    workspace->usual_temporary = hd_arena_format(workspace->arena, "%s", hd_temporary_folder());
    const char *parent = workspace->keep_in ? workspace->keep_in : workspace->usual_temporary;
    if (workspace->keep_in) hd_folder_make(parent, 0777);
    workspace->signals = hold_signals(&workspace->old_mask);
    workspace->folder = mkdtemp(hd_arena_format(workspace->arena, "%s/heddle-XXXXXX", parent));
    /* The steps' own temporary files then go with the folder. */
    if (workspace->folder) return setenv("TMPDIR", workspace->folder, true), true;
    hd_say("cannot make a temporary folder in '%s': %s", parent, strerror(errno));
    hd_workspace_close(workspace);
    return false;
}

void hd_workspace_close(HdWorkspace *workspace) {
    if (workspace->folder && !workspace->keep_in) hd_folder_remove(workspace->folder);
    setenv("TMPDIR", workspace->usual_temporary, true);
    close(workspace->signals);
    sigprocmask(SIG_SETMASK, &workspace->old_mask, NULL);
}

const char *hd_workspace_path(HdWorkspace *workspace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *name = hd_arena_vformat(workspace->arena, format, arguments);
    va_end(arguments);
    return hd_arena_format(workspace->arena, "%s/%s", workspace->folder, name);
}

const char *hd_shell_word(HdArena *arena, const char *word) {
    if (*word && !strpbrk(word, " \t\n\"'\\$`;&|<>()*?[]#~")) return word;
    char *quoted = hd_arena_alloc(arena, 2 * strlen(word) + 3), *end = quoted;
    for (*end++ = '"'; *word; *end++ = *word++)
        if (strchr("\"\\$`", *word)) *end++ = '\\';
    *end = '"';
    return quoted;
}

static void show(HdArena *arena, const HdStep *step) {
    fputs("#$", stderr);
    HD_EACH (word, &step->argv) fprintf(stderr, " %s", hd_shell_word(arena, *word));
    fputc('\n', stderr);
}

/* The slot stays free if the step is already over. */
static void start(HdWorkspace *workspace, HdStep *step, Slot *slot) {
    step->status = 0;
    step->output = "";
    if (workspace->verbose) show(workspace->arena, step);
    if (workspace->dry_run) return;
    const char **argv = HD_NEW_ARRAY(workspace->arena, const char *, step->argv.count + 1);
    memcpy(argv, step->argv.items, step->argv.count * sizeof *argv);
    int error = hd_process_start(argv, true, &slot->process);
    if (error) {
        step->status = 127;
        step->output =
            hd_arena_format(workspace->arena, "heddle: cannot run %s: %s\n", argv[0], strerror(error));
        return;
    }
    slot->step = step;
}

static void finish(HdWorkspace *workspace, Slot *slot) {
    HdStep *step = slot->step;
    step->status = hd_process_wait(&slot->process, &slot->output);
    if (step->status > 128)
        hd_text_format(&slot->output, "heddle: %s was stopped by a signal: %s\n", step->argv.items[0],
                       strsignal(step->status - 128));
    step->output = hd_arena_string(workspace->arena, hd_text_string(&slot->output), slot->output.size);
    hd_text_free(&slot->output);
    slot->step = NULL;
}

/* Gives whether more may come. */
static bool collect_output(Slot *slot) {
    char buffer[16384];
    ssize_t got = read(slot->process.output, buffer, sizeof buffer);
    if (got > 0) hd_text_append(&slot->output, buffer, (size_t)got);
    return got > 0 || (got < 0 && errno == EINTR);
}

/* Closing the workspace delivers the signal that waits. */
static _Noreturn void give_up(HdWorkspace *workspace, Slot *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (slots[i].step) kill(slots[i].process.id, SIGTERM);
    for (size_t i = 0; i < count; i++)
        if (slots[i].step) finish(workspace, &slots[i]);
    hd_workspace_close(workspace);
    exit(1);
}

bool hd_workspace_run(HdWorkspace *workspace, const HdSteps *steps) {
    size_t width = HD_MIN(workspace->parallel, steps->count), next = 0;
    Slot *slots = HD_NEW_ARRAY(workspace->arena, Slot, width);
    struct pollfd *watched = HD_NEW_ARRAY(workspace->arena, struct pollfd, width + 1);
    watched[width] = (struct pollfd){.fd = workspace->signals, .events = POLLIN};
    for (;;) {
        bool running = false;
        for (size_t i = 0; i < width; i++) {
            while (!slots[i].step && next < steps->count) start(workspace, steps->items[next++], &slots[i]);
            watched[i] =
                (struct pollfd){.fd = slots[i].step ? slots[i].process.output : -1, .events = POLLIN};
            running |= slots[i].step != NULL;
        }
        if (poll(watched, width + 1, running ? -1 : 0) < 0) continue;
        if (watched[width].revents) give_up(workspace, slots, width);
        if (!running) break;
        for (size_t i = 0; i < width; i++)
            if (watched[i].revents && !collect_output(&slots[i])) finish(workspace, &slots[i]);
    }
    HD_EACH (step, steps)
        if ((*step)->status) return false;
    return true;
}
