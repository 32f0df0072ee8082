/* The device math library, compiled for the host, against MPFR.
 *
 * usage: math_accuracy [SAMPLES [FUNCTION]]. It prints the table of docs/math.md: for each function and type
 * the bound, and the largest distance from the exact value that it saw. */
// links: hd_device_math mpfr
#include "../../devlib/math/library.h"
#include "../conformance/math/bounds.h"
#include "check.h"
#include "math_reference.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    double (*compute)(Arguments, bool single);
    void (*reference)(mpfr_t, Arguments);
    int bounds[2]; /* for double and float */
    Rule rule;
    double low, high;
} Function;

typedef struct {
    mpfr_t x, y, z, w;
} Operands;

static Operands operands;

#define UNPACK(...) __VA_ARGS__
#define AS_ADAPTERS(name, arguments, float_bound, double_bound, rule, low, high, exact) \
    static double compute_##name(Arguments a, bool single) { \
        __attribute__((unused)) double x = a.x, y = a.y, z = a.z, w = a.w; \
        __attribute__((unused)) int n = a.n; \
        return single ? __heddle_##name##f arguments : __heddle_##name arguments; \
    } \
    static void reference_##name(mpfr_t out, Arguments a) { \
        __attribute__((unused)) mpfr_ptr x = operands.x, y = operands.y, z = operands.z, w = operands.w; \
        __attribute__((unused)) int n = a.n; \
        CALL(exact, out, UNPACK arguments, N); \
    }
#define CALL(function, ...) function(__VA_ARGS__)
#define AS_FUNCTION(name, arguments, float_bound, double_bound, rule, low, high, exact) \
    {#name, compute_##name, reference_##name, {double_bound, float_bound}, rule, low, high},

MATH_BOUNDS(AS_ADAPTERS)
static const Function functions[] = {MATH_BOUNDS(AS_FUNCTION)};

/* |got - exact| in units of the exact value's last place. */
static double error_in_units(double got, mpfr_t exact, bool single) {
    if (!isfinite(got) || !mpfr_regular_p(exact)) return 0;
    long exponent = mpfr_get_exp(exact), least = single ? FLT_MIN_EXP : DBL_MIN_EXP;
    TEMPORARY(error);
    mpfr_sub_d(error, exact, got, N);
    mpfr_mul_2si(error, error, (single ? FLT_MANT_DIG : DBL_MANT_DIG) - (exponent > least ? exponent : least),
                 N);
    return fabs(mpfr_get_d(error, N));
}

/* Checks one result, and gives its error where the bound is in units. With `strict`, a result that the type
 * can hold must be exact: cos(0), pow(10, 2), tgamma(3). */
static double check_one(const Function *function, Arguments a, bool single, bool strict) {
    TEMPORARY(exact);
    mpfr_set_d(operands.x, a.x, N), mpfr_set_d(operands.y, a.y, N);
    mpfr_set_d(operands.z, a.z, N), mpfr_set_d(operands.w, a.w, N);
    function->reference(exact, a);
    double got = function->compute(a, single),
           wanted = single ? mpfr_get_flt(exact, N) : mpfr_get_d(exact, N);

    double slack = absolute_bound(function->rule, single, a.x);
    if (slack > 0 && fabs(got - wanted) <= slack) return 0;
    int bound = strict && mpfr_cmp_d(exact, wanted) == 0 ? 0 : function->bounds[single];
    CHECK_THAT(units_apart(got, wanted, single) <= bound, "%s%s(%a, %a, %a, %a, n = %d) is %a, not %a",
               function->name, single ? "f" : "", a.x, a.y, a.z, a.w, a.n, got, wanted);
    return error_in_units(got, exact, single);
}

static double sweep(const Function *function, bool single, unsigned samples) {
    double worst = 0;
    for (unsigned i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT + samples; i++) {
        Arguments a = make_arguments(i, function->low, function->high, function->rule, single);
        bool special = i < SPECIAL_COUNT * SPECIAL_COUNT;
        if (function->compute == compute_pow && !special && i % 2) {
            /* The hard case: a result at the edge of the range. */
            a.y = random_between(-1, 1) * (single ? 90 : 720) / log(a.x = fabs(a.x));
            a.y = single ? (float)a.y : a.y;
        }
        bool moderate = fabs(a.x) < 100 && (a.x == 0 || fabs(a.x) > 0.1);
        worst = fmax(worst, check_one(function, a, single, special && moderate));
    }
    return worst;
}

int main(int count, char **words) {
    unsigned samples = count > 1 ? (unsigned)strtoul(words[1], NULL, 10) : 1000;
    mpfr_inits2(DBL_MANT_DIG, operands.x, operands.y, operands.z, operands.w, (mpfr_ptr)NULL);
    puts("| Function | `float` bound | measured | `double` bound | measured |\n|---|--:|--:|--:|--:|");
    for (const Function *function = functions; function < functions + sizeof functions / sizeof *functions;
         function++) {
        if (count > 2 && strcmp(words[2], function->name) != 0) continue;
        unsigned share = function->rule == BESSEL_ORDER ? samples / 20 : samples; /* MPFR is slow at these */
        double narrow = sweep(function, true, share), wide = sweep(function, false, share);
        printf("| `%s` | %d | %.2f | %d | %.2f |\n", function->name, function->bounds[1], narrow,
               function->bounds[0], wide);
    }
    mpfr_clears(operands.x, operands.y, operands.z, operands.w, (mpfr_ptr)NULL);
    mpfr_free_cache();
    return check_finish();
}
