/* A piece of PTX text, and the first fault found in it.
 *
 * Nothing unwinds. After a fault the lexer gives only the end of the text and the lifter works on
 * placeholders, so every caller runs to its end, and the driver looks at the verdict once. */
#pragma once

#include "base/arena.h"
#include "base/diagnostic.h"

/* Stated in docs/ptx.md. */
enum {
    HD_PTX_MAX_TEXT_BYTES = 64 << 20,
    HD_PTX_MAX_NESTING = 64, /* of blocks, and of expressions */
    HD_PTX_MAX_DIMENSIONS = 8,
    HD_PTX_MAX_MODIFIERS = 16,
    HD_PTX_MAX_VARIABLE_BYTES = 1 << 30,
    HD_PTX_MAX_NAME_LENGTH = 1 << 16,
};

typedef enum {
    HD_PTX_SOUND,
    HD_PTX_UNSUPPORTED, /* it may be valid for a GPU */
    HD_PTX_MALFORMED,
} HdPtxVerdict;

typedef struct {
    HdArena *arena;
    const char *name; /* for messages */
    const char *text; /* ends with a NUL */
    HdPtxVerdict verdict;
    const char *fault, *message; /* where in the text, and what */
} HdPtxSource;

void hd_ptx_malformed(HdPtxSource *source, const char *at, const char *format, ...) HD_PRINTF(3, 4);
void hd_ptx_unsupported(HdPtxSource *source, const char *at, const char *format, ...) HD_PRINTF(3, 4);
HdPlace hd_ptx_fault_place(const HdPtxSource *source);

/* The place of `word` in a list such as "rn|rz|rm|rp", which ends at a NUL, a space or a '?'; or -1. */
int hd_ptx_find_word(const char *list, const char *word);
/* What stands for a name in an HdMap. */
const void *hd_ptx_key(const char *name, size_t length);
