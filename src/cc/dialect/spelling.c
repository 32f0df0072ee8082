/* Where nvcc reads the text more loosely than clang does. */
#include "base/text.h"
#include "cc/dialect/repairs.h"

#include <ctype.h>
#include <string.h>

static void double_percents(HdToken literal) {
    HdSpan span = hd_token_span(literal);
    const char *text = literal.source->text;
    for (size_t i = span.offset; i + 1 < span.offset + span.length; i++) {
        if (text[i] != '%') continue;
        char next = text[++i];
        if (isalpha((unsigned char)next) || next == '_' || next == '$')
            hd_source_edit(literal.source, (HdSpan){i, 0}, "%");
    }
}

static bool is_string(HdToken token) { return hd_ends_with(hd_token_text(token), "\""); }

/* PTX's registers start with %, and nvcc wants no second one before a name. The literals may also be a
 * macro's body or argument, away from the asm; then only those that lie together are known to be part of it.
 */
bool hd_repair_asm_percent(const HdFault *fault) {
    HdToken first = fault->at;
    if (!is_string(first)) return false;
    while (is_string(hd_token_step(first, -1))) first.index--;
    for (; is_string(first); first.index++) double_percents(first);
    return true;
}

/* asm("..." :: "r"(a) "l"(b)) */
bool hd_repair_asm_comma(const HdFault *fault) {
    HdToken close = hd_token_step(fault->at, -1);
    return is_string(fault->at) && hd_token_is(hd_token_step(fault->at, 1), "(") && hd_token_is(close, ")") &&
           is_string(hd_token_step(hd_token_partner(close), -1)) &&
           (hd_token_insert_before(fault->at, ", "), true);
}

static bool is_unroll_pragma(HdToken hash) {
    return hd_token_is(hash, "#") && hd_token_is(hd_token_step(hash, 1), "pragma") &&
           hd_token_is(hd_token_step(hash, 2), "unroll nounroll");
}

/* Removes the last such pragma at or before a token, looking no further back than `limit`. */
static bool remove_unroll_pragma(HdToken token, size_t limit) {
    for (; hd_token_exists(token) && hd_token_span(token).offset >= limit; token.index--) {
        if (is_unroll_pragma(token)) return hd_token_insert_before(token, "// "), true;
        HdToken operand = hd_token_step(token, 2);
        if (hd_token_is(token, "_Pragma") && hd_starts_with(hd_token_text(operand), "\"unroll"))
            return hd_token_replace(operand, "\"\""), true;
    }
    return false;
}

/* A count that is zero or no constant, or a second pragma: nvcc warns, and goes on without it. */
bool hd_repair_unroll_pragma(const HdFault *fault) {
    HdSpan line = hd_token_line(fault->at);
    HdToken first = fault->at;
    while (first.index > 0 && hd_token_span(hd_token_step(first, -1)).offset >= line.offset) first.index--;
    return is_unroll_pragma(first) && remove_unroll_pragma(first, line.offset);
}

/* The diagnostic points at the statement that should have been a loop. */
bool hd_repair_stray_unroll(const HdFault *fault) {
    HdToken before = hd_token_step(fault->at, -1);
    return remove_unroll_pragma(before, hd_token_span(hd_token_seek(before, -1, "; { }")).offset);
}

/* Joins three brackets in a row that blanks keep apart. */
static bool join_brackets(HdToken first, const char *bracket, const char *joined) {
    HdToken last = hd_token_step(first, 2);
    if (!hd_token_is(first, bracket) || !hd_token_is(hd_token_step(first, 1), bracket) ||
        !hd_token_is(last, bracket))
        return false;
    HdSpan span = {hd_token_span(first).offset, hd_token_span(last).offset + 1 - hd_token_span(first).offset};
    return span.length > 3 && (hd_source_edit(first.source, span, joined), true);
}

/* Editors that do not know CUDA write `kernel << <grid, block>> > (...)`. */
bool hd_repair_launch_brackets(const HdFault *fault) {
    HdToken open = hd_token_step(hd_token_seek(hd_token_step(fault->at, -1), -1, "; { }"), 1);
    for (; hd_token_exists(open) && open.index <= fault->at.index; open.index++) {
        if (!hd_token_is(open, "<") || !hd_token_is(hd_token_step(open, 1), "<") ||
            !hd_token_is(hd_token_step(open, 2), "<"))
            continue;
        HdToken close = hd_token_seek(open, 1, "> ;");
        while (hd_token_is(close, ">") &&
               !(hd_token_is(hd_token_step(close, 1), ">") && hd_token_is(hd_token_step(close, 3), "(")))
            close = hd_token_seek(hd_token_step(close, 1), 1, "> ;");
        bool opened = join_brackets(open, "<", "<<<"), closed = join_brackets(close, ">", ">>>");
        return opened || closed;
    }
    return false;
}

bool hd_repair_missing_typename(const HdFault *fault) {
    return hd_token_is(hd_token_step(fault->at, 1), ":: <") &&
           (hd_token_insert_before(fault->at, " typename "), true);
}

bool hd_repair_missing_template(const HdFault *fault) {
    HdToken name = hd_token_is_word(fault->at) && hd_token_is(hd_token_step(fault->at, -1), ". -> ::")
                       ? fault->at
                       : hd_token_step(fault->at, 1);
    return hd_token_is(hd_token_step(name, -1), ". -> ::") && hd_token_is(hd_token_step(name, 1), "<") &&
           (hd_token_insert_before(name, " template "), true);
}

/* Box<T>::get<4>(x) also parses as two comparisons, and then clang objects to the whole name. */
bool hd_repair_template_as_comparison(const HdFault *fault) {
    for (HdToken token = fault->at; hd_token_exists(token); token.index++) {
        HdToken next = hd_token_step(token, 1);
        if (hd_token_is(token, "< ( [")) token = hd_token_partner(token);
        else if (!hd_token_is_word(token) && !hd_token_is(token, ". -> ::")) return false;
        else if (hd_token_is(next, "<") && hd_token_is(hd_token_step(hd_token_partner(next), 1), "("))
            if (hd_repair_missing_template(&(HdFault){.at = token})) return true;
    }
    return false;
}

/* nvcc looks at little of a template that is never used, and old ones look names up only at its use. */
bool hd_repair_unused_template(const HdFault *fault) {
    const char *text = fault->message->main.text;
    HdToken unused;
    if (hd_starts_with(text, "no member") &&
        (!strstr(text, ">'") || hd_fault_note(fault, "in instantiation", &unused)))
        return false;
    return fault->dialect->late_templates = true;
}

/* The references of <heddle/texture_references.h>, whose names are free for a program's own use. */
bool hd_repair_removed_template(const HdFault *fault) {
    return hd_token_is(fault->at, "texture surface") &&
           (hd_token_insert_before(fault->at, "__heddle::"), true);
}

/* extern "C"__global__ */
bool hd_repair_missing_blank(const HdFault *fault) {
    HdToken literal = is_string(fault->at) ? fault->at : hd_token_step(fault->at, -1);
    return hd_token_is(hd_token_step(literal, -1), "extern") && (hd_token_insert_after(literal, " "), true);
}

bool hd_repair_implicit_int(const HdFault *fault) {
    return hd_token_is(fault->at, "main") && (hd_token_insert_before(fault->at, "int "), true);
}
