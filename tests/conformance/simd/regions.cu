// Values, masks and loops that reach across barriers, and warps that wait for each other.
#include "shapes.h"

// Some threads leave. The rest carry a swapped pair, a linear index and a local array round a loop of
// barriers.
__global__ void carry(unsigned *out, unsigned present, int rounds) {
    __shared__ unsigned ring[128];
    unsigned t = this_thread().rank, a = t, b = 1000, index = t, history[8] = {};
    if (t >= present) return;
    for (int round = 0; round < rounds; round++) {
        ring[t] = a;
        unsigned odd = __syncthreads_count(a % 2);
        unsigned next = b + ring[(t + 1) % present] + odd;
        history[next % 8] += index;
        b = a;
        a = next;
        index += 3;
        __syncthreads();
    }
    out[t] = a + 3 * b + 5 * index + 7 * history[t % 8];
}

static void check_carry(dim3 block, unsigned present, int rounds) {
    Mirrored<unsigned> out(128);
    carry<<<1, block>>>(out.device, present, rounds);
    out.download();
    unsigned a[128], b[128], history[128][8] = {};
    for (unsigned t = 0; t < present; t++) a[t] = t, b[t] = 1000;
    for (int round = 0; round < rounds; round++) {
        unsigned odd = 0, ring[128];
        for (unsigned t = 0; t < present; t++) odd += (ring[t] = a[t]) % 2;
        for (unsigned t = 0; t < present; t++) {
            a[t] = b[t] + ring[(t + 1) % present] + odd;
            b[t] = ring[t];
            history[t][a[t] % 8] += t + 3 * round;
        }
    }
    for (unsigned t = 0; t < 128; t++)
        CHECK_EQUAL(out[t], t < present ? a[t] + 3 * b[t] + 5 * (t + 3 * rounds) + 7 * history[t][t % 8] : 0);
}

// A grid-stride loop runs outside the loop over threads, which leave it at different turns.
__global__ void stride(const unsigned *in, int n, unsigned *out) {
    int first = blockIdx.x * blockDim.x + threadIdx.x, i = first;
    unsigned sum = 0;
    for (; i < n && in[i] % 23; i += blockDim.x * gridDim.x) sum = sum * 3 + in[i];
    out[first] = sum + i;
}

static void check_stride(int threads, int n) {
    Mirrored<unsigned> in(n), out(2 * threads);
    for (int i = 0; i < n; i++) in[i] = scramble(i);
    stride<<<2, threads>>>(in.upload(), n, out.device);
    out.download();
    for (int first = 0; first < 2 * threads; first++) {
        unsigned sum = 0;
        int i = first;
        for (; i < n && in[i] % 23; i += 2 * threads) sum = sum * 3 + in[i];
        CHECK_EQUAL(out[first], sum + i);
    }
}

// Regions under `t < k` visit only those threads, for k from beyond the block down to below zero.
__global__ void bounded(int *counts, int first) {
    int t = threadIdx.x;
    for (int k = first; k > -40; k -= 37) {
        if (t < k) counts[3 * t]++;
        __syncthreads();
        if (t == 70) counts[1] += k;
        __syncthreads();
    }
}

static void check_bounded() {
    Mirrored<int> counts(3 * 96);
    bounded<<<1, 96>>>(counts.device, 130);
    counts.download();
    for (int t = 0; t < 96; t++) CHECK_EQUAL(counts[3 * t], 1 + (t < 93) + (t < 56) + (t < 19));
    CHECK_EQUAL(counts[1], 130 + 93 + 56 + 19 - 18);
}

// A thread knows that it will leave before it has finished its last iteration.
__global__ void leave_late(int *out, int limit) {
    int value = threadIdx.x % 13;
    bool again;
    do {
        again = (value += 3) < limit;
        out[threadIdx.x] += again;
        __syncthreads();
        out[threadIdx.x] += 100;
    } while (again);
}

static void check_leaving() {
    Mirrored<int> out(64);
    leave_late<<<1, 64>>>(out.device, 35);
    out.download();
    for (int t = 0; t < 64; t++) CHECK_EQUAL(out[t], 101 * ((35 - t % 13 + 2) / 3) - 1);
}

// Each warp waits for the one after it, which must therefore be let run.
__global__ void relay(int *out) {
    __shared__ volatile int turn, value;
    int warp = threadIdx.x / 32, last = blockDim.x / 32 - 1;
    if (threadIdx.x == 0) turn = last, value = blockIdx.x;
    __syncthreads();
    while (turn != warp) {
    }
    __syncwarp();
    if (threadIdx.x % 32 == 0) {
        value = value * 10 + warp;
        __threadfence_block();
        turn = warp - 1;
    }
    __syncthreads();
    out[blockIdx.x] = value;
}

// The consumer comes first in the text, and the two meet at different barriers.
__global__ void hand_over(int *out) {
    __shared__ int box[32];
    if (threadIdx.x < 32) {
        __syncthreads();
        out[threadIdx.x] = box[threadIdx.x];
    } else {
        box[threadIdx.x - 32] = 2 * threadIdx.x;
        __syncthreads();
    }
}

static void check_waiting_warps() {
    Mirrored<int> out(32);
    relay<<<5, 128>>>(out.device);
    out.download();
    for (int block = 0; block < 5; block++) CHECK_EQUAL(out[block], 10000 * block + 3210);
    hand_over<<<1, 64>>>(out.device);
    out.download();
    for (int t = 0; t < 32; t++) CHECK_EQUAL(out[t], 2 * (t + 32));
}

int main() {
    for (dim3 block : {dim3(128), dim3(20, 5), dim3(2, 50)})
        for (unsigned present : {1, 37, 100}) check_carry(block, present, present == 37 ? 0 : 6);
    for (int n : {1, 700, 9001}) check_stride(256, n), check_stride(50, n);
    check_bounded();
    check_leaving();
    check_waiting_warps();
    return check_finish();
}
