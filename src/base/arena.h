/* Memory that is freed in one step. An arena ends the process when memory runs out, so it is for
 * Heddle's own programs; libheddle, a guest in the user's process, uses malloc and returns a status. */
#pragma once

#include "base/macros.h"

#include <stdarg.h>

/* Zero is an empty arena. */
typedef struct {
    struct HdArenaChunk *chunks;
    char *next, *end;
} HdArena;

/* Zeroed, and aligned for any type. */
void *hd_arena_alloc(HdArena *arena, size_t bytes);
void *hd_arena_copy(HdArena *arena, const void *data, size_t bytes);
char *hd_arena_string(HdArena *arena, const char *text, size_t length);
char *hd_arena_format(HdArena *arena, const char *format, ...) HD_PRINTF(2, 3);
char *hd_arena_vformat(HdArena *arena, const char *format, va_list arguments) HD_PRINTF(2, 0);
void hd_arena_free(HdArena *arena);

#define HD_NEW(arena, type) ((type *)hd_arena_alloc(arena, sizeof(type)))
#define HD_NEW_ARRAY(arena, type, count) ((type *)hd_arena_alloc(arena, sizeof(type) * (count)))
