/* The lexer. A dot starts a word of its own, so "ld.global.u32" and "%tid.x" are a name and its words. */
#include "compiler/ptx/lexer.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

/* Skips space, comments and the preprocessor's line markers. */
static const char *skip_space(HdPtxSource *source, const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (hd_starts_with(at, "//") || hd_starts_with(at, "#line") || hd_starts_with(at, "# ")) {
            at += strcspn(at, "\n");
        } else if (hd_starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            if (!end) hd_ptx_malformed(source, at, "this comment never ends");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

/* exact = "0f" 8 hexadecimal digits | "0d" 16 hexadecimal digits */
static const char *scan_exact_float(const char *at, HdPtxNumber *number) {
    bool single = (at[1] | 0x20) == 'f';
    size_t digits = strspn(at + 2, "0123456789abcdefABCDEF");
    if (digits != (single ? 8 : 16)) return NULL;
    number->kind = single ? HD_PTX_NUMBER_SINGLE : HD_PTX_NUMBER_DOUBLE;
    number->bits = strtoull(at + 2, NULL, 16);
    return at + 2 + digits;
}

/* number = exact | decimal float | (decimal | "0" octal | "0x" hexadecimal | "0b" binary) "U"?
 * Returns its end, or NULL when it is malformed. */
static const char *scan_number(const char *at, HdPtxNumber *number) {
    int prefix = at[0] == '0' ? at[1] | 0x20 : 0;
    if (prefix == 'f' || prefix == 'd') return scan_exact_float(at, number);
    char *end, after_digits = at[strspn(at, "0123456789")];
    if (after_digits == '.' || (after_digits | 0x20) == 'e') {
        *number = (HdPtxNumber){HD_PTX_NUMBER_DOUBLE, .real = strtod(at, &end)};
        return end;
    }
    errno = 0;
    number->bits = prefix == 'b' && is_digit(at[2]) ? strtoull(at + 2, &end, 2) : strtoull(at, &end, 0);
    bool suffixed = *end == 'U';
    number->kind = suffixed || number->bits > INT64_MAX ? HD_PTX_NUMBER_UNSIGNED : HD_PTX_NUMBER_SIGNED;
    return errno ? NULL : end + suffixed;
}

/* name = (letter | "_" | "$" | "%") (letter | digit | "_" | "$")*, and a word may hold "::" too */
static const char *scan_name(const char *at, bool is_word) {
    for (at++;; at++) {
        if (is_word && at[0] == ':' && at[1] == ':') at++;
        else if (!continues_name(*at)) return at;
    }
}

static const char *scan_string(const char *at) {
    for (at++; *at != '"'; at++) {
        if (*at == '\\' && at[1]) at++;
        else if (!*at || *at == '\n') return NULL;
    }
    return at + 1;
}

static const char *find_sign(const char *at) {
    static const char *const signs[] = {
        ",", ";", "[", "]", "{", "}", "(", ")", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "<", ">", "=", "!", "&", "|", "+", "-", "*",  "/",  "%",  "^",  "~",  "?",  ":",  "@"};
    for (size_t i = 0; i < HD_COUNT(signs); i++)
        if (*at == *signs[i] && hd_starts_with(at, signs[i])) return signs[i];
    return NULL;
}

/* Fills in the token that starts at token->at and returns its end, or NULL after a fault. */
static const char *scan(HdPtxSource *source, HdPtxToken *token) {
    const char *at = token->at, *end = NULL;
    bool attached = at > source->text && continues_name(at[-1]); /* as in "tex.2d" */
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]) && !attached)) {
        token->kind = HD_PTX_TOKEN_NUMBER;
        end = scan_number(at, &token->number);
        if (!end || continues_name(*end)) hd_ptx_malformed(source, at, "malformed number");
    } else if (continues_name(*at) || ((*at == '%' || *at == '.') && continues_name(at[1]))) {
        bool is_word = *at == '.';
        token->kind = is_word ? HD_PTX_TOKEN_WORD : HD_PTX_TOKEN_NAME;
        end = scan_name(at, is_word);
        token->text = hd_arena_string(source->arena, at + is_word, (size_t)(end - at) - is_word);
        if (end - at > HD_PTX_MAX_NAME_LENGTH)
            hd_ptx_malformed(source, at, "a name has at most %d characters", HD_PTX_MAX_NAME_LENGTH);
    } else if (*at == '"') {
        token->kind = HD_PTX_TOKEN_STRING;
        if (!(end = scan_string(at))) hd_ptx_malformed(source, at, "this string never ends");
    } else if (find_sign(at)) {
        token->kind = HD_PTX_TOKEN_SIGN;
        token->text = find_sign(at);
        end = at + strlen(token->text);
    } else if (*at > ' ' && *at <= '~') {
        hd_ptx_malformed(source, at, "stray '%c'", *at);
    } else {
        hd_ptx_malformed(source, at, "stray byte 0x%02x", (unsigned char)*at);
    }
    return source->verdict == HD_PTX_SOUND ? end : NULL;
}

HdPtxToken hd_ptx_take(HdPtxLexer *lexer) {
    HdPtxToken taken = lexer->token, next = {.at = skip_space(lexer->source, lexer->rest), .text = ""};
    const char *end = *next.at ? scan(lexer->source, &next) : NULL;
    lexer->token = end ? next : (HdPtxToken){.kind = HD_PTX_TOKEN_END, .at = next.at, .text = ""};
    lexer->rest = end ? end : next.at;
    return taken;
}

HdPtxLexer hd_ptx_lex(HdPtxSource *source) {
    HdPtxLexer lexer = {.source = source, .rest = source->text, .counted = source->text, .line = 1};
    if (hd_starts_with(lexer.rest, "\xef\xbb\xbf")) lexer.rest += 3; /* a byte-order mark */
    hd_ptx_take(&lexer);
    return lexer;
}

unsigned hd_ptx_line(HdPtxLexer *lexer) {
    for (; lexer->counted < lexer->token.at; lexer->counted++) lexer->line += *lexer->counted == '\n';
    return lexer->line;
}

bool hd_ptx_sees(const HdPtxLexer *lexer, const char *spelling) {
    bool is_word = *spelling == '.';
    return !at_end(lexer) && lexer->token.kind == (is_word ? HD_PTX_TOKEN_WORD : HD_PTX_TOKEN_SIGN) &&
           hd_equal(lexer->token.text, spelling + is_word);
}

bool hd_ptx_accept(HdPtxLexer *lexer, const char *spelling) {
    bool seen = hd_ptx_sees(lexer, spelling);
    if (seen) hd_ptx_take(lexer);
    return seen;
}

void hd_ptx_expect(HdPtxLexer *lexer, const char *spelling) {
    if (!hd_ptx_accept(lexer, spelling))
        hd_ptx_malformed(lexer->source, lexer->token.at, "expected '%s'", spelling);
}

HdPtxToken hd_ptx_expect_kind(HdPtxLexer *lexer, HdPtxTokenKind kind, const char *what) {
    if (lexer->token.kind != kind) hd_ptx_malformed(lexer->source, lexer->token.at, "expected %s", what);
    return hd_ptx_take(lexer);
}
