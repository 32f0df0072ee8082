/* The routines that compiled code calls to multiply and divide complex numbers, with the infinities of C11's
 * annex G. */
#pragma once

#include "roots.h"

typedef BY_TYPE(float, double) _Complex Complex;

#define MULTIPLY BY_TYPE(__heddle___mulsc3, __heddle___muldc3)
#define DIVIDE BY_TYPE(__heddle___divsc3, __heddle___divdc3)

Complex MULTIPLY(real a, real b, real c, real d);
Complex DIVIDE(real a, real b, real c, real d);

static inline bool is_infinite(real re, real im) { return fabs(re) == INFINITY || fabs(im) == INFINITY; }

/* One part of a number whose direction alone matters, if the number is infinite. */
static inline real direction(real part, bool infinite) {
    return infinite || is_nan(part) ? copysign(fabs(part) == INFINITY ? 1 : 0, part) : part;
}

Complex MULTIPLY(real a, real b, real c, real d) {
    real re = a * c - b * d, im = a * d + b * c;
    bool first = is_infinite(a, b), second = is_infinite(c, d);
    if (is_nan(re) && is_nan(im) && (first || second)) {
        a = direction(a, first), b = direction(b, first), c = direction(c, second), d = direction(d, second);
        re = INFINITY * (a * c - b * d);
        im = INFINITY * (a * d + b * c);
    }
    return __builtin_complex(re, im);
}

Complex DIVIDE(real a, real b, real c, real d) {
    Squares divisor = start_squares(fmax(fabs(c), fabs(d)));
    real x = c * divisor.down, y = d * divisor.down, square = fma(x, x, y * y);
    real re = fma(a, x, b * y) / square * divisor.down, im = fma(b, x, -a * y) / square * divisor.down;
    if (__builtin_expect(is_nan(re) && is_nan(im), 0)) {
        bool over = is_infinite(a, b), under = is_infinite(c, d);
        if (square == 0) return __builtin_complex(copysign(INFINITY, c) * a, copysign(INFINITY, c) * b);
        if (over == under || is_nan(over ? c + d : a + b)) return __builtin_complex(re, im);
        a = direction(a, over), b = direction(b, over), c = direction(c, under), d = direction(d, under);
        re = (over ? INFINITY : 0) * (a * c + b * d);
        im = (over ? INFINITY : 0) * (b * c - a * d);
    }
    return __builtin_complex(re, im);
}
