/* The parts of heddle-cc that read text: options, architectures, clang's messages, rules and source tokens.
 */
#include "base/file.h"
#include "base/make_rule.h"
#include "cc/architectures.h"
#include "cc/dialect/source.h"
#include "cc/flags.h"
#include "cc/messages.h"
#include "check.h"

#include <stdlib.h>
#include <unistd.h>

static HdArena arena;

static const char *joined(const HdStrings *strings) {
    const char *text = "";
    HD_EACH (string, strings) text = hd_arena_format(&arena, "%s[%s]", text, *string);
    return text;
}

static HdOptions parse_list(const char *const *arguments, size_t count) {
    HdOptions options;
    CHECK(hd_options_parse(&arena, arguments, count, &options));
    return options;
}

#define PARSE(...) parse_list((const char *[]){__VA_ARGS__}, HD_COUNT(((const char *[]){__VA_ARGS__})))

static void test_spellings(void) {
    HdOptions options =
        PARSE("-O", "3", "--output-file=x", "-lm", "-l", "dl,z", "-lineinfo", "-Ia,b", "-isystem=c",
              "-isystemd", "--std", "c++14", "-m64", "-t4", "-dc", "--fmad=false", "x.cu");
    CHECK_STRING(options.optimization, "3");
    CHECK_STRING(options.output, "x");
    CHECK_STRING(joined(&options.libraries), "[m][dl][z]");
    CHECK_STRING(joined(&options.include_folders), "[a][b]");
    CHECK_STRING(joined(&options.system_folders), "[c][d]");
    CHECK_STRING(joined(&options.inputs), "[x.cu]");
    CHECK_STRING(options.standard, "c++14");
    CHECK_STRING(options.threads, "4");
    CHECK(options.phase == HD_PHASE_OBJECT && options.relocatable && !options.fused_multiply_add);

    options =
        PARSE("-O", "x.cu", "-Werror", "-march=native", "-ptx", "-c", "-forward-unknown-to-host-compiler");
    CHECK_STRING(joined(&options.inputs), "[x.cu]");
    CHECK_STRING(joined(&options.host_flags), "[-march=native]");
    CHECK_EQUAL(options.phase, HD_PHASE_PTX);

    CHECK_STRING(hd_flag_suggest(&arena, "-gencdoe=arch=compute_80"), "-gencode");
    CHECK(!hd_flag_suggest(&arena, "-funroll-loops"));
}

static void test_lists(void) {
    HdOptions options =
        PARSE("-DA=1,B", "-DF(x,y)=x", "-DS=\"a,b\"", "-DL=1\\,2", "-DT=pair<int,int>", "-UA");
    CHECK_STRING(joined(&options.macros),
                 "[-DA=1][-DB][-DF(x,y)=x][-DS=\"a,b\"][-DL=1,2][-DT=pair<int,int>][-UA]");
    options = PARSE("-Xcompiler", "-O2 -Wall,-g", "-Xcompiler=\"-a -b\"", "-Xcompiler", ",\"-c\",\"-I d\"",
                    "-Xcompiler", "-fPIC,-Wl,-rpath,e -f", "-Xlinker", "-rpath,g\\,h");
    CHECK_STRING(joined(&options.host_flags), "[-O2][-Wall][-g][-a][-b][-c][-I d][-fPIC][-Wl,-rpath,e][-f]");
    CHECK_STRING(joined(&options.linker_flags), "[-rpath][g,h]");

    setenv("NVCC_PREPEND_FLAGS", "-DFIRST -I'a b'", true);
    setenv("NVCC_APPEND_FLAGS", "-DLAST=\\\"x\\\"", true);
    options = PARSE("-DMIDDLE");
    CHECK_STRING(joined(&options.macros), "[-DFIRST][-DMIDDLE][-DLAST=\"x\"]");
    CHECK_STRING(joined(&options.include_folders), "[a b]");
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
}

static unsigned native(HdArena *unused) {
    (void)unused;
    return 86;
}

/* "CPU: GPU..." */
static const char *targets_of(HdOptions options) {
    HdTargets targets;
    CHECK(hd_targets_choose(&arena, &options, native, &targets));
    const char *text = hd_arena_format(&arena, "%u:", targets.cpu.number);
    HD_EACH (arch, &targets.gpu) text = hd_arena_format(&arena, "%s %s", text, hd_arch_name(&arena, *arch));
    return text;
}

static bool tells_apart(const char *source, unsigned a, unsigned b) {
    HdArchUses uses = {0};
    hd_arch_uses_scan(&arena, &uses, source);
    return !hd_arch_uses_agree(&uses, (HdArch){a, false}, (HdArch){b, false});
}

