// --use_fast_math turns each float function into its intrinsic, however it is spelled, and leaves double
// alone. The intrinsics stay close to the truth.
// flags: --use_fast_math
#include "check.h"

#include <cmath>

// X(name, arguments, absolute error allowed for x in [0.25, 1.25))
// clang-format off
#define FUNCTIONS(X) \
    X(sin, (x), 4e-7)  X(cos, (x), 5e-7)    X(tan, (x), 6e-6)  X(exp, (x), 1e-6)  X(exp10, (x), 1e-5) \
    X(log, (x), 4e-7)  X(log2, (x), 5e-7)   X(log10, (x), 2e-7) X(tanh, (x), 5e-4) X(pow, (x, x + 1), 1e-6)
// clang-format on

struct Answers {
    float intrinsic, suffixed, overloaded;
    double wide;
};

#define AS_ONE(...) +1
enum { COUNT = 0 FUNCTIONS(AS_ONE), THREADS = 256 };

__global__ void evaluate(Answers *out, float *others) {
    float x = 0.25f + threadIdx.x * (1.0f / THREADS);
    out += threadIdx.x * COUNT;
#define AS_ANSWERS(name, arguments, error) \
    *out++ = {__##name##f arguments, name##f arguments, name arguments, \
              [](double x) { return name arguments; }(x)};
    FUNCTIONS(AS_ANSWERS)

    float sine, cosine;
    __sincosf(x, &sine, &cosine);
    others[threadIdx.x] = __fdividef(sine * sine + cosine * cosine, sqrtf(x)) / rsqrtf(x);
}

int main() {
    Mirrored<Answers> answers(THREADS * COUNT);
    Mirrored<float> others(THREADS);
    evaluate<<<1, THREADS>>>(answers.device, others.device);
    const Answers *got = answers.download();
    others.download();
    for (int thread = 0; thread < THREADS; thread++) {
        double x = 0.25 + (double)thread / THREADS;
#define AS_CHECKS(name, arguments, error) \
    CHECK_NEAR(got->intrinsic, name arguments, error); \
    CHECK_THAT(got->suffixed == got->intrinsic && got->overloaded == got->intrinsic, #name "(%g)", x); \
    CHECK_NEAR(got++->wide, name arguments, 1e-14);
        FUNCTIONS(AS_CHECKS)
        CHECK_NEAR(others[thread], 1, 2e-6);
    }
    return check_finish();
}
