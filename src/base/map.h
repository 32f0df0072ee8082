/* A hash table from pointers to pointers, in an arena. Set `arena` and leave the rest zero. */
#pragma once

#include "base/arena.h"

typedef struct {
    HdArena *arena;
    struct HdMapEntry *entries;
    size_t count, capacity;
} HdMap;

/* NULL when the key is absent. */
void *hd_map_get(const HdMap *map, const void *key);
/* The key must not be NULL. */
void hd_map_put(HdMap *map, const void *key, void *value);
