/* Copies and fills: their checks, and when their callers get to return. */
#pragma once

#include "core/stream.h"

static inline HdRegion hd_region_at(const void *address, size_t pitch, size_t rows) {
    return (HdRegion){.address = (char *)address, .pitch = pitch, .rows = rows};
}

static inline HdCopy hd_copy_of_bytes(void *to, const void *from, size_t bytes,
                                      enum cudaMemcpyKind direction) {
    return (HdCopy){hd_region_at(to, bytes, 1), hd_region_at(from, bytes, 1), {bytes, 1, 1}, direction};
}

static inline bool hd_extent_is_empty(struct cudaExtent extent) {
    return !extent.width || !extent.height || !extent.depth;
}

/* `synchronous` is for the calls without Async in their names. */
HdStatus hd_copy_submit(HdStream *stream, const HdCopy *copy, bool synchronous);
HdStatus hd_fill_submit(HdStream *stream, const HdFill *fill, bool synchronous);
/* Reads the source only when the stream gets there, whatever memory that is. */
HdStatus hd_copy_submit_in_order(HdStream *stream, const HdCopy *copy);

/* The checks alone, for work that is to be submitted later. */
HdStatus hd_copy_check(HdContext *context, const HdCopy *copy);
HdStatus hd_fill_check(HdContext *context, const HdFill *fill);
