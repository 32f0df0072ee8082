#include "base/diagnostic.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

static void print(HdText *message) {
    fputs(message->failed ? "heddle: out of memory\n" : hd_text_string(message), stderr);
    hd_text_free(message);
}

void hd_say(const char *format, ...) {
    HdText message = {0};
    hd_text_format(&message, "heddle: ");
    va_list arguments;
    va_start(arguments, format);
    hd_text_vformat(&message, format, arguments);
    va_end(arguments);
    hd_text_format(&message, "\n");
    print(&message);
}

static const char *find_line(const char *text, unsigned line) {
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        if (text) text++;
    }
    return text;
}

static void append_excerpt(HdText *message, HdPlace place) {
    HdText source = {0};
    const char *line = place.line_text;
    if (!line && hd_file_read(place.file, &source) == 0) line = find_line(source.data, place.line);
    if (line) {
        size_t length = strcspn(line, "\r\n");
        hd_text_format(message, "%5u | %.*s\n      | ", place.line, (int)length, line);
        for (size_t i = 0; i + 1 < place.column && i < length; i++)
            hd_text_append(message, line[i] == '\t' ? "\t" : " ", 1);
        hd_text_format(message, "^\n");
    }
    hd_text_free(&source);
}

void hd_diagnostic_append(HdText *out, HdPlace place, const char *severity, const char *message,
                          bool excerpt) {
    hd_text_format(out, "%s:", place.file ? place.file : "heddle");
    if (place.line) hd_text_format(out, "%u:", place.line);
    if (place.line && place.column) hd_text_format(out, "%u:", place.column);
    hd_text_format(out, " %s: %s\n", severity, message);
    if (excerpt && place.file && place.line) append_excerpt(out, place);
}

void hd_diagnose(HdPlace place, const char *severity, const char *format, ...) {
    HdText message = {0}, whole = {0};
    va_list arguments;
    va_start(arguments, format);
    hd_text_vformat(&message, format, arguments);
    va_end(arguments);
    hd_diagnostic_append(&whole, place, severity, hd_text_string(&message), true);
    hd_text_free(&message);
    print(&whole);
}
