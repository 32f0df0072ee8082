// Named barriers and mbarriers between producers and consumers, and a vector that is never seen half written.
// flags: -arch=sm_80
// fibers: allowed
#include "check.h"

enum { ROUNDS = 5 };

// Warp 0 hands values to warp 1; warp 2 takes no part.
__global__ void named(unsigned *out) {
    __shared__ unsigned cells[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = 0;
    for (unsigned round = 0; round < ROUNDS && warp < 2; round++) {
        if (warp == 0) {
            cells[lane] = lane + round;
            asm volatile("bar.arrive 1, 64; barrier.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync %0, 64;" ::"r"(warp) : "memory");
            sum += cells[31 - lane];
            asm volatile("barrier.cta.arrive.aligned 2, 64;" ::: "memory");
        }
    }
    asm volatile("membar.cta; fence.acq_rel.gpu; fence.sc.sys; bar.sync 3;" ::: "memory");
    out[threadIdx.x] = sum;
}

static void test_named_barriers() {
    Mirrored<unsigned> out(96);
    named<<<1, 96>>>(out.device);
    out.download();
    for (unsigned t = 0; t < 96; t++)
        CHECK_EQUAL(out[t], t / 32 == 1 ? ROUNDS * (63 - t) + ROUNDS * (ROUNDS - 1) / 2 : 0);
}

__device__ void wait_for_parity(unsigned barrier, unsigned parity) {
    asm volatile(
        "{ .reg .pred over; wait: mbarrier.test_wait.parity.shared.b64 over, [%0], %1; @!over bra wait; }" ::
            "r"(barrier),
        "r"(parity)
        : "memory");
}

// Each round is two phases. The second warp leaves after the first round.
__global__ void phases(const unsigned *in, unsigned *out) {
    __shared__ unsigned long long object;
    __shared__ unsigned cells[64];
    unsigned t = threadIdx.x, barrier = __cvta_generic_to_shared(&object), sum = 0, over;
    unsigned long long state;
    if (t == 0) {
        asm volatile("mbarrier.init.shared.b64 [%1], 9; mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;"
                     "mbarrier.arrive.noComplete.shared.b64 %0, [%1], 1;"
                     : "=l"(state)
                     : "r"(barrier)
                     : "memory");
        asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[64]) : "l"(state));
        asm volatile("mbarrier.inval.b64 [%0]; mbarrier.init.b64 [%0], 64;" ::"l"(&object) : "memory");
    }
    __syncthreads();
    for (unsigned round = 0; round < ROUNDS; round++) {
        asm volatile(
            "cp.async.ca.shared.global [%0], [%1], 4;" ::"r"((unsigned)__cvta_generic_to_shared(&cells[t])),
            "l"(&in[64 * round + t])
            : "memory");
        if (t % 2) asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(barrier) : "memory");
        else
            asm volatile(
                "cp.async.mbarrier.arrive.shared.b64 [%0]; mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier)
                : "memory");
        wait_for_parity(barrier, 0);
        sum += cells[round ? t ^ 1 : 63 - t];
        if (t >= 32) {
            asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
            break;
        }
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(barrier) : "memory");
        do // NOLINT(bugprone-infinite-loop): the asm sets `over`
            asm volatile(
                "{ .reg .pred p; nanosleep.u32 20; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                : "=r"(over)
                : "r"(barrier), "l"(state)
                : "memory");
        while (!over);
    }
    out[t] = sum;
}

static void test_mbarrier() {
    Mirrored<unsigned> in(64 * ROUNDS), out(65);
    for (unsigned i = 0; i < in.count; i++) in[i] = i * i;
    phases<<<1, 64>>>(in.upload(), out.device);
    out.download();
    for (unsigned t = 0; t < 64; t++) {
        unsigned sum = in[63 - t];
        for (unsigned round = 1; round < ROUNDS && t < 32; round++) sum += in[64 * round + (t ^ 1)];
        CHECK_EQUAL(out[t], sum);
    }
    CHECK_EQUAL(out[64], 7);
}

// Every block writes pairs of equal numbers to one place, and looks for a pair that is not.
__global__ void look_for_tears(ulonglong2 *pair, unsigned *tears) {
    for (unsigned long long n = blockIdx.x, x, y; n < 200000; n += gridDim.x) {
        asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" ::"l"(pair), "l"(n) : "memory");
        asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(x), "=l"(y) : "l"(pair) : "memory");
        if (x != y) atomicAdd(tears, 1);
    }
}

static void test_whole_vectors() {
    Mirrored<ulonglong2> pair(1);
    Mirrored<unsigned> tears(1);
    look_for_tears<<<8, 1>>>(pair.device, tears.device);
    CHECK_EQUAL(*tears.download(), 0);
}

// Hints change nothing, and the clocks do not run backwards.
__global__ void hints(unsigned *data) {
    unsigned long long before, after, time, later;
    asm volatile("mov.u64 %0, %%clock64; mov.u64 %1, %%globaltimer;" : "=l"(before), "=l"(time));
    asm volatile(
        "{ .reg .b64 policy; .reg .u32 x; prefetch.global.L2 [%0]; prefetchu.L1 [%0]; pmevent 1;\n"
        "  applypriority.global.L2::evict_normal [%0], 128; discard.global.L2 [%0 + 128], 128;\n"
        "  createpolicy.fractional.L2::evict_last.L2::evict_first.b64 policy, 0.5;\n"
        "  ld.global.nc.L2::cache_hint.u32 x, [%0], policy; st.global.L2::cache_hint.u32 [%0 + 4], x, policy;\n"
        "  ldu.global.u32 x, [%0]; st.global.u32 [%0 + 8], x; }" ::"l"(data)
        : "memory");
    asm volatile("mov.u64 %0, %%clock64; mov.u64 %1, %%globaltimer;" : "=l"(after), "=l"(later));
    data[3] = after > before && later >= time;
}

static void test_hints() {
    Mirrored<unsigned> data(64);
    data[0] = 42;
    hints<<<1, 1>>>(data.upload());
    data.download();
    CHECK(data[1] == 42 && data[2] == 42 && data[3] == 1);
}

int main() {
    test_named_barriers();
    test_mbarrier();
    test_whole_vectors();
    test_hints();
    return check_finish();
}
