/* PTX as the parser leaves it. A body is a flat list of statements, each of which knows its scope: so a block
 * can open in one asm statement and close in another. */
#pragma once

#include "base/map.h"
#include "base/vector.h"
#include "compiler/ptx/lexer.h"
#include "compiler/ptx/types.h"

typedef struct HdPtxScope {
    struct HdPtxScope *parent;
    unsigned depth;
    HdMap labels;  /* by the parser: name to HdPtxStatement */
    HdMap symbols; /* by the lifter: name to HdPtxSymbol */
} HdPtxScope;

typedef enum {
    HD_PTX_OPERAND_SINK, /* _ */
    HD_PTX_OPERAND_NUMBER,
    HD_PTX_OPERAND_NAME,    /* name, name.selector, name + number or name[number] */
    HD_PTX_OPERAND_ADDRESS, /* [name + number] or [number] */
    HD_PTX_OPERAND_VECTOR,  /* {items} */
    HD_PTX_OPERAND_LIST,    /* (items) */
} HdPtxOperandKind;

typedef HD_VECTOR(struct HdPtxOperand) HdPtxOperands;

typedef struct HdPtxOperand {
    HdPtxOperandKind kind;
    bool inverted, negated; /* !name and -name */
    bool indexed;           /* the number counts elements, not bytes */
    const char *at;
    const char *name, *selector; /* or NULL */
    HdPtxNumber number;
    HdPtxOperands items;
    struct HdPtxOperand *partner; /* the p of d|p */
} HdPtxOperand;

typedef enum { HD_PTX_PRIVATE, HD_PTX_VISIBLE, HD_PTX_EXTERN, HD_PTX_WEAK, HD_PTX_COMMON } HdPtxLinkage;

typedef struct {
    const char *at, *name;
    HdPtxLinkage linkage;
    HdPtxSpace space;
    HdPtxType type;
    unsigned lanes, alignment;
    bool is_array, is_managed;
    uint64_t bytes;
    uint64_t range;        /* the n of name<n>, or 0 */
    HdPtxOperands initial; /* the first scalars; a sink is zero */
} HdPtxVariable;

typedef HD_VECTOR(HdPtxVariable) HdPtxVariables;

typedef enum {
    HD_PTX_INSTRUCTION,
    HD_PTX_DECLARATION,
    HD_PTX_LABEL,
    HD_PTX_TARGETS, /* a labelled list of labels, in `operands` */
} HdPtxStatementKind;

typedef struct {
    HdPtxStatementKind kind;
    unsigned line;
    const char *at;
    const HdPtxSource *source;
    HdPtxScope *scope;
    HdPtxVariables variables;

    const char *opcode;
    const struct HdPtxForm *form;
    HD_VECTOR(HdPtxType) types;
    HdStrings modifiers; /* the words that are not types */
    HdPtxOperand *guard; /* or NULL */
    HdPtxOperands operands;
} HdPtxStatement;

typedef HD_VECTOR(HdPtxStatement *) HdPtxBody;

typedef struct {
    const char *at, *name;
    unsigned line;
    HdPtxLinkage linkage;
    bool is_kernel, is_defined;
    uint64_t max_threads, min_blocks; /* or 0 */
    HdPtxVariables results, parameters;
    HdPtxScope *scope; /* of the parameters */
    HdPtxBody body;
} HdPtxFunction;

typedef struct {
    HdPtxScope *scope;
    HdPtxVariables variables;
    HD_VECTOR(HdPtxFunction) functions;
} HdPtxModule;

HdPtxScope *hd_ptx_new_scope(HdArena *arena, HdPtxScope *parent);
HdPtxModule hd_ptx_parse_module(HdPtxSource *source);
/* The text of an asm statement, which starts in `*scope` and leaves there the scope in which it ends. */
HdPtxBody hd_ptx_parse_fragment(HdPtxSource *source, HdPtxScope **scope);

/* Between the parser's own files. */
HdPtxNumber hd_ptx_parse_expression(HdPtxLexer *lexer);
/* An integer expression that follows a name, such as "+ 4 * 8"; or zero where there is none. */
HdPtxNumber hd_ptx_parse_offset(HdPtxLexer *lexer);
HdPtxOperand hd_ptx_parse_operand(HdPtxLexer *lexer);
void hd_ptx_parse_declaration(HdPtxLexer *lexer, HdPtxLinkage linkage, HdPtxVariables *variables);
HdPtxVariables hd_ptx_parse_parameters(HdPtxLexer *lexer);
HdPtxLinkage hd_ptx_parse_linkage(HdPtxLexer *lexer);
bool hd_ptx_parse_annotation(HdPtxLexer *lexer);
HdPtxBody hd_ptx_parse_block(HdPtxLexer *lexer, HdPtxScope *scope);
