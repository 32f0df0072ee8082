#include "base/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child starts with no signal blocked, whatever the calling thread blocks. */
static int spawn(const char *const *argv, int output, pid_t *out) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    int error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    if (!error && output >= 0) error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error && output >= 0) error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!error) error = posix_spawnp(out, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int hd_process_start(const char *const *argv, bool capture, HdProcess *out) {
    int ends[2] = {-1, -1};
    if (capture && pipe2(ends, O_CLOEXEC) != 0) return errno;
    int error = spawn(argv, ends[1], &out->id);
    if (capture) close(ends[1]);
    if (capture && error) close(ends[0]);
    out->output = error ? -1 : ends[0];
    return error;
}

int hd_process_wait(HdProcess *process, HdText *output) {
    if (process->output >= 0) {
        hd_file_read_descriptor(process->output, output);
        close(process->output);
        process->output = -1;
    }
    int status;
    while (waitpid(process->id, &status, 0) < 0)
        if (errno != EINTR) return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
