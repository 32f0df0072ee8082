/* heddle debug: becomes gdb, with the scripts of src/tools/debug, which do the rest. */
#include "base/diagnostic.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* gdb's options that pass through to it. */
static const struct {
    const char *name;
    bool has_value;
} gdb_options[] = {{"-ex", true}, {"-x", true}, {"-batch", false}, {"-nx", false}, {"-tui", false}};

/* How many of the arguments, from this one on, are one option of gdb's. */
static size_t gdb_option_length(const char *argument) {
    for (size_t i = 0; i < HD_COUNT(gdb_options); i++)
        if (hd_equal(argument, gdb_options[i].name)) return 1 + gdb_options[i].has_value;
    return 0;
}

/* Gives the program's path, or an exit status. */
static int build(HdArena *arena, const char *root, HdStrings flags, const char **out) {
    HdStrings all = {0};
    HD_PUSH(arena, &all, "-O0");
    HD_PUSH(arena, &all, "-G");
    HD_EACH (flag, &flags) HD_PUSH(arena, &all, *flag);
    HdCliProgram program;
    int status = hd_cli_build_program(arena, root, all, &program);
    if (status) return status;
    *out = program.path;
    if (!program.temporary_folder) return 0;
    hd_folder_remove(program.temporary_folder);
    hd_say("gdb needs a file that lasts: build with heddle-cc -G, and debug that program");
    return 1;
}

int hd_cli_debug(HdArena *arena, const char *root, char **argv) {
    const char *script = hd_arena_format(arena, "%s/share/heddle/heddle-gdb.py", root),
               *chosen = getenv("HEDDLE_GDB");
    if (argv[0] && hd_equal(argv[0], "--script") && !argv[1]) return puts(script), 0;

    HdCliArguments arguments = hd_cli_split_arguments(arena, argv);
    HdStrings gdb = {0}, rest = {0};
    const char *start[] = {chosen ? chosen : "gdb", "-q", "-ix", script};
    for (size_t i = 0; i < HD_COUNT(start); i++) HD_PUSH(arena, &gdb, start[i]);
    size_t for_gdb = 0;
    HD_EACH (argument, &arguments.own) {
        if (!for_gdb) for_gdb = gdb_option_length(*argument);
        if (for_gdb) HD_PUSH(arena, &gdb, *argument), for_gdb--;
        else if (hd_equal(*argument, "--no-check")) setenv("HEDDLE_CHECK", "0", true);
        else HD_PUSH(arena, &rest, *argument);
    }
    if (for_gdb || !rest.count) return HD_CLI_MISUSED;

    const char *program = rest.items[0];
    if (arguments.has_source) {
        int status = build(arena, root, rest, &program);
        if (status) return status;
    } else if (rest.count > 1 || *program == '-') {
        return HD_CLI_MISUSED;
    } else if (strchr(program, '/') && access(program, X_OK)) {
        return hd_say("cannot run %s: %s", program, strerror(errno)), 1;
    }
    HD_PUSH(arena, &gdb, "--args");
    HD_PUSH(arena, &gdb, program);
    HD_EACH (argument, &arguments.programs) HD_PUSH(arena, &gdb, *argument);
    HD_PUSH(arena, &gdb, NULL);
    execvp(gdb.items[0], (char *const *)gdb.items);
    hd_say("cannot run %s, which the package gdb provides: %s", gdb.items[0], strerror(errno));
    return 1;
}
