/* Square and cube roots, and Euclidean norms. */
#pragma once

#include "../kernels.h"

real API(sqrt)(real x) { return sqrt(x); }

real API(rsqrt)(real x) {
#if DOUBLE
    /* Halving the exponent field guesses within 3.5%; two cubic steps and a quadratic one finish. This is
     * quicker than a root and a division on every device. */
    bool tiny = x < 0x1p-900;
    real v = tiny ? x * 0x1p200 : x, y = from_bits(0x5fe6eb50c7b537a9 - (bits_of(v) >> 1));
    UNROLLED for (int step = 0; step < 2; step++) {
        real miss = fma(-v * y, y, 1);
        y = fma(y * miss, fma(miss, 0.375f, 0.5f), y);
    }
    y = fma(0.5f * y, fma(-v * y, y, 1), y);
    y = x == INFINITY ? 0 : tiny ? y * 0x1p100 : y;
    return x > 0 ? y : x == 0 ? copysign(INFINITY, x) : NAN;
#else
    return __heddle_rsqrt_approx(x);
#endif
}

/* |x| = value 2^(3 exponent), with the value's inverse cube root to more than half the precision. */
typedef struct {
    real value, inverse;
    int exponent;
} CubeRoot;

static inline CubeRoot estimate_cube_root(real x) {
    Split parts = split_from(fabs(x), ROOT_HALF);
    unsigned positive = (unsigned)(parts.exponent + 3 * BIAS), third = positive * 21846 >> 16;
    unsigned left = positive - 3 * third;
    real value = parts.mantissa * power_of_two((int)left);
    real inverse = rcbrt_estimate(parts.mantissa - 1) * (left == 0 ? 1 : left == 1 ? RCBRT_2 : RCBRT_4);
    if (DOUBLE) inverse = fma(inverse * THIRD, fma(-value * inverse, inverse * inverse, 1), inverse);
    return (CubeRoot){value, inverse, (int)third - BIAS};
}

real API(cbrt)(real x) {
    CubeRoot estimate = estimate_cube_root(x);
    real inverse_square = estimate.inverse * estimate.inverse, root = estimate.value * inverse_square;
    Pair square = exact_product(root, root);
    real miss = fma(-square.low, root, fma(-square.high, root, estimate.value));
    root = fma(miss, inverse_square * THIRD, root);
    return is_regular(x) ? copysign(root * power_of_two(estimate.exponent), x) : x;
}

real API(rcbrt)(real x) {
    CubeRoot estimate = estimate_cube_root(x);
    real y = estimate.inverse;
    Pair one = pair_multiply(exact_product(y, y), exact_product(y, estimate.value));
    y = fma(y * THIRD, (1 - one.high) - one.low, y);
    real special = x == 0 ? INFINITY : is_nan(x) ? x : 0;
    return copysign(is_regular(x) ? y * power_of_two(-estimate.exponent) : special, x);
}

/* A sum of squares of numbers that are scaled so that the largest is near 1. An infinity outweighs a NaN. */
typedef struct {
    real largest, up, down;
    Pair sum;
} Squares;

static inline Squares start_squares(real largest) {
    real limited = at_least(at_most(largest, power_of_two(BIAS - 1)), SMALLEST_NORMAL);
    Bits up = bits_of(limited) & ~FRACTION_MASK;
    return (Squares){largest, from_bits(up), from_bits(2 * bits_of(1) - up), {0, 0}};
}

static inline Squares add_square(Squares squares, real x) {
    squares.sum = pair_add(squares.sum, exact_product(x * squares.down, x * squares.down));
    return squares;
}

static inline real root_of(Squares squares) {
    return squares.largest == INFINITY ? INFINITY : sqrt(pair_value(squares.sum)) * squares.up;
}

static inline real inverse_root_of(Squares squares) {
    real y = 1 / sqrt(squares.sum.high);
    Pair one = pair_multiply(exact_product(y, y), squares.sum);
    y = fma(0.5f * y, (1 - one.high) - one.low, y) * squares.down;
    return squares.largest == INFINITY ? 0 : squares.sum.high == 0 ? INFINITY : y;
}

static inline Squares two_squares(real a, real b, real others) {
    return add_square(add_square(start_squares(fmax(fmax(fabs(a), fabs(b)), others)), a), b);
}

static inline Squares three_squares(real a, real b, real c, real others) {
    return add_square(two_squares(a, b, fmax(fabs(c), others)), c);
}

static inline Squares many_squares(int count, const real *values) {
    real largest = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, fabs(values[i]));
    Squares squares = start_squares(largest);
    for (int i = 0; i < count; i++) squares = add_square(squares, values[i]);
    return squares;
}

real API(hypot)(real a, real b) {
    Squares squares = start_squares(fmax(fabs(a), fabs(b)));
    a *= squares.down;
    b *= squares.down;
    squares.sum = (Pair){fma(a, a, b * b), -0.0f};
    return root_of(squares);
}

/* fmax ignores the NaN that stands for "no others". */
real API(rhypot)(real a, real b) { return inverse_root_of(two_squares(a, b, NAN)); }
real API(norm3d)(real a, real b, real c) { return root_of(three_squares(a, b, c, NAN)); }
real API(rnorm3d)(real a, real b, real c) { return inverse_root_of(three_squares(a, b, c, NAN)); }
real API(norm)(int count, const real *values) { return root_of(many_squares(count, values)); }
real API(rnorm)(int count, const real *values) { return inverse_root_of(many_squares(count, values)); }

real API(norm4d)(real a, real b, real c, real d) {
    return root_of(add_square(three_squares(a, b, c, fabs(d)), d));
}

real API(rnorm4d)(real a, real b, real c, real d) {
    return inverse_root_of(add_square(three_squares(a, b, c, fabs(d)), d));
}
