/* A transfer leaves no trace in the cells, which would cost eight times its size. The object keeps it as a
 * usage instead, until the host knows that it is over. A kernel looks at those once for each chunk that it
 * touches. */
#include "tools/check/transfers.h"

#include "tools/check/guard.h"

#include <string.h>

enum { MOST_USAGES = 256, NEARBY = 64 };

static const char stream_hint[] =
    "nothing orders the two: use one stream, or cudaEventRecord and cudaStreamWaitEvent";
static const char host_hint[] =
    "the host must wait first, with cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize";

static HdUsage usage_of(const HdTracked *object, const HdRegion *region, struct cudaExtent extent) {
    HdUsage usage = {.start = (size_t)(region->address - object->address),
                     .width = extent.width,
                     .height = extent.height,
                     .pitch = HD_MAX(region->pitch, 1),
                     .slice_pitch = HD_MAX(region->pitch * region->rows, 1)};
    usage.end = usage.start + (extent.depth - 1) * usage.slice_pitch + (extent.height - 1) * usage.pitch +
                extent.width;
    return usage;
}

/* The first offset in [start, end) that a transfer covers, or `end`. */
static size_t first_covered(const HdUsage *usage, size_t start, size_t end) {
    for (size_t at = HD_MAX(start, usage->start); at < HD_MIN(end, usage->end);) {
        if (usage->end - usage->start == usage->width) return at;
        size_t in_slice = (at - usage->start) % usage->slice_pitch, in_row = in_slice % usage->pitch;
        if (in_slice / usage->pitch >= usage->height) at += usage->slice_pitch - in_slice;
        else if (in_row >= usage->width) at += usage->pitch - in_row;
        else return at;
    }
    return end;
}

static bool may_race(const HdUsage *usage, size_t start, size_t end, bool writes,
                     const HdSparseClock *clock) {
    return (writes || usage->writes) && usage->start < end && start < usage->end &&
           !hd_follows(clock, usage->position);
}

void hd_usages_prune(HdTracked *object) {
    size_t kept = 0;
    HD_EACH (usage, &object->usages)
        if (!hd_follows(hd_order_host(), usage->position)) object->usages.items[kept++] = *usage;
    object->usages.count = kept;
}

/* When there are too many, the older half is forgotten. */
static HdUsage *add_usage(HdTracked *object, HdUsage usage) {
    hd_usages_prune(object);
    if (object->usages.count == MOST_USAGES)
        memcpy(object->usages.items, object->usages.items + MOST_USAGES / 2,
               (object->usages.count /= 2) * sizeof usage);
    HD_APPEND(&object->usages, usage);
    hd_guard_watch(object);
    return &object->usages.items[object->usages.count - 1];
}

static const char *verb_of(bool writes) { return writes ? "writes" : "reads"; }

/* Kernels */

static void note_launch(HdTracked *object, const HdLaunched *launch, bool writes, size_t start) {
    HdUsage *usage = object->usages.items + object->usages.count;
    while (usage > object->usages.items && usage[-1].launch == launch && usage[-1].writes != writes) usage--;
    if (usage > object->usages.items && usage[-1].launch == launch) usage--;
    else usage = add_usage(object, (HdUsage){launch->position, writes, launch, .start = start});
    usage->start = HD_MIN(usage->start, start);
    usage->end = HD_MAX(usage->end, HD_MIN(start + HD_CHUNK_BYTES, object->bytes));
}

static bool is_flag_access(HdAccess kind) {
    return kind != HD_ACCESS_READ && kind != HD_ACCESS_WRITE && kind != HD_ACCESS_ATOMIC_WRITE;
}

static void report_kernel(HdCheckedThread *thread, const HdTouch *touch, const HdUsage *usage) {
    HdFinding *finding = hd_thread_finding(thread, HD_RACE, touch->site, usage->position.stack);
    if (!finding) return;
    HdTrace trace = hd_thread_trace(thread, touch->site);
    hd_finding_side(finding, trace,
                    "this %s by %s, at %s, is not ordered with a copy or fill in another stream",
                    hd_access_name(touch->kind), hd_phrase_thread(thread->stamp),
                    hd_target_phrase(touch->target, touch->address - touch->target->start));
    hd_finding_side(finding, hd_trace_of_host(usage->position.stack),
                    "that one, which %s it, was started here", verb_of(usage->writes));
    hd_target_notes(finding, touch->target, &trace);
    hd_finding_close(finding, stream_hint);
}

