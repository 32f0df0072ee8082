// Inline asm as a part of the language: operands, scopes, branches, and state that outlives a statement.
#include "check.h"

enum { THREADS = 70 };

__device__ __forceinline__ unsigned add_first(unsigned a, unsigned b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__device__ __forceinline__ unsigned add_next(unsigned a, unsigned b) {
    asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

// The carry passes through two levels of functions and around a loop.
struct Chain {
    bool started = false;
    __device__ __forceinline__ unsigned add(unsigned a, unsigned b) {
        unsigned sum = started ? add_next(a, b) : add_first(a, b);
        started = true;
        return sum;
    }
};

__global__ void add_long(const uint4 *a, const uint4 *b, uint4 *sum) {
    Chain chain;
#pragma unroll
    for (int i = 0; i < 4; i++)
        (&sum[threadIdx.x].x)[i] = chain.add((&a[threadIdx.x].x)[i], (&b[threadIdx.x].x)[i]);
}

static void test_carry_across_functions() {
    Mirrored<unsigned __int128> a(THREADS), b(THREADS), sum(THREADS);
    for (int t = 0; t < THREADS; t++) {
        a[t] = ~(unsigned __int128)0 >> t;
        b[t] = (unsigned __int128)(t % 3) << t % 40;
    }
    add_long<<<1, THREADS>>>((uint4 *)a.upload(), (uint4 *)b.upload(), (uint4 *)sum.device);
    sum.download();
    for (int t = 0; t < THREADS; t++) CHECK(sum[t] == a[t] + b[t]);
}

extern "C" {
__device__ unsigned by_name[2] = {11, 22};
__device__ __noinline__ float halve(float x) { return x / 2; }
}

__device__ __forceinline__ void remember(unsigned x) { asm volatile("mov.u32 kept, %0;" ::"r"(x)); }

__device__ __forceinline__ unsigned steps_to_one(unsigned n) {
    unsigned steps;
    asm("{ .reg .pred odd, done; .reg .u32 n, bit;\n"
        "  mov.u32 n, %1; mov.u32 %0, 0;\n"
        "again: setp.le.u32 done, n, 1; @done bra out;  // a comment\n"
        "  and.b32 bit, n, 1; setp.ne.u32 odd, bit, 0; /* another */\n"
        "  @odd mad.lo.u32 n, n, 3, 1; @!odd shr.u32 n, n, 1;\n"
        "  add.u32 %0, %0, 1; bra again;\n"
        "out: }"
        : "=r"(steps)
        : "r"(n));
    return steps;
}

enum {
    LOOP,
    SHADOWED,
    KEPT,
    IMMEDIATES,
    BY_NAME,
    CALLED,
    OWN_TABLE,
    IN_SHARED,
    SPACES,
    TABLE,
    GUARDED_STORE,
    NOT_EXITED,
    RESULTS
};

__global__ void statements(unsigned (*out)[RESULTS]) {
    unsigned t = threadIdx.x, *r = out[t];
    asm volatile("");
    asm volatile("// nothing" ::: "memory");
    asm("" : "+r"(t));
    r[LOOP] = steps_to_one(t) + 1000 * steps_to_one(t + 1);
    asm("{ .reg .u32 x; mov.u32 x, 1; { .reg .u32 x; mov.u32 x, 2; } .reg .u32 %%y<3>; mov.u32 %%y2, %1; add.u32 %0, x, %%y2; }"
        : "=r"(r[SHADOWED])
        : "r"(t));

    asm volatile("{ .reg .u32 kept;");
    remember(3 * t);
    asm volatile("add.u32 %0, kept, 1; }" : "=r"(r[KEPT]));

    asm("mad.lo.s32 %0, %1, %2, (1 << 4) - 010 + 0b11 * (2 > 1 ? WARP_SZ : 0) + ~0;"
        : "=r"(r[IMMEDIATES])
        : "r"(t), "n"(-5));
    asm volatile("ld.global.u32 %0, [by_name + %1];" : "=r"(r[BY_NAME]) : "n"(4));
    float half;
    asm volatile(
        "{ .param .b32 x; .param .b32 y; st.param.f32 [x], %1; call (y), halve, (x); ld.param.f32 %0, [y]; }"
        : "=f"(half)
        : "f"((float)t));
    r[CALLED] = half + halve(0);
    asm volatile("{ .const .u32 table[3] = {4, 5, 6}; ld.const.u32 %0, [table + 8]; }" : "=r"(r[OWN_TABLE]));
    asm volatile("{ .shared .align 4 .b32 cells[70]; .reg .u32 base, at; mov.u32 base, cells;\n"
                 "  mad.lo.u32 at, %1, 4, base; st.shared.u32 [at], %1; bar.sync 0;\n"
                 "  mad.lo.s32 at, %1, -4, base; ld.shared.u32 %0, [at + 69 * 4]; }"
                 : "=r"(r[IN_SHARED])
                 : "r"(t)
                 : "memory");

    __shared__ unsigned in_shared;
    asm("{ .reg .pred p, q; .reg .u64 a; cvta.to.shared.u64 a, %1; cvta.shared.u64 a, a; isspacep.shared p, a;\n"
        "  isspacep.global q, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; isspacep.shared p, %2; @p add.u32 %0, %0, 4; }"
        : "=r"(r[SPACES])
        : "l"(&in_shared), "l"(out));
    asm("{ list: .branchtargets A, B, C; brx.idx %1, list; A: mov.u32 %0, 10; bra end; B: mov.u32 %0, 20; bra end; C: mov.u32 %0, 30; end: }"
        : "=r"(r[TABLE])
        : "r"(t % 3));

    // Lanes whose predicate is false hold a bad address.
    asm volatile("{ .reg .pred p; setp.ne.u64 p, %0, 0; @p st.u32 [%0], 5; }" ::"l"(t % 2 ? &r[GUARDED_STORE]
                                                                                          : nullptr)
                 : "memory");
    if (t % 4 == 0) asm volatile("exit;");
    r[NOT_EXITED] = 1;
}

static unsigned steps_on_host(unsigned n) {
    return n <= 1 ? 0 : 1 + steps_on_host(n % 2 ? 3 * n + 1 : n / 2);
}

static void test_statements() {
    Mirrored<unsigned[RESULTS]> out(THREADS);
    statements<<<1, THREADS>>>(out.device);
    out.download();
    cudaFuncAttributes attributes;
    CHECK_CUDA(cudaFuncGetAttributes(&attributes, statements));
    CHECK(attributes.sharedSizeBytes >= THREADS * sizeof(unsigned));
    for (unsigned t = 0; t < THREADS; t++) {
        const unsigned wanted[RESULTS] = {steps_on_host(t) + 1000 * steps_on_host(t + 1),
                                          t + 1,
                                          3 * t + 1,
                                          103 - 5 * t,
                                          22,
                                          t / 2,
                                          6,
                                          69 - t,
                                          3,
                                          t % 3 * 10 + 10,
                                          t % 2 * 5,
                                          t % 4 != 0};
        for (int i = 0; i < RESULTS; i++)
            CHECK_THAT(out[t][i] == wanted[i], "thread %u, result %d: %u, not %u", t, i, out[t][i],
                       wanted[i]);
    }
}

// X(instruction, a, b, c, the result by the PTX ISA's formulas). A GPU gives another.
// clang-format off
#define DISPUTED(X) \
    X("vadd.u32.u32.u32.sat %0, %1, %2;",              0xffffffff, 0xffffffff, 0,          0xffffffff) \
    X("vadd.s32.s32.u32.sat %0.h1, %1.h0, %2, %3;",    0,          0xffffffff, 0xdf9369d6, 0x7fff69d6) \
    X("vmin.u32.u32.s32.sat %0.b2, %1.b3, %2.b0, %3;", 0,          0xffffffff, 0xdf9369d6, 0xdf0069d6) \
    X("vadd.s32.s32.s32.min %0, %1, %2, %3;",          0x7fffffff, 0x80,       0x9c,       0x9c) \
    X("vsub.u32.s32.u32.max %0, %1.h1, %2.b2, %3;",    0,          0xffffffff, 0xdf9369d6, 0xdf9369d6) \
    X("vshl.s32.s32.u32.sat.clamp %0, %1, %2;",        2,          32,         0,          0x7fffffff) \
    X("vset.s32.s32.le.min %0, %1, %2, %3;",           0,          0xffffffff, 0xdf9369d6, 0) \
    X("vmad.u32.u32.u32.sat %0, %1, %2, %3;",          0x10000,    2,          0xca2f4f49, 0xca314f49) \
    X("vmad.u32.u32.u32.po.shr15 %0, %1, %2, %3;",     0,          0xffffffff, 0xdf9369d6, 0x1bf26)
// clang-format on

__global__ void disputed(unsigned *out) {
#define AS_STATEMENT(text, a, b, c, wanted) asm(text : "=r"(*out++) : "r"(a), "r"(b), "r"(c));
    DISPUTED(AS_STATEMENT)
}

static void test_disputed() {
    Mirrored<unsigned> out(16);
    disputed<<<1, 1>>>(out.device);
    const unsigned *got = out.download();
#define AS_CHECK(text, a, b, c, wanted) CHECK_THAT(*got++ == (wanted), "%s", text);
    DISPUTED(AS_CHECK)
}

int main() {
    if (!check_device_is("gpu")) test_disputed();
    test_carry_across_functions();
    test_statements();
    return check_finish();
}
