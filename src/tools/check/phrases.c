/* Threads and their accesses, as a finding names them. */
#include "tools/check/running.h"

HdTrace hd_thread_trace(const HdCheckedThread *thread, const HdSite *site) {
    return hd_trace_of_place(thread->grid->tables, site->place, thread->frame);
}

HdTrace hd_trace_of_past(HdPast past) {
    const HdCheckTables *tables = hd_order_launch_of(hd_stamp_block(past.stamp))->tables;
    return hd_trace_of_place(
        tables, past.site == HD_UNKNOWN_SITE ? 0 : hd_check_sites(tables)[past.site].place, NULL);
}

static const char *phrase_index(uint64_t number, const uint32_t size[3]) {
    return HD_PHRASE("(%u,%u,%u)", (unsigned)(number % size[0]), (unsigned)(number / size[0] % size[1]),
                     (unsigned)(number / size[0] / size[1]));
}

const char *hd_phrase_thread(HdStamp stamp) {
    const HdLaunched *launch = hd_order_launch_of(hd_stamp_block(stamp));
    return HD_PHRASE("thread %s of block %s", phrase_index(hd_stamp_rank(stamp), launch->block),
                     phrase_index(hd_stamp_block(stamp) - launch->first_block, launch->grid));
}

HdFinding *hd_thread_finding(const HdCheckedThread *thread, HdFindingKind kind, const void *first,
                             const void *second) {
    HdFinding *finding = hd_finding_open(kind, false, (const char *)first + thread->path, second);
    if (finding)
        hd_finding_set_launch(finding, thread->grid->launch->kernel, thread->grid->launch->position.stack);
    return finding;
}
