/* The functions that MPFR lacks, in its style. Each works in the precision of its result. */
#pragma once

#include <mpfr.h>
#include <stdbool.h>

enum { PRECISION = 160 };

#define N MPFR_RNDN
#define TEMPORARY(name) MPFR_DECL_INIT(name, PRECISION)

static inline void exact_rsqrt(mpfr_t out, mpfr_t x, mpfr_rnd_t mode) {
    mpfr_sqrt(out, x, mode);
    mpfr_ui_div(out, 1, out, mode);
}

/* An inexact sum steps toward the true one, so that it never passes for a tie when it is rounded again. */
static inline void exact_fma(mpfr_t out, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_rnd_t mode) {
    int excess = mpfr_fma(out, x, y, z, mode);
    if (excess) (excess > 0 ? mpfr_nextbelow : mpfr_nextabove)(out);
}

static inline void exact_rcbrt(mpfr_t out, mpfr_t x, mpfr_rnd_t mode) {
    mpfr_cbrt(out, x, mode);
    mpfr_ui_div(out, 1, out, mode);
}

static inline void exact_rhypot(mpfr_t out, mpfr_t x, mpfr_t y, mpfr_rnd_t mode) {
    mpfr_hypot(out, x, y, mode);
    mpfr_ui_div(out, 1, out, mode);
}

static inline void exact_norm3d(mpfr_t out, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_rnd_t mode) {
    mpfr_hypot(out, x, y, mode);
    mpfr_hypot(out, out, z, mode);
}

static inline void exact_rnorm3d(mpfr_t out, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_rnd_t mode) {
    mpfr_hypot(out, x, y, mode);
    exact_rhypot(out, out, z, mode);
}

static inline void exact_norm4d(mpfr_t out, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_t w, mpfr_rnd_t mode) {
    mpfr_hypot(out, x, y, mode);
    exact_norm3d(out, out, z, w, mode);
}

static inline void exact_rnorm4d(mpfr_t out, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_t w, mpfr_rnd_t mode) {
    mpfr_hypot(out, x, y, mode);
    exact_rnorm3d(out, out, z, w, mode);
}

static inline void root_pi(mpfr_t out) {
    mpfr_const_pi(out, N);
    mpfr_sqrt(out, out, N);
}

static inline void exact_erfcx(mpfr_t out, mpfr_t x, mpfr_rnd_t mode) {
    TEMPORARY(factor);
    if (mpfr_cmp_ui(x, 100) > 0) { /* Laplace's continued fraction */
        mpfr_set(out, x, mode);
        for (int k = 30; k > 0; k--) {
            mpfr_d_div(out, k / 2.0, out, mode);
            mpfr_add(out, out, x, mode);
        }
        root_pi(factor);
        mpfr_mul(out, out, factor, mode);
        mpfr_ui_div(out, 1, out, mode);
        return;
    }
    mpfr_sqr(factor, x, mode);
    mpfr_exp(factor, factor, mode);
    mpfr_erfc(out, x, mode);
    mpfr_mul(out, out, factor, mode);
}

static inline void exact_normcdf(mpfr_t out, mpfr_t x, mpfr_rnd_t mode) {
    mpfr_sqrt_ui(out, 2, mode);
    mpfr_div(out, x, out, mode);
    mpfr_neg(out, out, mode);
    mpfr_erfc(out, out, mode);
    mpfr_div_ui(out, out, 2, mode);
}

/* Solves erf(x) = y, or erfc(x) = y if `complement`, by Newton's method from the estimate in `out`. */
static inline void refine_inverse(mpfr_t out, mpfr_t y, bool complement) {
    TEMPORARY(miss);
    TEMPORARY(slope);
    for (int step = 0; step < 2; step++) {
        (complement ? mpfr_erfc : mpfr_erf)(miss, out, N);
        mpfr_sub(miss, miss, y, N);
        mpfr_sqr(slope, out, N);
        mpfr_exp(slope, slope, N);
        mpfr_mul(miss, miss, slope, N);
        root_pi(slope);
        mpfr_mul(miss, miss, slope, N);
        mpfr_div_si(miss, miss, complement ? 2 : -2, N);
        if (!mpfr_zero_p(miss)) mpfr_add(out, out, miss, N);
    }
}

/* The inverses start from the library's own answer: if that is wrong, Newton's method moves away from it. */
static inline void exact_erfinv(mpfr_t out, mpfr_t y, mpfr_rnd_t mode) {
    double value = mpfr_get_d(y, mode);
    if (!(fabs(value) < 1) || value == 0) {
        mpfr_set_d(out, value == 0 ? value : fabs(value) == 1 ? value * INFINITY : NAN, mode);
        return;
    }
    mpfr_set_d(out, fmax(fmin(__heddle_erfinv(value), 30), -30), mode);
    refine_inverse(out, y, false);
}

static inline void exact_erfcinv(mpfr_t out, mpfr_t y, mpfr_rnd_t mode) {
    double value = mpfr_get_d(y, mode);
    if (!(value > 0 && value < 2) || value == 1) {
        mpfr_set_d(out, value == 1 ? 0 : value == 0 ? INFINITY : value == 2 ? -INFINITY : NAN, mode);
        return;
    }
    mpfr_set_d(out, fmax(fmin(__heddle_erfcinv(value), 30), -30), mode);
    refine_inverse(out, y, true);
}

static inline void exact_normcdfinv(mpfr_t out, mpfr_t p, mpfr_rnd_t mode) {
    TEMPORARY(factor);
    mpfr_mul_ui(factor, p, 2, mode);
    exact_erfcinv(out, factor, mode);
    mpfr_sqrt_ui(factor, 2, mode);
    mpfr_mul(out, out, factor, mode);
    if (!mpfr_zero_p(out)) mpfr_neg(out, out, mode);
}

static inline void exact_lgamma(mpfr_t out, mpfr_t x, mpfr_rnd_t mode) {
    int sign;
    mpfr_lgamma(out, &sign, x, mode);
}

/* CUDA has no negative orders. */
static inline void exact_jn(mpfr_t out, int n, mpfr_t x, mpfr_rnd_t mode) {
    if (n < 0) mpfr_set_nan(out);
    else mpfr_jn(out, n, x, mode);
}

static inline void exact_yn(mpfr_t out, int n, mpfr_t x, mpfr_rnd_t mode) {
    if (n < 0) mpfr_set_nan(out);
    else mpfr_yn(out, n, x, mode);
}

/* The power series, whose terms all have one sign. By 800 every type has overflowed. */
static inline void exact_modified_bessel(mpfr_t out, unsigned order, mpfr_t x) {
    double value = mpfr_get_d(x, N);
    TEMPORARY(term);
    TEMPORARY(half);
    mpfr_set_d(half, fabs(value) > 800 ? copysign(800, value) : value, N);
    mpfr_div_ui(half, half, 2, N);
    mpfr_pow_ui(term, half, order, N);
    mpfr_sqr(half, half, N);
    mpfr_set(out, term, N);
    for (unsigned k = 1; k < 40 + fmin(fabs(value), 800); k++) {
        mpfr_mul(term, term, half, N);
        mpfr_div_ui(term, term, k * (k + order), N);
        mpfr_add(out, out, term, N);
    }
}

#define exact_i0(out, x, mode) exact_modified_bessel(out, 0, x)
#define exact_i1(out, x, mode) exact_modified_bessel(out, 1, x)
