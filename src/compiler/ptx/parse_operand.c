/* Operands, and the constant expressions in them, which are evaluated as they are parsed. */
#include "compiler/ptx/syntax.h"

#include "base/text.h"

#include <string.h>

/* The binary operators, by falling precedence; a comma parts those of one level. */
static const char *const levels[] = {
    "*,/,%", "+,-", "<<,>>", "<,>,<=,>=", "==,!=", "&", "^", "|", "&&", "||"};

static bool is_integer(HdPtxNumber number) { return number.kind <= HD_PTX_NUMBER_UNSIGNED; }
static HdPtxNumber truth(bool value) { return (HdPtxNumber){HD_PTX_NUMBER_SIGNED, .bits = value}; }

static double real_of(HdPtxNumber number) {
    if (number.kind == HD_PTX_NUMBER_DOUBLE) return number.real;
    return number.kind == HD_PTX_NUMBER_SIGNED ? (double)(int64_t)number.bits : (double)number.bits;
}

/* `order` is below, at or above zero. */
static HdPtxNumber compare(const char *sign, int order) {
    bool holds = strchr(sign, order < 0 ? '<' : order > 0 ? '>' : '=');
    return truth(*sign == '!' ? order != 0 : holds);
}

static bool is_comparison(const char *sign) { return hd_ptx_find_word("<|>|<=|>=|==|!=", sign) >= 0; }

static HdPtxNumber apply_to_reals(HdPtxSource *source, HdPtxToken sign, double a, double b) {
    if (is_comparison(sign.text)) return compare(sign.text, (a > b) - (a < b));
    HdPtxNumber result = {.kind = HD_PTX_NUMBER_DOUBLE};
    switch (*sign.text) {
    case '+': result.real = a + b; break;
    case '-': result.real = a - b; break;
    case '*': result.real = a * b; break;
    case '/': result.real = a / b; break;
    default: hd_ptx_malformed(source, sign.at, "'%s' takes integers", sign.text);
    }
    return result;
}

