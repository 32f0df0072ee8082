/* The C library does the allocating. A header links the allocations, so that a reset can free them, and
 * seals each one, so that a bad free ends the kernel instead of the process. */
#include "device/engine/heap.h"

#include <stdlib.h>

enum { GRANULE = 16 };

typedef struct HdHeapHeader {
    struct HdHeapHeader *next, **link;
    size_t bytes;
    volatile uintptr_t seal; /* volatile, or the compiler drops the store that breaks it before free */
} Header;

_Static_assert(sizeof(Header) % GRANULE == 0, "the header keeps malloc's alignment");

static uintptr_t seal_of(const HdHeap *heap, const Header *header) {
    return ~(uintptr_t)header ^ (uintptr_t)heap;
}

void *hd_heap_allocate(HdHeap *heap, uint64_t bytes, size_t limit) {
    if (bytes > limit || bytes > PTRDIFF_MAX) return NULL;
    bytes = hd_round_up(HD_MAX(bytes, 1), GRANULE);
    pthread_mutex_lock(&heap->lock);
    Header *header = heap->used + bytes <= limit ? malloc(sizeof *header + bytes) : NULL;
    if (header) {
        *header = (Header){heap->first, &heap->first, bytes, seal_of(heap, header)};
        if (header->next) header->next->link = &header->next;
        heap->first = header;
        heap->used += bytes;
    }
    pthread_mutex_unlock(&heap->lock);
    return header ? header + 1 : NULL;
}

bool hd_heap_release(HdHeap *heap, void *memory) {
    if (!memory) return true;
    Header *header = (Header *)memory - 1;
    if ((uintptr_t)memory % GRANULE || header->seal != seal_of(heap, header)) return false;
    pthread_mutex_lock(&heap->lock);
    bool live = header->seal == seal_of(heap, header); /* another thread may have freed it meanwhile */
    if (live) {
        header->seal = 0;
        *header->link = header->next;
        if (header->next) header->next->link = header->link;
        heap->used -= header->bytes;
        free(header);
    }
    pthread_mutex_unlock(&heap->lock);
    return live;
}

void hd_heap_clear(HdHeap *heap) {
    while (heap->first) {
        Header *header = heap->first;
        heap->first = header->next;
        header->seal = 0;
        free(header);
    }
    heap->used = 0;
}
