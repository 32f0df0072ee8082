/* The gamma function and its logarithm. The float versions round the double ones.
 *
 * A small argument is stepped by whole numbers to 2 + f, where one polynomial gives the logarithm; the steps'
 * product is kept in extended precision, so that factorials are exact and the zeros at 1 and 2 lose nothing.
 * A large one takes Stirling's series, through the reflection formula if it is negative (DLMF 5.5, 5.11). */
#define DOUBLE 1
#include "kernels.h"

#include "coefficients/special.h"

enum { STIRLING_FROM = 24 };

POLYNOMIAL(stirling_series, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188)

/* gamma(x) is e^logarithm times the product, or over it if x rounds to less than 2. */
typedef struct {
    Pair logarithm, product;
    bool divides;
} Stepped;

static inline Stepped step_to_two(real x) {
    real whole = rint(x), f = x - whole;
    Pair slope = ordered_sum(LGAMMA_SLOPE.high, fma(f, lgamma_tail(f), LGAMMA_SLOPE.low));
    Stepped stepped = {pair_times(slope, f), {1, 0}, whole < 2};
    int first = stepped.divides ? (int)whole : 2, end = stepped.divides ? 2 : (int)whole;
    for (int k = first; k < end; k++) stepped.product = pair_multiply(stepped.product, exact_sum(k, f));
    return stepped;
}

static inline Pair stirling(real x) {
    Pair logarithm = log_extended(x);
    Pair sum = pair_add(pair_multiply(logarithm, ordered_sum(x, -0.5)), (Pair){-x, 0});
    return pair_normalize(
        pair_add(pair_add(sum, LN_ROOT_TWO_PI), (Pair){0, stirling_series(1 / (x * x)) / x}));
}

/* gamma(x) gamma(-x) */
static inline real reflection(real x) { return -PI.high / (x * __heddle_sinpi(x)); }

static inline bool is_pole(real x) { return x <= 0 && rint(x) == x; }

double __heddle_tgamma(double x) {
    if (is_pole(x) || is_nan(x)) return x == 0 ? 1 / x : NAN;
    if (fabs(x) < 0x1p-60) return 1 / x;
    if (fabs(x) < STIRLING_FROM) {
        Stepped stepped = step_to_two(x);
        Pair start = {exp_times(stepped.logarithm, 1), 0};
        return stepped.divides ? pair_quotient(start, stepped.product)
                               : pair_value(pair_multiply(start, stepped.product));
    }
    Pair logarithm = stirling(at_most(fabs(x), 250));
    return exp_times(pair_select(x < 0, pair_negate(logarithm), logarithm), x < 0 ? reflection(x) : 1);
}

double __heddle_lgamma(double x) {
    if (is_pole(x) || !is_finite(x)) return is_nan(x) ? x : INFINITY;
    if (fabs(x) < STIRLING_FROM) {
        Stepped stepped = step_to_two(x);
        Pair steps = log_extended(fabs(stepped.product.high));
        steps.low += stepped.product.low / stepped.product.high;
        return pair_value(
            pair_add(stepped.logarithm, pair_select(stepped.divides, pair_negate(steps), steps)));
    }
    if (x > 0x1p1000) return x * (__heddle_log(x) - 1);
    Pair logarithm = stirling(fabs(x));
    return x > 0 ? logarithm.high : (__heddle_log(fabs(reflection(x))) - logarithm.low) - logarithm.high;
}

float __heddle_tgammaf(float x) { return (float)__heddle_tgamma(x); }
float __heddle_lgammaf(float x) { return (float)__heddle_lgamma(x); }
