#include "base/make_rule.h"

#include "base/file.h"

#include <string.h>

int hd_make_rule_read(HdArena *arena, const char *path, HdStrings *prerequisites) {
    HdText rule = {0};
    int error = hd_file_read(path, &rule);
    const char *text = strstr(hd_text_string(&rule), ": ");
    char *name = hd_arena_alloc(arena, rule.size + 1), *end = name;
    for (bool more = !error && text++; more; text++) {
        bool continued = hd_starts_with(text, "\\\n");
        more = *text && *text != '\n';
        if (more && !continued && *text != ' ') {
            text += hd_starts_with(text, "\\ ") || hd_starts_with(text, "\\#") || hd_starts_with(text, "$$");
            *end++ = *text;
        } else if (end > name) {
            HD_PUSH(arena, prerequisites, name);
            name = ++end;
        }
        text += continued;
    }
    hd_text_free(&rule);
    return error;
}

void hd_make_rule_append_name(HdText *rule, const char *name) {
    for (; *name; name++)
        hd_text_format(rule, "%s%c", *name == '$' ? "$" : *name == ' ' || *name == '#' ? "\\" : "", *name);
}
