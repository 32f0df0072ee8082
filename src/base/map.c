#include "base/map.h"

typedef struct HdMapEntry {
    const void *key;
    void *value;
} HdMapEntry;

/* The entry that holds the key, or the free one where it belongs. */
static HdMapEntry *find(const HdMap *map, const void *key) {
    size_t index = (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; index++) {
        HdMapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || entry->key == key) return entry;
    }
}

static void grow(HdMap *map) {
    HdMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = HD_NEW_ARRAY(map->arena, HdMapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key) *find(map, old.entries[i].key) = old.entries[i];
}

void *hd_map_get(const HdMap *map, const void *key) { return map->count ? find(map, key)->value : NULL; }

void hd_map_put(HdMap *map, const void *key, void *value) {
    if (2 * map->count >= map->capacity) grow(map);
    HdMapEntry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (HdMapEntry){key, value};
}
