// The compiled math library: within its bounds of the host's long double functions, and the same bits on
// every device. The host's versions of CUDA's additions serve as references, and so are checked too.
//
// A change to an algorithm changes the digests; take the new ones from any device.
#include "results.h"

typedef long double Wide;

#define AS_ONE(...) +1
enum { FUNCTIONS = 0 MATH_BOUNDS(AS_ONE) };

struct Inputs {
    const Arguments *first; // each function has its own, ROWS apart
};

#define UNPACK(T) \
    [[maybe_unused]] T x = next->x, y = next->y, z = next->z, w = next->w; \
    [[maybe_unused]] int n = next->n;
#define AS_FLOAT_CALL(name, arguments, ...) \
    { \
        UNPACK(float) PUT((double)name##f arguments) next += ROWS; \
    }
#define AS_DOUBLE_CALL(name, arguments, ...) \
    { \
        UNPACK(double) PUT(name arguments) next += ROWS; \
    }

__device__ void floats(const Inputs &in, Results &out) {
    const Arguments *next = in.first;
    MATH_BOUNDS(AS_FLOAT_CALL)
}

__device__ void doubles(const Inputs &in, Results &out) {
    const Arguments *next = in.first;
    MATH_BOUNDS(AS_DOUBLE_CALL)
}

// The references that libm lacks in long double.
namespace reference {
#define ADDITION(name) \
    static Wide name##l(Wide x) { return name((double)x); }
// clang-format off
ADDITION(rsqrt) ADDITION(rcbrt)  ADDITION(sinpi)   ADDITION(cospi)   ADDITION(erfcx)
ADDITION(erfinv) ADDITION(erfcinv) ADDITION(normcdf) ADDITION(normcdfinv)

static Wide rhypotl(Wide x, Wide y) { return 1 / hypotl(x, y); }
// clang-format on
static Wide norm3dl(Wide x, Wide y, Wide z) { return hypotl(hypotl(x, y), z); }
static Wide rnorm3dl(Wide x, Wide y, Wide z) { return 1 / norm3dl(x, y, z); }
static Wide norm4dl(Wide x, Wide y, Wide z, Wide w) { return hypotl(norm3dl(x, y, z), w); }
static Wide rnorm4dl(Wide x, Wide y, Wide z, Wide w) { return 1 / norm4dl(x, y, z, w); }
static Wide jnl(int n, Wide x) { return n < 0 ? NAN : ::jnl(n, x); }
static Wide ynl(int n, Wide x) { return n < 0 ? NAN : ::ynl(n, x); }

static Wide modified_bessel(int order, Wide x) {
    Wide half = (fabsl(x) > 800 ? copysignl(800, x) : x) / 2, term = order ? half : 1, sum = term;
    for (int k = 1; k < 40 + fminl(fabsl(x), 800); k++) sum += term *= half * half / (k * (k + order));
    return sum;
}
static Wide cyl_bessel_i0l(Wide x) { return modified_bessel(0, x); }
static Wide cyl_bessel_i1l(Wide x) { return modified_bessel(1, x); }

struct Function {
    const char *name;
    Wide (*exact)(const Arguments *);
    int bounds[2];
    Rule rule;
    double low, high;
};

#define AS_FUNCTION(name, arguments, float_bound, double_bound, rule, low, high, mpfr) \
    {#name, \
     [](const Arguments *next) { \
         UNPACK(Wide) \
         return name##l arguments; \
     }, \
     {double_bound, float_bound}, \
     rule, \
     low, \
     high},
static const Function functions[] = {MATH_BOUNDS(AS_FUNCTION)};
} // namespace reference

static void check_result(const reference::Function &function, const Arguments &a, double got, bool single) {
    Wide exact = function.exact(&a);
    double wanted = single ? (float)exact : (double)exact;
    // Close to a zero of a Bessel function the reference has only a small absolute error.
    double slack = fmax(absolute_bound(function.rule, single, a.x), function.rule == BESSEL ? 1e-18 : -1);
    if (slack > 0 && fabs(got - wanted) <= slack) return;
    int bound = function.bounds[single] + 1; // the reference is rounded twice
    CHECK_THAT(units_apart(got, wanted, single) <= bound, "%s%s(%a, %a, %a, %a, n = %d) is %a, not %a",
               function.name, single ? "f" : "", a.x, a.y, a.z, a.w, a.n, got, wanted);
}

template <void (*group)(const Inputs &, Results &)> static void check_type(bool single, uint64_t digest) {
    Mirrored<Arguments> arguments(FUNCTIONS * ROWS);
    Mirrored<Inputs> inputs(ROWS);
    for (int i = 0; i < FUNCTIONS * ROWS; i++) {
        const reference::Function &function = reference::functions[i / ROWS];
        arguments[i] = make_arguments(i % ROWS, function.low, function.high, function.rule, single);
    }
    for (int row = 0; row < ROWS; row++) inputs[row].first = arguments.device + row;
    arguments.upload();

    Table table;
    table.fill<Inputs, group>(inputs);
    for (int i = 0; i < FUNCTIONS * ROWS; i++) {
        const reference::Function &function = reference::functions[i / ROWS];
        check_result(function, arguments[i], __builtin_bit_cast(double, table.cells[i]), single);
        if (single && strcmp(function.name, "rsqrt") == 0) table.cells[i] = 0; // devices differ
    }
    table.check_digest(single ? "floats" : "doubles", digest);
}

int main() {
    check_type<floats>(true, 0x52bca325f9ca519);
    check_type<doubles>(false, 0x5ae325bec8941e31);
    return check_finish();
}
