/* Arithmetic in the four rounding modes.
 *
 * A GPU has an instruction for each. A CPU rounds to nearest, finds the sign of that result's error exactly,
 * and steps to a neighbour if the mode asks for it; the floating-point environment is never touched. Errors
 * are computed on mantissas near 1, where they cannot underflow. An error of NaN counts as none. */
#pragma once

#include "../real.h"

static inline real redirect(Rounding mode, real nearest, real error) {
    return from_bits(bits_of(nearest) +
                     (Bits)rounding_step(mode, is_negative(nearest), error > 0, error < 0));
}

static inline real rounded_add(Rounding mode, real a, real b) {
    Pair sum = fabs(a) > fabs(b) ? ordered_sum(a, b) : ordered_sum(b, a);
    /* Rounding down is the one mode in which x - x is -0. */
    bool negative_zero = mode == DOWN && sum.high == 0 && (is_negative(a) || is_negative(b));
    return negative_zero ? -0.0f : redirect(mode, sum.high, sum.low);
}

static inline real rounded_sub(Rounding mode, real a, real b) { return rounded_add(mode, a, -b); }

static inline real rounded_mul(Rounding mode, real a, real b) {
    Split x = split(a), y = split(b);
    real error = fma(x.mantissa, y.mantissa, -API(ldexp)(a * b, -x.exponent - y.exponent));
    return redirect(mode, a * b, is_regular(a) && is_regular(b) ? error : 0);
}

static inline real rounded_div(Rounding mode, real a, real b) {
    Split x = split(a), y = split(b);
    real error = fma(-API(ldexp)(a / b, y.exponent - x.exponent), y.mantissa, x.mantissa) * y.mantissa;
    return redirect(mode, a / b, is_regular(a) && is_regular(b) ? error : 0);
}

static inline real rounded_rcp(Rounding mode, real a) { return rounded_div(mode, 1, a); }

static inline real rounded_sqrt(Rounding mode, real a) {
    real factor = a < 1 ? power_of_two(FRACTION_BITS + 8) : 1, root = sqrt(a) * factor;
    return redirect(mode, sqrt(a), fma(-root, root, a * factor * factor));
}

/* The sign of a b + c - nearest (Boldo and Muller, "Exact and approximated error of the FMA", 2011), for a
 * product that is finite and not zero. A term that is far below the other matters only by its sign. */
static inline real fma_error(real a, real b, real c, real nearest) {
    enum { FAR = 2 * FRACTION_BITS + 8 };
    Split x = split(a), y = split(b), z = split(c);
    int exponent = x.exponent + y.exponent, lead = z.exponent - exponent;
    Pair product = exact_product(x.mantissa, y.mantissa);
    real addend = c == 0 ? 0 : scale(z.mantissa, lead < -FAR ? -FAR : lead);
    Pair lower = exact_sum(addend, product.low), upper = exact_sum(product.high, lower.high);
    real error = ((upper.high - API(ldexp)(nearest, -exponent)) + upper.low) + lower.low;
    return c != 0 && lead > FAR ? product.high : error;
}

static inline real rounded_fma(Rounding mode, real a, real b, real c) {
    real nearest = fma(a, b, c);
    real error = is_regular(a) && is_regular(b) && is_finite(c) ? fma_error(a, b, c, nearest) : 0;
    if (mode == DOWN && nearest == 0 && error == 0) return -fma(-a, b, -c);
    return redirect(mode, nearest, error);
}

#define REGISTER BY_TYPE("f", "d")
#define PTX_TYPE BY_TYPE(".f32", ".f64")

#define DEFINE_UNARY(mode, suffix, modifier, name) \
    real BY_TYPE(__heddle_f##name##_##suffix, __heddle_d##name##_##suffix)(real a) { \
        RETURN_ON_GPU(ANY_GPU, real, REGISTER, #name modifier PTX_TYPE " %0, %1;", REGISTER(a)); \
        return rounded_##name(mode, a); \
    }

#define DEFINE_BINARY(mode, suffix, modifier, name) \
    real BY_TYPE(__heddle_f##name##_##suffix, __heddle_d##name##_##suffix)(real a, real b) { \
        RETURN_ON_GPU(ANY_GPU, real, REGISTER, #name modifier PTX_TYPE " %0, %1, %2;", REGISTER(a), \
                      REGISTER(b)); \
        return rounded_##name(mode, a, b); \
    }

#define DEFINE_TERNARY(mode, suffix, modifier, name) \
    real BY_TYPE(__heddle_##name##f_##suffix, __heddle_##name##_##suffix)(real a, real b, real c) { \
        RETURN_ON_GPU(ANY_GPU, real, REGISTER, #name modifier PTX_TYPE " %0, %1, %2, %3;", REGISTER(a), \
                      REGISTER(b), REGISTER(c)); \
        return rounded_##name(mode, a, b, c); \
    }

EACH_ROUNDING(DEFINE_BINARY, add)
EACH_ROUNDING(DEFINE_BINARY, sub)
EACH_ROUNDING(DEFINE_BINARY, mul)
EACH_ROUNDING(DEFINE_BINARY, div)
EACH_ROUNDING(DEFINE_UNARY, rcp)
EACH_ROUNDING(DEFINE_UNARY, sqrt)
EACH_ROUNDING(DEFINE_TERNARY, fma)
