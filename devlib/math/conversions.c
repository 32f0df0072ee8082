/* Conversions with a rounding mode, as PTX's cvt defines them.
 *
 * A GPU has an instruction for each. Two roundings in one direction make one, so a CPU may convert in steps;
 * to round to nearest in two steps, the first rounds to odd. */
#include "library.h"

static inline uint32_t bits_of(float x) { return BIT_CAST(uint32_t, float, x); }
static inline float from_bits(uint32_t bits) { return BIT_CAST(float, uint32_t, bits); }

#define ROUND_rn(f, x) __builtin_rint##f(x)
#define ROUND_rz(f, x) __builtin_trunc##f(x)
#define ROUND_ru(f, x) __builtin_ceil##f(x)
#define ROUND_rd(f, x) __builtin_floor##f(x)

/* The range is [least, beyond). NaN gives 0 from float to 32 bits, and otherwise only the top bit. */
#define TO_INTEGER(mode, suffix, modifier, From, f, from_ptx, from_kind, name, To, to_ptx, to_kind, least, \
                   beyond) \
    To __heddle_##From##2##name##_##suffix(From x) { \
        RETURN_ON_GPU(ANY_GPU, To, to_kind, "cvt" modifier "i" to_ptx from_ptx " %0, %1;", from_kind(x)); \
        From whole = ROUND_##suffix(f, x); \
        To top = (To)(1ull << (8 * sizeof(To) - 1)), \
           result = (To)(whole > least && whole < beyond ? whole : least); \
        result = whole >= beyond ? ~(To)least : result; \
        return x == x ? result : sizeof(From) + sizeof(To) == 8 ? 0 : top; \
    }

#define TO_INTEGERS(...) \
    EACH_ROUNDING(TO_INTEGER, __VA_ARGS__, int, int, ".s32", "r", -0x1p31f, 0x1p31f) \
    EACH_ROUNDING(TO_INTEGER, __VA_ARGS__, uint, unsigned, ".u32", "r", 0, 0x1p32f) \
    EACH_ROUNDING(TO_INTEGER, __VA_ARGS__, ll, long long, ".s64", "l", -0x1p63f, 0x1p63f) \
    EACH_ROUNDING(TO_INTEGER, __VA_ARGS__, ull, unsigned long long, ".u64", "l", 0, 0x1p64f)

TO_INTEGERS(float, f, ".f32", "f")
TO_INTEGERS(double, , ".f64", "d")

static inline float narrow_double(Rounding mode, double x) {
    float nearest = (float)x;
    return from_bits(bits_of(nearest) +
                     rounding_step(mode, bits_of(nearest) >> 31, x > nearest, x < nearest));
}

static inline float round_to_odd(double x) {
    float truncated = narrow_double(TOWARD_ZERO, x);
    return from_bits(bits_of(truncated) | (truncated != x));
}

/* The two halves of a 64-bit integer are exact as doubles, and so is the error of their sum. */
static inline double join_halves(Rounding mode, double high, uint32_t low) {
    double nearest = high * 0x1p32 + low, rounded_low = nearest - high * 0x1p32;
    int step = rounding_step(mode, nearest<0, low> rounded_low, low < rounded_low);
    return BIT_CAST(double, uint64_t, BIT_CAST(uint64_t, double, nearest) + step);
}

#define WIDEN_INTEGER(mode, x) join_halves(mode, (double)((x) >> 32), (uint32_t)(x))
#define NARROW_INTEGER(mode, x) narrow_double(mode, WIDEN_INTEGER(mode, x))

#define CONVERSION(mode, suffix, modifier, name, To, From, types, to_kind, from_kind, convert) \
    To __heddle_##name##_##suffix(From x) { \
        if (mode == NEAREST) return (To)x; \
        RETURN_ON_GPU(ANY_GPU, To, to_kind, "cvt" modifier types " %0, %1;", from_kind(x)); \
        return convert(mode, x); \
    }

EACH_ROUNDING(CONVERSION, double2float, float, double, ".f32.f64", "f", "d", narrow_double)
EACH_ROUNDING(CONVERSION, int2float, float, int, ".f32.s32", "f", "r", narrow_double)
EACH_ROUNDING(CONVERSION, uint2float, float, unsigned, ".f32.u32", "f", "r", narrow_double)
EACH_ROUNDING(CONVERSION, ll2float, float, long long, ".f32.s64", "f", "l", NARROW_INTEGER)
EACH_ROUNDING(CONVERSION, ull2float, float, unsigned long long, ".f32.u64", "f", "l", NARROW_INTEGER)
EACH_ROUNDING(CONVERSION, ll2double, double, long long, ".f64.s64", "d", "l", WIDEN_INTEGER)
EACH_ROUNDING(CONVERSION, ull2double, double, unsigned long long, ".f64.u64", "d", "l", WIDEN_INTEGER)

enum { SHORT_NAN = 0x7fff };

float __heddle_half2float(unsigned short bits) { return (float)BIT_CAST(_Float16, unsigned short, bits); }
float __heddle_bfloat162float(unsigned short bits) { return from_bits((uint32_t)bits << 16); }

static inline unsigned short nearest_half(float x) { return BIT_CAST(unsigned short, _Float16, (_Float16)x); }

static inline unsigned short nearest_bfloat16(float x) {
    return (unsigned short)((bits_of(x) + 0x7fff + (bits_of(x) >> 16 & 1)) >> 16);
}

#define TO_SHORT_FLOAT(mode, suffix, modifier, name, type, since) \
    unsigned short __heddle_float2##name##_##suffix(float x) { \
        RETURN_ON_GPU(since, unsigned short, "h", "cvt" modifier type ".f32 %0, %1;", "f"(x)); \
        unsigned short nearest = nearest_##name(x); \
        float back = __heddle_##name##2float(nearest); \
        return x == x ? nearest + rounding_step(mode, nearest >> 15, x > back, x < back) : SHORT_NAN; \
    } \
    unsigned short __heddle_double2##name##_##suffix(double x) { \
        return __heddle_float2##name##_##suffix(round_to_odd(x)); \
    }

/* PTX rounds to bfloat16 to nearest and toward zero from sm_80 on, and up and down from sm_90. */
EACH_ROUNDING(TO_SHORT_FLOAT, half, ".f16", ANY_GPU)
TO_SHORT_FLOAT(NEAREST, rn, ".rn", bfloat16, ".bf16", 80)
TO_SHORT_FLOAT(TOWARD_ZERO, rz, ".rz", bfloat16, ".bf16", 80)
TO_SHORT_FLOAT(UP, ru, ".rp", bfloat16, ".bf16", 90)
TO_SHORT_FLOAT(DOWN, rd, ".rm", bfloat16, ".bf16", 90)
