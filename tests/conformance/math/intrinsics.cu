// The exact intrinsics, on edge and random operands. The digests are of what an H100 answers when nvcc 13
// builds this file.
#include "results.h"

struct Inputs {
    float f, g, h;
    double d, e, x;
    long long l, m;
    unsigned a, b, c;
};

#define MODES(name, ...) \
    PUT(name##_rn(__VA_ARGS__)) \
    PUT(name##_rz(__VA_ARGS__)) PUT(name##_ru(__VA_ARGS__)) PUT(name##_rd(__VA_ARGS__))

// clang-format off
__device__ void arithmetic(const Inputs &in, Results &out) {
    MODES(__fadd, in.f, in.g)       MODES(__dadd, in.d, in.e)
    MODES(__fsub, in.f, in.g)       MODES(__dsub, in.d, in.e)
    MODES(__fmul, in.f, in.g)       MODES(__dmul, in.d, in.e)
    MODES(__fdiv, in.f, in.g)       MODES(__ddiv, in.d, in.e)
    MODES(__frcp, in.f)             MODES(__drcp, in.d)
    MODES(__fsqrt, in.f)            MODES(__dsqrt, in.d)
    MODES(__fmaf, in.f, in.g, in.h) MODES(__fma, in.d, in.e, in.x)
    PUT(__fmaf_ieee_ru(in.f, in.g, in.h)) PUT(__frsqrt_rn(in.f)) PUT(__saturatef(in.f))
    PUT(__fadd_rn(__fmul_rn(in.f, in.g), in.h)) PUT(__dmul_rn(in.d, in.e) + in.x) // never fused
}

__device__ void conversions(const Inputs &in, Results &out) {
    MODES(__float2int, in.f)  MODES(__float2uint, in.f)  MODES(__float2ll, in.f)  MODES(__float2ull, in.f)
    MODES(__double2int, in.d) MODES(__double2uint, in.d) MODES(__double2ll, in.d) MODES(__double2ull, in.d)
    MODES(__int2float, in.a)  MODES(__uint2float, in.a)  MODES(__ll2float, in.l)  MODES(__ull2float, in.l)
    MODES(__ll2double, in.l)  MODES(__ull2double, in.l)  MODES(__double2float, in.d)
    PUT(__int2double_rn(in.a)) PUT(__uint2double_rn(in.a)) PUT(__hiloint2double(in.a, in.b))
    PUT(__double2hiint(in.d))  PUT(__double2loint(in.d))   PUT(__float_as_int(in.f)) PUT(__uint_as_float(in.a))
}

#define EXACT_LIBM(f, T, x, y) { \
        int power, quotient; \
        T whole; \
        PUT(frexp##f(x, &power)) PUT(power) PUT(modf##f(x, &whole)) PUT(whole) \
        T rest = remquo##f(x, y, &quotient); \
        PUT(rest) PUT(rest == rest ? quotient % 8 : 0) \
        PUT(ilogb##f(x)) PUT(logb##f(x)) PUT(nextafter##f(x, y)) PUT(scalbn##f(x, (short)in.a)) \
        PUT(lrint##f(x)) PUT(llrint##f(x)) PUT(lround##f(x)) PUT(llround##f(x)) PUT(nearbyint##f(x)) \
        PUT(fmin##f(x, y)) PUT(fmax##f(x, y)) PUT(min(x, y)) PUT(max(x, y)) PUT(fdim##f(x, y)) PUT(fmod##f(x, y)) \
    }

__device__ void exact_functions(const Inputs &in, Results &out) {
    EXACT_LIBM(f, float, in.f, in.g)
    EXACT_LIBM(, double, in.d, in.e)
}

__device__ void integers(const Inputs &in, Results &out) {
    unsigned a = in.a, b = in.b, c = in.c;
    int i = a, j = b;
    PUT(__popc(a)) PUT(__popcll(in.l)) PUT(__clz(a))  PUT(__clzll(in.l))
    PUT(__ffs(a))  PUT(__ffsll(in.l))  PUT(__brev(a)) PUT(__brevll(in.l))
    PUT(__byte_perm(a, b, c)) PUT(__fns(a, b % 32, (int)(c % 21) - 10))
    PUT(__funnelshift_l(a, b, c % 70)) PUT(__funnelshift_lc(a, b, c % 70))
    PUT(__funnelshift_r(a, b, c % 70)) PUT(__funnelshift_rc(a, b, c % 70))
    PUT(__mul24(i, j)) PUT(__umul24(a, b)) PUT(__mulhi(i, j)) PUT(__umulhi(a, b))
    PUT(__mul64hi(in.l, in.m)) PUT(__umul64hi(in.l, in.m))
    PUT(__hadd(i, j)) PUT(__rhadd(i, j)) PUT(__uhadd(a, b)) PUT(__urhadd(a, b))
    PUT(__sad(i, j, c)) PUT(__usad(a, b, c))
    PUT(__dp4a(a, b, c)) PUT(__dp2a_lo(a, b, c)) PUT(__dp2a_hi(a, b, c))
    PUT(__dp4a(i, j, (int)c)) PUT(__dp2a_lo(i, j, (int)c)) PUT(__dp2a_hi(i, j, (int)c))
    PUT(__dp4a(make_char4(a, b, c, -3), make_char4(b, c, a, 5), 1))
    PUT(__dp2a_hi(make_ushort2(a, b), make_uchar4(b, c, a, 5), 1u))
    PUT(min(i, b)) PUT(max(a, j)) PUT(min(i, j)) PUT(max(in.l, (unsigned long long)in.m))
    PUT(umin(i, j)) PUT(llmax(in.l, in.m)) PUT(ullmin(in.l, in.m)) PUT(abs(i | 1)) PUT(llabs(in.l | 1))
}

#define UNARY(name) PUT(__v##name##2(in.a)) PUT(__v##name##4(in.a))
#define BINARY(name) PUT(__v##name##2(in.a, in.b)) PUT(__v##name##4(in.a, in.b))
#define SIGNS(name) BINARY(name##s) BINARY(name##u)
#define DPX(op, type, T) \
    PUT(__vi##op##3##_##type(in.a, in.b, in.c)) PUT(__viadd##op##_##type((T)in.a, (T)in.b, (T)in.c))
#define DPX_RELU(op, type) \
    PUT(__vi##op##3##_##type##_relu(in.a, in.b, in.c)) PUT(__viadd##op##_##type##_relu(in.a, in.b, in.c)) \
    PUT(__vi##op##_##type##_relu(in.a, in.b))
#define DPX_ALL(op) \
    DPX(op, s32, int) DPX(op, u32, unsigned) DPX(op, s16x2, unsigned) DPX(op, u16x2, unsigned) \
    DPX_RELU(op, s32) DPX_RELU(op, s16x2) \
    PUT(__vib##op##_s32(in.a, in.b, &high)) PUT(high) PUT(__vib##op##_u32(in.a, in.b, &high)) PUT(high) \
    PUT(__vib##op##_s16x2(in.a, in.b, &high, &low)) PUT(high * 2 + low) \
    PUT(__vib##op##_u16x2(in.a, in.b, &high, &low)) PUT(high * 2 + low)

__device__ void packed(const Inputs &in, Results &out) {
    UNARY(abs)    UNARY(absss)  UNARY(neg)    UNARY(negss)
    BINARY(add)   BINARY(addss) BINARY(addus) BINARY(sub)  BINARY(subss) BINARY(subus) BINARY(haddu)
    SIGNS(avg)    SIGNS(absdiff) SIGNS(sad)   SIGNS(max)   SIGNS(min)
    BINARY(cmpeq) BINARY(cmpne) SIGNS(cmpge)  SIGNS(cmpgt) SIGNS(cmple)  SIGNS(cmplt)
    BINARY(seteq) BINARY(setne) SIGNS(setge)  SIGNS(setgt) SIGNS(setle)  SIGNS(setlt)
    bool high, low;
    DPX_ALL(max)
    DPX_ALL(min)
}
// clang-format on

// Bytes from the ends of their range half of the time.
static uint64_t edgy_bits() {
    static const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff};
    uint64_t bits = random_bits(), edgy = 0;
    for (int i = 0; i < 8; i++) edgy = edgy << 8 | edges[bits >> 8 * i & 7];
    return random_bits() % 2 ? edgy : bits;
}

int main() {
    Mirrored<Inputs> inputs(ROWS);
    for (int row = 0; row < ROWS; row++) {
        double reach = row % 3 == 0 ? 10 : row % 3 == 1 ? 5e9 : 2e19;
        Arguments f = make_arguments(row, -reach, reach, RELATIVE, true);
        Arguments d = make_arguments(row, -reach, reach, RELATIVE, false);
        inputs[row] = {(float)f.x,
                       (float)f.y,
                       (float)f.z,
                       d.x,
                       d.y,
                       d.z,
                       (long long)edgy_bits() >> row % 4 * 11,
                       (long long)edgy_bits(),
                       (unsigned)edgy_bits(),
                       (unsigned)edgy_bits(),
                       (unsigned)edgy_bits()};
    }
    CHECK_GROUP(inputs, 0x8e367eaa2a72ce98, arithmetic);
    CHECK_GROUP(inputs, 0xdaa73f2daf12db84, conversions);
    CHECK_GROUP(inputs, 0x7299f632d1f82acb, exact_functions);
    CHECK_GROUP(inputs, 0x27b2c51355f15aa0, integers);
    CHECK_GROUP(inputs, 0x992dd63b231bd29b, packed);
    return check_finish();
}
