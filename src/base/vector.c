#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

static size_t larger(size_t capacity) { return capacity ? 2 * capacity : 4; }

void hd_vector_grow_in(HdArena *arena, void *items, size_t count, size_t *capacity, size_t item_bytes) {
    if (count < *capacity) return;
    void *old, *grown = hd_arena_alloc(arena, larger(*capacity) * item_bytes);
    memcpy(&old, items, sizeof old);
    if (count) memcpy(grown, old, count * item_bytes);
    memcpy(items, &grown, sizeof grown);
    *capacity = larger(*capacity);
}

bool hd_vector_grow(void *items, size_t count, size_t *capacity, size_t item_bytes) {
    if (count < *capacity) return true;
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = reallocarray(old, larger(*capacity), item_bytes);
    if (!grown) return false;
    memcpy(items, &grown, sizeof grown);
    *capacity = larger(*capacity);
    return true;
}
