/* What the PTX front end says about text that it does not take, and where it points. */
#include "base/file.h"
#include "check.h"
#include "compiler/ptx/ptx.h"
#include "compiler/ptx/source.h"

#include <stdlib.h>
#include <unistd.h>

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"
#define KERNEL HEADER ".entry k(.param .u32 n) { .reg .pred p; .reg .b32 r<4>; .reg .b64 l; .reg .f32 f;\n"

/* A '`' stands before the place that the message must point at. */
static const struct {
    const char *text, *message;
} faults[] = {
    {"`", "expected '.version'"},
    {".version 8.0 .target sm_80 `.address_size 32", "only modules with '.address_size 64' are supported"},
    {HEADER "`/* no end", "this comment never ends"},
    {HEADER ".pragma `\"no end\n;", "this string never ends"},
    {HEADER ".global .u32 x = `09;", "malformed number"},
    {HEADER ".global .u32 x = `18446744073709551616;", "malformed number"},
    {HEADER ".global .f32 x = `0f3f80;", "malformed number"},
    {HEADER ".global .u32 x = 1 `/ 0;", "division by zero"},
    {HEADER ".global .u32 x = `1.5;", "a floating constant cannot be a .u32"},
    {HEADER ".global .u32 x[2] = {1, 2, `3};", "too many values"},
    {HEADER ".global .u64 x = `y;", "expected a constant, or in 64 bits the address"},
    {HEADER ".global .u32 x, `x;", "'x' is declared twice"},
    {HEADER ".global `x;", "expected a type"},
    {HEADER ".global .align `3 .u8 x;", "an alignment is a power of two"},
    {HEADER ".global .u64 `x[65536][65536][65536][65536];", "a variable has at most 1073741824 bytes"},
    {HEADER ".shared .u32 `x = 1;", "only .global and .const variables have initial values"},
    {HEADER ".global `.texref t;", "'.texref' variables are not supported"},
    {HEADER ".func f(.reg .u32 a); .func `f() {}", "'f' was declared differently before"},
    {HEADER ".func f() {} .func `f() {}", "'f' is defined twice"},
    {HEADER ".func f(.reg .u32 a); .entry k() { call `f; }", "this call does not fit the declaration of 'f'"},
    {KERNEL "add.u32 r0, r1, `\xc3\xa9; }", "stray byte 0xc3"},
    {KERNEL "add.u32 r0, r1, r2 `}", "expected ';'"},
    {KERNEL "{ ret; }`", "expected '}'"},
    {KERNEL "`addd.u32 r0, r1, r2; }", "unknown instruction 'addd'"},
    {KERNEL "add`.u33 r0, r1, r2; }", "'add' takes no '.u33'"},
    {KERNEL "`add.sat.u32 r0, r1, r2; }", "'add.sat.u32' is not a form of 'add'"},
    {KERNEL "`mul.u32 r0, r1, r2; }", "'mul.u32' is not a form of 'mul'"},
    {KERNEL "`add.u32 r0, r1; }", "this 'add' takes 3 operands, not 2"},
    {KERNEL "bar.sync 0, 32, `1; }", "this 'bar' takes at most 2 operands, not 3"},
    {KERNEL "add.u32 r0, r1, `r4; }", "'r4' is not declared"},
    {KERNEL "{ .reg .u32 t; } mov.u32 `t, 0; }", "'t' is not declared"},
    {KERNEL "add.u32 r0, r1, `l; }", "'l' is a .b64 register, where a .u32 is needed"},
    {KERNEL "@`r0 ret; }", "'r0' is a .b32 register, where a .pred is needed"},
    {KERNEL "add.u32 `1, r1, r2; }", "expected a register to write"},
    {KERNEL "add.u32 r0|`p, r1, r2; }", "this instruction has no second result"},
    {KERNEL "lop3.b32 r0, r1, r2, r3, `r0; }", "expected a constant"},
    {KERNEL "ld.u32 r0, `l; }", "expected an address in brackets"},
    {KERNEL "ld.global.u32 r0, `[n]; }", "'n' is in another state space"},
    {KERNEL "ld.v4.u32 `{r0, r1}, [l]; }", "expected a vector of 4"},
    {KERNEL "vadd4.u32.u32.u32 r0, `r1.b9210, r2, r3; }", "'.b9210' selects nothing here"},
    {KERNEL "bra `nowhere; }", "expected a label that is in scope"},
    {KERNEL "bra `inner; { inner: } }", "expected a label that is in scope"},
    {KERNEL "twice: `twice: }", "the label 'twice' is defined twice"},
    {KERNEL "`wgmma.fence.sync.aligned; }", "'wgmma.fence.sync.aligned' is newer than sm_80"},
    {KERNEL "`cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [l, {r0}], [r1]; }",
     "'cp.async.bulk.tensor.1d.global.shared::cta.bulk_group' is newer than sm_80"},
    {KERNEL "`cvt.rn.satfinite.e4m3x2.f32 r0, f, f; }", "'cvt.rn.satfinite.e4m3x2.f32' is newer than sm_80"},
    {KERNEL "`atom.exch.b128 l, [l], l; }", "'atom.exch.b128' is newer than sm_80"},
    {KERNEL "mov.u32 r0, `%cluster_ctarank; }", "'%cluster_ctarank' is newer than sm_80"},
    {KERNEL "`tex.1d.v4.s32.s32 {r0, r1, r2, r3}, [l, {r0}]; }", "'tex.1d.v4.s32.s32' is not supported"},
};

