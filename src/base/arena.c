#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024 };

typedef struct HdArenaChunk {
    struct HdArenaChunk *next;
    alignas(max_align_t) char data[];
} HdArenaChunk;

static char *add_chunk(HdArena *arena, size_t bytes) {
    HdArenaChunk *chunk = bytes < SIZE_MAX / 2 ? calloc(1, sizeof *chunk + bytes) : NULL;
    if (!chunk) {
        fputs("heddle: out of memory\n", stderr);
        exit(1);
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

void *hd_arena_alloc(HdArena *arena, size_t bytes) {
    if (bytes > CHUNK_BYTES / 4) return add_chunk(arena, bytes);
    bytes = hd_round_up(bytes, alignof(max_align_t));
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->end = arena->next + CHUNK_BYTES;
    }
    void *memory = arena->next;
    arena->next += bytes;
    return memory;
}

void *hd_arena_copy(HdArena *arena, const void *data, size_t bytes) {
    void *copy = hd_arena_alloc(arena, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *hd_arena_string(HdArena *arena, const char *text, size_t length) {
    char *copy = hd_arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *hd_arena_vformat(HdArena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t bytes = (size_t)HD_MAX(length, 0) + 1;
    char *text = hd_arena_alloc(arena, bytes);
    vsnprintf(text, bytes, format, arguments);
    return text;
}

char *hd_arena_format(HdArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = hd_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void hd_arena_free(HdArena *arena) {
    for (HdArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (HdArena){0};
}
