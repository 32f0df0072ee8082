/* A source file as tokens, and edits to it. Nothing is preprocessed, so the body of a macro can be edited
 * like any code. An edit never adds or removes a line: diagnostics and debuggers go on naming the user's
 * lines. */
#pragma once

#include "base/diagnostic.h"
#include "base/vector.h"

typedef struct {
    size_t offset, length;
} HdSpan;

typedef struct {
    HdSpan span;
    const char *text;
} HdEdit;

typedef struct {
    HdArena *arena;
    const char *text;
    HD_VECTOR(HdSpan) tokens; /* words, literals, :: and ->, and other characters one by one */
    HD_VECTOR(HdEdit) edits;  /* against `text`; none overlap */
} HdSource;

/* One token of a source. Before the first and after the last lie empty tokens without end. */
typedef struct {
    HdSource *source;
    ptrdiff_t index;
} HdToken;

HdSource hd_source_make(HdArena *arena, const char *text);
/* The source with its edits made. */
HdSource hd_source_edited(HdSource *source);
/* The token at a place, or else the next one. */
HdToken hd_source_token_at(HdSource *source, HdPlace place);
/* Gives whether the edit is new, and clear of the others. */
bool hd_source_edit(HdSource *source, HdSpan span, const char *text);

static inline HdToken hd_token_step(HdToken token, ptrdiff_t steps) {
    return (HdToken){token.source, token.index + steps};
}
HdSpan hd_token_span(HdToken token);
const char *hd_token_text(HdToken token);
/* The tokens from one to another, on one line. */
const char *hd_tokens_text(HdToken first, HdToken last);
bool hd_token_exists(HdToken token);
bool hd_token_is_word(HdToken token);
/* Whether it is one of the blank-separated choices. */
bool hd_token_is(HdToken token, const char *choices);
/* The partner of a bracket of any kind, <> included; a token that does not exist if it has none. */
HdToken hd_token_partner(HdToken bracket);
/* The first of the choices from this token on, forwards or backwards, outside (), [] and {}. */
HdToken hd_token_seek(HdToken token, ptrdiff_t direction, const char *choices);
/* The whole line that a token is on, without its end. */
HdSpan hd_token_line(HdToken token);

bool hd_token_replace(HdToken token, const char *text);
bool hd_token_insert_before(HdToken token, const char *text);
bool hd_token_insert_after(HdToken token, const char *text);