/* Lifts a module, and leaves what was printed in `out`. */
static bool lift(HdBytes text, HdText *out) {
    FILE *capture = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    LLVMContextRef context = LLVMContextCreate();
    bool lifted = hd_ptx_lift_module(context, "in.ptx", text);
    LLVMContextDispose(context);
    dup2(saved, STDERR_FILENO);
    close(saved);
    lseek(fileno(capture), 0, SEEK_SET);
    hd_file_read_descriptor(fileno(capture), out);
    fclose(capture);
    return lifted;
}

static void check_fault(const char *marked, const char *message) {
    const char *mark = strchr(marked, '`'), *line_start = marked;
    int line = 1;
    for (const char *at = marked; at < mark; at++)
        if (*at == '\n') line++, line_start = at + 1;
    int before = (int)(mark - line_start);
    HdText text = {0}, printed = {0}, start = {0}, caret = {0};
    hd_text_format(&text, "%.*s%s", (int)(mark - marked), marked, mark + 1);
    hd_text_format(&start, "in.ptx:%d:%d: error: %s", line, before + 1, message);
    hd_text_format(&caret, " | %*s^\n", before, "");
    bool lifted = lift(hd_text_bytes(&text), &printed);
    const char *got = hd_text_string(&printed);
    CHECK_THAT(!lifted && hd_starts_with(got, start.data) && hd_ends_with(got, caret.data),
               "wanted %s\n%.300s", start.data, got);
    hd_text_free(&text);
    hd_text_free(&printed);
    hd_text_free(&start);
    hd_text_free(&caret);
}

/* `message` is NULL where the text is within the limit. */
static void check_repeated(const char *start, const char *open, const char *middle, const char *close,
                           size_t times, const char *message) {
    HdText text = {0}, printed = {0};
    hd_text_format(&text, "%s", start);
    for (size_t i = 0; i < times; i++) hd_text_append(&text, open, strlen(open));
    hd_text_format(&text, "%s", middle);
    for (size_t i = 0; i < times; i++) hd_text_append(&text, close, strlen(close));
    hd_text_format(&text, "; }");
    bool lifted = lift(hd_text_bytes(&text), &printed);
    CHECK_THAT(message ? !lifted && strstr(hd_text_string(&printed), message) : lifted,
               "%zu times '%s': %.200s", times, open, hd_text_string(&printed));
    hd_text_free(&text);
    hd_text_free(&printed);
}

static void check_limits(void) {
    enum { MANY = 100000 };
    check_repeated(KERNEL, "{", "ret;", "}", HD_PTX_MAX_NESTING - 2, NULL);
    check_repeated(KERNEL, "{", "ret;", "}", MANY, "blocks nest at most 64 deep");
    check_repeated(KERNEL "mov.u32 r0, ", "(", "1", ")", HD_PTX_MAX_NESTING - 1, NULL);
    check_repeated(KERNEL "mov.u32 r0, ", "(", "1", ")", MANY, "expressions nest at most 64 deep");
    check_repeated(KERNEL "mov.u32 r0, ", "-", "1", "", MANY, "expressions nest at most 64 deep");
    check_repeated(KERNEL "mov.u32 r0, ", "1 ? 2 : ", "3", "", MANY, "expressions nest at most 64 deep");
    check_repeated(KERNEL "mov.u32 r0, ", "{", "1", "}", MANY, "expressions nest at most 64 deep");
    check_repeated(KERNEL "mov.u32 r0, ", "1 + ", "1", "", MANY, NULL);
    check_repeated(KERNEL ".local .u8 x", "[1]", "", "", MANY, "an array has at most 8 dimensions");
    check_repeated(KERNEL ".reg .u8 ", "x", "", "", MANY, "a name has at most 65536 characters");
    check_repeated(KERNEL "add", ".u32", "", "", MANY, "is not a form of 'add'");
    check_repeated(KERNEL, "                                ", "", "", HD_PTX_MAX_TEXT_BYTES / 32,
                   "PTX text has at most 67108864 bytes");
    check_repeated(KERNEL ".reg .u32 x<4000000000>; mov.u32 x3999999999, 1", "", "", "", 0, NULL);
}

/* A byte-order mark, CRLF and the driver API's final NUL are taken; a NUL inside is not. */
static void check_encodings(void) {
    static const char saved_on_windows[] =
        "\xef\xbb\xbf.version 8.0\r\n.target sm_80\r\n.address_size 64 // \xe9\r\n";
    static const char cut[] = HEADER "\0.entry k() {}";
    HdText printed = {0};
    CHECK(lift((HdBytes){saved_on_windows, sizeof saved_on_windows}, &printed));
    CHECK(!lift((HdBytes){cut, sizeof cut}, &printed));
    CHECK(hd_starts_with(hd_text_string(&printed), "in.ptx:4:1: error: stray byte 0x00"));
    hd_text_free(&printed);
}

int main(void) {
    for (size_t i = 0; i < HD_COUNT(faults); i++) check_fault(faults[i].text, faults[i].message);
    check_limits();
    check_encodings();
    return check_finish();
}
