/* Reads the records that a run's processes have left. */
#include "cli/profile/profile.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int map_file(HdArena *arena, int folder, const char *name, HdRun *run) {
    int descriptor = openat(folder, name, O_RDONLY | O_CLOEXEC), error = 0;
    if (descriptor < 0) return errno;
    struct stat status;
    if (!fstat(descriptor, &status) && S_ISREG(status.st_mode) && status.st_size) {
        const char *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (data == MAP_FAILED) error = errno;
        else HD_PUSH(arena, &run->processes, (HdProcessRecords){data, status.st_size});
    }
    close(descriptor);
    return error;
}

int hd_run_open(HdArena *arena, const char *folder, HdRun *run) {
    DIR *listing = opendir(folder);
    if (!listing) return errno;
    int error = 0;
    for (const struct dirent *entry; !error && (entry = readdir(listing));)
        error = map_file(arena, dirfd(listing), entry->d_name, run);
    closedir(listing);
    return error;
}

void hd_run_close(HdRun *run) {
    HD_EACH (process, &run->processes) munmap((void *)process->data, process->size);
}

static size_t least_bytes(uint32_t kind) {
    static const size_t sizes[HD_RECORD_API] = {
        [HD_RECORD_PADDING] = sizeof(HdRecord),    [HD_RECORD_TEXT] = sizeof(HdTextRecord) + 1,
        [HD_RECORD_TRACK] = sizeof(HdTrackRecord), [HD_RECORD_SHAPE] = sizeof(HdShapeRecord),
        [HD_RECORD_CODE] = sizeof(HdCodeRecord),   [HD_RECORD_TALLIES] = sizeof(HdTalliesRecord),
        [HD_RECORD_LOSS] = sizeof(HdRecord)};
    return kind < HD_COUNT(sizes) ? sizes[kind] : sizeof(HdSpanRecord);
}

static const HdRecord *record_at(const HdProcessRecords *process, size_t offset) {
    if (offset + sizeof(HdRecord) > process->size) return NULL;
    const HdRecord *record = (const HdRecord *)(process->data + offset);
    bool whole = record->kind < HD_RECORD_KINDS && record->bytes >= least_bytes(record->kind) &&
                 record->bytes % HD_RECORD_UNIT == 0 && record->bytes <= process->size - offset;
    return whole ? record : NULL;
}

const HdRecord *hd_records_next(const HdProcessRecords *process, const HdRecord *record) {
    return record_at(process, record ? (const char *)record - process->data + record->bytes : 0);
}

const void *hd_records_find(const HdProcessRecords *process, HdRecordId id, HdRecordKind kind) {
    const HdRecord *record = record_at(process, (size_t)id * HD_RECORD_UNIT);
    return record && record->kind == kind ? record : NULL;
}

const char *hd_records_text(const HdProcessRecords *process, HdRecordId id) {
    const HdTextRecord *found = hd_records_find(process, id, HD_RECORD_TEXT);
    return found && !((const char *)found)[found->record.bytes - 1] ? found->text : "";
}

const HdProbeTable *hd_records_probes(const HdCodeRecord *code) {
    size_t offset = sizeof *code + code->probe_count * sizeof(HdSample);
    const HdProbeTable *table = (const HdProbeTable *)(code->samples + code->probe_count);
    if (offset + sizeof *table > code->record.bytes || table->probe_count != code->probe_count ||
        offset + table->bytes > code->record.bytes)
        return NULL;
    size_t strings =
        sizeof *table + table->probe_count * sizeof(HdProbe) + table->work_count * sizeof(HdProbeWork);
    if (strings >= table->bytes || ((const char *)table)[table->bytes - 1]) return NULL;
    size_t string_bytes = table->bytes - strings;
    for (const HdProbe *probe = hd_probes_of(table); probe < hd_probes_of(table) + table->probe_count;
         probe++)
        if (HD_MAX(probe->place.file, probe->variable) >= string_bytes || probe->kind > HD_PROBE_ATOMIC)
            return NULL;
    for (const HdProbeWork *work = hd_probe_work_of(table);
         work < hd_probe_work_of(table) + table->work_count; work++)
        if (work->place.file >= string_bytes || work->probe >= table->probe_count) return NULL;
    return table;
}

static bool read_span(const HdRun *run, size_t number, const HdSpanRecord *span, HdSpan *out) {
#define AS_ROW(id, category) [HD_RECORD_##id] = (category),
    static const char *const categories[HD_RECORD_KINDS] = {HD_SPAN_KINDS(AS_ROW)};
    const HdProcessRecords *process = &run->processes.items[number];
    HdRecordKind kind = span->record.kind;
    if (!categories[kind] || span->start < run->start || span->start > run->end) return false;
    const HdShapeRecord *shape =
        kind == HD_RECORD_KERNEL ? hd_records_find(process, span->subject, HD_RECORD_SHAPE) : NULL;
    *out = (HdSpan){
        .kind = kind,
        .category = categories[kind],
        .name = hd_records_text(process, shape ? shape->name : span->subject),
        .process = number,
        .track = hd_records_find(process, span->track, HD_RECORD_TRACK),
        .shape = shape,
        .start = span->start - run->start,
        .end = (span->end >= span->start && span->end < run->end ? span->end : run->end) - run->start,
        .amount = kind >= HD_RECORD_KERNEL ? span->amount : 0,
        .unfinished = !span->end,
    };
    return out->track && (shape || kind != HD_RECORD_KERNEL);
}

bool hd_run_next_span(const HdRun *run, HdSpanCursor *cursor, HdSpan *out) {
    for (; cursor->process < run->processes.count; cursor->process++)
        while ((cursor->record = hd_records_next(&run->processes.items[cursor->process], cursor->record)))
            if (read_span(run, cursor->process, (const HdSpanRecord *)cursor->record, out)) return true;
    return false;
}
