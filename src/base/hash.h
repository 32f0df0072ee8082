/* A 128-bit hash (XXH3) that names cache entries and detects damage. It does not resist an attacker. */
#pragma once

#include "base/macros.h"

typedef struct {
    uint64_t low, high;
} HdHash;

typedef struct {
    char digits[33];
} HdHashName;

HdHash hd_hash(const void *data, size_t size);
/* The hash of a sequence, given the hash of all but its last part. */
HdHash hd_hash_more(HdHash so_far, const void *data, size_t size);
HdHashName hd_hash_name(HdHash hash);

static inline bool hd_hash_equal(HdHash a, HdHash b) { return a.low == b.low && a.high == b.high; }
