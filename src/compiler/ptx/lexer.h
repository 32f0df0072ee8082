/* PTX text as tokens, read one at a time. Copy a lexer to look further ahead. */
#pragma once

#include "compiler/ptx/source.h"

typedef enum {
    HD_PTX_NUMBER_SIGNED,
    HD_PTX_NUMBER_UNSIGNED,
    HD_PTX_NUMBER_SINGLE, /* 0fXXXXXXXX, which keeps its exact bits */
    HD_PTX_NUMBER_DOUBLE,
} HdPtxNumberKind;

typedef struct {
    HdPtxNumberKind kind;
    union {
        uint64_t bits;
        double real; /* of a double */
    };
} HdPtxNumber;

typedef enum {
    HD_PTX_TOKEN_END,
    HD_PTX_TOKEN_NAME,
    HD_PTX_TOKEN_WORD, /* a directive or a modifier */
    HD_PTX_TOKEN_NUMBER,
    HD_PTX_TOKEN_STRING,
    HD_PTX_TOKEN_SIGN,
} HdPtxTokenKind;

typedef struct {
    HdPtxTokenKind kind;
    const char *at;
    const char *text; /* of a name, of a sign, or of a word without its dot */
    HdPtxNumber number;
} HdPtxToken;

typedef struct {
    HdPtxSource *source;
    HdPtxToken token;    /* the next one, not yet taken */
    const char *rest;    /* the text after it */
    const char *counted; /* `line` is the line of this place */
    unsigned line;
    unsigned depth; /* of the expression or operand that is being parsed */
} HdPtxLexer;

HdPtxLexer hd_ptx_lex(HdPtxSource *source);
HdPtxToken hd_ptx_take(HdPtxLexer *lexer);
/* The line of the next token. */
unsigned hd_ptx_line(HdPtxLexer *lexer);

/* Whether the next token is spelled so: a sign such as "<<", or a word such as ".reg". */
bool hd_ptx_sees(const HdPtxLexer *lexer, const char *spelling);
/* Takes it if so. */
bool hd_ptx_accept(HdPtxLexer *lexer, const char *spelling);
void hd_ptx_expect(HdPtxLexer *lexer, const char *spelling);
/* Takes a token that must be of this kind; `what` describes it in the message. */
HdPtxToken hd_ptx_expect_kind(HdPtxLexer *lexer, HdPtxTokenKind kind, const char *what);

static inline bool at_end(const HdPtxLexer *lexer) {
    return lexer->token.kind == HD_PTX_TOKEN_END || lexer->source->verdict != HD_PTX_SOUND;
}
