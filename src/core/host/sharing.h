/* Memory and markers that the host devices share with other processes of the same user. */
#pragma once

#include "core/queue.h"

/* Pages that lie in a file in memory, which another process opens through /proc. */
typedef struct {
    char *pages;
    size_t bytes;
    int descriptor;
} HdSharedPages;

/* Moves a private mapping, with its content, into such a file. Nothing may write to it meanwhile. With no
 * address, the pages are new. */
HdStatus hd_pages_share(HdBytes mapping, HdSharedPages *out);
/* A handle for `part` of them. */
void hd_pages_describe(const HdSharedPages *shared, HdBytes part, HdIpcHandle *out);
/* Maps all of the handle's pages, and finds its part. */
HdStatus hd_pages_open(const HdIpcHandle *opaque, HdBytes *mapping, HdBytes *part);

/* Counts of a marker's records, in shared pages: those that were submitted, and the latest that was reached.
 */
typedef struct HdSharedMarker HdSharedMarker;

HdStatus hd_shared_marker_create(HdSharedMarker **out);
HdStatus hd_shared_marker_open(const HdIpcHandle *handle, HdSharedMarker **out);
HdStatus hd_shared_marker_describe(const HdSharedMarker *marker, HdIpcHandle *out);
void hd_shared_marker_release(HdSharedMarker *marker);
/* The call that does a record's work, or a wait's. It must be run, once. */
HdStatus hd_shared_marker_call(HdSharedMarker *marker, HdCommandKind kind, HdCall *out);
/* As the queues' `reach`. */
HdStatus hd_shared_marker_reach(HdSharedMarker *marker, bool wait);
