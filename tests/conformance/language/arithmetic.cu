// What C++ leaves undefined has one result on every device, and every device fuses the same products.
#include "expect.h"

template <class U, class S> __device__ void shifts() {
    const unsigned width = 8 * sizeof(U);
    unsigned amount = hidden(threadIdx.x);
    U ones = hidden(~U(0)), shifted_out = 0;
    for (unsigned i = 0; i < amount; i++) shifted_out = shifted_out * 2 + 1;
    EXPECT(ones << amount, ~shifted_out);
    EXPECT(ones >> amount == 0, amount >= width);
    EXPECT(hidden(S(-8)) >> amount, amount < 3 ? -8 / (1 << amount) : -1);
    EXPECT(hidden(S(8)) >> (amount + 4), 0);
}

__global__ void shift() {
    shifts<unsigned, int>();
    shifts<unsigned long long, long long>();
    unsigned sum = 0;
#pragma unroll
    for (int bits = 30; bits <= 33; bits++) sum += (1u << bits) - 1; // amounts that become constants
    EXPECT(sum, 0x3fffffffu + 0x7fffffffu + 2 * 0xffffffffu);
}

template <class S, class U> __device__ void divisions(S lowest, bool on_gpu) {
    S x = hidden(S(threadIdx.x) - 20), zero = hidden(S(0)), minus_one = hidden(S(-1));
    if (!on_gpu) { // PTX leaves these to the machine
        EXPECT(x / zero, -1);
        EXPECT(x % zero, -1);
        EXPECT(U(x) / U(zero), -1);
        EXPECT(U(x) % U(zero), -1);
    }
    EXPECT(x / minus_one, -x);
    EXPECT(hidden(lowest) / minus_one, lowest);
    EXPECT(hidden(lowest) % minus_one, 0);
    EXPECT(x / hidden(S(-7)) * -7 + x % hidden(S(-7)), x);
}

__global__ void divide(bool on_gpu) {
    divisions<int, unsigned>(INT_MIN, on_gpu);
    divisions<long long, unsigned long long>(LLONG_MIN, on_gpu);
    __int128 wide = (__int128)hidden(LLONG_MAX) * 1000 + threadIdx.x;
    EXPECT((long long)(wide / hidden(1000)), LLONG_MAX);
    EXPECT((int)(wide % hidden(1000)), threadIdx.x);
}

template <class F> __device__ void conversions() {
    F huge = hidden(F(1e30)), nan = hidden(F(NAN));
    bool single = sizeof(F) == sizeof(float);
    EXPECT((int)huge, INT_MAX);
    EXPECT((int)-huge, INT_MIN);
    EXPECT((unsigned)huge, UINT_MAX);
    EXPECT((unsigned)hidden(F(-3.5)), 0);
    EXPECT((long long)huge, LLONG_MAX);
    EXPECT((unsigned long long)-huge, 0);
    EXPECT((int)hidden(F(-3.9)), -3);
    EXPECT((int)floor(hidden(F(-3.1))), -4);
    EXPECT((int)rint(hidden(F(2.5))), 2);
    EXPECT((int)nan, single ? 0 : INT_MIN);
    EXPECT((unsigned)nan, single ? 0 : 1u << 31);
    EXPECT((long long)nan, LLONG_MIN);
    EXPECT((unsigned long long)nan, 1ull << 63);
    EXPECT((unsigned char)hidden(F(300)), 44);
    EXPECT((unsigned char)hidden(F(-1)), 0);
    EXPECT((short)hidden(F(40000)), 40000 - 65536);

    F zero = hidden(F(0)), minus_zero = hidden(F(-0.0));
    EXPECT(fmin(zero, minus_zero), -0.0);
    EXPECT(fmin(minus_zero, zero), -0.0);
    EXPECT(fmax(zero, minus_zero), 0.0);
    EXPECT(fmax(minus_zero, zero), 0.0);
    EXPECT(fmax(minus_zero, F(0)), 0.0);
    EXPECT(fmax(nan, F(0)), 0.0);
    EXPECT(fmin(huge, nan), huge);
}

__global__ void convert() {
    conversions<float>();
    conversions<double>();
    EXPECT(__builtin_clz(hidden(0u)), 32);
}

struct Number {
    float value;
};
__device__ Number operator*(Number a, Number b) { return {a.value * b.value}; }
__device__ Number operator+(Number a, Number b) { return {a.value + b.value}; }

// The product is 1 + 2^-11 + 2^-24, whose last term a rounding loses.
__global__ void fuse(bool optimized) {
    float x = hidden(1 + 0x1p-12f), rounded = hidden(1 + 0x1p-11f);
    EXPECT(x * x - rounded, 0x1p-24f);
    EXPECT(rounded - x * x, -0x1p-24f);
    EXPECT(-(x * x) + rounded, -0x1p-24f);
    EXPECT(__fmul_rn(x, hidden(x)) - rounded, 0);
    EXPECT(__fadd_rn(x * x, -rounded), 0);
    if (optimized) EXPECT((Number{x} * Number{x} + Number{-rounded}).value, 0x1p-24f);
}

__global__ void widest() {
    unsigned __int128 big = (unsigned __int128)hidden(3) << 100;
    EXPECT((int)(big / ((unsigned __int128)hidden(1) << 99)), 6);
    EXPECT((int)(-(__int128)big % hidden(7)), -6);
    EXPECT((double)big, 0x3p100);
    EXPECT((int)((__int128)hidden(-0x5p80f) >> 80), -5);
}

__device__ short least_short = SHRT_MIN;

__global__ void negate() {
    short negated = -least_short, size = abs(least_short);
    EXPECT(+negated, SHRT_MIN);
    EXPECT(negated >> 3, SHRT_MIN / 8);
    EXPECT(size < 0, true);
}

int main() {
    EXPECT_OF(negate<<<1, 1>>>());
    EXPECT_OF(widest<<<1, 1>>>());
    EXPECT_OF(shift<<<1, 70>>>());
    EXPECT_OF(divide<<<1, 40>>>(check_device_is("gpu")));
    EXPECT_OF(convert<<<1, 1>>>());
    EXPECT_OF(fuse<<<1, 1>>>(!check_device_is("emu")));
    return check_finish();
}