static uint64_t divide(uint64_t a, uint64_t b, bool is_unsigned) {
    if (is_unsigned) return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static HdPtxNumber apply_to_integers(HdPtxSource *source, HdPtxToken sign, HdPtxNumber x, HdPtxNumber y) {
    bool is_unsigned = x.kind == HD_PTX_NUMBER_UNSIGNED || y.kind == HD_PTX_NUMBER_UNSIGNED;
    uint64_t a = x.bits, b = y.bits, bias = is_unsigned ? 0 : UINT64_C(1) << 63;
    if (is_comparison(sign.text)) return compare(sign.text, (a + bias > b + bias) - (a + bias < b + bias));
    if (strchr("/%", *sign.text) && b == 0) {
        hd_ptx_malformed(source, sign.at, "division by zero");
        return x;
    }
    HdPtxNumberKind kind = is_unsigned ? HD_PTX_NUMBER_UNSIGNED : HD_PTX_NUMBER_SIGNED;
    uint64_t fill = x.kind == HD_PTX_NUMBER_SIGNED && (int64_t)a < 0 ? UINT64_MAX : 0;
    switch (*sign.text) {
    case '+': return (HdPtxNumber){kind, .bits = a + b};
    case '-': return (HdPtxNumber){kind, .bits = a - b};
    case '*': return (HdPtxNumber){kind, .bits = a * b};
    case '/': return (HdPtxNumber){kind, .bits = divide(a, b, is_unsigned)};
    case '%': return (HdPtxNumber){HD_PTX_NUMBER_UNSIGNED, .bits = a % b};
    case '^': return (HdPtxNumber){kind, .bits = a ^ b};
    case '<': return (HdPtxNumber){x.kind, .bits = b < 64 ? a << b : 0};
    case '>': return (HdPtxNumber){x.kind, .bits = fill ^ (b < 64 ? (a ^ fill) >> b : 0)};
    case '&': return sign.text[1] ? truth(a && b) : (HdPtxNumber){kind, .bits = a & b};
    default: return sign.text[1] ? truth(a || b) : (HdPtxNumber){kind, .bits = a | b};
    }
}

static HdPtxNumber apply(HdPtxSource *source, HdPtxToken sign, HdPtxNumber x, HdPtxNumber y) {
    if (is_integer(x) && is_integer(y)) return apply_to_integers(source, sign, x, y);
    if (x.kind == HD_PTX_NUMBER_SINGLE || y.kind == HD_PTX_NUMBER_SINGLE)
        hd_ptx_malformed(source, sign.at, "a 0f constant cannot be part of an expression");
    return apply_to_reals(source, sign, real_of(x), real_of(y));
}

/* Counts one more level of nesting, which the caller takes back. */
static void descend(HdPtxLexer *lexer) {
    if (++lexer->depth > HD_PTX_MAX_NESTING)
        hd_ptx_malformed(lexer->source, lexer->token.at, "expressions nest at most %d deep",
                         HD_PTX_MAX_NESTING);
}

static HdPtxNumber negate(HdPtxNumber x) {
    if (is_integer(x)) x.bits = -x.bits;
    else x.bits ^= UINT64_C(1) << (x.kind == HD_PTX_NUMBER_SINGLE ? 31 : 63);
    return x;
}

static HdPtxNumber parse_unary(HdPtxLexer *lexer);

static HdPtxNumber need_integer(HdPtxLexer *lexer, const char *at, HdPtxNumber x) {
    if (!is_integer(x)) hd_ptx_malformed(lexer->source, at, "expected an integer");
    return x;
}

static uint64_t parse_unary_integer(HdPtxLexer *lexer) {
    const char *at = lexer->token.at;
    return need_integer(lexer, at, parse_unary(lexer)).bits;
}

/* bracketed = (".s64" | ".u64") ")" unary | expression ")" */
static HdPtxNumber parse_bracketed(HdPtxLexer *lexer) {
    bool to_signed = hd_ptx_accept(lexer, ".s64"), is_cast = to_signed || hd_ptx_accept(lexer, ".u64");
    HdPtxNumber x = {.kind = to_signed ? HD_PTX_NUMBER_SIGNED : HD_PTX_NUMBER_UNSIGNED};
    if (!is_cast) x = hd_ptx_parse_expression(lexer);
    hd_ptx_expect(lexer, ")");
    if (is_cast) x.bits = parse_unary_integer(lexer);
    return x;
}

static bool sees_warp_size(const HdPtxLexer *lexer) {
    return lexer->token.kind == HD_PTX_TOKEN_NAME && hd_equal(lexer->token.text, "WARP_SZ");
}

/* unary = ("+" | "-" | "!" | "~") unary | "(" bracketed | "WARP_SZ" | number */
static HdPtxNumber parse_unary(HdPtxLexer *lexer) {
    HdPtxNumber x = {.kind = HD_PTX_NUMBER_UNSIGNED};
    descend(lexer);
    if (hd_ptx_accept(lexer, "+")) {
        x = parse_unary(lexer);
    } else if (hd_ptx_accept(lexer, "-")) {
        x = negate(parse_unary(lexer));
    } else if (hd_ptx_accept(lexer, "!")) {
        x = truth(!parse_unary_integer(lexer));
    } else if (hd_ptx_accept(lexer, "~")) {
        x.bits = ~parse_unary_integer(lexer);
    } else if (hd_ptx_accept(lexer, "(")) {
        x = parse_bracketed(lexer);
    } else if (sees_warp_size(lexer)) {
        hd_ptx_take(lexer);
        x = (HdPtxNumber){HD_PTX_NUMBER_SIGNED, .bits = 32};
    } else {
        x = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NUMBER, "an operand").number;
    }
    lexer->depth--;
    return x;
}

/* The level of the next token, or the number of levels when it is no binary operator. */
static size_t next_level(const HdPtxLexer *lexer) {
    if (at_end(lexer) || lexer->token.kind != HD_PTX_TOKEN_SIGN) return HD_COUNT(levels);
    size_t level = 0, length = strlen(lexer->token.text);
    for (; level < HD_COUNT(levels); level++)
        for (const char *sign = levels[level]; *sign; sign += strcspn(sign, ","), sign += *sign == ',')
            if (strcspn(sign, ",") == length && hd_starts_with(sign, lexer->token.text)) return level;
    return level;
}

/* binary = unary (operator unary)*, of the operators that bind more tightly than level `limit` */
static HdPtxNumber parse_binary(HdPtxLexer *lexer, size_t limit) {
    HdPtxNumber x = parse_unary(lexer);
    for (size_t level; (level = next_level(lexer)) < limit;) {
        HdPtxToken sign = hd_ptx_take(lexer);
        x = apply(lexer->source, sign, x, parse_binary(lexer, level));
    }
    return x;
}

