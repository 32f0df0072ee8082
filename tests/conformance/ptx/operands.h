// The operands that each instruction form is tried on: every pair of a kind's edge values, then random ones.
// The answers of answers.h hold for exactly these, so a change here means recording them again.
#pragma once

#include <stdint.h>

enum { CASES = 2048, SLOTS = 6, EDGES = 32 };

enum Kind {
    H,
    R,
    L, // integers of 16, 32 and 64 bits
    N, // a count or a position, mostly small
    F,
    D,
    X,
    B, // float, double, half and bfloat16
    XX,
    BB, // pairs of the last two
    IF,
    IX,
    IB, // small whole numbers: a float, two halves, two bfloat16
    KINDS
};

struct Format {
    int bits, fraction, lanes; // fraction is 0 for an integer
    uint64_t sign() const { return 1ull << (bits - 1); }
    uint64_t infinity() const { return sign() - (1ull << fraction); }
    int bias() const { return (int)(infinity() >> fraction >> 1); }
    uint64_t mask() const { return 2 * sign() - 1; }
    uint64_t power(int n) const { return n > bias() ? infinity() - 1 : (uint64_t)(bias() + n) << fraction; }
};

static const Format formats[KINDS] = {{16, 0, 1},  {32, 0, 1},  {64, 0, 1}, {32, 0, 1},  {32, 23, 1},
                                      {64, 52, 1}, {16, 10, 1}, {16, 7, 1}, {16, 10, 2}, {16, 7, 2},
                                      {32, 23, 1}, {16, 10, 2}, {16, 7, 2}};

static uint64_t next_random(uint64_t &state) {
    uint64_t x = state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// Each of 16 sizes, with both signs.
static uint64_t edge_value(Kind kind, unsigned index) {
    static const unsigned counts[EDGES] = {0,  1,  2,  3,  4,   5,   7,   8,   9,        12, 15,
                                           16, 17, 20, 23, 24,  25,  30,  31,  32,       33, 40,
                                           48, 63, 64, 65, 128, 255, 256, 261, 1u << 31, ~0u};
    if (kind == N) return counts[index];
    Format f = formats[kind];
    uint64_t unit = 1ull << f.fraction, one = f.fraction ? f.power(0) : 1;
    if (!f.fraction) {
        const uint64_t sizes[] = {0,          1,          2,        0x7f,        0x80,     0xff,
                                  0x100,      0x7fff,     0x8000,   0x10000,     0x7fffff, 0x807f80ff,
                                  0x7fffffff, 0xffffffff, 0xffffff, f.sign() - 1};
        return (index & 1 ? ~sizes[index / 2] : sizes[index / 2]) & f.mask();
    }
    const uint64_t sizes[] = {0,
                              1,
                              unit - 1,
                              unit,
                              f.power(-1),
                              one - 1,
                              one,
                              one + 1,
                              one + unit / 2,
                              f.power(1) + unit / 4,
                              f.power(16) - 1,
                              f.power(31),
                              f.power(63),
                              f.infinity() - 1,
                              f.infinity(),
                              f.infinity() + unit / 2};
    return sizes[index / 2] | (index & 1 ? f.sign() : 0);
}

static uint64_t small_whole_number(Format f, uint64_t random) {
    const uint64_t sizes[] = {f.power(0), f.power(1), f.power(1) + (1ull << f.fraction) / 2, f.power(2)};
    return sizes[random % 4] | (random & 4 ? f.sign() : 0);
}

// Any bits, an edge, or a value of a likely size; a float's fraction is often short, which makes ties.
static uint64_t random_value(Kind kind, uint64_t &state) {
    Format f = formats[kind];
    uint64_t choice = next_random(state), bits = next_random(state) & f.mask();
    if (kind >= IF) return small_whole_number(f, bits);
    if (choice % 8 == 0) return edge_value(kind, bits % EDGES);
    if (kind == N) return bits % (choice & 8 ? 33 : 70);
    if (choice % 8 < 4) return bits;
    if (!f.fraction) return (bits >> (choice >> 8) % f.bits ^ (choice & 8 ? ~0ull : 0)) & f.mask();
    int span = choice & 8      ? 3
               : f.bias() < 40 ? 12
                               : 36,
        dropped = choice & 16 ? (choice >> 8) % f.fraction : 0;
    uint64_t fraction = (bits & ((1ull << f.fraction) - 1)) >> dropped << dropped;
    return (bits & f.sign()) | f.power((int)((choice >> 24) % (2 * span)) - span) | fraction;
}

static uint64_t operand_value(Kind kind, unsigned slot, unsigned index, uint64_t &state) {
    bool is_edge = kind < IF && slot < 2 && index < EDGES * EDGES;
    uint64_t value =
        is_edge ? edge_value(kind, slot ? index % EDGES : index / EDGES) : random_value(kind, state);
    return formats[kind].lanes == 2 ? value | random_value(kind, state) << 16 : value;
}

// Devices differ in the bits of a NaN.
static uint64_t without_payload(Kind kind, uint64_t value) {
    Format f = formats[kind];
    for (int lane = 0; lane < f.lanes && f.fraction; lane++)
        if ((value >> 16 * lane & (f.sign() - 1)) > f.infinity()) value |= f.mask() << 16 * lane;
    return value;
}
