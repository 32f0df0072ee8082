#include "cc/dialect/source.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static const char *after(const char *text, const char *ending) {
    const char *found = strstr(text, ending);
    return found ? found + strlen(ending) : text + strlen(text);
}

static const char *skip_blanks(const char *text) {
    for (;;) {
        if (isspace((unsigned char)*text) || (*text == '\\' && (text[1] == '\n' || text[1] == '\r'))) text++;
        else if (hd_starts_with(text, "//")) text = after(text, "\n");
        else if (hd_starts_with(text, "/*")) text = after(text + 2, "*/");
        else return text;
    }
}

/* A lone quote, as in the text of an #error, ends with its line. */
static const char *skip_literal(const char *text) {
    char quote = *text++;
    for (; *text && *text != quote && *text != '\n'; text++) text += *text == '\\' && text[1];
    return text + (*text == quote);
}

static const char *skip_token(HdArena *arena, const char *text) {
    if (hd_starts_with(text, "R\"")) {
        int length = (int)strcspn(text + 2, "(");
        return after(text + 2, hd_arena_format(arena, ")%.*s\"", length, text + 2));
    }
    if (*text == '"' || *text == '\'') return skip_literal(text);
    if (!is_word_character(*text))
        return text + 1 + (hd_starts_with(text, "::") || hd_starts_with(text, "->"));
    bool number = isdigit((unsigned char)*text);
    while (is_word_character(*text) || (number && (*text == '.' || *text == '\''))) text++;
    return text;
}

HdSource hd_source_make(HdArena *arena, const char *text) {
    HdSource source = {.arena = arena, .text = hd_arena_string(arena, text, strlen(text))};
    for (const char *start = text, *end; *(start = skip_blanks(start)); start = end) {
        end = skip_token(arena, start);
        HD_PUSH(arena, &source.tokens, (HdSpan){(size_t)(start - text), (size_t)(end - start)});
    }
    return source;
}

HdSource hd_source_edited(HdSource *source) {
    HdText text = {0};
    size_t done = 0;
    HD_EACH (edit, &source->edits) {
        hd_text_append(&text, source->text + done, edit->span.offset - done);
        hd_text_format(&text, "%s", edit->text);
        for (done = edit->span.offset; done < edit->span.offset + edit->span.length; done++)
            if (source->text[done] == '\n') hd_text_format(&text, "\\\n");
    }
    hd_text_format(&text, "%s", source->text + done);
    HdSource edited = hd_source_make(source->arena, hd_text_string(&text));
    hd_text_free(&text);
    return edited;
}

HdToken hd_source_token_at(HdSource *source, HdPlace place) {
    const char *line = source->text;
    for (unsigned number = 1; number < place.line; number++) line = after(line, "\n");
    size_t offset = (size_t)(line - source->text) + place.column - 1;
    HdToken token = {source, 0};
    while (hd_token_exists(token) && hd_token_span(token).offset + hd_token_span(token).length <= offset)
        token.index++;
    return token;
}

/* Edits are kept in the order of the text; an insertion goes before a replacement at the same place. */
bool hd_source_edit(HdSource *source, HdSpan span, const char *text) {
    size_t position = 0;
    HD_EACH (edit, &source->edits) {
        HdSpan old = edit->span;
        if (old.offset == span.offset && hd_equal(edit->text, text)) return false;
        if (old.offset < span.offset + span.length && span.offset < old.offset + old.length) return false;
        position += old.offset + old.length <= span.offset;
    }
    HD_PUSH(source->arena, &source->edits, (HdEdit){0});
    HdEdit *place = &source->edits.items[position];
    memmove(place + 1, place, (source->edits.count - 1 - position) * sizeof *place);
    *place = (HdEdit){span, text};
    return true;
}

bool hd_token_exists(HdToken token) {
    return token.index >= 0 && (size_t)token.index < token.source->tokens.count;
}

HdSpan hd_token_span(HdToken token) {
    return hd_token_exists(token) ? token.source->tokens.items[token.index] : (HdSpan){0};
}

const char *hd_token_text(HdToken token) {
    HdSpan span = hd_token_span(token);
    return hd_arena_string(token.source->arena, token.source->text + span.offset, span.length);
}

const char *hd_tokens_text(HdToken first, HdToken last) {
    const char *text = hd_token_text(first);
    for (HdToken token = first; token.index++ < last.index;) {
        HdSpan before = hd_token_span(hd_token_step(token, -1));
        bool touches = before.offset + before.length == hd_token_span(token).offset;
        text = hd_arena_format(first.source->arena, "%s%s%s", text, touches ? "" : " ", hd_token_text(token));
    }
    return text;
}

bool hd_token_is_word(HdToken token) {
    char first = token.source->text[hd_token_span(token).offset];
    return hd_token_exists(token) && is_word_character(first) && !isdigit((unsigned char)first);
}

bool hd_token_is(HdToken token, const char *choices) {
    HdSpan span = hd_token_span(token);
    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (length == span.length && memcmp(choices, token.source->text + span.offset, length) == 0)
            return true;
    }
    return false;
}

HdToken hd_token_partner(HdToken bracket) {
    static const char *const pairs[][2] = {{"(", ")"}, {"[", "]"}, {"{", "}"}, {"<", ">"}};
    for (size_t i = 0; i < HD_COUNT(pairs); i++) {
        bool closes = hd_token_is(bracket, pairs[i][1]), angle = *pairs[i][0] == '<';
        if (!closes && !hd_token_is(bracket, pairs[i][0])) continue;
        int depth = 0;
        for (HdToken token = bracket; hd_token_exists(token); token.index += closes ? -1 : 1) {
            if (angle && hd_token_is(token, "; { }")) break;
            if (angle && hd_token_is(token, closes ? ")" : "(")) token = hd_token_partner(token);
            if (!hd_token_exists(token)) break;
            depth += hd_token_is(token, pairs[i][0]) - hd_token_is(token, pairs[i][1]);
            if (!depth) return token;
        }
    }
    return (HdToken){bracket.source, PTRDIFF_MIN / 2};
}

HdToken hd_token_seek(HdToken token, ptrdiff_t direction, const char *choices) {
    for (; hd_token_exists(token) && !hd_token_is(token, choices); token.index += direction)
        if (hd_token_is(token, direction > 0 ? "( [ {" : ") ] }")) token = hd_token_partner(token);
    return token;
}

HdSpan hd_token_line(HdToken token) {
    const char *text = token.source->text;
    size_t start = hd_token_span(token).offset;
    while (start && text[start - 1] != '\n') start--;
    return (HdSpan){start, strcspn(text + start, "\r\n")};
}

bool hd_token_replace(HdToken token, const char *text) {
    return hd_token_exists(token) && hd_source_edit(token.source, hd_token_span(token), text);
}

bool hd_token_insert_before(HdToken token, const char *text) {
    return hd_token_exists(token) &&
           hd_source_edit(token.source, (HdSpan){hd_token_span(token).offset, 0}, text);
}

bool hd_token_insert_after(HdToken token, const char *text) {
    HdSpan span = hd_token_span(token);
    return hd_token_exists(token) &&
           hd_source_edit(token.source, (HdSpan){span.offset + span.length, 0}, text);
}
