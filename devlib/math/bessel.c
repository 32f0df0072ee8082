/* Bessel functions. The float versions round the double ones.
 *
 * Below 8, J and Y of orders 0 and 1 are pieces that each have the nearest zero as a factor; from 8 on they
 * take Hankel's form (DLMF 10.17). Higher orders follow by the recurrence, in the direction in which it is
 * stable. */
#define DOUBLE 1
#include "kernels.h"

#include "coefficients/special.h"

/* sqrt(2 / (pi x)) (P cos(w) - Q sin(w)), where w = x - pi / 4 - quarter_turns pi / 2. */
static inline real hankel(int order, int quarter_turns, real x) {
    real inverse = 1 / x, square = inverse * inverse, sine, cosine;
    real p = order ? p1_large(square) : p0_large(square);
    real q = (order ? q1_large(square) : q0_large(square)) * inverse;
    __heddle_sincos(x, &sine, &cosine);
    real sum = sine + cosine, difference = sine - cosine;
    real wave = quarter_turns == 1 ? fma(p, difference, q * sum) : fma(p, sum, -q * difference);
    return x == INFINITY ? 0 : (quarter_turns == 2 ? -wave : wave) * INVERSE_ROOT_PI / sqrt(x);
}

double __heddle_j0(double x) {
    x = fabs(x);
    if (x < 1.25) return j0_small(x * x);
    if (x < 4) return j0_first(x);
    if (x < 7) return j0_second(x);
    return x < 8 ? j0_third(x) : hankel(0, 0, x);
}

static inline real j1_positive(real x) {
    if (x < 1.25) return x * j1_small(x * x);
    if (x < 3) return j1_first(x);
    if (x < 5.5) return j1_second(x);
    return x < 8 ? j1_third(x) : hankel(1, 1, x);
}

double __heddle_j1(double x) { return j1_positive(fabs(x)) * copysign(1, x); }

double __heddle_y0(double x) {
    if (x < 0.625) return fma(TWO_OVER_PI * __heddle_log(x), j0_small(x * x), y0_small(x * x));
    if (x < 2.375) return y0_first(x);
    if (x < 5.5) return y0_second(x);
    return x < 8 ? y0_third(x) : hankel(0, 1, x);
}

double __heddle_y1(double x) {
    if (x <= 0) return x == 0 ? -INFINITY : NAN;
    if (x < 1.25)
        return fma(x, fma(TWO_OVER_PI * __heddle_log(x), j1_small(x * x), y1_small(x * x)), -TWO_OVER_PI / x);
    if (x < 3.75) return y1_first(x);
    if (x < 6.75) return y1_second(x);
    return x < 8 ? y1_third(x) : hankel(1, 2, x);
}

/* The function of order n, from those of orders 0 and 1. It stops at an overflow. */
static inline real recur_upward(int n, real x, real previous, real current) {
    for (int k = 1; k < n && is_finite(current); k++) {
        real next = fma(2.0 * k / x, current, -previous);
        previous = current;
        current = next;
    }
    return n == 0 ? previous : current;
}

/* J(n) / J(from) for from >= x - 1: the product of the ratios of neighbours, each a continued fraction. */
static inline real j_ratio(int n, int from, real x) {
    real ratio = 0, product = 1;
    for (int64_t k = n + 20 + (int64_t)sqrt(160.0 * n); k > from && product != 0; k--) {
        ratio = x / fma(-x, ratio, 2.0 * (double)k);
        product = k <= n ? product * ratio : product;
    }
    return product;
}

double __heddle_jn(int n, double x) {
    if (n < 0 || is_nan(x)) return NAN;
    real size = fabs(x);
    int stable = size < n ? (int)size : n;
    real result = recur_upward(stable, size, __heddle_j0(size), j1_positive(size));
    if (stable < n) result *= j_ratio(n, stable, size);
    return n % 2 ? result * copysign(1, x) : result;
}

double __heddle_yn(int n, double x) {
    return n < 0 ? NAN : recur_upward(n, x, __heddle_y0(x), __heddle_y1(x));
}

/* I(x) for x >= 0. */
static inline real modified(int order, real x) {
    if (x < 8) {
        /* The second step makes up for the rounding of x^2, with a rough logarithmic derivative. */
        Pair square = exact_product(x, x);
        real series = order ? x * i1_small(square.high) : i0_small(square.high);
        return fma(series, square.low / fma(x, 2, order ? 5 : 2.5), series);
    }
    x = at_most(x, 750);
    real mapped = 16 / x - 1;
    return exp_times((Pair){x, 0}, (order ? i1_large(mapped) : i0_large(mapped)) / sqrt(x));
}

double __heddle_cyl_bessel_i0(double x) { return modified(0, fabs(x)); }
double __heddle_cyl_bessel_i1(double x) { return copysign(modified(1, fabs(x)), x); }

float __heddle_j0f(float x) { return (float)__heddle_j0(x); }
float __heddle_j1f(float x) { return (float)__heddle_j1(x); }
float __heddle_y0f(float x) { return (float)__heddle_y0(x); }
float __heddle_y1f(float x) { return (float)__heddle_y1(x); }
float __heddle_jnf(int n, float x) { return (float)__heddle_jn(n, x); }
float __heddle_ynf(int n, float x) { return (float)__heddle_yn(n, x); }
float __heddle_cyl_bessel_i0f(float x) { return (float)__heddle_cyl_bessel_i0(x); }
float __heddle_cyl_bessel_i1f(float x) { return (float)__heddle_cyl_bessel_i1(x); }
