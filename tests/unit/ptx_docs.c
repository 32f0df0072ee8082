/* The tables at the end of docs/ptx.md are those of the table of forms. With the argument "write" this makes
 * them so. HEDDLE_SOURCE is the top of the repository. */
#include "base/file.h"
#include "check.h"
#include "compiler/ptx/forms.h"
#include "compiler/ptx/opcodes.h"

#include <stdlib.h>

#define MARK "<!-- The rest is written by tests/unit/ptx_docs.c. -->\n"

static void write_words(HdText *out, const char *words, size_t length, const char *between) {
    for (size_t i = 0; i < length; i++)
        if (words[i] == '|') hd_text_format(out, "%s", between);
        else hd_text_append(out, &words[i], 1);
}

static void write_groups(HdText *out, const char *group) {
    for (; *group; group = hd_ptx_next_item(group)) {
        size_t length = strcspn(group, " ?");
        bool is_optional = group[length] == '?';
        hd_text_format(out, " `%s", is_optional ? "[" : "");
        write_words(out, group, length, " ");
        hd_text_format(out, "%s`", is_optional ? "]" : "");
    }
    hd_text_format(out, " |");
}

static void write_refusal(HdText *out, const char *why, const char *words) {
    hd_text_format(out, "| %s | `", why);
    write_words(out, words, strlen(words), "`, `");
    hd_text_format(out, "` |\n");
}

static void write_tables(HdText *out) {
    hd_text_format(out, "\n| Opcodes | Types | Modifiers |\n|---|---|---|\n");
    for (const HdPtxForm *form = hd_ptx_forms; form < hd_ptx_forms + hd_ptx_form_count; form++) {
        hd_text_format(out, "|");
        write_groups(out, form->opcodes);
        write_groups(out, form->types);
        write_groups(out, form->modifiers);
        hd_text_format(out, "\n");
    }
    hd_text_format(
        out, "\n## Refused by name\n\n| An instruction | With the opcode, modifier or type |\n|---|---|\n");
#define WRITE_REFUSAL(why, words) write_refusal(out, why, words);
    HD_PTX_REFUSALS(WRITE_REFUSAL)
}

int main(int argc, char **argv) {
    HdText path = {0}, page = {0}, current = {0};
    hd_text_format(&path, "%s/docs/ptx.md", getenv("HEDDLE_SOURCE") ? getenv("HEDDLE_SOURCE") : ".");
    CHECK_EQUAL(hd_file_read(path.data, &page), 0);
    const char *mark = strstr(hd_text_string(&page), MARK);
    if (CHECK(mark)) {
        hd_text_format(&current, "%.*s" MARK, (int)(mark - page.data), page.data);
        write_tables(&current);
        if (argc > 1 && hd_equal(argv[1], "write"))
            CHECK_EQUAL(hd_file_write(path.data, hd_text_bytes(&current)), 0);
        else
            CHECK_THAT(hd_equal(page.data, current.data), "%s is out of date: run '%s write'", path.data,
                       argv[0]);
    }
    hd_text_free(&path);
    hd_text_free(&page);
    hd_text_free(&current);
    return check_finish();
}
