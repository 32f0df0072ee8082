/* `heddle check`. The log of a run becomes one JSON document, which docs/checking.md describes, and the
 * summary and SARIF are made from that. */
#pragma once

#include "cli/json.h"
#include "tools/check/settings.h"

/* Takes the log apart. Findings that several processes made become one. */
json_t *hd_report_read(char *log);
void hd_report_summarize(HdArena *arena, const json_t *report);
json_t *hd_report_as_sarif(HdArena *arena, const json_t *report);
