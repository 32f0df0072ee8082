/* The table of nvcc's flags, from which parsing, suggestions and --help are made. */
#pragma once

#include "cc/options.h"

#include <stdio.h>

typedef enum {
    HD_TAKES_NOTHING,
    HD_TAKES_VALUE,
    HD_TAKES_LIST,  /* values between commas */
    HD_TAKES_WORDS, /* flags for another tool, between commas or blanks */
} HdFlagArity;

typedef enum {
    HD_FLAG_IGNORE, /* it has no meaning here */
    HD_FLAG_REFUSE, /* ignoring it would give the wrong kind of result */
    HD_FLAG_SWITCH, /* sets a bool: to its value, or to true */
    HD_FLAG_STORE,  /* sets a string */
    HD_FLAG_APPEND, /* adds its values to a list, each after `prefix` */
    HD_FLAG_PHASE,  /* sets the phase to `constant` */
    HD_FLAG_QUERY,  /* sets the query to `constant` */
    HD_FLAG_FILE,   /* reads more flags from a file */
} HdFlagAction;

typedef struct {
    const char *name, *short_name; /* without dashes */
    HdFlagArity arity;
    const char *value; /* what it takes: a word in capitals, or the choices between bars */
    HdFlagAction action;
    size_t field; /* an offset into HdOptions */
    const char *prefix;
    int constant;
    size_t also_sets; /* the offset of a bool, or 0 */
    const char *help;
} HdFlag;

/* Finds the flag that an argument names. `value` is what follows in the same argument, or NULL. */
const HdFlag *hd_flag_find(const char *argument, const char **value);
bool hd_flag_allows(const HdFlag *flag, const char *value);
/* The known spelling that is nearest to an unknown one, or NULL if none is near. */
const char *hd_flag_suggest(HdArena *arena, const char *argument);
void hd_flags_print(FILE *stream);
