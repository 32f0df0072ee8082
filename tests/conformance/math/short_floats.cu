// Half, bfloat16 and the 8-bit formats, on edge and random operands. The digests are of what an H100 answers
// when nvcc 13 builds this file. The host must agree with the device.
// flags: -arch=sm_80
#include "results.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

struct Inputs {
    unsigned short bits[2][6]; // of halves, and of bfloat16s
    float f, g;
    double d;
    long long l;
};

#define BOTH __host__ __device__
#define MODES(name, x) PUT(name##_rn(x)) PUT(name##_rz(x)) PUT(name##_ru(x)) PUT(name##_rd(x))
#define CANONICAL(T, T2) \
    BOTH uint64_t canonical(T x) { return __hisnan(x) ? 0x7fff : bits_of(x); } \
    BOTH uint64_t canonical(T2 v) { return canonical(v.x) | canonical(v.y) << 16; }

CANONICAL(half, half2)
CANONICAL(nv_bfloat16, nv_bfloat162)

#define OPERANDS(T, T2, name) \
    const unsigned short *bits = in.bits[sizeof #name > 5]; \
    [[maybe_unused]] T a = __ushort_as_##name(bits[0]), b = __ushort_as_##name(bits[1]), \
                       c = __ushort_as_##name(bits[2]); \
    [[maybe_unused]] T2 u(a, __ushort_as_##name(bits[3])), v(b, __ushort_as_##name(bits[4])), \
        w(c, __ushort_as_##name(bits[5]));

// clang-format off
#define COMPARE(test) PUT(__h##test(a, b)) PUT(__h##test##2(u, v)) PUT(__h##test##2##_mask(u, v)) PUT(__hb##test##2(u, v))
#define OPERATE(op) \
    PUT(__h##op(a, b)) PUT(__h##op##_rn(a, b)) PUT(__h##op##_sat(a, b)) \
    PUT(__h##op##2(u, v)) PUT(__h##op##2##_rn(u, v)) PUT(__h##op##2##_sat(u, v))
#define OPERATORS(x, y) { \
        auto z = x; \
        PUT(x + y) PUT(x - y) PUT(x * y) PUT(x / y) PUT(-x) PUT(z++) PUT(z) PUT(--z) PUT(z /= y) \
        PUT(x == y) PUT(x != y) PUT(x < y) PUT(x <= y) PUT(x > y) PUT(x >= y) \
    }

// What CUDA offers on both sides.
#define ON_BOTH_SIDES(T, T2, name) \
    BOTH void name##_common(const Inputs &in, Results &out) { \
        OPERANDS(T, T2, name) \
        MODES(__float2##name, in.f) PUT(__double2##name(in.d)) PUT(__##name##2float(a)) PUT(T(in.d)) PUT(T(in.l)) \
        PUT(T((int)in.l)) PUT((int)a) PUT((unsigned char)a) PUT((short)a) PUT((unsigned long long)a) PUT((bool)a) \
        PUT(__floats2##name##2##_rn(in.f, in.g)) PUT(__##name##22float2(u).y) PUT(__##name##2char_rz(a)) \
        PUT(__lowhigh2highlow(u)) PUT(__highs2##name##2(u, v)) PUT(__lows2##name##2(u, v)) PUT(__high2##name##2(u)) \
        OPERATE(add) OPERATE(sub) OPERATE(mul) PUT(__hdiv(a, b)) PUT(__h2div(u, v)) \
        PUT(__hneg(a)) PUT(__habs2(u)) PUT(__hisinf(a)) PUT(__hisnan2(u)) \
        PUT(__hmax(a, b)) PUT(__hmin(a, b)) PUT(__hmax_nan(a, b)) PUT(__hmax2(u, v)) PUT(__hmin2_nan(u, v)) \
        COMPARE(eq) COMPARE(ne) COMPARE(lt) COMPARE(le) COMPARE(gt) COMPARE(ge) \
        COMPARE(equ) COMPARE(neu) COMPARE(ltu) COMPARE(leu) COMPARE(gtu) COMPARE(geu) \
        OPERATORS(a, b) OPERATORS(u, v) \
    }

#define ON_THE_DEVICE(T, T2, name) \
    __device__ void name##_device(const Inputs &in, Results &out) { \
        OPERANDS(T, T2, name) \
        MODES(__##name##2short, a) MODES(__##name##2ushort, a) MODES(__##name##2int, a) \
        MODES(__##name##2uint, a)  MODES(__##name##2ll, a)     MODES(__##name##2ull, a) \
        MODES(__short2##name, in.l) MODES(__ushort2##name, in.l) MODES(__int2##name, in.l) \
        MODES(__uint2##name, in.l)  MODES(__ll2##name, in.l)     MODES(__ull2##name, in.l) \
        PUT(__hfma(a, b, c))  PUT(__hfma_sat(a, b, c))  PUT(__hfma_relu(a, b, c)) PUT(__hcmadd(u, v, w)) \
        PUT(__hfma2(u, v, w)) PUT(__hfma2_sat(u, v, w)) PUT(__hfma2_relu(u, v, w)) \
        PUT(hceil(a)) PUT(hfloor(a)) PUT(h2trunc(u)) PUT(h2rint(u)) PUT(hsqrt(a)) \
        PUT(__shfl_xor_sync(~0u, a, 5)) PUT(__shfl_down_sync(~0u, u, 3, 16)) PUT(__shfl_sync(~0u, u, 7)) \
    }

ON_BOTH_SIDES(half, half2, half)
ON_THE_DEVICE(half, half2, half)
ON_BOTH_SIDES(nv_bfloat16, nv_bfloat162, bfloat16)
ON_THE_DEVICE(nv_bfloat16, nv_bfloat162, bfloat16)

#define FP8(format, name) \
    PUT(__nv_cvt_float_to_fp8(in.f, __NV_NOSAT, format)) PUT(__nv_cvt_double_to_fp8(in.d, __NV_NOSAT, format)) \
    PUT(__nv_fp8_##name(in.f).__x) PUT(__nv_fp8_##name(in.d).__x) PUT(__nv_fp8_##name(a).__x) \
    PUT(__nv_fp8_##name((short)in.l).__x) PUT(__nv_fp8x2_##name(u).__x) PUT(__nv_fp8x4_##name(u, v).__x) \
    PUT(half(__nv_cvt_fp8_to_halfraw(in.l, format))) PUT(half2(__nv_cvt_fp8x2_to_halfraw2(in.l, format))) \
    PUT((float)__nv_fp8_##name(in.f)) PUT((int)__nv_fp8_##name(in.f)) PUT(((float4)__nv_fp8x4_##name(u, v)).z)

BOTH void bytes(const Inputs &in, Results &out) {
    OPERANDS(half, half2, half)
    FP8(__NV_E4M3, e4m3)
    FP8(__NV_E5M2, e5m2)
    PUT(nv_bfloat16(a)) PUT(half(__ushort_as_bfloat16(in.bits[1][0])))
}
// clang-format on

template <void (*group)(const Inputs &, Results &)>
static void check_both_sides(Mirrored<Inputs> &inputs, const char *name, uint64_t digest) {
    Table on_device, on_host;
    on_device.fill<Inputs, group>(inputs);
    on_device.check_digest(name, digest);
    for (int row = 0; row < ROWS; row++) {
        Results out = {&on_host.cells[row], nullptr};
        group(inputs[row], out);
    }
    for (int i = 0; i < ROWS * MOST_COLUMNS; i++)
        CHECK_THAT(on_host.cells[i] == on_device.cells[i],
                   "%s, column %d, row %d: %#lx on the host, %#lx on the device", name, i / ROWS, i % ROWS,
                   on_host.cells[i], on_device.cells[i]);
}

int main() {
    // clang-format off
    static const unsigned short edges[2][SPECIAL_COUNT / 2] = {
        {0, 1, 0x3ff, 0x400, 0x3800, 0x3c00, 0x3c01, 0x4100, 0x5c00, 0x7bff, 0x7c00, 0x7e00},
        {0, 1, 0x7f,  0x80,  0x3f00, 0x3f80, 0x3f81, 0x4020, 0x4f00, 0x7f7f, 0x7f80, 0x7fc0}};
    // clang-format on
    Mirrored<Inputs> inputs(ROWS);
    for (int row = 0; row < ROWS; row++) {
        Inputs &in = inputs[row];
        for (int i = 0; i < 12; i++) {
            unsigned type = i / 6, index = i % 6 == 0   ? row
                                           : i % 6 == 1 ? row / SPECIAL_COUNT
                                                        : random_bits() % 1000;
            unsigned short edge = edges[type][index % SPECIAL_COUNT / 2] | index % 2 << 15,
                           any = random_bits();
            unsigned short moderate = type ? (any & 0x83ff) + 0x3e00 : (any & 0x9fff) + 0x3000;
            in.bits[type][i % 6] = row < SPECIAL_COUNT * SPECIAL_COUNT ? edge : row % 2 ? any : moderate;
        }
        double reach = row % 3 == 0 ? 1e-4 : row % 3 == 1 ? 500 : 7e4;
        Arguments f = make_arguments(row, -reach, reach, RELATIVE, true);
        in.f = (float)f.x, in.g = (float)f.y, in.d = make_arguments(row, -reach, reach, RELATIVE, false).x;
        in.l = (long long)random_bits() >> row % 64;
    }
    check_both_sides<half_common>(inputs, "half_common", 0xe6c9dfd40087284e);
    check_both_sides<bfloat16_common>(inputs, "bfloat16_common", 0x1bab6b4dc21b7b00);
    check_both_sides<bytes>(inputs, "bytes", 0x81fb94a78f81b857);
    CHECK_GROUP(inputs, 0xd3b10eacf7de4ec7, half_device);
    CHECK_GROUP(inputs, 0x3114de993a6a42da, bfloat16_device);
    return check_finish();
}
