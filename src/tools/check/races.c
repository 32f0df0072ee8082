/* Races between the threads of kernels, by happens-before. */
#include "tools/check/running.h"

/* The lock's last holder made this access before it had fenced, so the lock does not cover it. */
static const HdLock *unfenced_holder(const HdCheckedThread *thread, HdStamp earlier) {
    HdScope scope = hd_stamp_distance(thread->stamp, earlier) < 2 ? HD_SCOPE_BLOCK : HD_SCOPE_DEVICE;
    for (const HdLock *rival = thread->rivals; rival < thread->rivals + HD_SCOPES; rival++)
        if (rival->address && hd_same_thread(rival->taken, earlier) && earlier >= rival->taken &&
            (!rival->fenced[scope] || hd_stamp_time(earlier) < rival->fenced[scope]))
            return rival;
    return NULL;
}

static bool is_in_grid(const HdCheckedGrid *grid, HdStamp stamp) {
    return hd_stamp_block(stamp) - grid->launch->first_block < grid->engine->block_count;
}

static bool follows(const HdCheckedThread *thread, HdStamp earlier) {
    uint32_t time = hd_stamp_time(earlier);
    int distance = hd_stamp_distance(thread->stamp, earlier);
    if (distance == 0) {
        const HdCheckedWarp *warp = hd_thread_warp(thread);
        if (hd_same_thread(thread->stamp, earlier) || hd_is_before(time, warp->synchronized)) return true;
        if (warp->has_pairs &&
            hd_is_before(time, warp->pairs[thread->stamp % HD_WARP_SIZE][earlier % HD_WARP_SIZE]))
            return true;
    }
    if (distance < 2) {
        if (hd_is_before(time, hd_stamp_time(thread->barrier))) return true;
    } else if (!is_in_grid(thread->grid, earlier)) {
        if (hd_follows(thread->grid->work->clock, hd_order_launch_of(hd_stamp_block(earlier))->position))
            return true;
    }
    const HdSparseClock *known = thread->knowledge.known;
    if (!known) return false;
    uint64_t bound = HD_MAX(hd_sparse_time(known, hd_actor(earlier, false)),
                            hd_sparse_time(known, hd_actor(earlier, true)));
    return hd_is_before(time, bound) && !unfenced_holder(thread, earlier);
}

static const char *advice(const HdCheckedThread *thread, HdAccess kind, HdPast past) {
    static const char *const by_distance[] = {
        "the lanes of a warp do not run in lock step: put __syncwarp() or __syncthreads() between the two, or use atomics",
        "put __syncthreads() between the two, or use atomics",
        "blocks run in any order: use atomics, split the kernel in two, or hand over with __threadfence() and an atomic flag",
    };
    if (!hd_accesses_conflict(kind, past.kind, true))
        return "an atomic with the scope of a block is not atomic for other blocks";
    if (unfenced_holder(thread, past.stamp) || thread->unfenced[HD_SCOPE_BLOCK] ||
        thread->unfenced[HD_SCOPE_DEVICE])
        return "a lock that is taken with atomicCAS needs a fence after it, of a scope that covers both threads";
    if (!is_in_grid(thread->grid, past.stamp))
        return "nothing orders the two launches: use one stream, or cudaEventRecord and cudaStreamWaitEvent";
    if (thread->lock.address)
        return "a lock protects only what all its users do between a fence after locking and one before unlocking";
    return by_distance[hd_stamp_distance(thread->stamp, past.stamp)];
}

