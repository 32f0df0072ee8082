/* Declarations of variables, registers and parameters. */
#include "compiler/ptx/syntax.h"

#include "base/text.h"

/* The dimensions of an array, with a vector's lanes as the last. The first is 0 when it is left open. */
typedef struct {
    uint64_t sizes[HD_PTX_MAX_DIMENSIONS + 1];
    unsigned count;
} Shape;

/* Each gap in an initializer becomes operands, which bounds its length more tightly than the text does. */
enum { MAX_INITIAL_SCALARS = 1 << 24, MAX_GAP = 1 << 12, MAX_ALIGNMENT = 1 << 20 };

/* linkage = (".visible" | ".extern" | ".weak" | ".common")? */
HdPtxLinkage hd_ptx_parse_linkage(HdPtxLexer *lexer) {
    if (hd_ptx_accept(lexer, ".visible")) return HD_PTX_VISIBLE;
    if (hd_ptx_accept(lexer, ".extern")) return HD_PTX_EXTERN;
    if (hd_ptx_accept(lexer, ".weak")) return HD_PTX_WEAK;
    return hd_ptx_accept(lexer, ".common") ? HD_PTX_COMMON : HD_PTX_PRIVATE;
}

static unsigned parse_alignment(HdPtxLexer *lexer) {
    HdPtxToken token = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NUMBER, "an alignment");
    if (hd_is_power_of_two(token.number.bits) && token.number.bits <= MAX_ALIGNMENT) return token.number.bits;
    hd_ptx_malformed(lexer->source, token.at, "an alignment is a power of two, at most %d", MAX_ALIGNMENT);
    return 1;
}

/* pointee = space? (".align" number)?, which only describes what a parameter points at */
static void parse_pointee(HdPtxLexer *lexer) {
    if (lexer->token.kind == HD_PTX_TOKEN_WORD && hd_ptx_space_named(lexer->token.text)) hd_ptx_take(lexer);
    if (hd_ptx_accept(lexer, ".align")) parse_alignment(lexer);
}

/* specifier = space | type | ".v2" | ".v4" | ".align" number | ".ptr" pointee | ".attribute" "(" ".managed"
 * ")" */
static void parse_specifier(HdPtxLexer *lexer, HdPtxVariable *variable) {
    HdPtxToken word = hd_ptx_take(lexer);
    if (hd_ptx_space_named(word.text) && !variable->space) {
        variable->space = hd_ptx_space_named(word.text);
    } else if (hd_ptx_type_named(word.text) != HD_PTX_NOT_TYPE && variable->type == HD_PTX_NOT_TYPE) {
        variable->type = hd_ptx_type_named(word.text);
    } else if (hd_ptx_find_word("v2|v4", word.text) >= 0) {
        variable->lanes = word.text[1] - '0';
    } else if (hd_equal(word.text, "align")) {
        variable->alignment = parse_alignment(lexer);
    } else if (hd_equal(word.text, "ptr")) {
        parse_pointee(lexer);
    } else if (hd_equal(word.text, "attribute")) {
        hd_ptx_expect(lexer, "(");
        hd_ptx_expect(lexer, ".managed");
        hd_ptx_expect(lexer, ")");
        variable->is_managed = true;
    } else if (hd_ptx_find_word("tex|texref|samplerref|surfref", word.text) >= 0) {
        hd_ptx_unsupported(lexer->source, word.at, "'.%s' variables are not supported", word.text);
    } else {
        hd_ptx_malformed(lexer->source, word.at, "unexpected '.%s'", word.text);
    }
}

/* specifiers = specifier+, with one space and one type */
static HdPtxVariable parse_specifiers(HdPtxLexer *lexer) {
    HdPtxVariable variable = {.type = HD_PTX_NOT_TYPE, .lanes = 1};
    const char *at = lexer->token.at;
    while (!at_end(lexer) && lexer->token.kind == HD_PTX_TOKEN_WORD) parse_specifier(lexer, &variable);
    if (!variable.space) hd_ptx_malformed(lexer->source, at, "expected a declaration, with a state space");
    if (variable.type == HD_PTX_NOT_TYPE) {
        hd_ptx_malformed(lexer->source, lexer->token.at, "expected a type");
        variable.type = HD_PTX_B8;
    }
    if (bits_of(variable.type) < 8 && (variable.type != HD_PTX_PRED || variable.space != HD_PTX_REGISTER))
        hd_ptx_malformed(lexer->source, at, "no variable here can be a .%s",
                         hd_ptx_types[variable.type].name);
    unsigned bytes = variable.lanes * hd_divide_up(bits_of(variable.type), 8);
    variable.alignment = HD_MAX(variable.alignment, bytes);
    return variable;
}

/* The scalars in one element of dimension `level`, or more than any variable may have. */
static uint64_t stride_of(const Shape *shape, unsigned level) {
    uint64_t stride = 1;
    for (unsigned i = level + 1; i < shape->count && stride <= HD_PTX_MAX_VARIABLE_BYTES; i++)
        stride *= shape->sizes[i];
    return HD_MIN(stride, HD_PTX_MAX_VARIABLE_BYTES + 1);
}

/* dimensions = ("[" expression? "]")* */
static Shape parse_dimensions(HdPtxLexer *lexer) {
    Shape shape = {0};
    for (const char *at = lexer->token.at; hd_ptx_accept(lexer, "["); at = lexer->token.at) {
        uint64_t size = hd_ptx_sees(lexer, "]") ? 0 : hd_ptx_parse_expression(lexer).bits;
        hd_ptx_expect(lexer, "]");
        if (shape.count == HD_PTX_MAX_DIMENSIONS)
            hd_ptx_malformed(lexer->source, at, "an array has at most %d dimensions", HD_PTX_MAX_DIMENSIONS);
        else if (!size && shape.count) hd_ptx_malformed(lexer->source, at, "this dimension needs a size");
        else shape.sizes[shape.count++] = HD_MIN(size, HD_PTX_MAX_VARIABLE_BYTES + 1);
    }
    return shape;
}

