/* Reduces a huge angle exactly (Payne and Hanek, "Radian reduction for trigonometric functions", 1983).
 *
 * With x = m 2^e for an integer m, the early bits of 2 / pi add only whole turns to x 2 / pi and the late
 * ones nothing that shows, so a window of 192 is multiplied by m. No double is within 2^-62 of a quarter
 * turn. */
#define DOUBLE 1
#include "real.h"

#include "coefficients/special.h"

static const uint64_t two_over_pi[] = {TWO_OVER_PI_WORDS};

static uint64_t window(unsigned first_bit) {
    unsigned word = first_bit / 64, shift = first_bit % 64;
    return two_over_pi[word] << shift | two_over_pi[word + 1] >> 1 >> (63 - shift);
}

__attribute__((noinline)) HdReducedAngle __heddle_reduce_huge_angle(double x) {
    if (!(fabs(x) >= 1 && is_finite(x))) return (HdReducedAngle){NAN, NAN, 0};
    uint64_t m = (bits_of(x) & FRACTION_MASK) | (FRACTION_MASK + 1);
    unsigned first_bit = (unsigned)(bits_of(fabs(x)) >> FRACTION_BITS) - (BIAS + FRACTION_BITS) + 64 - 2;

    /* high:low counts quarter turns, with two bits before the point. */
    uint64_t middle = window(first_bit + 64), carried = __heddle_umul64hi(m, window(first_bit + 128));
    uint64_t low = m * middle + carried;
    uint64_t high = m * window(first_bit) + __heddle_umul64hi(m, middle) + (low < carried);

    /* Read as signed, the fraction is the distance to the nearest quarter turn. */
    unsigned quadrant = (unsigned)((high + (1ull << 61)) >> 62);
    Pair turns = exact_sum((int32_t)(high >> 30) * 0x1p-32, (int32_t)(high & 0x3fffffff) * 0x1p-62);
    turns = pair_add(turns, exact_sum((uint32_t)(low >> 32) * 0x1p-94, (uint32_t)low * 0x1p-126));
    Pair rest = pair_normalize(pair_multiply(pair_normalize(turns), HALF_PI));
    if (x < 0) return (HdReducedAngle){-rest.high, -rest.low, -quadrant};
    return (HdReducedAngle){rest.high, rest.low, quadrant};
}
