#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

HdHash hd_hash(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (HdHash){hash.low64, hash.high64};
}

HdHash hd_hash_more(HdHash so_far, const void *data, size_t size) {
    HdHash pair[] = {so_far, hd_hash(data, size)};
    return hd_hash(pair, sizeof pair);
}

HdHashName hd_hash_name(HdHash hash) {
    HdHashName name;
    snprintf(name.digits, sizeof name.digits, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return name;
}
