/* The cells of split words come from a ring, so arrays of bytes cannot make the checker's memory grow
 * fourfold. A word whose entry has been given to another has lost its history. */
#include "tools/check/history.h"

#include "tools/check/state.h"

enum { PAGES = 256, PAGE_ENTRIES = 1024 }; /* a mebibyte of the program's memory, in 34 MiB */

typedef struct {
    HdCell bytes[HD_WORD];
} Split;

static Split *pages[PAGES];
static uint64_t splits;

/* A split word keeps its entry's number in place of its first stamp. */
static Split *entry_of(const HdCell *word) {
    uint64_t number = word->stamps[0];
    if (splits - number > PAGES * PAGE_ENTRIES) return NULL;
    return &pages[number / PAGE_ENTRIES % PAGES][number % PAGE_ENTRIES];
}

HdCell *hd_cell_split(HdCell *word) {
    Split *split = word->kinds & HD_SPLIT ? entry_of(word) : NULL;
    if (split) return split->bytes;
    HdCell whole = word->kinds & HD_SPLIT ? (HdCell){0} : *word;
    Split **page = &pages[splits / PAGE_ENTRIES % PAGES];
    if (!*page) *page = hd_checker_allocate(PAGE_ENTRIES * sizeof **page);
    *word = (HdCell){.stamps = {splits++}, .kinds = HD_SPLIT};
    split = entry_of(word);
    for (int i = 0; i < HD_WORD; i++) split->bytes[i] = whole;
    return split->bytes;
}

const HdCell *hd_cell_of_byte(const HdCell *word, size_t byte) {
    static const HdCell forgotten;
    if (!(word->kinds & HD_SPLIT)) return word;
    return entry_of(word) ? &entry_of(word)->bytes[byte] : &forgotten;
}

#define KIND(name) (1 << HD_ACCESS_##name)
#define ATOMICS (KIND(ATOMIC_READ) | KIND(ATOMIC_WRITE) | KIND(BLOCK_READ) | KIND(BLOCK_WRITE))

/* Volatile accesses are how CUDA spelled flags before it had atomic loads and stores, and also how it spelled
 * code that relies on lock step. Only the first use is sound, so they tolerate each other only where they
 * look like a flag's. Each pair is listed once. */
static const struct {
    const char *name;
    bool writes, block_scope;
    unsigned tolerates;
} kinds[HD_ACCESS_KINDS] = {
    [HD_ACCESS_READ] = {"read", false, false, 0},
    [HD_ACCESS_WRITE] = {"write", true, false, 0},
    [HD_ACCESS_VOLATILE_READ] = {"volatile read", false, false, ATOMICS},
    [HD_ACCESS_VOLATILE_WRITE] = {"volatile write", true, false, KIND(ATOMIC_READ) | KIND(BLOCK_READ)},
    [HD_ACCESS_TEST] = {"volatile read", false, false, ATOMICS | KIND(SIGNAL)},
    [HD_ACCESS_SIGNAL] = {"volatile write", true, false, ATOMICS},
    [HD_ACCESS_ATOMIC_READ] = {"atomic read", false, false, ATOMICS},
    [HD_ACCESS_ATOMIC_WRITE] = {"atomic write", true, false, ATOMICS},
    [HD_ACCESS_BLOCK_READ] = {"block-scoped atomic read", false, true, ATOMICS},
    [HD_ACCESS_BLOCK_WRITE] = {"block-scoped atomic write", true, true, ATOMICS},
};

bool hd_access_writes(HdAccess kind) { return kinds[kind].writes; }
const char *hd_access_name(HdAccess kind) { return kinds[kind].name; }

bool hd_accesses_conflict(HdAccess a, HdAccess b, bool same_block) {
    if (!kinds[a].writes && !kinds[b].writes) return false;
    if (!same_block && (kinds[a].block_scope || kinds[b].block_scope)) return true;
    return !(kinds[a].tolerates >> b & 1) && !(kinds[b].tolerates >> a & 1);
}
