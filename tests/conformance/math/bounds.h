/* The math library's error bounds, which are those of the CUDA programming guide, and inputs to try them on.
 * Both the native test against MPFR and the test of compiled kernels read them here. C and C++. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Where a function crosses zero, its bound is on the absolute error instead. */
typedef enum { RELATIVE, BESSEL, BESSEL_ORDER, LOG_GAMMA } Rule;

/* X(name, arguments, units from the correctly rounded float, the same for double, rule, the interval where
 * most happens, the reference in MPFR) */
// clang-format off
#define MATH_BOUNDS(X) \
    X(sqrt,          (x),          0,  0, RELATIVE,       0,    4, mpfr_sqrt) \
    X(rsqrt,         (x),          2,  1, RELATIVE,       0,    4, exact_rsqrt) \
    X(cbrt,          (x),          1,  1, RELATIVE,      -8,    8, mpfr_cbrt) \
    X(rcbrt,         (x),          1,  1, RELATIVE,      -8,    8, exact_rcbrt) \
    X(hypot,         (x, y),       3,  2, RELATIVE,      -4,    4, mpfr_hypot) \
    X(rhypot,        (x, y),       2,  1, RELATIVE,      -4,    4, exact_rhypot) \
    X(norm3d,        (x, y, z),    3,  2, RELATIVE,      -4,    4, exact_norm3d) \
    X(rnorm3d,       (x, y, z),    2,  1, RELATIVE,      -4,    4, exact_rnorm3d) \
    X(norm4d,        (x, y, z, w), 3,  2, RELATIVE,      -4,    4, exact_norm4d) \
    X(rnorm4d,       (x, y, z, w), 2,  1, RELATIVE,      -4,    4, exact_rnorm4d) \
    X(exp,           (x),          2,  1, RELATIVE,    -750,  750, mpfr_exp) \
    X(exp2,          (x),          2,  1, RELATIVE,   -1080, 1080, mpfr_exp2) \
    X(exp10,         (x),          2,  1, RELATIVE,    -330,  330, mpfr_exp10) \
    X(expm1,         (x),          1,  1, RELATIVE,     -60,  120, mpfr_expm1) \
    X(log,           (x),          1,  1, RELATIVE,       0,    3, mpfr_log) \
    X(log2,          (x),          1,  1, RELATIVE,       0,    3, mpfr_log2) \
    X(log10,         (x),          2,  1, RELATIVE,       0,    3, mpfr_log10) \
    X(log1p,         (x),          1,  1, RELATIVE,      -1,    2, mpfr_log1p) \
    X(pow,           (x, y),       4,  2, RELATIVE,     -40,   40, mpfr_pow) \
    X(sin,           (x),          2,  2, RELATIVE,    -100,  100, mpfr_sin) \
    X(cos,           (x),          2,  2, RELATIVE,    -100,  100, mpfr_cos) \
    X(tan,           (x),          4,  2, RELATIVE,    -100,  100, mpfr_tan) \
    X(sinpi,         (x),          1,  2, RELATIVE,      -4,    4, mpfr_sinpi) \
    X(cospi,         (x),          1,  2, RELATIVE,      -4,    4, mpfr_cospi) \
    X(asin,          (x),          2,  2, RELATIVE,      -1,    1, mpfr_asin) \
    X(acos,          (x),          2,  2, RELATIVE,      -1,    1, mpfr_acos) \
    X(atan,          (x),          2,  2, RELATIVE,      -3,    3, mpfr_atan) \
    X(atan2,         (x, y),       3,  2, RELATIVE,      -3,    3, mpfr_atan2) \
    X(sinh,          (x),          3,  2, RELATIVE,    -720,  720, mpfr_sinh) \
    X(cosh,          (x),          2,  1, RELATIVE,    -720,  720, mpfr_cosh) \
    X(tanh,          (x),          2,  1, RELATIVE,     -20,   20, mpfr_tanh) \
    X(asinh,         (x),          3,  2, RELATIVE,      -4,    4, mpfr_asinh) \
    X(acosh,         (x),          4,  2, RELATIVE,       1,    4, mpfr_acosh) \
    X(atanh,         (x),          3,  2, RELATIVE,      -1,    1, mpfr_atanh) \
    X(erf,           (x),          2,  2, RELATIVE,      -6,    6, mpfr_erf) \
    X(erfc,          (x),          4,  5, RELATIVE,      -6,   28, mpfr_erfc) \
    X(erfcx,         (x),          4,  4, RELATIVE,     -28,   28, exact_erfcx) \
    X(erfinv,        (x),          2,  5, RELATIVE,      -1,    1, exact_erfinv) \
    X(erfcinv,       (x),          4,  6, RELATIVE,       0,    2, exact_erfcinv) \
    X(normcdf,       (x),          5,  5, RELATIVE,     -40,   10, exact_normcdf) \
    X(normcdfinv,    (x),          5,  8, RELATIVE,       0,    1, exact_normcdfinv) \
    X(lgamma,        (x),          6,  4, LOG_GAMMA,    -40,   40, exact_lgamma) \
    X(tgamma,        (x),          5, 10, RELATIVE,    -190,  180, mpfr_gamma) \
    X(j0,            (x),          9,  7, BESSEL,       -12,   12, mpfr_j0) \
    X(j1,            (x),          9,  7, BESSEL,       -12,   12, mpfr_j1) \
    X(jn,            (n, x),       9, 32, BESSEL_ORDER, -200, 200, exact_jn) \
    X(y0,            (x),          9,  7, BESSEL,         0,   12, mpfr_y0) \
    X(y1,            (x),          9,  7, BESSEL,         0,   12, mpfr_y1) \
    X(yn,            (n, x),       2, 64, BESSEL_ORDER,   0,  200, exact_yn) \
    X(cyl_bessel_i0, (x),          6,  6, RELATIVE,     -30,  720, exact_i0) \
    X(cyl_bessel_i1, (x),          6,  6, RELATIVE,     -30,  720, exact_i1) \
    X(fma,           (x, y, z),    0,  0, RELATIVE,      -4,    4, exact_fma) \
    X(fmod,          (x, y),       0,  0, RELATIVE,    -100,  100, mpfr_fmod) \
    X(remainder,     (x, y),       0,  0, RELATIVE,    -100,  100, mpfr_remainder) \
    X(fdim,          (x, y),       0,  0, RELATIVE,      -4,    4, mpfr_dim) \
    X(ldexp,         (x, n),       0,  0, RELATIVE,      -4,    4, mpfr_mul_2si) \
    X(ceil,          (x),          0,  0, RELATIVE,    -100,  100, mpfr_rint_ceil) \
    X(floor,         (x),          0,  0, RELATIVE,    -100,  100, mpfr_rint_floor) \
    X(trunc,         (x),          0,  0, RELATIVE,    -100,  100, mpfr_rint_trunc) \
    X(round,         (x),          0,  0, RELATIVE,    -100,  100, mpfr_rint_round) \
    X(rint,          (x),          0,  0, RELATIVE,    -100,  100, mpfr_rint)
