/* Steps of PTX instructions that read better in C than as calls of an IR builder. */

/* One word of a cp.async, of which `present` bytes, perhaps none or more than all, come from memory. */
void __heddle_ptx_copy_word(unsigned *to, const unsigned *from, int present) {
    unsigned value = 0;
    if (present >= 4) value = *from;
    else
        for (int i = 0; i < present; i++) value |= (unsigned)((const unsigned char *)from)[i] << 8 * i;
    *to = value;
}

/* a + b, with the last bit set if the sum is inexact (Boldo and Melquiond's rounding to odd). */
double __heddle_ptx_add_to_odd(double a, double b) {
    union {
        double real;
        long long bits;
    } sum = {a + b};
    double b_part = sum.real - a, error = (a - (sum.real - b_part)) + (b - b_part);
    _Bool inexact = error < 0 || error > 0, too_far = (error < 0) != (sum.real < 0);
    if (inexact) sum.bits = (sum.bits - too_far) | 1;
    return sum.real;
}
