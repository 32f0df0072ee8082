/* The heap behind malloc and new in kernels. The C library does the allocating, with a gap on either side,
 * and what is freed waits in a queue before it goes back, so that stale pointers to it stay known. */
#include "tools/check/running.h"

#include <stdlib.h>

enum { GAP = 64, GRANULE = 16, QUARANTINE = 16384 };

static size_t used[HD_MAX_DEVICES];
static HdTracked *quarantine[QUARANTINE];
static size_t freed_count;

static HdContext *running_context(void) {
    return ((HdCheckedGrid *)hd_running_worker->grid->tool)->work->context;
}
static size_t charge_for(size_t bytes) { return hd_round_up(HD_MAX(bytes, 1), GRANULE); }

static void discard(HdTracked *object) {
    char *memory = object->address - GAP;
    hd_object_release(object);
    free(memory);
}

static void *allocate_at(HdOrigin origin, uint64_t bytes) {
    HdContext *context = running_context();
    size_t *in_use = &used[context->device.ordinal], limit = context->device.limits[cudaLimitMallocHeapSize];
    char *memory =
        bytes <= limit && *in_use + charge_for(bytes) <= limit ? calloc(1, bytes + 2 * (size_t)GAP) : NULL;
    if (memory) {
        *in_use += charge_for(bytes);
        hd_object_adopt((HdTracked){
            .address = memory += GAP, .bytes = bytes, .context = context, .is_heap = true, .made = origin});
    }
    return memory;
}

static bool release_at(HdOrigin origin, char *memory) {
    if (!memory) return true;
    HdTracked *object = hd_object_near(memory, 0);
    bool is_live = object && object->is_heap && object->address == memory && !object->is_freed;
    if (is_live) {
        used[object->context->device.ordinal] -= charge_for(object->bytes);
        hd_object_set_freed(object, origin);
        hd_chunks_drop(object);
        HdTracked **place = &quarantine[freed_count++ % QUARANTINE];
        if (*place) discard(*place);
        *place = object;
    }
    return is_live;
}

static HdOrigin origin_of(const HdCheckedThread *thread) {
    uint32_t place = thread->code.site->place;
    for (const HdCheckFrame *frame = thread->frame; !place && frame; frame = frame->caller)
        place = frame->site->place;
    return (HdOrigin){.tables = thread->grid->tables, .place = place};
}

static void *allocate_checked(HdThread *thread, uint64_t bytes) {
    return allocate_at(origin_of(hd_checked(thread->tool)), bytes);
}

static void release_checked(HdThread *running, void *memory) {
    HdCheckedThread *thread = hd_checked(running->tool);
    if (release_at(origin_of(thread), memory)) return;
    const HdTracked *object = hd_object_near(memory, GAP);
    bool is_second = object && object->is_heap && object->address == memory;
    HdFinding *finding =
        hd_thread_finding(thread, is_second ? HD_USE_AFTER_FREE : HD_OUT_OF_BOUNDS, thread->code.site, NULL);
    if (!finding) return;
    HdTrace trace = hd_thread_trace(thread, thread->code.site);
    hd_finding_side(finding, trace, "%s frees %s", hd_phrase_thread(thread->stamp),
                    is_second ? HD_PHRASE("%s a second time", hd_object_phrase(object))
                              : "a pointer that no kernel's malloc gave");
    if (object) hd_object_notes(finding, object, &trace);
    hd_finding_close(finding, "free each of malloc's results once, from one thread");
}

static void *allocate_unchecked(HdThread *thread, uint64_t bytes) {
    (void)thread;
    hd_checker_lock();
    void *memory = allocate_at((HdOrigin){0}, bytes);
    hd_checker_unlock();
    return memory;
}

static void release_unchecked(HdThread *thread, void *memory) {
    (void)thread;
    hd_checker_lock();
    bool released = release_at((HdOrigin){0}, memory);
    hd_checker_unlock();
    if (!released)
        hd_worker_fail(cudaErrorIllegalAddress, "a thread freed %p, which is not allocated on the heap",
                       memory);
}

void hd_heap_wrap(HdHooks *hooks, bool checked) {
    hooks->allocate = checked ? allocate_checked : allocate_unchecked;
    hooks->release = checked ? release_checked : release_unchecked;
}

void hd_heap_reset(const HdContext *context) {
    for (size_t i = 0; i < QUARANTINE; i++)
        if (quarantine[i] && quarantine[i]->context == context) quarantine[i] = NULL;
    for (HdTracked *object = hd_space.objects, *next; object; object = next) {
        next = object->next;
        if (object->is_heap && object->context == context) discard(object);
    }
    used[context->device.ordinal] = 0;
}
