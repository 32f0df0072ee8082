/* Writes this process's records. Any thread may call. */
#pragma once

#include "base/hash.h"
#include "tools/profile/records.h"

/* The file is made with the first record. */
void hd_recording_start(const char *folder);
bool hd_recording_has_begun(void);

/* A record that never moves, and its number; NULL and 0 when there is no room. */
typedef struct {
    void *record;
    HdRecordId id;
} HdRecorded;

/* All that follows its header is zero. */
HdRecorded hd_recording_add(HdRecordKind kind, size_t bytes);
/* The record that was made for this key; or else a new one, with `is_new` set. */
HdRecorded hd_recording_find(HdRecordKind kind, size_t bytes, HdBytes key, bool *is_new);
HdRecordId hd_recording_text(const char *text);