/* expression = binary ("?" expression ":" expression)? */
HdPtxNumber hd_ptx_parse_expression(HdPtxLexer *lexer) {
    HdPtxNumber condition = parse_binary(lexer, HD_COUNT(levels));
    if (!hd_ptx_accept(lexer, "?")) return condition;
    descend(lexer);
    HdPtxNumber if_true = hd_ptx_parse_expression(lexer);
    hd_ptx_expect(lexer, ":");
    HdPtxNumber if_false = hd_ptx_parse_expression(lexer);
    lexer->depth--;
    return condition.bits ? if_true : if_false;
}

static HdPtxNumber parse_integer(HdPtxLexer *lexer) {
    const char *at = lexer->token.at;
    return need_integer(lexer, at, hd_ptx_parse_expression(lexer));
}

/* offset = (an expression that starts with "+" or "-")? */
HdPtxNumber hd_ptx_parse_offset(HdPtxLexer *lexer) {
    return hd_ptx_sees(lexer, "+") || hd_ptx_sees(lexer, "-") ? parse_integer(lexer) : (HdPtxNumber){0};
}

static bool sees_name(const HdPtxLexer *lexer) {
    return !at_end(lexer) && lexer->token.kind == HD_PTX_TOKEN_NAME && !sees_warp_size(lexer);
}

/* address = (name offset | expression) "]" */
static void parse_address(HdPtxLexer *lexer, HdPtxOperand *operand) {
    operand->kind = HD_PTX_OPERAND_ADDRESS;
    if (sees_name(lexer)) operand->name = hd_ptx_take(lexer).text;
    operand->number = operand->name ? hd_ptx_parse_offset(lexer) : parse_integer(lexer);
    hd_ptx_expect(lexer, "]");
}

/* named = "_" | name (word | "[" expression "]" | offset) */
static void parse_named(HdPtxLexer *lexer, HdPtxOperand *operand) {
    const char *name = hd_ptx_take(lexer).text;
    if (hd_equal(name, "_")) return;
    operand->kind = HD_PTX_OPERAND_NAME;
    operand->name = name;
    if (lexer->token.kind == HD_PTX_TOKEN_WORD) {
        operand->selector = hd_ptx_take(lexer).text;
    } else if (hd_ptx_accept(lexer, "[")) {
        operand->indexed = true;
        operand->number = parse_integer(lexer);
        hd_ptx_expect(lexer, "]");
    } else {
        operand->number = hd_ptx_parse_offset(lexer);
    }
}

/* vector = operand ("," operand)* "}" */
static void parse_vector(HdPtxLexer *lexer, HdPtxOperand *operand) {
    operand->kind = HD_PTX_OPERAND_VECTOR;
    descend(lexer);
    do HD_PUSH(lexer->source->arena, &operand->items, hd_ptx_parse_operand(lexer));
    while (hd_ptx_accept(lexer, ","));
    lexer->depth--;
    hd_ptx_expect(lexer, "}");
}

/* Takes `sign` if a name follows it; otherwise it belongs to an expression. */
static bool accept_prefix(HdPtxLexer *lexer, const char *sign) {
    HdPtxLexer ahead = *lexer;
    if (!hd_ptx_accept(&ahead, sign) || !sees_name(&ahead)) return false;
    *lexer = ahead;
    return true;
}

/* operand = "[" address | "{" vector | ("!" | "-")? named | expression */
HdPtxOperand hd_ptx_parse_operand(HdPtxLexer *lexer) {
    HdPtxOperand operand = {.at = lexer->token.at};
    operand.inverted = accept_prefix(lexer, "!");
    operand.negated = accept_prefix(lexer, "-");
    if (sees_name(lexer)) {
        parse_named(lexer, &operand);
    } else if (hd_ptx_accept(lexer, "[")) {
        parse_address(lexer, &operand);
    } else if (hd_ptx_accept(lexer, "{")) {
        parse_vector(lexer, &operand);
    } else {
        operand.kind = HD_PTX_OPERAND_NUMBER;
        operand.number = hd_ptx_parse_expression(lexer);
    }
    return operand;
}
