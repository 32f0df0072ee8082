/* Messages for people, on standard error. Each is written whole, so that threads do not mix theirs. */
#pragma once

#include "base/text.h"

/* A place in a source file. Lines and columns count from 1; 0 or NULL means unknown. */
typedef struct {
    const char *file;
    unsigned line, column;
    const char *line_text; /* the line itself, up to a newline or NUL; NULL to read it from the file */
} HdPlace;

/* Prints "heddle: MESSAGE". */
void hd_say(const char *format, ...) HD_PRINTF(1, 2);
/* Prints "FILE:LINE:COLUMN: SEVERITY: MESSAGE", then the source line and a caret where they are known. */
void hd_diagnose(HdPlace place, const char *severity, const char *format, ...) HD_PRINTF(3, 4);
/* The same as text, for a message of several parts. */
void hd_diagnostic_append(HdText *out, HdPlace place, const char *severity, const char *message,
                          bool excerpt);
