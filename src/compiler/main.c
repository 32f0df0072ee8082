/* heddle-compiler: the one program that sees LLVM. heddle-cc and the runtime start it; people rarely do. */
#include "base/diagnostic.h"
#include "base/text.h"
#include "compiler/commands.h"

#include <stdio.h>

#define AS_ROW(name, summary) {#name, summary, hd_command_##name},
static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {HD_COMPILER_COMMANDS(AS_ROW)};

static void print_usage(FILE *stream) {
    fputs("usage: heddle-compiler COMMAND [ARGUMENT...]\n\n", stream);
    for (size_t i = 0; i < HD_COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < HD_COUNT(commands); i++)
        if (hd_equal(name, commands[i].name)) return commands[i].run(argc - 1, argv + 1);
    if (hd_equal(name, "--help")) {
        print_usage(stdout);
        return 0;
    }
    if (argc > 1) hd_say("heddle-compiler has no command '%s'", name);
    print_usage(stderr);
    return 2;
}