/* scalar = "generic" "(" operand ")" offset | operand */
static HdPtxOperand parse_scalar(HdPtxLexer *lexer) {
    HdPtxOperand operand = hd_ptx_parse_operand(lexer);
    if (operand.name && hd_equal(operand.name, "generic") && hd_ptx_accept(lexer, "(")) {
        operand = hd_ptx_parse_operand(lexer);
        hd_ptx_expect(lexer, ")");
        operand.number.bits += hd_ptx_parse_offset(lexer).bits;
    }
    if (hd_ptx_sees(lexer, "("))
        hd_ptx_unsupported(lexer->source, operand.at, "an address split into bytes is not supported");
    return operand;
}

/* Fills a row that was left short. */
static void pad(HdPtxLexer *lexer, HdPtxOperands *values, uint64_t count) {
    if (count > MAX_INITIAL_SCALARS || count > values->count + MAX_GAP)
        hd_ptx_unsupported(lexer->source, lexer->token.at, "this initializer leaves too large a gap");
    while (!at_end(lexer) && values->count < count) HD_PUSH(lexer->source->arena, values, (HdPtxOperand){0});
}

/* initializer = scalar | "{" (initializer ("," initializer)*)? "}" */
static void parse_initializer(HdPtxLexer *lexer, const Shape *shape, unsigned level, HdPtxOperands *values) {
    if (level == shape->count || (level > 0 && !hd_ptx_sees(lexer, "{"))) {
        HD_PUSH(lexer->source->arena, values, parse_scalar(lexer));
        return;
    }
    uint64_t start = values->count, stride = stride_of(shape, level), size = shape->sizes[level];
    hd_ptx_expect(lexer, "{");
    bool more = !hd_ptx_sees(lexer, "}");
    while (more) {
        const char *at = lexer->token.at;
        bool is_row = hd_ptx_sees(lexer, "{");
        uint64_t row_end = values->count + stride;
        parse_initializer(lexer, shape, level + 1, values);
        if (size && values->count - start > size * stride)
            hd_ptx_malformed(lexer->source, at, "too many values");
        more = hd_ptx_accept(lexer, ",");
        if (more && is_row) pad(lexer, values, row_end);
    }
    hd_ptx_expect(lexer, "}");
}

/* declarator = name ("<" number ">" | dimensions ("=" initializer)?) */
static HdPtxVariable parse_declarator(HdPtxLexer *lexer, HdPtxVariable variable) {
    HdPtxToken name = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NAME, "a name");
    variable.at = name.at;
    variable.name = name.text;
    if (hd_ptx_accept(lexer, "<")) {
        variable.range = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NUMBER, "a count").number.bits;
        hd_ptx_expect(lexer, ">");
    }
    Shape shape = parse_dimensions(lexer);
    variable.is_array = shape.count > 0;
    if (variable.lanes > 1) shape.sizes[shape.count++] = variable.lanes;
    if (hd_ptx_accept(lexer, "=")) parse_initializer(lexer, &shape, 0, &variable.initial);

    uint64_t stride = stride_of(&shape, 0), rows = shape.count ? shape.sizes[0] : 1;
    if (!rows) rows = hd_divide_up(variable.initial.count, stride);
    variable.bytes = HD_MIN(rows * stride, HD_PTX_MAX_VARIABLE_BYTES + 1) * (bits_of(variable.type) / 8);
    if (variable.bytes > HD_PTX_MAX_VARIABLE_BYTES)
        hd_ptx_malformed(lexer->source, name.at, "a variable has at most %d bytes",
                         HD_PTX_MAX_VARIABLE_BYTES);
    if (variable.is_array && variable.space == HD_PTX_REGISTER)
        hd_ptx_malformed(lexer->source, name.at, "a register cannot be an array");
    if (variable.initial.count && variable.space != HD_PTX_GLOBAL && variable.space != HD_PTX_CONSTANT)
        hd_ptx_malformed(lexer->source, name.at, "only .global and .const variables have initial values");
    return variable;
}

/* declaration = specifiers declarator ("," declarator)* ";" */
void hd_ptx_parse_declaration(HdPtxLexer *lexer, HdPtxLinkage linkage, HdPtxVariables *variables) {
    HdPtxVariable common = parse_specifiers(lexer);
    common.linkage = linkage;
    do HD_PUSH(lexer->source->arena, variables, parse_declarator(lexer, common));
    while (hd_ptx_accept(lexer, ","));
    hd_ptx_expect(lexer, ";");
}

/* parameters = ("(" (specifiers declarator ("," specifiers declarator)*)? ")")? */
HdPtxVariables hd_ptx_parse_parameters(HdPtxLexer *lexer) {
    HdPtxVariables parameters = {0};
    if (!hd_ptx_accept(lexer, "(") || hd_ptx_accept(lexer, ")")) return parameters;
    do {
        HdPtxVariable parameter = parse_declarator(lexer, parse_specifiers(lexer));
        if (parameter.space < HD_PTX_PARAMETER || parameter.range)
            hd_ptx_malformed(lexer->source, parameter.at, "a parameter is one .param or .reg variable");
        HD_PUSH(lexer->source->arena, &parameters, parameter);
    } while (hd_ptx_accept(lexer, ","));
    hd_ptx_expect(lexer, ")");
    return parameters;
}
