/* The statements of a function or of inline asm. Each instruction is matched with a form of the opcode table
 * before its operands are parsed, so that one which is too new is named whatever syntax it brings. */
#include "compiler/ptx/opcodes.h"

#include "base/text.h"

#include <string.h>

HdPtxScope *hd_ptx_new_scope(HdArena *arena, HdPtxScope *parent) {
    HdPtxScope *scope = HD_NEW(arena, HdPtxScope);
    *scope = (HdPtxScope){parent, parent ? parent->depth + 1 : 0, {.arena = arena}, {.arena = arena}};
    return scope;
}

static void skip_statement(HdPtxLexer *lexer) {
    while (!at_end(lexer) && !hd_ptx_sees(lexer, ";")) hd_ptx_take(lexer);
    hd_ptx_expect(lexer, ";");
}

static void skip_numbers(HdPtxLexer *lexer) {
    while (!at_end(lexer) && lexer->token.kind == HD_PTX_TOKEN_NUMBER) hd_ptx_take(lexer);
}

/* annotation = ".pragma" string ("," string)* ";"
 *            | ".file" number string ("," number)*
 *            | ".loc" number* ("," name (operand | number*))*
 * None of them changes what the code does. Returns whether there was one. */
bool hd_ptx_parse_annotation(HdPtxLexer *lexer) {
    if (hd_ptx_accept(lexer, ".pragma")) {
        do hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_STRING, "a string");
        while (hd_ptx_accept(lexer, ","));
        hd_ptx_expect(lexer, ";");
    } else if (hd_ptx_accept(lexer, ".file")) {
        skip_numbers(lexer);
        do hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_STRING, "a file name");
        while (lexer->token.kind == HD_PTX_TOKEN_STRING);
        while (hd_ptx_accept(lexer, ",")) skip_numbers(lexer);
    } else if (hd_ptx_accept(lexer, ".loc")) {
        for (skip_numbers(lexer); hd_ptx_accept(lexer, ","); skip_numbers(lexer)) {
            if (!hd_equal(hd_ptx_take(lexer).text, "function_name")) continue;
            hd_ptx_take(lexer);
            hd_ptx_parse_offset(lexer);
        }
    } else {
        return false;
    }
    return true;
}

static HdPtxOperand *parse_boxed_operand(HdPtxLexer *lexer) {
    HdPtxOperand operand = hd_ptx_parse_operand(lexer);
    return hd_arena_copy(lexer->source->arena, &operand, sizeof operand);
}

/* list = "(" (operand ("," operand)*)? ")" */
static HdPtxOperand parse_list(HdPtxLexer *lexer) {
    HdPtxOperand list = {.kind = HD_PTX_OPERAND_LIST, .at = hd_ptx_take(lexer).at};
    if (hd_ptx_accept(lexer, ")")) return list;
    do HD_PUSH(lexer->source->arena, &list.items, hd_ptx_parse_operand(lexer));
    while (hd_ptx_accept(lexer, ","));
    hd_ptx_expect(lexer, ")");
    return list;
}

/* operands = (item ("," item)*)? ";"
 * item = operand ("|" operand)? | list, which only a call has */
static void parse_operands(HdPtxLexer *lexer, HdPtxStatement *statement, bool is_call) {
    if (hd_ptx_accept(lexer, ";")) return;
    do {
        HdPtxOperand item =
            is_call && hd_ptx_sees(lexer, "(") ? parse_list(lexer) : hd_ptx_parse_operand(lexer);
        if (hd_ptx_accept(lexer, "|")) item.partner = parse_boxed_operand(lexer);
        HD_PUSH(lexer->source->arena, &statement->operands, item);
    } while (hd_ptx_accept(lexer, ","));
    hd_ptx_expect(lexer, ";");
}

/* instruction = name word* operands; the name has been taken */
static void parse_instruction(HdPtxLexer *lexer, HdPtxStatement *statement, HdPtxToken opcode) {
    HdPtxToken words[HD_PTX_MAX_MODIFIERS];
    unsigned count = 0;
    while (count < HD_PTX_MAX_MODIFIERS && lexer->token.kind == HD_PTX_TOKEN_WORD) {
        HdPtxToken word = words[count++] = hd_ptx_take(lexer);
        HdPtxType type = hd_ptx_type_named(word.text);
        if (type == HD_PTX_NOT_TYPE) HD_PUSH(lexer->source->arena, &statement->modifiers, word.text);
        else HD_PUSH(lexer->source->arena, &statement->types, type);
    }
    statement->opcode = opcode.text;
    statement->form = hd_ptx_find_form(statement);
    if (!statement->form) hd_ptx_explain_missing_form(lexer->source, opcode, words, count);
    parse_operands(lexer, statement, hd_equal(opcode.text, "call"));
}

