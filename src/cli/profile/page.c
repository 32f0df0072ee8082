/* The page: one file with its style, its scripts and its data, the sources among them. The scripts put text
 * into the page only as text, and no '<' stands in the data. */
#include "base/file.h"
#include "cli/profile/profile.h"

#include <stdlib.h>

#define EMBED(name, files) \
    extern const char name[]; \
    __asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection")
#define PART(file) ".incbin \"" HD_PAGE_FOLDER "/" file "\"\n"

EMBED(hd_page_body, PART("body.html"));
EMBED(hd_page_style, PART("style.css"));
EMBED(hd_page_script, PART("common.js") PART("timeline.js") PART("warp.js") PART("roofline.js")
                          PART("source.js") PART("main.js"));

static json_t *read_sources(const json_t *profile) {
    json_t *sources = json_object();
    HD_JSON_EACH(kernel, json_object_get(profile, "kernels")) {
        HD_JSON_EACH(line, json_object_get(kernel, "lines")) {
            const char *path = hd_json_string(line, "file");
            if (json_object_get(sources, path)) continue;
            HdText text = {0};
            json_object_set_new(
                sources, path, hd_file_read(path, &text) ? json_null() : hd_json_text(hd_text_string(&text)));
            hd_text_free(&text);
        }
    }
    return sources;
}

static int write_escaped(const char *text, size_t size, void *file) {
    for (size_t i = 0; i < size; i++)
        if (text[i] == '<') fputs("\\u003c", file);
        else fputc(text[i], file);
    return 0;
}

void hd_profile_write_page(HdArena *arena, const HdRun *run, json_t *profile, FILE *file) {
    json_t *meanings = json_object();
    for (const HdCounter *counter = hd_counters; counter->name; counter++)
        json_object_set_new(meanings, counter->name, json_string(counter->meaning));
    json_t *data = json_pack("{sO so so so}", "profile", profile, "timeline", hd_profile_timeline(arena, run),
                             "sources", read_sources(profile), "meanings", meanings);
    fprintf(
        file,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<title>Heddle profile</title>\n<style>\n%s</style>\n%s<script id=\"data\" type=\"application/json\">",
        hd_page_style, hd_page_body);
    json_dump_callback(data, write_escaped, file, JSON_COMPACT | JSON_REAL_PRECISION(9));
    fprintf(file, "</script>\n<script>\n%s</script>\n</html>\n", hd_page_script);
    json_decref(data);
}