// clang-format on

/* The absolute error that is good enough at x, whatever it is in units. */
static inline double absolute_bound(Rule rule, bool single, double x) {
    double bessel = single ? 2.2e-6 : 5e-12;
    if (rule == BESSEL) return fabs(x) >= 8 ? bessel : 0;
    if (rule == BESSEL_ORDER) return bessel;
    return rule == LOG_GAMMA && x > -23.0001 && x < -2.2637 ? 1e-15 : 0;
}

/* How many steps lie between two numbers of the type. Zeros of different signs are far apart, and so are
 * an infinity or a NaN and anything else. */
static inline double units_apart(double a, double b, bool single) {
    if (isnan(a) || isnan(b)) return isnan(a) && isnan(b) ? 0 : INFINITY;
    if (!signbit(a) != !signbit(b)) return INFINITY;
    float narrow[2] = {(float)a, (float)b};
    double wide[2] = {a, b};
    int32_t narrow_bits[2];
    int64_t wide_bits[2];
    memcpy(narrow_bits, narrow, sizeof narrow);
    memcpy(wide_bits, wide, sizeof wide);
    return fabs(single ? (double)(narrow_bits[0] - narrow_bits[1]) : (double)(wide_bits[0] - wide_bits[1]));
}

static inline uint64_t random_bits(void) {
    static uint64_t state = 0x853c49e6748fea9b;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static inline double random_between(double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits() >> 11), -53);
}

/* Any bit pattern of the type. */
static inline double random_pattern(bool single) {
    uint64_t bits = random_bits();
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return single ? narrow : wide;
}

enum { SPECIAL_COUNT = 24 };

static inline double special_value(unsigned index, bool single) {
    double least = single ? FLT_MIN * FLT_EPSILON : DBL_MIN * DBL_EPSILON;
    const double sizes[SPECIAL_COUNT / 2] = {0,
                                             1,
                                             2,
                                             3,
                                             0.5,
                                             2.5,
                                             10,
                                             INFINITY,
                                             NAN,
                                             least,
                                             single ? FLT_MIN : DBL_MIN,
                                             single ? FLT_MAX : DBL_MAX};
    return index % 2 ? -sizes[index / 2 % (SPECIAL_COUNT / 2)] : sizes[index / 2 % (SPECIAL_COUNT / 2)];
}

/* A number of the type: from the interval, from anywhere, or close to where algorithms tend to fail. */
static inline double random_argument(double low, double high, bool single) {
    static const double bessel_zeros[] = {2.404825557695773, 5.520078110286311, 3.831705970207512,
                                          7.015586669815619, 0.893576966279168, 3.957678419314858,
                                          7.086051060301773, 2.197141326031017, 5.429681040794135};
    int closeness = (int)(random_bits() % (single ? 26 : 55));
    double nearly = 1 + ldexp(random_between(-1, 1), -closeness);
    double value = random_between(low, high);
    switch (random_bits() % 10) {
    case 0: value = random_pattern(single); break;
    case 1: value = ldexp(value, (int)(random_bits() % 100) - 50); break;
    case 2: value = ldexp(value, -(int)(random_bits() % 12)); break;
    case 3: value = rint(2 * value) / 2 * nearly; break;
    case 4: value = rint(ldexp(value, (int)(random_bits() % 40))) * M_PI_2; break;
    case 5: value = bessel_zeros[random_bits() % 9] * nearly; break;
    case 6: value = random_between(fmax(low, -2), fmin(high, 2)); break;
    }
    return single ? (float)value : value;
}

typedef struct {
    double x, y, z, w;
    int n;
} Arguments;

/* The first SPECIAL_COUNT^2 are all pairs of special values. */
static inline Arguments make_arguments(unsigned index, double low, double high, Rule rule, bool single) {
    double values[4];
    for (unsigned k = 0; k < 4; k++) {
        unsigned special = k == 0 ? index : index / SPECIAL_COUNT + (k - 1) * (index % 5);
        values[k] = index < SPECIAL_COUNT * SPECIAL_COUNT ? special_value(special, single)
                                                          : random_argument(low, high, single);
    }
    int reach = single ? 300 : 2200;
    int n = rule == BESSEL_ORDER ? (int)(random_bits() % (index % 2 ? 130 : 8)) - 1
                                 : (int)(random_bits() % (2 * reach)) - reach;
    Arguments arguments = {values[0], values[1], values[2], values[3], n};
    return arguments;
}