/* label = name ":" (".branchtargets" operands | (".calltargets" | ".callprototype") anything ";")?
 * A call takes its types from its arguments, so needs neither of the last two. */
static void parse_label(HdPtxLexer *lexer, HdPtxStatement *statement, const char *name) {
    statement->kind = HD_PTX_LABEL;
    const void *key = hd_ptx_key(name, strlen(name));
    const HdPtxStatement *earlier = hd_map_get(&statement->scope->labels, key);
    if (earlier && earlier->source == statement->source)
        hd_ptx_malformed(lexer->source, statement->at, "the label '%s' is defined twice", name);
    hd_map_put(&statement->scope->labels, key, statement);
    if (hd_ptx_accept(lexer, ".branchtargets")) {
        statement->kind = HD_PTX_TARGETS;
        parse_operands(lexer, statement, false);
    } else if (hd_ptx_accept(lexer, ".calltargets") || hd_ptx_accept(lexer, ".callprototype")) {
        statement->kind = HD_PTX_TARGETS;
        skip_statement(lexer);
    }
}

/* statement = linkage declaration | label | ("@" "!"? name)? instruction */
static HdPtxStatement *parse_statement(HdPtxLexer *lexer, HdPtxScope *scope) {
    HdArena *arena = lexer->source->arena;
    HdPtxStatement *statement = HD_NEW(arena, HdPtxStatement);
    *statement = (HdPtxStatement){
        .line = hd_ptx_line(lexer), .at = lexer->token.at, .source = lexer->source, .scope = scope};
    if (lexer->token.kind == HD_PTX_TOKEN_WORD) {
        statement->kind = HD_PTX_DECLARATION;
        hd_ptx_parse_declaration(lexer, hd_ptx_parse_linkage(lexer), &statement->variables);
        return statement;
    }
    if (hd_ptx_accept(lexer, "@")) statement->guard = parse_boxed_operand(lexer);
    HdPtxToken name = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NAME, "an instruction");
    if (!statement->guard && hd_ptx_accept(lexer, ":")) parse_label(lexer, statement, name.text);
    else parse_instruction(lexer, statement, name);
    return statement;
}

/* statements = ("{" | "}" | ";" | annotation | statement)*, up to the end of the text or of the scope `last`
 */
static HdPtxBody parse_statements(HdPtxLexer *lexer, HdPtxScope **scope, const HdPtxScope *last) {
    HdPtxBody body = {0};
    while (!at_end(lexer) && !(*scope == last && hd_ptx_sees(lexer, "}"))) {
        const char *at = lexer->token.at;
        if (hd_ptx_accept(lexer, "{")) {
            *scope = hd_ptx_new_scope(lexer->source->arena, *scope);
            if ((*scope)->depth > HD_PTX_MAX_NESTING)
                hd_ptx_malformed(lexer->source, at, "blocks nest at most %d deep", HD_PTX_MAX_NESTING);
        } else if (hd_ptx_accept(lexer, "}")) {
            if ((*scope)->parent) *scope = (*scope)->parent;
            else hd_ptx_malformed(lexer->source, at, "this '}' closes no block");
        } else if (!hd_ptx_accept(lexer, ";") && !hd_ptx_parse_annotation(lexer)) {
            HD_PUSH(lexer->source->arena, &body, parse_statement(lexer, *scope));
        }
    }
    return body;
}

/* block = "{" statements "}" */
HdPtxBody hd_ptx_parse_block(HdPtxLexer *lexer, HdPtxScope *scope) {
    hd_ptx_expect(lexer, "{");
    scope = hd_ptx_new_scope(lexer->source->arena, scope);
    HdPtxBody body = parse_statements(lexer, &scope, scope);
    hd_ptx_expect(lexer, "}");
    return body;
}

HdPtxBody hd_ptx_parse_fragment(HdPtxSource *source, HdPtxScope **scope) {
    HdPtxLexer lexer = hd_ptx_lex(source);
    return parse_statements(&lexer, scope, NULL);
}
