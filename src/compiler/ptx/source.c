/* Faults in PTX text, and the word lists in which the front end states its facts. */
#include "compiler/ptx/source.h"

#include "base/hash.h"

#include <string.h>

HD_PRINTF(4, 0)
static void record(HdPtxSource *source, HdPtxVerdict verdict, const char *at, const char *format,
                   va_list arguments) {
    if (source->verdict != HD_PTX_SOUND) return;
    source->verdict = verdict;
    source->fault = at;
    source->message = hd_arena_vformat(source->arena, format, arguments);
}

void hd_ptx_malformed(HdPtxSource *source, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(source, HD_PTX_MALFORMED, at, format, arguments);
    va_end(arguments);
}

void hd_ptx_unsupported(HdPtxSource *source, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(source, HD_PTX_UNSUPPORTED, at, format, arguments);
    va_end(arguments);
}

HdPlace hd_ptx_fault_place(const HdPtxSource *source) {
    HdPlace place = {.file = source->name, .line = 1, .line_text = source->text};
    for (const char *at = source->text; at < source->fault; at++)
        if (*at == '\n') {
            place.line++;
            place.line_text = at + 1;
        }
    place.column = (unsigned)(source->fault - place.line_text) + 1;
    return place;
}

int hd_ptx_find_word(const char *list, const char *word) {
    for (int index = 0;; index++) {
        const char *rest = word;
        for (; *rest && *rest == *list; rest++) list++;
        if (!*rest && (!*list || strchr("| ?", *list))) return index;
        while (*list && *list != '|' && *list != ' ') list++;
        if (*list++ != '|') return -1;
    }
}

const void *hd_ptx_key(const char *name, size_t length) {
    return (const void *)(uintptr_t)(hd_hash(name, length).low | 1);
}
