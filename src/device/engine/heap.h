/* The heap behind malloc and new in kernels. */
#pragma once

#include "base/macros.h"

#include <pthread.h>

/* Initialise `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    struct HdHeapHeader *first;
    size_t used;
} HdHeap;

/* Aligned to 16 bytes. NULL if that would bring the bytes in use above `limit`. */
void *hd_heap_allocate(HdHeap *heap, uint64_t bytes, size_t limit);
/* False if `memory` is neither NULL nor a live allocation. A wild pointer faults before the lock is taken. */
bool hd_heap_release(HdHeap *heap, void *memory);
void hd_heap_clear(HdHeap *heap);
