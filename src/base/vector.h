/* Growing arrays. Zero is an empty vector. One grows either in an arena or on the heap, never both. */
#pragma once

#include "base/arena.h"

#define HD_VECTOR(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

/* Appends an item, growing in an arena. The item must not itself change the vector. */
#define HD_PUSH(arena, vector, ...) \
    (hd_vector_grow_in(arena, &(vector)->items, (vector)->count, &(vector)->capacity, \
                       sizeof *(vector)->items), \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

/* Appends an item, growing on the heap; false when memory ran out. The owner frees `items`. */
#define HD_TRY_PUSH(vector, ...) \
    (hd_vector_grow(&(vector)->items, (vector)->count, &(vector)->capacity, sizeof *(vector)->items) && \
     ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count += 1))

/* Loops with `item` pointing at each element. The body must not grow the vector. */
#define HD_EACH(item, vector) \
    for (__typeof__((vector)->items + 0) item = (vector)->items; \
         item && item < (vector)->items + (vector)->count; item++)

/* Both make room for one more item; `items` is the address of the vector's pointer. */
void hd_vector_grow_in(HdArena *arena, void *items, size_t count, size_t *capacity, size_t item_bytes);
bool hd_vector_grow(void *items, size_t count, size_t *capacity, size_t item_bytes);

typedef HD_VECTOR(const char *) HdStrings;
