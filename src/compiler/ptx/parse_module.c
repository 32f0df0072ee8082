/* The outer level of a module: its header, variables and functions. */
#include "compiler/ptx/syntax.h"

#include "base/text.h"

static uint64_t parse_count(HdPtxLexer *lexer) {
    HdPtxToken token = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NUMBER, "a number");
    if (token.number.bits > UINT16_MAX) hd_ptx_malformed(lexer->source, token.at, "expected a small integer");
    return token.number.bits & UINT16_MAX;
}

/* header = ".version" number ".target" name ("," name)* ".address_size" "64"
 * Any version and target will do: it is the instructions that count. */
static void parse_header(HdPtxLexer *lexer) {
    hd_ptx_expect(lexer, ".version");
    hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NUMBER, "a version");
    hd_ptx_expect(lexer, ".target");
    do hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NAME, "a target");
    while (hd_ptx_accept(lexer, ","));
    const char *at = lexer->token.at;
    if (!hd_ptx_accept(lexer, ".address_size") || parse_count(lexer) != 64)
        hd_ptx_unsupported(lexer->source, at, "only modules with '.address_size 64' are supported");
}

/* section = (word | name) "{" anything "}", which holds debugging data */
static void skip_section(HdPtxLexer *lexer) {
    while (!at_end(lexer) && !hd_ptx_sees(lexer, "}")) hd_ptx_take(lexer);
    hd_ptx_expect(lexer, "}");
}

/* extent = number ("," number ("," number)?)? */
static uint64_t parse_extent(HdPtxLexer *lexer) {
    uint64_t product = parse_count(lexer);
    for (int i = 1; i < 3 && hd_ptx_accept(lexer, ","); i++) product *= parse_count(lexer);
    return product;
}

/* tuning = (".maxntid" | ".reqntid") extent | (".minnctapersm" | ".maxnctapersm" | ".maxnreg") number
 *        | ".noreturn" | annotation */
static void parse_tuning(HdPtxLexer *lexer, HdPtxFunction *function) {
    if (hd_ptx_parse_annotation(lexer) || hd_ptx_accept(lexer, ".noreturn")) return;
    HdPtxToken word = hd_ptx_take(lexer);
    if (hd_ptx_find_word("maxntid|reqntid", word.text) >= 0) function->max_threads = parse_extent(lexer);
    else if (hd_equal(word.text, "minnctapersm")) function->min_blocks = parse_count(lexer);
    else if (hd_ptx_find_word("maxnctapersm|maxnreg", word.text) >= 0) parse_count(lexer);
    else if (hd_ptx_find_word("reqnctapercluster|explicitcluster|maxclusterrank", word.text) >= 0)
        hd_ptx_unsupported(lexer->source, word.at, "'.%s' is newer than sm_80", word.text);
    else hd_ptx_malformed(lexer->source, word.at, "unexpected '.%s'", word.text);
}

/* function = (".entry" | ".func" parameters) name parameters tuning* (block | ";") */
static HdPtxFunction parse_function(HdPtxLexer *lexer, HdPtxLinkage linkage, HdPtxScope *scope) {
    HdPtxFunction function = {.linkage = linkage, .line = hd_ptx_line(lexer)};
    function.is_kernel = hd_equal(hd_ptx_take(lexer).text, "entry");
    if (!function.is_kernel) function.results = hd_ptx_parse_parameters(lexer);
    HdPtxToken name = hd_ptx_expect_kind(lexer, HD_PTX_TOKEN_NAME, "the function's name");
    function.at = name.at;
    function.name = name.text;
    function.parameters = hd_ptx_parse_parameters(lexer);
    while (!at_end(lexer) && lexer->token.kind == HD_PTX_TOKEN_WORD) parse_tuning(lexer, &function);
    function.is_defined = !hd_ptx_accept(lexer, ";");
    function.scope = hd_ptx_new_scope(lexer->source->arena, scope);
    if (function.is_defined) function.body = hd_ptx_parse_block(lexer, function.scope);
    return function;
}

/* module = header (annotation | ".section" section | linkage (function | declaration))* */
HdPtxModule hd_ptx_parse_module(HdPtxSource *source) {
    HdPtxLexer lexer = hd_ptx_lex(source);
    HdPtxModule module = {.scope = hd_ptx_new_scope(source->arena, NULL)};
    parse_header(&lexer);
    while (!at_end(&lexer)) {
        if (hd_ptx_parse_annotation(&lexer) || hd_ptx_accept(&lexer, ";")) continue;
        HdPtxLinkage linkage = hd_ptx_parse_linkage(&lexer);
        if (hd_ptx_accept(&lexer, ".section")) skip_section(&lexer);
        else if (hd_ptx_sees(&lexer, ".alias"))
            hd_ptx_unsupported(source, lexer.token.at, "'.alias' is not supported");
        else if (hd_ptx_sees(&lexer, ".entry") || hd_ptx_sees(&lexer, ".func"))
            HD_PUSH(source->arena, &module.functions, parse_function(&lexer, linkage, module.scope));
        else hd_ptx_parse_declaration(&lexer, linkage, &module.variables);
    }
    return module;
}
