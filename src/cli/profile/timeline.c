/* The timeline, as Chrome's trace events and for the page. */
#include "base/map.h"
#include "cli/profile/profile.h"

#include <stdlib.h>

/* What the page takes. Beyond the first, short spans are merged with their neighbours. */
enum { MOST_SPANS = 30000, MOST_TRACKS = 64 };

typedef struct {
    size_t process, number;
    const char *name, *device;
    uint64_t busy;
    json_t *spans;
    struct {
        HdSpan span;
        uint64_t count;
    } open[HD_RECORD_KINDS]; /* the merged spans that may still grow */
} Track;

typedef struct {
    HdMap by_record;
    HD_VECTOR(Track *) all;
    uint64_t span_count;
} Tracks;

static Tracks find_tracks(HdArena *arena, const HdRun *run) {
    Tracks tracks = {.by_record = {.arena = arena}};
    HdSpan span;
    for (HdSpanCursor cursor = {0}; hd_run_next_span(run, &cursor, &span); tracks.span_count++) {
        Track *track = hd_map_get(&tracks.by_record, span.track);
        if (!track) {
            const HdProcessRecords *process = &run->processes.items[span.process];
            hd_map_put(&tracks.by_record, span.track, track = HD_NEW(arena, Track));
            *track = (Track){span.process, tracks.all.count + 1, hd_records_text(process, span.track->name),
                             hd_records_text(process, span.track->device), .busy = 0};
            HD_PUSH(arena, &tracks.all, track);
        }
        track->busy += span.end - span.start;
    }
    return tracks;
}

/* ---- Trace events ---- */

/* The text as a JSON string. Equal texts are at one address. */
static const char *quoted(HdMap *known, const char *text) {
    if (!hd_map_get(known, text)) {
        json_t *string = hd_json_text(text);
        char *dumped = json_dumps(string, JSON_ENCODE_ANY);
        hd_map_put(known, text, hd_arena_format(known->arena, "%s", dumped));
        free(dumped);
        json_decref(string);
    }
    return hd_map_get(known, text);
}

static void begin_event(FILE *file, const Track *track, const char *phase, const char *name) {
    fprintf(file, ",\n{\"ph\":\"%s\",\"pid\":%zu,\"tid\":%zu,\"name\":%s", phase, track->process + 1,
            track->number, name);
}

static void write_time(FILE *file, const char *key, uint64_t nanoseconds) {
    fprintf(file, ",\"%s\":%llu.%03u", key, (unsigned long long)(nanoseconds / 1000),
            (unsigned)(nanoseconds % 1000));
}

/* Intervals need not nest, so each is a pair of asynchronous events. */
static void write_interval(FILE *file, const Track *track, const HdSpan *span, const char *name,
                           uint64_t id) {
    for (int end = 0; end < 2; end++) {
        begin_event(file, track, end ? "e" : "b", name);
        write_time(file, "ts", end ? span->end : span->start);
        fprintf(file, ",\"cat\":\"%s\",\"id\":%llu}", span->category, (unsigned long long)id);
    }
}

static void write_span(FILE *file, const Track *track, const HdSpan *span, const char *name) {
    begin_event(file, track, span->kind == HD_RECORD_MARK ? "i" : "X", name);
    write_time(file, "ts", span->start);
    if (span->kind != HD_RECORD_MARK) write_time(file, "dur", span->end - span->start);
    fprintf(file, ",\"cat\":\"%s\"", span->category);
    if (span->amount)
        fprintf(file, ",\"args\":{\"%s\":%llu", span->shape ? "blocks" : "bytes",
                (unsigned long long)span->amount);
    if (span->amount && span->shape)
        fprintf(file, ",\"block\":[%u,%u,%u]", span->shape->block[0], span->shape->block[1],
                span->shape->block[2]);
    fputs(span->amount ? "}}" : "}", file);
}