HdChunk *hd_transfers_admit(HdCheckedThread *thread, const HdTouch *touch) {
    HdCheckedGrid *grid = thread->grid;
    HdTracked *object = touch->target->object;
    size_t offset = (size_t)(touch->address - object->address),
           start = offset / HD_CHUNK_BYTES * HD_CHUNK_BYTES;
    HdChunk *chunk = hd_chunk_at(object, offset);
    bool writes = hd_access_writes(touch->kind), is_contested = false;
    if (chunk->cleared[writes] == grid->launch) return chunk;
    hd_shadow_guess(object, offset, grid->launch);
    grid->uses_host_memory |= hd_object_is_on_host(object);
    HD_EACH (usage, &object->usages) {
        if (usage->launch || !may_race(usage, start, start + HD_CHUNK_BYTES, writes, grid->work->clock))
            continue;
        is_contested = true;
        size_t end = offset + touch->bytes;
        if (!is_flag_access(touch->kind) && first_covered(usage, offset, end) < end)
            report_kernel(thread, touch, usage);
    }
    note_launch(object, grid->launch, writes, start);
    if (!is_contested) chunk->cleared[writes] = grid->launch;
    return chunk;
}

/* The host and transfers */

static bool find_in_cells(const HdTracked *object, const HdLaunched *launch, size_t *offset, size_t end,
                          bool writes, HdPast *out) {
    for (; *offset < end; ++*offset) {
        const HdCell *cell = hd_object_history(object, *offset);
        if (!cell) *offset |= HD_CHUNK_BYTES - 1;
        for (int slot = 0; cell && slot < HD_SLOTS; slot++) {
            *out = hd_cell_slot(cell, slot);
            if (hd_stamp_block(out->stamp) - launch->first_block < hd_volume(launch->grid) &&
                !is_flag_access(out->kind) && (writes || hd_access_writes(out->kind)))
                return true;
        }
    }
    return false;
}

bool hd_transfers_judge(const HdTracked *object, size_t start, size_t end, bool writes,
                        const HdSparseClock *clock, HdHostStack *stack, const char *actor) {
    bool found = false;
    HD_EACH (usage, &object->usages) {
        const HdLaunched *launch = usage->launch;
        if (!may_race(usage, start, end, writes, clock) || (launch && launch->signals)) continue;
        size_t offset = launch ? HD_MAX(start, usage->start) : first_covered(usage, start, end);
        HdPast past;
        if (launch ? !find_in_cells(object, launch, &offset, HD_MIN(end, usage->end), writes, &past)
                   : offset == end)
            continue;
        found = true;
        HdFinding *finding = hd_finding_open(
            HD_RACE, false, stack,
            launch ? (const void *)(hd_check_sites(launch->tables) + past.site) : usage->position.stack);
        if (!finding) continue;
        HdTrace trace = hd_trace_of_host(stack);
        hd_finding_side(finding, trace, "%s %s offset %zu of %s, while %s may not have finished", actor,
                        verb_of(writes), offset, hd_object_phrase(object),
                        launch ? HD_PHRASE("kernel '%s'", launch->kernel) : "a copy or fill");
        if (launch) {
            hd_finding_side(finding, hd_trace_of_past(past), "its %s is by %s", hd_access_name(past.kind),
                            hd_phrase_thread(past.stamp));
            hd_finding_set_launch(finding, launch->kernel, launch->position.stack);
        } else {
            hd_finding_side(finding, hd_trace_of_host(usage->position.stack),
                            "that one, which %s it, was started here", verb_of(usage->writes));
        }
        hd_object_notes(finding, object, &trace);
        hd_finding_close(finding, clock == hd_order_host() ? host_hint : stream_hint);
    }
    return found;
}

static size_t offset_of_row(const HdUsage *usage, size_t row) {
    return usage->start + row / usage->height * usage->slice_pitch + row % usage->height * usage->pitch;
}

/* Returns the object at one end of a transfer, if it has one, and how it is used. */
static HdTracked *use_end(const HdSubmission *work, const HdRegion *region, struct cudaExtent extent,
                          bool writes, const char *actor, HdUsage *out) {
    HdTracked *object = region ? hd_object_near(region->address, 0) : NULL;
    if (!object || !object->chunks) return NULL;
    *out = usage_of(object, region, extent);
    out->position = work->position;
    out->writes = writes;
    hd_guard_open(object);
    bool is_contested = false;
    HD_EACH (usage, &object->usages)
        is_contested |= may_race(usage, out->start, out->end, writes, work->clock);
    for (size_t row = 0; is_contested && row < extent.height * extent.depth; row++) {
        size_t start = offset_of_row(out, row);
        if (hd_transfers_judge(object, start, start + extent.width, writes, work->clock, work->position.stack,
                               actor))
            break;
    }
    add_usage(object, *out);
    return object;
}