static void report(const HdCheckedThread *thread, const HdTouch *touch, HdPast past, bool same_value) {
    const HdLaunched *launch = thread->grid->launch, *other = hd_order_launch_of(hd_stamp_block(past.stamp));
    HdFinding *finding =
        hd_finding_open(HD_RACE, same_value, touch->site, hd_check_sites(other->tables) + past.site);
    if (!finding) return;
    hd_finding_set_launch(finding, launch->kernel, launch->position.stack);
    HdTrace trace = hd_thread_trace(thread, touch->site);
    const char *where = hd_target_phrase(touch->target, touch->address - touch->target->start);
    const char *by = hd_phrase_thread(past.stamp);
    if (other != launch) by = HD_PHRASE("%s of kernel '%s', in another stream", by, other->kernel);
    hd_finding_side(finding, trace, "this %s by %s, at %s, is not ordered with another thread's %s%s",
                    hd_access_name(touch->kind), hd_phrase_thread(thread->stamp), where,
                    hd_access_name(past.kind), same_value ? " of the same value" : "");
    hd_finding_side(finding, hd_trace_of_past(past), "that %s is by %s", hd_access_name(past.kind), by);
    if (other != launch)
        hd_finding_note(finding, hd_trace_of_launch(other->position.stack, other->kernel),
                        "that kernel was launched here");
    hd_target_notes(finding, touch->target, &trace);
    hd_finding_close(finding,
                     same_value
                         ? "this is harmless as long as the values are the same; one thread's store would do"
                         : advice(thread, touch->kind, past));
}

/* Which of the two later slots an access takes, or 0. It replaces one that it follows, which it then stands
 * for. Among three that are unordered, the two farthest apart are kept: whatever follows both of those
 * follows the third too, as far as barriers go (Mellor-Crummey, "On-the-fly detection of data races", 1991).
 */
static int slot_for(const HdCheckedThread *thread, const HdCell *cell, HdAccess kind,
                    const bool ordered[HD_SLOTS]) {
    for (int slot = 1; slot < HD_SLOTS; slot++)
        if (ordered[slot] && hd_cell_slot(cell, slot).kind == kind) return slot;
    if (ordered[1] || ordered[2])
        return ordered[1] && (!ordered[2] || cell->stamps[1] <= cell->stamps[2]) ? 1 : 2;
    HdStamp first = cell->stamps[1], second = cell->stamps[2];
    bool is_new_grid = !is_in_grid(thread->grid, first) && !is_in_grid(thread->grid, second);
    return is_new_grid || hd_stamp_distance(first, second) < hd_stamp_distance(first, thread->stamp) ? 2 : 0;
}

static bool is_plain_write(HdAccess kind) {
    return kind == HD_ACCESS_WRITE || kind == HD_ACCESS_VOLATILE_WRITE || kind == HD_ACCESS_SIGNAL;
}

static void touch_cell(HdCheckedThread *thread, HdCell *cell, const HdTouch *touch) {
    HdStamp settled =
        touch->target->space == HD_IN_SHARED ? thread->block->first_stamp : thread->grid->settled;
    bool ordered[HD_SLOTS], replaces_all = is_plain_write(touch->kind);
    for (int slot = 0; slot < HD_SLOTS; slot++) {
        HdPast past = hd_cell_slot(cell, slot);
        bool is_over = past.stamp < settled;
        if (is_over && past.stamp) hd_cell_set(cell, slot, (HdPast){0});
        if ((ordered[slot] = is_over || follows(thread, past.stamp))) continue;
        if (hd_accesses_conflict(touch->kind, past.kind, hd_stamp_distance(thread->stamp, past.stamp) < 2)) {
            /* Whoever read since that store got the same value from either. */
            bool same_value = slot == HD_WRITER && replaces_all && touch->keeps_value;
            report(thread, touch, past, same_value);
            if (same_value) break;
        } else if (touch->observes && hd_access_writes(past.kind)) {
            hd_cell_set(cell, slot, (HdPast){0});
            ordered[slot] = true;
        }
    }
    int slot = replaces_all ? HD_WRITER : slot_for(thread, cell, touch->kind, ordered);
    if (replaces_all) *cell = (HdCell){0};
    if (replaces_all || slot)
        hd_cell_set(cell, slot, (HdPast){thread->stamp, touch->kind, touch->site->number});
}

void hd_race_touch(HdCheckedThread *thread, HdCell *word, const HdTouch *touch) {
    if (touch->bytes == HD_WORD && !(word->kinds & HD_SPLIT)) {
        touch_cell(thread, word, touch);
        return;
    }
    const char *origin = touch->target->space == HD_IN_SHARED ? thread->block->shared : touch->target->start;
    HdCell *bytes = hd_cell_split(word) + (touch->address - origin) % HD_WORD;
    for (size_t i = 0; i < touch->bytes; i++) touch_cell(thread, &bytes[i], touch);
    if (touch->bytes == HD_WORD && is_plain_write(touch->kind)) *word = bytes[0];
}
