#include "cc/architectures.h"

#include "base/diagnostic.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A request for any other is served by the nearest below it, or by the first. */
static const unsigned known[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

static void add(HdArena *arena, HdArchs *archs, HdArch request) {
    HdArch arch = {known[0], request.exact && request.number == 90};
    for (size_t i = 0; i < HD_COUNT(known); i++)
        if (known[i] <= request.number) arch.number = known[i];
    HD_EACH (old, archs)
        if (hd_arch_equal(*old, arch)) return;
    HD_PUSH(arena, archs, arch);
}

/* ("sm_" | "compute_" | "lto_") digits ["a" | "f"] */
static bool parse_arch(const char *text, size_t length, HdArch *out) {
    const char *digits = text + strcspn(text, "_") + 1;
    if (!hd_starts_with(text, "sm_") && !hd_starts_with(text, "compute_") && !hd_starts_with(text, "lto_"))
        return false;
    size_t count = strspn(digits, "0123456789");
    const char *suffix = digits + count;
    *out = (HdArch){(unsigned)strtoul(digits, NULL, 10), *suffix == 'a'};
    return count >= 2 && count <= 3 && suffix + (*suffix == 'a' || *suffix == 'f') == text + length;
}

static bool add_named(HdArena *arena, HdArchs *archs, const char *name, size_t length) {
    HdArch arch;
    if (!parse_arch(name, length, &arch)) {
        hd_say("'%.*s' is not a GPU architecture; write one as sm_80 or compute_80", (int)length, name);
        return false;
    }
    add(arena, archs, arch);
    return true;
}

static bool add_virtual(HdArena *arena, HdArchs *archs, const char *name, unsigned (*native)(HdArena *)) {
    bool all = hd_equal(name, "all");
    if (hd_equal(name, "native")) add(arena, archs, (HdArch){native(arena), false});
    else if (!all && !hd_equal(name, "all-major")) return add_named(arena, archs, name, strlen(name));
    else
        for (size_t i = 0; i < HD_COUNT(known); i++)
            if (all || known[i] % 10 == 0) add(arena, archs, (HdArch){known[i], false});
    return true;
}

/* Only `arch` matters: it decides what the source sees, and the driver makes code for the GPU that it has. */
static bool add_generated(HdArena *arena, HdArchs *archs, const char *specification) {
    const char *name = strstr(specification, "arch=");
    if (!name) return hd_say("-gencode needs arch=compute_N, which '%s' lacks", specification), false;
    name += strlen("arch=");
    name += strspn(name, "\"");
    return add_named(arena, archs, name, strcspn(name, ",\""));
}

static int compare(const void *left, const void *right) {
    const HdArch *a = left, *b = right;
    return (int)(2 * a->number + a->exact) - (int)(2 * b->number + b->exact);
}

bool hd_targets_choose(HdArena *arena, const HdOptions *options, unsigned (*native)(HdArena *),
                       HdTargets *out) {
    *out = (HdTargets){0};
    const HdStrings *named = &options->virtual_archs;
    if (named->count && !add_virtual(arena, &out->gpu, named->items[named->count - 1], native)) return false;
    HD_EACH (specification, &options->generate_codes)
        if (!add_generated(arena, &out->gpu, *specification)) return false;
    if (!out->gpu.count)
        HD_EACH (name, &options->real_archs)
            if (!add_named(arena, &out->gpu, *name, strlen(*name))) return false;
    out->defaulted = !out->gpu.count;
    if (out->defaulted) add(arena, &out->gpu, (HdArch){HD_CPU_ARCH, false});
    qsort(out->gpu.items, out->gpu.count, sizeof(HdArch), compare);
    out->cpu.number = HD_MIN(out->gpu.items[out->gpu.count - 1].number, HD_CPU_ARCH);
    return true;
}

const char *hd_arch_name(HdArena *arena, HdArch arch) {
    return hd_arena_format(arena, "%u%s", arch.number, arch.exact ? "a" : "");
}

void hd_archs_print(FILE *stream, const char *prefix) {
    for (size_t i = 0; i < HD_COUNT(known); i++) fprintf(stream, "%s%u\n", prefix, known[i]);
}

/* The end of the text before `place`, less the characters of `skipped`. */
static const char *skip_back(const char *text, const char *place, const char *skipped) {
    while (place > text && strchr(skipped, place[-1])) place--;
    return place;
}

static bool follows(const char *text, const char *place, const char *word) {
    size_t length = strlen(word);
    return (size_t)(place - text) >= length && memcmp(place - length, word, length) == 0;
}

/* Whether nothing binds tighter to what lies between `start` and `end` than a comparison does. */
static bool stands_alone(const char *text, const char *start, const char *end) {
    const char *before = skip_back(text, start, " \t");
    end += strspn(end, " \t\r");
    if (hd_starts_with(end, "\\\n")) end += 2 + strspn(end + 2, " \t");
    return (follows(text, before, "if") || follows(text, before, "(") || follows(text, before, "&&") ||
            follows(text, before, "||")) &&
           (strchr("\n)", *end) || hd_starts_with(end, "&&") || hd_starts_with(end, "||") ||
            hd_starts_with(end, "//") || hd_starts_with(end, "/*"));
}

/* Understands `defined __CUDA_ARCH__` and its kin, and a plain comparison with a number. */
static bool understand_use(HdArena *arena, HdArchUses *uses, const char *text, const char *use) {
    static const char macro[] = "__CUDA_ARCH__";
    if (hd_starts_with(use, "__CUDA_ARCH_LIST__")) return true;
    if (!hd_starts_with(use, macro)) return false;
    const char *before = skip_back(text, use, " \t(");
    if (follows(text, before, "defined") || follows(text, before, "ifdef") ||
        follows(text, before, "ifndef") || follows(text, before, "//") || follows(text, before, "/*"))
        return true;

    const char *operation = use + strlen(macro);
    operation += strspn(operation, " \t");
    size_t length = strspn(operation, "<>=!");
    if (!length) return stands_alone(text, use, operation) && *operation != ')';
    char *end;
    unsigned value = (unsigned)strtoul(operation + length, &end, 0);
    if (length > 2 || (length == 2 && operation[1] != '=') || end == operation + length ||
        !stands_alone(text, use, end))
        return false;
    bool at = hd_starts_with(operation, ">=") || (*operation == '<' && length == 1);
    bool after = hd_starts_with(operation, "<=") || (*operation == '>' && length == 1);
    if (!after) HD_PUSH(arena, &uses->steps, value);
    if (!at) HD_PUSH(arena, &uses->steps, value + 1);
    return true;
}

void hd_arch_uses_scan(HdArena *arena, HdArchUses *uses, const char *text) {
    for (const char *use = text; !uses->anything && (use = strstr(use, "__CUDA_ARCH_")); use++)
        uses->anything = !understand_use(arena, uses, text, use);
}

bool hd_arch_uses_agree(const HdArchUses *uses, HdArch a, HdArch b) {
    if (uses->anything) return hd_arch_equal(a, b);
    HD_EACH (step, &uses->steps)
        if ((10 * a.number < *step) != (10 * b.number < *step)) return false;
    return true;
}
