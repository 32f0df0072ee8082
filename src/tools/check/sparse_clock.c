/* Big-endian Patricia trees (Okasaki and Gill, "Fast Mergeable Integer Maps", 1998), with reference counts.
 */
#include "tools/check/sparse_clock.h"

#include "tools/check/state.h"

struct HdSparseClock {
    uint64_t references;
    uint64_t prefix; /* the bits above `bit`, which all its actors have; in a leaf, the actor */
    uint64_t bit;    /* that tells the children apart; 0 in a leaf */
    union {
        HdSparseClock *children[2];
        uint64_t time;
    };
};

static HdSparseClock *keep(HdSparseClock *node) {
    if (node) node->references++;
    return node;
}

static void release(HdSparseClock *node) {
    if (!node || --node->references) return;
    for (int side = 0; node->bit && side < 2; side++) release(node->children[side]);
    hd_checker_free(node, sizeof *node);
}

static HdSparseClock *new_node(HdSparseClock content) {
    HdSparseClock *node = hd_checker_allocate(sizeof *node);
    *node = content;
    return keep(node);
}

static uint64_t above(uint64_t actor, uint64_t bit) { return bit ? actor & ~(2 * bit - 1) : actor; }

static bool has_children(const HdSparseClock *node, HdSparseClock *const children[2]) {
    return node->children[0] == children[0] && node->children[1] == children[1];
}

static HdSparseClock *join(HdSparseClock *a, HdSparseClock *b) {
    if (!a || !b || a == b) return keep(a ? a : b);
    if (a->bit < b->bit) return join(b, a);
    HdSparseClock *children[2];
    if (above(b->prefix, a->bit) != a->prefix) {
        uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(a->prefix ^ b->prefix));
        children[(a->prefix & bit) != 0] = keep(a);
        children[(a->prefix & bit) == 0] = keep(b);
        return new_node(
            (HdSparseClock){0, above(a->prefix, bit), bit, .children = {children[0], children[1]}});
    }
    if (!a->bit) return keep(a->time >= b->time ? a : b);
    for (int side = 0; side < 2; side++) {
        HdSparseClock *part = a->bit == b->bit                      ? b->children[side]
                              : ((b->prefix & a->bit) != 0) == side ? b
                                                                    : NULL;
        children[side] = join(a->children[side], part);
    }
    HdSparseClock *same = has_children(a, children)                       ? a
                          : a->bit == b->bit && has_children(b, children) ? b
                                                                          : NULL;
    if (!same) return new_node((HdSparseClock){0, a->prefix, a->bit, .children = {children[0], children[1]}});
    for (int side = 0; side < 2; side++) release(children[side]);
    return keep(same);
}

uint64_t hd_sparse_time(const HdSparseClock *clock, uint64_t actor) {
    while (clock && clock->bit) clock = clock->children[(actor & clock->bit) != 0];
    return clock && clock->prefix == actor ? clock->time : 0;
}

void hd_sparse_assign(HdSparseClock **clock, HdSparseClock *other) {
    keep(other);
    release(*clock);
    *clock = other;
}

/* Where the two are equal the result is made of `other`, so that clocks which keep meeting come to be one. */
void hd_sparse_join(HdSparseClock **clock, HdSparseClock *other) {
    HdSparseClock *joined = join(other, *clock);
    release(*clock);
    *clock = joined;
}

void hd_sparse_advance(HdSparseClock **clock, uint64_t actor, uint64_t time) {
    if (hd_sparse_time(*clock, actor) >= time) return;
    HdSparseClock *leaf = new_node((HdSparseClock){.prefix = actor, .time = time});
    hd_sparse_join(clock, leaf);
    release(leaf);
}
