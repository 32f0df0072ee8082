/* NVTX. Unless a tool is listening, it only numbers the ranges. */
#include "api/api.h"
#include "base/text.h"
#include "core/observer.h"

#include <wchar.h>

static void append_utf8(HdText *text, uint32_t code) {
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    if (code > 0x10ffff) code = '?';
    int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    hd_text_format(text, "%c", leads[rest] | code >> 6 * rest);
    while (rest--) hd_text_format(text, "%c", 0x80 | (code >> 6 * rest & 0x3f));
}

static HdText copy_text(const void *text, bool is_wide) {
    HdText copy = {0};
    hd_text_format(&copy, "%s", text && !is_wide ? (const char *)text : "");
    for (const wchar_t *wide = text; wide && is_wide && *wide; wide++) append_utf8(&copy, *wide);
    return copy;
}

int64_t __heddle_annotate(HdAnnotation what, uint64_t subject, const void *text, int is_wide) {
    static _Thread_local int64_t depth;
    static _Atomic uint64_t ranges;
    if (what == HD_ANNOTATE_KEEP)
        return hd_observer.annotated ? (intptr_t)copy_text(text, is_wide).data : (intptr_t)"";
    if (what == HD_ANNOTATE_POP && !depth) return -1;
    if (what == HD_ANNOTATE_START) subject = ++ranges;
    if (hd_observer.annotated) {
        HdText copy = copy_text(text, is_wide);
        hd_observer.annotated(what, subject, hd_text_string(&copy));
        hd_text_free(&copy);
    }
    return what == HD_ANNOTATE_PUSH ? depth++ : what == HD_ANNOTATE_POP ? --depth : (int64_t)subject;
}
