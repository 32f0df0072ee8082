/* The CPU's side of the arithmetic intrinsics: the rounding modes against the processor's own, and the fast
 * functions against their documented errors.
 *
 * usage: math_intrinsics [SAMPLES] */
// links: hd_device_math
// flags: -frounding-math
#include "../../devlib/math/library.h"
#include "../conformance/math/bounds.h"
#include "check.h"

#include <fenv.h>
#include <limits.h>
#include <stdlib.h>

static const int environment_modes[] = {
    [NEAREST] = FE_TONEAREST, [TOWARD_ZERO] = FE_TOWARDZERO, [UP] = FE_UPWARD, [DOWN] = FE_DOWNWARD};

static bool same(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* The operands a, b and c are volatile, which keeps `expression` between the two changes of mode. */
#define COMPARE(mode, suffix, modifier, T, name, arguments, expression) \
    { \
        fesetround(environment_modes[mode]); \
        volatile T wanted = (expression); \
        fesetround(FE_TONEAREST); \
        T got = __heddle_##name##_##suffix arguments; \
        CHECK_THAT(same(got, wanted), #name "_" #suffix "(%La, %La, %La) is %La, not %La", (long double)a, \
                   (long double)b, (long double)c, (long double)got, (long double)wanted); \
    }
#define COMPARE_ALL(...) EACH_ROUNDING(COMPARE, __VA_ARGS__)

static long double saturated(long double whole, long double least, long double most, long double for_nan) {
    return isnan(whole) ? for_nan : fminl(fmaxl(whole, least), most);
}

static unsigned short half_bits(_Float16 x) {
    return x == x ? BIT_CAST(unsigned short, _Float16, x) : 0x7fff;
}

/* Rounds to bfloat16's last place in the current mode, by adding a number that has that last place. */
static unsigned short bfloat16_bits(double x) {
    if (isnan(x)) return 0x7fff;
    volatile double shifter = copysign(ldexp(1, (int)fmin(fmax(logb(x), -126), 130) - 7 + 52), x);
    volatile double sum = x + shifter;
    volatile float rounded = (float)copysign(sum - shifter, x);
    return BIT_CAST(uint32_t, float, rounded) >> 16;
}

#define ARITHMETIC(T, prefix, f, fused) \
    COMPARE_ALL(T, prefix##add, (a, b), a + b) \
    COMPARE_ALL(T, prefix##sub, (a, b), a - b) \
    COMPARE_ALL(T, prefix##mul, (a, b), (a * b)) \
    COMPARE_ALL(T, prefix##div, (a, b), a / b) \
    COMPARE_ALL(T, prefix##rcp, (a), 1 / a) \
    COMPARE_ALL(T, prefix##sqrt, (a), sqrt##f(a)) \
    COMPARE_ALL(T, fused, (a, b, c), fma##f(a, b, c)) \
    COMPARE_ALL(int, T##2int, (a), saturated(rintl(a), INT_MIN, INT_MAX, sizeof a == 4 ? 0 : INT_MIN)) \
    COMPARE_ALL(unsigned, T##2uint, (a), saturated(rintl(a), 0, UINT_MAX, sizeof a == 4 ? 0 : 0x1p31)) \
    COMPARE_ALL(long long, T##2ll, (a), saturated(rintl(a), LLONG_MIN, LLONG_MAX, LLONG_MIN)) \
    COMPARE_ALL(unsigned long long, T##2ull, (a), saturated(rintl(a), 0, ULLONG_MAX, 0x1p63)) \
    COMPARE_ALL(unsigned short, T##2half, (a), half_bits((_Float16)a)) \
    COMPARE_ALL(unsigned short, T##2bfloat16, (a), bfloat16_bits(a))

static void check_floats(float x, float y, float z) {
    volatile float a = x, b = y, c = z;
    ARITHMETIC(float, f, f, fmaf)
}

static void check_doubles(double x, double y, double z) {
    volatile double a = x, b = y, c = z;
    ARITHMETIC(double, d, , fma)
    COMPARE_ALL(float, double2float, (a), (float)a)
}

/* Through long double, which holds every integer, so that there is one rounding and a zero stays positive. */
static void check_integers(long long a, unsigned long long b, int c) {
    volatile long double wide[] = {a, b, c, (unsigned)c};
    COMPARE_ALL(float, ll2float, (a), (float)wide[0])
    COMPARE_ALL(double, ll2double, (a), (double)wide[0])
    COMPARE_ALL(float, ull2float, (b), (float)wide[1])
    COMPARE_ALL(double, ull2double, (b), (double)wide[1])
    COMPARE_ALL(float, int2float, (c), (float)wide[2])
    COMPARE_ALL(float, uint2float, (c), (float)wide[3])
    CHECK(__heddle_umul64hi(a, b) == (unsigned __int128)(unsigned long long)a * b >> 64);
    CHECK(__heddle_mul64hi(a, (long long)b) == (__int128)a * (long long)b >> 64);
}

/* Few bits, so that ties and exact results are common; a fifth lie at each end of the range. */
static double sparse_number(bool single) {
    int top = single ? FLT_MAX_EXP : DBL_MAX_EXP, digits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
    const int centres[] = {0, 0, 20, top - 30, -top};
    double mantissa = 1 + (double)(random_bits() % 4) / 4 +
                      ldexp((int)(random_bits() % 5) - 2, -(int)(random_bits() % digits));
    double value = ldexp(random_bits() % 2 ? mantissa : -mantissa,
                         centres[random_bits() % 5] + (int)(random_bits() % 90) - 45);
    return single ? (float)value : value;
}

static double operand(unsigned sample, unsigned position, bool single) {
    unsigned digit = position == 0   ? sample
                     : position == 1 ? sample / SPECIAL_COUNT
                                     : sample / SPECIAL_COUNT / SPECIAL_COUNT;
    if (sample < SPECIAL_COUNT * SPECIAL_COUNT * SPECIAL_COUNT) return special_value(digit, single);
    return random_bits() % 2 ? sparse_number(single) : random_argument(-7e4, 7e4, single);
}

static void check_rounding_modes(unsigned samples) {
    for (unsigned i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT * SPECIAL_COUNT + samples; i++) {
        bool cancels = i > SPECIAL_COUNT * SPECIAL_COUNT * SPECIAL_COUNT && i % 4 == 0;
        float a = (float)operand(i, 0, true), b = (float)operand(i, 1, true);
        check_floats(a, b, cancels ? -a * b : (float)operand(i, 2, true));
        double x = operand(i, 0, false), y = operand(i, 1, false);
        check_doubles(x, y, cancels ? -x * y : operand(i, 2, false));
        uint64_t bits = (i % 2 ? random_bits() : 0) ^ ((random_bits() % 8 - 4) << random_bits() % 64);
        check_integers((long long)bits >> i / 2 % 64, bits >> i / 2 % 64, (int)bits >> i / 2 % 32);
    }
}

#define CHECK_UNITS(name, x, exact, bound) \
    CHECK_THAT(units_apart(__heddle_fast_##name(x), (float)(exact), true) <= (bound), #name "(%a)", x)
#define CHECK_ABSOLUTE(name, x, exact, log2_bound) \
    CHECK_THAT(fabs(__heddle_fast_##name(x) - (exact)) <= exp2(log2_bound), #name "(%a)", x)

static void check_fast_functions(unsigned samples) {
    for (unsigned i = 0; i < samples; i++) {
        float x = (float)(i < SPECIAL_COUNT ? special_value(i, true) : random_argument(-110, 110, true));
        double growth = isfinite(x) ? fabsf(x) : 0;
        CHECK_UNITS(exp2f, x, exp2((double)x), 2);
        CHECK_UNITS(expf, x, exp((double)x), 2 + floor(1.173 * growth));
        CHECK_UNITS(exp10f, x, exp10(x), 2 + floor(2.97 * growth));
        if (!(x >= 0.5 && x <= 2) && !(x < 0)) {
            CHECK_UNITS(log2f, x, log2((double)x), 2);
            CHECK_UNITS(logf, x, log((double)x), 3);
            CHECK_UNITS(log10f, x, log10((double)x), 3);
        }
        CHECK_THAT(!isfinite(x) || (fabsf(__heddle_fast_sinf(x)) <= 1 && fabsf(__heddle_fast_cosf(x)) <= 1),
                   "%a", x);

        float near_one = (float)random_between(0.5, 2), angle = (float)random_between(-M_PI, M_PI);
        CHECK_ABSOLUTE(log2f, near_one, log2((double)near_one), -22);
        CHECK_ABSOLUTE(logf, near_one, log((double)near_one), -21.41);
        CHECK_ABSOLUTE(log10f, near_one, log10((double)near_one), -24);
        CHECK_ABSOLUTE(sinf, angle, sin((double)angle), -21.41);
        CHECK_ABSOLUTE(cosf, angle, cos((double)angle), -21.19);
    }
    CHECK(__heddle_fast_fdividef(1, 0x1.8p126f) == 0 && isnan(__heddle_fast_fdividef(INFINITY, 0x1.8p126f)));
    CHECK(__heddle_fast_powf(2, 10) == 1024 && isnan(__heddle_fast_logf(-1)));
}

/* Other binades differ only by a power of four. */
static void check_every_inverse_root(void) {
    for (uint32_t bits = 0x3f800000; bits < 0x40800000; bits++) {
        float x = BIT_CAST(float, uint32_t, bits);
        CHECK_THAT(__heddle_frsqrt_rn(x) == (float)(1 / sqrtl(x)), "frsqrt_rn(%a)", x);
    }
}

/* The exact functions whose results are not just one number. */
#define CHECK_PARTS(T, f, x, y) \
    { \
        int got_int = 0, wanted_int = 0; \
        T got_whole, wanted_whole; \
        bool good = same(__heddle_frexp##f(x, &got_int), frexp##f(x, &wanted_int)) && got_int == wanted_int; \
        good &= same(__heddle_modf##f(x, &got_whole), modf##f(x, &wanted_whole)) && \
                same(got_whole, wanted_whole); \
        good &= same(__heddle_remquo##f(x, y, &got_int), remquo##f(x, y, &wanted_int)); \
        good &= isnan(remainder##f(x, y)) || got_int % 8 == wanted_int % 8; \
        good &= \
            same(__heddle_nextafter##f(x, y), nextafter##f(x, y)) && same(__heddle_logb##f(x), logb##f(x)); \
        good &= isnan(x) ? __heddle_ilogb##f(x) == INT_MIN : __heddle_ilogb##f(x) == ilogb##f(x); \
        good &= !(fabs##f(x) < 0x1p63) || \
                (__heddle_llround##f(x) == llround##f(x) && __heddle_lrint##f(x) == lrint##f(x)); \
        good &= same(__heddle_scalbln##f(x, LONG_MIN), scalbln##f(x, LONG_MIN)); \
        good &= same(__heddle_ldexp##f(x, INT_MAX), ldexp##f(x, INT_MAX)); \
        CHECK_THAT(good, "an exact function of the " #T "s %a and %a", x, y); \
    }

static void check_exact_functions(unsigned samples) {
    for (unsigned i = 0; i < samples; i++) {
        Arguments narrow = make_arguments(i, -100, 100, RELATIVE, true);
        Arguments wide = make_arguments(i, -100, 100, RELATIVE, false);
        CHECK_PARTS(float, f, (float)narrow.x, (float)narrow.y)
        CHECK_PARTS(double, , wide.x, wide.y)
    }
}

int main(int count, char **words) {
    unsigned samples = count > 1 ? (unsigned)strtoul(words[1], NULL, 10) : 20000;
    check_rounding_modes(samples);
    check_fast_functions(samples);
    check_every_inverse_root();
    check_exact_functions(samples);
    return check_finish();
}
