/* heddle run: builds a program into the cache, unless it is there, and becomes it. */
#include "base/diagnostic.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/program.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int hd_cli_run(HdArena *arena, const char *root, char **argv) {
    HdCliArguments arguments = hd_cli_split_arguments(arena, argv);
    if (!arguments.own.count) return HD_CLI_MISUSED;
    HdCliProgram program;
    int status = hd_cli_build_program(arena, root, arguments.own, &program);
    if (status) return status;

    HdStrings words = {0};
    HD_PUSH(arena, &words, basename(program.path));
    HD_EACH (argument, &arguments.programs) HD_PUSH(arena, &words, *argument);
    HD_PUSH(arena, &words, NULL);
    int descriptor = open(program.path, O_RDONLY | O_CLOEXEC), error = errno;
    if (program.temporary_folder) hd_folder_remove(program.temporary_folder);
    if (descriptor >= 0) fexecve(descriptor, (char *const *)words.items, environ);
    hd_say("cannot run %s: %s", program.path, strerror(descriptor >= 0 ? errno : error));
    return 1;
}