void hd_profile_write_trace(HdArena *arena, const HdRun *run, FILE *file) {
    Tracks tracks = find_tracks(arena, run);
    HdMap names = {.arena = arena};
    fputs(
        "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"CUDA\"}}",
        file);
    HD_EACH (each, &tracks.all) {
        const Track *track = *each;
        begin_event(file, track, "M", "\"thread_name\"");
        fprintf(file, ",\"args\":{\"name\":%s}}",
                quoted(&names, *track->device ? hd_arena_format(arena, "%s, %s", track->name, track->device)
                                              : track->name));
    }
    HdSpan span;
    uint64_t intervals = 0;
    for (HdSpanCursor cursor = {0}; hd_run_next_span(run, &cursor, &span);) {
        const Track *track = hd_map_get(&tracks.by_record, span.track);
        if (span.kind == HD_RECORD_INTERVAL)
            write_interval(file, track, &span, quoted(&names, span.name), ++intervals);
        else write_span(file, track, &span, quoted(&names, span.name));
    }
    fputs("\n]}\n", file);
}

/* ---- The page's timeline ---- */

typedef struct {
    json_t *texts;
    HdMap numbers; /* one more than each text's index */
} Texts;

static json_int_t number_of(Texts *texts, const char *text) {
    if (!hd_map_get(&texts->numbers, text)) {
        json_array_append_new(texts->texts, hd_json_text(text));
        hd_map_put(&texts->numbers, text, (void *)json_array_size(texts->texts));
    }
    return (json_int_t)(uintptr_t)hd_map_get(&texts->numbers, text) - 1;
}

static void put_span(Texts *texts, Track *track, const HdSpan *span, uint64_t count) {
    json_array_append_new(track->spans,
                          json_pack("[IIIIIIb]", (json_int_t)span->start, (json_int_t)span->end,
                                    number_of(texts, span->category), number_of(texts, span->name),
                                    (json_int_t)count, (json_int_t)span->amount, span->unfinished));
}

static void close_merged(Texts *texts, Track *track, HdRecordKind kind) {
    if (track->open[kind].count) put_span(texts, track, &track->open[kind].span, track->open[kind].count);
    track->open[kind].count = 0;
}

static void merge_span(Texts *texts, Track *track, const HdSpan *span, uint64_t resolution) {
    HdSpan *merged = &track->open[span->kind].span;
    if (span->start < merged->start || span->end - merged->start >= resolution)
        close_merged(texts, track, span->kind);
    if (!track->open[span->kind].count++) {
        *merged = *span;
        return;
    }
    merged->end = HD_MAX(merged->end, span->end);
    merged->amount += span->amount;
    if (merged->name != span->name) merged->name = "";
}

static int compare_busy(const void *left, const void *right) {
    const Track *a = *(Track *const *)left, *b = *(Track *const *)right;
    return (a->busy < b->busy) - (a->busy > b->busy);
}

json_t *hd_profile_timeline(HdArena *arena, const HdRun *run) {
    Tracks tracks = find_tracks(arena, run);
    Texts texts = {json_array(), {.arena = arena}};
    size_t shown = HD_MIN(tracks.all.count, MOST_TRACKS);
    if (shown < tracks.all.count)
        qsort((void *)tracks.all.items, tracks.all.count, sizeof *tracks.all.items, compare_busy);
    for (size_t i = 0; i < shown; i++) tracks.all.items[i]->spans = json_array();
    uint64_t resolution =
        tracks.span_count > MOST_SPANS ? (run->end - run->start) * 2 * shown / MOST_SPANS : 0;
    HdSpan span;
    for (HdSpanCursor cursor = {0}; hd_run_next_span(run, &cursor, &span);) {
        Track *track = hd_map_get(&tracks.by_record, span.track);
        if (track->spans) merge_span(&texts, track, &span, resolution);
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < shown; i++) {
        Track *track = tracks.all.items[i];
        for (HdRecordKind kind = 0; kind < HD_RECORD_KINDS; kind++) close_merged(&texts, track, kind);
        json_array_append_new(rows, json_pack("{so so si so}", "name", hd_json_text(track->name), "device",
                                              hd_json_text(track->device), "process", (int)track->process,
                                              "spans", track->spans));
    }
    return json_pack("{so so sI}", "tracks", rows, "texts", texts.texts, "hidden_tracks",
                     (json_int_t)(tracks.all.count - shown));
}