void hd_transfers_execute(const HdSubmission *work, const HdRegion *to, const HdRegion *from,
                          struct cudaExtent extent) {
    const char *actor = from ? "this copy" : "this fill";
    HdUsage read = {.height = 1}, written;
    const HdTracked *source = use_end(work, from, extent, false, actor, &read);
    HdTracked *target = use_end(work, to, extent, true, actor, &written);
    if (!target || written.end > target->bytes || (source && read.end > source->bytes)) return;
    for (size_t row = 0; row < extent.height * extent.depth; row++)
        hd_shadow_copy(target, offset_of_row(&written, row), source, offset_of_row(&read, row), extent.width);
}

/* Requests */

typedef enum { EITHER_SIDE, HOST_SIDE, DEVICE_SIDE } Side;

/* Returns false if it reports something. */
static bool judge_end(const HdRegion *region, struct cudaExtent extent, Side side, bool writes,
                      const char *actor) {
    static const char direction_hint[] =
        "the destination comes first; check the order of the pointers and the direction, or use cudaMemcpyDefault";
    if (!region || region->opaque_array || (!region->address && side != DEVICE_SIDE)) return true;
    const HdTracked *object = hd_object_near(region->address, side == DEVICE_SIDE ? NEARBY : 0);
    HdUsage usage = object ? usage_of(object, region, extent) : (HdUsage){0};
    const char *problem = "",
               *hint = "compare the size and the offset, which count bytes, with the allocation's";
    if (object && object->is_freed)
        problem = ", which has been freed", hint = "free the memory after its last use";
    else if (object && side == HOST_SIDE && !hd_object_is_on_host(object))
        problem = ", but its direction says that this is host memory", hint = direction_hint;
    else if (!object && side == DEVICE_SIDE)
        problem = ", which is not device memory",
        hint = region->address ? direction_hint
                               : "see that the pointer was set, and that its allocation succeeded";
    else if (!object ||
             hd_range_holds(object->address, object->bytes, region->address, usage.end - usage.start))
        return true;

    HdHostStack *stack = hd_host_stack(NULL);
    HdFinding *finding = hd_finding_open(object && object->is_freed ? HD_USE_AFTER_FREE : HD_OUT_OF_BOUNDS,
                                         false, stack, NULL);
    if (!finding) return false;
    HdTrace trace = hd_trace_of_host(stack);
    const char *where = object
                            ? HD_PHRASE("offset %td of %s", (ptrdiff_t)usage.start, hd_object_phrase(object))
                            : HD_PHRASE("address 0x%zx", (size_t)region->address);
    hd_finding_side(finding, trace, "%s %s %s at %s%s", actor, verb_of(writes),
                    hd_phrase_count(object ? usage.end - usage.start : extent.width, "byte"), where, problem);
    if (object) hd_object_notes(finding, object, &trace);
    hd_finding_close(finding, hint);
    return false;
}

void hd_transfers_request(const HdRegion *to, const HdRegion *from, struct cudaExtent extent,
                          enum cudaMemcpyKind direction) {
    static const Side sides[][2] = {[cudaMemcpyHostToHost] = {HOST_SIDE, HOST_SIDE},
                                    [cudaMemcpyHostToDevice] = {HOST_SIDE, DEVICE_SIDE},
                                    [cudaMemcpyDeviceToHost] = {DEVICE_SIDE, HOST_SIDE},
                                    [cudaMemcpyDeviceToDevice] = {DEVICE_SIDE, DEVICE_SIDE},
                                    [cudaMemcpyDefault] = {EITHER_SIDE, EITHER_SIDE}};
    if ((unsigned)direction >= HD_COUNT(sides) || !extent.width || !extent.height || !extent.depth) return;
    const char *actor = from ? "this copy" : "this fill";
    if (judge_end(to, extent, sides[direction][1], true, actor))
        judge_end(from, extent, sides[direction][0], false, actor);
}

bool hd_transfers_lend(const HdLoan *loan) {
    HdTracked *object = hd_object_near(loan->address, 0);
    if (!object) return false;
    const char *actor = loan->call;
    HdRegion region = {.address = (char *)loan->address, .pitch = loan->bytes, .rows = 1};
    size_t start = (size_t)(region.address - object->address);
    if (loan->bytes &&
        judge_end(&region, (struct cudaExtent){loan->bytes, 1, 1}, EITHER_SIDE, loan->writes, actor) &&
        loan->is_contiguous)
        hd_transfers_judge(object, start, start + loan->bytes, loan->writes, hd_order_host(),
                           hd_host_stack(NULL), actor);
    if (!object->chunks || start > object->bytes) return false;
    size_t rest = object->bytes - start;
    if (loan->writes || loan->may_write)
        hd_shadow_fill(object, start,
                       loan->is_contiguous && !loan->may_write ? HD_MIN(loan->bytes, rest) : rest, 0);
    hd_guard_begin();
    hd_guard_open(object);
    return true;
}
