/* heddle: the command for everything but compiling. */
#include "base/diagnostic.h"
#include "base/file.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *arguments, *summary;
    int (*run)(HdArena *arena, const char *root, char **argv);
} Command;

#define AS_ROW(name, arguments, summary) {#name, arguments, summary, hd_cli_##name},
static const Command commands[] = {HD_CLI_COMMANDS(AS_ROW)};

static void describe(FILE *stream, const char *prefix, const Command *command) {
    fprintf(stream, "%sheddle %s%s%s\n        %s\n", prefix, command->name, *command->arguments ? " " : "",
            command->arguments, command->summary);
}

static void print_usage(FILE *stream) {
    fputs("Heddle runs CUDA programs on a CPU or on an NVIDIA GPU. heddle-cc is its compiler.\n\n", stream);
    for (size_t i = 0; i < HD_COUNT(commands); i++) describe(stream, "  ", &commands[i]);
    fputs("\nHEDDLE_DEVICE chooses the device: auto, cpu, emu or gpu.\n", stream);
}

static bool asks_for_help(const char *argument) {
    return argument && (hd_equal(argument, "--help") || hd_equal(argument, "-h"));
}

static int run(const Command *command, char **argv) {
    if (asks_for_help(argv[0])) return describe(stdout, "usage: ", command), 0;
    HdText root = {0};
    int error = hd_install_root(&root);
    if (error) return hd_say("cannot find the folder that Heddle is in: %s", strerror(error)), 1;
    HdArena arena = {0};
    int status = command->run(&arena, root.data, argv);
    hd_arena_free(&arena);
    hd_text_free(&root);
    if (status == HD_CLI_MISUSED) return describe(stderr, "usage: ", command), 2;
    return status;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < HD_COUNT(commands); i++)
        if (hd_equal(name, commands[i].name)) return run(&commands[i], argv + 2);
    if (hd_equal(name, "--version")) return puts("heddle " HD_VERSION), 0;
    if (asks_for_help(name) || hd_equal(name, "help")) return print_usage(stdout), 0;
    if (argc > 1) hd_say("there is no command '%s'", name);
    print_usage(stderr);
    return 2;
}
