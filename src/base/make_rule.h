/* The rules for make that compilers write to say which files they read. */
#pragma once

#include "base/text.h"
#include "base/vector.h"

/* Appends the prerequisites of the first rule in a file. Returns 0, or the errno value of its failure. */
int hd_make_rule_read(HdArena *arena, const char *path, HdStrings *prerequisites);
/* Appends a file's name as a rule spells it. */
void hd_make_rule_append_name(HdText *rule, const char *name);
