/* A handle names a process and one of its descriptors. The file's inode tells whether that is still the same
 * file. */
#include "core/host/sharing.h"

#include "base/file.h"
#include "core/clock.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int process, descriptor;
    uint64_t inode, offset, bytes;
} Handle;

static const uint64_t poll_interval = 50 * HD_MICROSECOND;

static char *map_file(void *place, size_t bytes, int descriptor) {
    void *pages =
        mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (place ? MAP_FIXED : 0), descriptor, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

HdStatus hd_pages_share(HdBytes mapping, HdSharedPages *out) {
    *out = (HdSharedPages){NULL, mapping.size, memfd_create("heddle-shared", MFD_CLOEXEC)};
    if (out->descriptor < 0) return cudaErrorOperatingSystem;
    bool filled = mapping.data ? !hd_file_write_descriptor(out->descriptor, mapping)
                               : !ftruncate(out->descriptor, (off_t)mapping.size);
    if (filled && (out->pages = map_file((void *)mapping.data, mapping.size, out->descriptor)))
        return cudaSuccess;
    close(out->descriptor);
    return cudaErrorMemoryAllocation;
}

void hd_pages_describe(const HdSharedPages *shared, HdBytes part, HdIpcHandle *out) {
    struct stat status = {0};
    fstat(shared->descriptor, &status);
    Handle handle = {getpid(), shared->descriptor, status.st_ino, (const char *)part.data - shared->pages,
                     part.size};
    memcpy(memset(out, 0, sizeof *out), &handle, sizeof handle);
}

HdStatus hd_pages_open(const HdIpcHandle *opaque, HdBytes *mapping, HdBytes *part) {
    Handle handle;
    memcpy(&handle, opaque, sizeof handle);
    if (handle.process == getpid()) return cudaErrorDeviceUninitialized;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", handle.process, handle.descriptor);
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_ino != handle.inode || !handle.bytes ||
        handle.offset > (uint64_t)status.st_size || handle.bytes > status.st_size - handle.offset)
        return cudaErrorInvalidResourceHandle;
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) return cudaErrorMapBufferObjectFailed;
    const char *pages = map_file(NULL, status.st_size, descriptor);
    close(descriptor);
    if (!pages) return cudaErrorMapBufferObjectFailed;
    *mapping = (HdBytes){pages, status.st_size};
    *part = (HdBytes){pages + handle.offset, handle.bytes};
    return cudaSuccess;
}

typedef struct {
    _Atomic uint64_t submitted, reached;
} Counts;

struct HdSharedMarker {
    _Atomic unsigned references;
    HdSharedPages shared; /* with no descriptor if another process made it */
};

static Counts *counts_of(const HdSharedMarker *marker) { return (Counts *)marker->shared.pages; }

static void free_pages(HdSharedPages shared) {
    munmap(shared.pages, shared.bytes);
    if (shared.descriptor >= 0) close(shared.descriptor);
}

static HdStatus adopt(HdSharedPages shared, HdSharedMarker **out) {
    if ((*out = malloc(sizeof **out))) **out = (HdSharedMarker){1, shared};
    else free_pages(shared);
    return *out ? cudaSuccess : cudaErrorMemoryAllocation;
}

HdStatus hd_shared_marker_create(HdSharedMarker **out) {
    HdSharedPages shared;
    HD_TRY(hd_pages_share((HdBytes){NULL, sizeof(Counts)}, &shared));
    return adopt(shared, out);
}

HdStatus hd_shared_marker_open(const HdIpcHandle *handle, HdSharedMarker **out) {
    HdBytes mapping, part;
    HD_TRY(hd_pages_open(handle, &mapping, &part));
    HdSharedPages shared = {(char *)mapping.data, mapping.size, -1};
    if (mapping.size == sizeof(Counts)) return adopt(shared, out);
    free_pages(shared);
    return cudaErrorInvalidResourceHandle;
}

HdStatus hd_shared_marker_describe(const HdSharedMarker *marker, HdIpcHandle *out) {
    if (!marker || marker->shared.descriptor < 0) return cudaErrorInvalidResourceHandle;
    hd_pages_describe(&marker->shared, (HdBytes){marker->shared.pages, sizeof(Counts)}, out);
    return cudaSuccess;
}

void hd_shared_marker_release(HdSharedMarker *marker) {
    if (!marker || --marker->references) return;
    free_pages(marker->shared);
    free(marker);
}

typedef struct {
    HdSharedMarker *marker;
    HdCommandKind kind;
    uint64_t record;
} Step;

static void await_record(const Counts *counts, uint64_t record) {
    while (counts->reached < record) hd_clock_sleep(poll_interval);
}

/* A record is reached after a fault too, so that no other process waits for ever. */
static void take_step(cudaStream_t stream, cudaError_t fault, void *data) {
    (void)stream;
    Step *step = data;
    Counts *counts = counts_of(step->marker);
    if (step->kind == HD_COMMAND_RECORD) {
        for (uint64_t seen = 0;
             seen < step->record && !atomic_compare_exchange_weak(&counts->reached, &seen, step->record);)
            continue;
    } else if (!fault) {
        await_record(counts, step->record);
    }
    hd_shared_marker_release(step->marker);
    free(step);
}

HdStatus hd_shared_marker_call(HdSharedMarker *marker, HdCommandKind kind, HdCall *out) {
    Step *step = malloc(sizeof *step);
    if (!step) return cudaErrorMemoryAllocation;
    marker->references++;
    *step = (Step){marker, kind, counts_of(marker)->submitted += kind == HD_COMMAND_RECORD};
    *out = (HdCall){.callback = take_step, .data = step};
    return cudaSuccess;
}

HdStatus hd_shared_marker_reach(HdSharedMarker *marker, bool wait) {
    const Counts *counts = counts_of(marker);
    uint64_t record = counts->submitted;
    if (wait) await_record(counts, record);
    return counts->reached >= record ? cudaSuccess : cudaErrorNotReady;
}
