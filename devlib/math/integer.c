/* Integer intrinsics: wide products, the search for a set bit, and the SIMD video operations. */
#include "library.h"

/* Four 32-bit products, since vector units have no wider multiplier. */
unsigned long long __heddle_umul64hi(unsigned long long a, unsigned long long b) {
    RETURN_ON_GPU(ANY_GPU, unsigned long long, "l", "mul.hi.u64 %0, %1, %2;", "l"(a), "l"(b));
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
}

long long __heddle_mul64hi(long long a, long long b) {
    RETURN_ON_GPU(ANY_GPU, long long, "l", "mul.hi.s64 %0, %1, %2;", "l"(a), "l"(b));
    return (long long)(__heddle_umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0));
}

/* The position of the offset-th set bit from `base`, upward or downward, counting that bit too. */
unsigned __heddle_fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    unsigned wanted = offset < 0 ? -(unsigned)offset : (unsigned)offset;
    for (unsigned position = base; position < 32; position += offset < 0 ? UINT32_MAX : 1) {
        wanted -= mask >> position & 1;
        if (wanted == 0) return position;
    }
    return UINT32_MAX;
}

static inline int smaller(int a, int b) { return a < b ? a : b; }
static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int distance(int a, int b) { return larger(a, b) - smaller(a, b); }

typedef enum { UNSIGNED, SIGNED } Sign;

static inline int lane_of(unsigned word, int position, int width, Sign sign) {
    unsigned top = word << (32 - width - position);
    return sign == SIGNED ? (int)top >> (32 - width) : (int)(top >> (32 - width));
}

static inline int saturate(int value, int width, Sign sign) {
    int least = sign == SIGNED ? -(1 << (width - 1)) : 0;
    return smaller(larger(value, least), least + (1 << width) - 1);
}

/* What a lane's value adds to the result. */
#define WRAPPED(value, sign) (((unsigned)(value) & ((1u << width) - 1)) << position)
#define SATURATED(value, sign) WRAPPED(saturate(value, width, sign), sign)
#define SUMMED(value, sign) (unsigned)(value)

/* `value` is an expression in the lanes a and b. */
#define LANEWISE(name, count, sign, place, value) \
    unsigned __heddle_##name##count(unsigned first, unsigned second) { \
        const int width = 32 / count; \
        unsigned result = 0; \
        UNROLLED for (int position = 0; position < 32; position += width) { \
            int a = lane_of(first, position, width, sign), b = lane_of(second, position, width, sign); \
            result += place(value, sign); \
        } \
        return result; \
    }

#define BINARY(name, ...) LANEWISE(name, 2, __VA_ARGS__) LANEWISE(name, 4, __VA_ARGS__)
#define BOTH_SIGNS(name, ...) BINARY(name##s, SIGNED, __VA_ARGS__) BINARY(name##u, UNSIGNED, __VA_ARGS__)
#define ORDERING(name, test) BOTH_SIGNS(vcmp##name, WRAPPED, -(test)) BOTH_SIGNS(vset##name, WRAPPED, test)
#define EQUALITY(name, test) \
    BINARY(vcmp##name, UNSIGNED, WRAPPED, -(test)) BINARY(vset##name, UNSIGNED, WRAPPED, test)

BINARY(vadd, UNSIGNED, WRAPPED, a + b)
BINARY(vaddss, SIGNED, SATURATED, a + b)
BINARY(vaddus, UNSIGNED, SATURATED, a + b)
BINARY(vsub, UNSIGNED, WRAPPED, a - b)
BINARY(vsubss, SIGNED, SATURATED, a - b)
BINARY(vsubus, UNSIGNED, SATURATED, a - b)
BINARY(vhaddu, UNSIGNED, WRAPPED, (a + b) >> 1)
BOTH_SIGNS(vavg, WRAPPED, (a + b + (a + b >= 0)) >> 1)
BOTH_SIGNS(vabsdiff, WRAPPED, distance(a, b))
BOTH_SIGNS(vsad, SUMMED, distance(a, b))
BOTH_SIGNS(vmax, WRAPPED, larger(a, b))
BOTH_SIGNS(vmin, WRAPPED, smaller(a, b))
EQUALITY(eq, a == b)
EQUALITY(ne, a != b)
ORDERING(ge, a >= b)
ORDERING(gt, a > b)
ORDERING(le, a <= b)
ORDERING(lt, a < b)

#define UNARY(count) \
    unsigned __heddle_vneg##count(unsigned x) { return __heddle_vsub##count(0, x); } \
    unsigned __heddle_vnegss##count(unsigned x) { return __heddle_vsubss##count(0, x); } \
    unsigned __heddle_vabs##count(unsigned x) { return __heddle_vabsdiffs##count(x, 0); } \
    unsigned __heddle_vabsss##count(unsigned x) { \
        return __heddle_vmaxs##count(x, __heddle_vnegss##count(x)); \
    }

UNARY(2)
UNARY(4)