static void test_architectures(void) {
    CHECK_STRING(targets_of(PARSE("x.cu")), "80: 80");
    CHECK_STRING(targets_of(PARSE("-arch=sm_13")), "50: 50");
    CHECK_STRING(targets_of(PARSE("-arch=sm_60", "-arch", "native")), "80: 86");
    CHECK_STRING(targets_of(PARSE("-arch=compute_61", "-code=sm_70,sm_75")), "61: 61");
    CHECK_STRING(targets_of(PARSE("-arch=all-major")), "80: 50 60 70 80 90");
    CHECK_STRING(targets_of(PARSE("--generate-code=arch=compute_120f,code=[compute_120,sm_120]", "-gencode",
                                  "arch=compute_90a,code=sm_90a", "-gencode=code=sm_75,arch=compute_75")),
                 "80: 75 90 90a");

    CHECK(!tells_apart("#ifdef __CUDA_ARCH__\n#if !defined( __CUDA_ARCH__ )\n#endif // __CUDA_ARCH__\n", 50,
                       90));
    CHECK(tells_apart("#if __CUDA_ARCH__ >= 800\n", 75, 80) &&
          !tells_apart("#if __CUDA_ARCH__ >= 800\n", 80, 90));
    CHECK(tells_apart("#if (__CUDA_ARCH__>800)", 80, 86) && !tells_apart("#if (__CUDA_ARCH__>800)", 75, 80));
    CHECK(tells_apart("#if __CUDA_ARCH__ == 800", 80, 86) && tells_apart("#if __CUDA_ARCH__ != 800", 75, 80));
    static const char *const opaque[] = {
        "int x = __CUDA_ARCH__;",         "f(__CUDA_ARCH__)",
        "#if __CUDA_ARCH__ >= 8 * 110\n", "#if 2 * __CUDA_ARCH__ > 1750\n",
        "#if __CUDA_ARCH__ >> 2\n",       "#if __CUDA_ARCH__ \\\n > 880\n",
        "#if __CUDA_ARCH__ > LIMIT\n",    "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n"};
    for (size_t i = 0; i < HD_COUNT(opaque); i++) CHECK_THAT(tells_apart(opaque[i], 86, 89), "%s", opaque[i]);
}

static void test_messages(void) {
    const char *both = "In file included from x.cu:1:\n"
                       "a:b.h:2:3: error: no 'f'\n"
                       "    2 | puts(\"y.cu:1:1: error: quoted\");\n"
                       "      |   ^\n"
                       "In file included from x.cu:2:\n"
                       "c.h:4:5: note: here\n";
    HdMessages messages = {0};
    hd_messages_add(&arena, &messages,
                    hd_arena_format(&arena, "%s1 error generated when compiling for sm_80.\n", both));
    hd_messages_add(&arena, &messages, hd_arena_format(&arena, "x.cu:9:1: warning: host\n%s", both));
    if (!CHECK_EQUAL(messages.count, 2)) return;
    const HdMessage *error = &messages.items[0];
    CHECK_STRING(error->printed, both);
    CHECK_STRING(error->main.place.file, "a:b.h");
    CHECK(error->main.place.line == 2 && error->main.place.column == 3 && error->notes.count == 1);
    CHECK_EQUAL(messages.items[1].severity, HD_MESSAGE_WARNING);
}

static void test_make_rule(void) {
    HdText rule = {0};
    hd_text_format(&rule, "x.o : x.cu \\\n  ");
    hd_make_rule_append_name(&rule, "a b/$#.h");
    hd_text_format(&rule, " last.h\n\nlast.h: other\n");
    HdStrings files = {0};
    CHECK_EQUAL(hd_file_write("cc_driver.d", hd_text_bytes(&rule)), 0);
    CHECK_EQUAL(hd_make_rule_read(&arena, "cc_driver.d", &files), 0);
    CHECK_STRING(joined(&files), "[x.cu][a b/$#.h][last.h]");
    unlink("cc_driver.d");
    hd_text_free(&rule);
}

static void test_source(void) {
    HdSource source =
        hd_source_make(&arena, "f /* ) */ (\n  g<h(1 > 2)>(')', R\"x()\")x\", 1'0), // )\n\"\\\")\") ;");
    HdToken open = hd_source_token_at(&source, (HdPlace){.line = 1, .column = 3});
    HdToken g = hd_token_step(open, 1), close = hd_token_partner(open);
    CHECK(hd_token_is(hd_token_step(close, 1), ", ;") && hd_token_partner(close).index == open.index);
    CHECK_STRING(hd_token_text(hd_token_step(hd_token_partner(hd_token_step(g, 1)), 2)), "')'");
    CHECK(!hd_token_exists(hd_token_seek(g, -1, "{")) && !hd_token_exists(hd_token_partner(g)));

    source = hd_source_make(&arena, "a b c");
    HdToken b = {&source, 1};
    CHECK(hd_token_insert_after(b, ")") && hd_token_replace(b, "x") && hd_token_insert_before(b, "("));
    CHECK(!hd_token_replace(b, "y") && !hd_token_insert_before(b, "("));
    CHECK_STRING(hd_source_edited(&source).text, "a (x) c");
}

int main(void) {
    test_spellings();
    test_lists();
    test_architectures();
    test_messages();
    test_make_rule();
    test_source();
    hd_arena_free(&arena);
    return check_finish();
}
