/* The memory of the host devices.
 *
 * It comes from mappings of its own, never from malloc, and keeps no bookkeeping beside the data: many
 * kernels stray a little past their arrays, which a GPU forgives. Small blocks are cut from slabs, in size
 * classes. Each large one is a mapping, and the last few freed are kept, since fresh pages cost a fault each.
 */
#include "base/file.h"
#include "base/vector.h"
#include "core/array.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GRANULE = 512, /* textures want this alignment */
    LARGEST_SMALL = 256 << 10,
    CLASSES = 32,
    SLAB_BYTES = 4 << 20,
    MARGIN = 64 << 10, /* mapped and unused, before and after the blocks of a mapping */
    HUGE_PAGE = 2 << 20,
    /* Arrays that are walked together would share cache sets if all began at one offset in their pages. */
    STAGGERS = 8,
    STAGGER_BYTES = 8192 + GRANULE,
    SPARE_MAPPINGS = 32,
    SPARE_SHARE = 8, /* at most this fraction of the machine's memory is kept spare */
};

static struct {
    pthread_mutex_t lock;
    size_t total, used;
    char *slab_next, *slab_end;
    HD_VECTOR(char *) free_blocks[CLASSES];
    HdBytes spare[SPARE_MAPPINGS]; /* oldest first */
    size_t spare_count, spare_bytes;
    unsigned large_count;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The machine's memory, or its container's share. */
static size_t total_bytes(void) {
    if (heap.total) return heap.total;
    heap.total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    for (size_t i = 0; i < HD_COUNT(limits); i++) {
        HdText text = {0};
        size_t limit = hd_file_read(limits[i], &text) ? 0 : strtoull(hd_text_string(&text), NULL, 10);
        if (limit) heap.total = HD_MIN(heap.total, limit);
        hd_text_free(&text);
    }
    return heap.total;
}

static char *map_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* Classes are one granule apart up to eight granules, and from there four to each doubling. */
static unsigned class_of(size_t bytes, size_t *class_bytes) {
    size_t granules = hd_divide_up(bytes, GRANULE);
    unsigned shift = 0;
    while (hd_divide_up(granules, (size_t)1 << shift) > 8) shift++;
    size_t steps = hd_divide_up(granules, (size_t)1 << shift);
    *class_bytes = (steps << shift) * GRANULE;
    return 4 * shift + (unsigned)steps - 1;
}

static char *take_small(size_t bytes) {
    size_t class_bytes;
    unsigned size_class = class_of(bytes, &class_bytes);
    if (heap.free_blocks[size_class].count)
        return heap.free_blocks[size_class].items[--heap.free_blocks[size_class].count];
    if (!heap.slab_next || (size_t)(heap.slab_end - heap.slab_next) < class_bytes + GRANULE) {
        char *slab = map_pages(SLAB_BYTES);
        if (!slab) return NULL;
        heap.slab_next = slab + MARGIN;
        heap.slab_end = slab + SLAB_BYTES - MARGIN;
    }
    char *block = heap.slab_next;
    heap.slab_next += class_bytes + GRANULE; /* the gap both staggers blocks and absorbs small overruns */
    return block;
}

static HdBytes remove_spare(size_t index) {
    HdBytes mapping = heap.spare[index];
    heap.spare_bytes -= mapping.size;
    heap.spare_count--;
    for (size_t i = index; i < heap.spare_count; i++) heap.spare[i] = heap.spare[i + 1];
    return mapping;
}

static void unmap(HdBytes mapping) { munmap((void *)mapping.data, mapping.size); }

static HdBytes take_mapping(size_t bytes) {
    for (size_t i = heap.spare_count; i--;)
        if (heap.spare[i].size >= bytes && heap.spare[i].size <= bytes + bytes / 4) return remove_spare(i);
    while (heap.spare_count && heap.used + heap.spare_bytes + bytes > heap.total / 2) unmap(remove_spare(0));
    char *pages = map_pages(bytes);
    if (pages && bytes >= HUGE_PAGE) madvise(pages, bytes, MADV_HUGEPAGE);
    return (HdBytes){pages, bytes};
}

static char *take_large(size_t bytes, HdBytes *mapping) {
    bytes += 2 * MARGIN + STAGGERS * STAGGER_BYTES;
    *mapping = take_mapping(hd_round_up(bytes, bytes >= 4 * HUGE_PAGE ? HUGE_PAGE : MARGIN));
    if (!mapping->data) return NULL;
    return (char *)mapping->data + MARGIN + heap.large_count++ % STAGGERS * STAGGER_BYTES;
}

static void keep_spare(HdBytes mapping) {
    if (heap.spare_count == SPARE_MAPPINGS) unmap(remove_spare(0));
    heap.spare[heap.spare_count++] = mapping;
    heap.spare_bytes += mapping.size;
    while (heap.spare_bytes > heap.total / SPARE_SHARE) unmap(remove_spare(0));
}

static HdStatus allocate(HdDevice *device, HdAllocation *allocation) {
    (void)device;
    if (allocation->kind == HD_MEMORY_REGISTERED) return cudaSuccess;
    size_t bytes = allocation->bytes;
    pthread_mutex_lock(&heap.lock);
    if (bytes <= total_bytes() - heap.used)
        allocation->address =
            bytes <= LARGEST_SMALL ? take_small(bytes) : take_large(bytes, &allocation->reserved);
    if (allocation->address) heap.used += bytes;
    pthread_mutex_unlock(&heap.lock);
    return allocation->address ? cudaSuccess : cudaErrorMemoryAllocation;
}

static void release(HdDevice *device, const HdAllocation *allocation) {
    (void)device;
    if (allocation->kind == HD_MEMORY_REGISTERED) return;
    pthread_mutex_lock(&heap.lock);
    heap.used -= allocation->bytes;
    if (allocation->bytes > LARGEST_SMALL) {
        keep_spare(allocation->reserved);
    } else {
        size_t class_bytes;
        unsigned size_class = class_of(allocation->bytes, &class_bytes);
        (void)HD_TRY_PUSH(&heap.free_blocks[size_class], allocation->address); /* or else the block is lost */
    }
    pthread_mutex_unlock(&heap.lock);
}

static HdStatus measure(HdDevice *device, size_t *free_bytes, size_t *total) {
    (void)device;
    pthread_mutex_lock(&heap.lock);
    *total = total_bytes();
    if (free_bytes) *free_bytes = heap.total - heap.used;
    pthread_mutex_unlock(&heap.lock);
    return cudaSuccess;
}

const HdMemoryOps hd_host_memory = {
    .allocate = allocate, .release = release, .measure = measure, .textures = &hd_host_textures};
