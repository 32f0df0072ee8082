/* GPU architectures: which ones a command line asks for, and which of them need a compile of their own. */
#pragma once

#include "cc/options.h"

#include <stdio.h>

/* What the CPU claims to be. */
enum { HD_CPU_ARCH = 80 };

typedef struct {
    unsigned number; /* 90 for sm_90 */
    bool exact;      /* as sm_90a */
} HdArch;

typedef HD_VECTOR(HdArch) HdArchs;

typedef struct {
    HdArchs gpu; /* ascending, each one that LLVM knows */
    HdArch cpu;
    bool defaulted; /* the command line named none */
} HdTargets;

/* `native` is the architecture that -arch=native means. Returns false after saying what is wrong. */
bool hd_targets_choose(HdArena *arena, const HdOptions *options, unsigned (*native)(HdArena *),
                       HdTargets *out);
/* "90a" */
const char *hd_arch_name(HdArena *arena, HdArch arch);
/* Prints each architecture that has a compile of its own, after a prefix such as "sm_". */
void hd_archs_print(FILE *stream, const char *prefix);

static inline bool hd_arch_equal(HdArch a, HdArch b) { return a.number == b.number && a.exact == b.exact; }

/* What some source text can tell about the architecture that it is compiled for. Zero is nothing. */
typedef struct {
    bool anything;
    HD_VECTOR(unsigned) steps; /* it can tell values of __CUDA_ARCH__ below each from the rest */
} HdArchUses;

void hd_arch_uses_scan(HdArena *arena, HdArchUses *uses, const char *text);
/* Whether the text scanned so far must compile to the same code for both. */
bool hd_arch_uses_agree(const HdArchUses *uses, HdArch a, HdArch b);
