/* The program that a command is to run, built from its sources unless the cache has it. */
#pragma once

#include "base/process.h"
#include "base/vector.h"

/* A command's arguments, before "--" and after it. */
typedef struct {
    HdStrings own, programs;
    bool has_source; /* a .cu file is among its own */
} HdCliArguments;

typedef struct {
    const char *path;
    const char *temporary_folder; /* for the caller to remove; NULL if the program is in the cache */
    int lock;                     /* a descriptor that keeps others from rebuilding it, until close or exec */
} HdCliProgram;

HdCliArguments hd_cli_split_arguments(HdArena *arena, char **argv);
/* `flags` are for heddle-cc, the sources among them. Returns its exit status. */
int hd_cli_build_program(HdArena *arena, const char *root, HdStrings flags, HdCliProgram *out);

/* These two say why they fail. */
const char *hd_cli_temporary_folder(HdArena *arena);
bool hd_cli_start(const char *const *argv, HdProcess *out);
/* Meanwhile, a signal that would end this process goes to the child; its exit status then tells of it. */
int hd_cli_wait(HdProcess *process);
