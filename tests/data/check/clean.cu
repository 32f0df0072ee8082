// Correct code that looks suspect. The checker must find nothing here, and must not change a result.
// tidy: skip
// clang-format off
#include <atomic>
#include <cooperative_groups.h>
#include <thread>
#include <unistd.h>

#include "cases.h"

namespace cg = cooperative_groups;

// Memory

struct Padded { char tag; double value; short last; };
struct Flags { unsigned low : 3, high : 7; };
struct Large { int values[40]; };
__device__ int first[16], second[16];

__global__ void pointers(int *one_based, int *end, int *out) {
    __shared__ int a[32], b[32];
    int own[4] = {1, 2, 3, 4}, *from = a, *to = b, sum = one_based[1] + end[-1];
    a[T] = 1;
    for (int round = 0; round < 3; round++) {
        __syncthreads();
        to[T] = from[31 - T] + 1;
        int *swap = from;
        from = to, to = swap;
    }
    for (int *at = own + 4; at != own;) sum += *--at;
    for (const char *at = "text"; *at; at++) sum++;
    const int *chosen = T % 2 ? first + 16 : second + 16;
    out[T] = sum + from[T] + chosen[-1];
}

__device__ __noinline__ int by_value(Large large, int i) { return large.values[i]++; }
__device__ __noinline__ int depth(int *outer, int n) {
    int own[2] = {*outer + 1, n};
    return n ? depth(own, n - 1) : own[0];
}
__global__ void calls(Large large, int *out) { *out = by_value(large, 39) + depth(out, 50); }

__global__ void neighbours(char *bytes, short *shorts) {
    __shared__ char s[64];
    s[T] = bytes[T] = T;
    shorts[T] = T;
    __syncthreads();
    if (T < 16) ((int *)bytes)[T] += ((int *)s)[15 - T];
}

__global__ void copies(Padded *padded, Flags *flags, const int *unwritten, int *out) {
    __shared__ Padded staged[2];
    Padded own;
    own.tag = 1, own.value = 2, own.last = 3;
    staged[0] = own;
    *padded = staged[0];
    Flags local;
    local.low = 1, local.high = 2;
    flags->high = local.high;
    int words[3];
    memcpy(words, (char *)padded + 7, 9);
    out[1] = unwritten[0];
    out[0] = padded->tag + padded->value + padded->last + flags->high + local.low + (words[1] & 0);
}

__global__ void dropped(const int *in, int *out, int n) {
    __shared__ int s[33];
    if (T < n) s[T] = in[T];
    __syncthreads();
    int next = 2 * s[T + 1], sum = 1;
    if ((T + 1 < n) & (next >= 0)) out[T] = next;
    unsigned mask = __ballot_sync(~0u, T < 16);
    for (int step = 8; step && T < 16; step /= 2) sum += __shfl_down_sync(mask, sum, step);
    if (T == 0) *out = sum;
}

__global__ void library(float *out, cudaTextureObject_t texture) {
    float sine, cosine;
    int exponent, *heap = new int(1);
    sincosf(0, &sine, &cosine);
    frexpf(8, &exponent);
    *out = sine + cosine + exponent + *heap + tex1Dfetch<unsigned char>(texture, 2);
    delete heap;
}

static void memory() {
    int *p = zeros<int>(32), *out = zeros<int>(32);
    pointers<<<1, 32>>>(p - 1, p + 32, out);
    expect(out, 18);
    calls<<<1, 1>>>({}, p);
    expect(p, 51);
    neighbours<<<1, 64>>>(fresh<char>(64), fresh<short>(64));
    copies<<<1, 1>>>(fresh<Padded>(1), fresh<Flags>(1), fresh<int>(1), out);
    expect(out, 9);
    dropped<<<1, 32>>>(zeros<int>(20), out, 20);
    expect(out, 16);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {zeros<char>(3), cudaCreateChannelDesc<unsigned char>(), 3};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    library<<<1, 1>>>((float *)out, texture);
    expect((float *)out, 6.f);
}

// Order among threads

__global__ void warps(int *out, int n) {
    __shared__ int s[64];
    if (T >= n) return;
    s[T] = 1;
    __syncthreads();
    for (int step = 16; step && T < 32; step /= 2) {
        int other = s[T + step];
        __syncwarp();
        s[T] += other;
        __syncwarp();
    }
    auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    __syncthreads();
    s[T] += tile.thread_rank();
    tile.sync();
    out[T] = s[T ^ 1];
}

__global__ void returns_from_loop(int *out, bool never) {
    for (int i = T; i < 100; i += 64)
        if (never) __syncthreads();
    for (int round = 0;; round++) {
        __syncthreads();
        if (round == T % 3) {
            out[T] = round;
            return;
        }
        if (round % 2) __syncthreads();
    }
}

__global__ void chain_of_masks(int *out) {
    __shared__ int s;
    if (T == 0) s = 5;
    if (T < 2) __syncwarp(3);
    if (T == 1 || T == 2) __syncwarp(6);
    if (T == 2) *out = s;
}

__global__ void last_block(int *parts, unsigned *tickets, int *out) {
    __shared__ bool is_last;
    parts[B * 64 + T] = 1;
    __threadfence();
    __syncthreads();
    if (T == 0) is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (!is_last) return;
    for (int i = T; i < 64 * gridDim.x; i += 64) atomicAdd(out, parts[i]);
    if (T == 0) *tickets = 0;
}

__global__ void lock_for_block(int *lock, int *data) {
    if (T == 0) {
        while (atomicCAS(lock, 0, 1)) continue;
        __threadfence();
    }
    __syncthreads();
    data[T] += data[64] + 1;
    __syncthreads();
    if (T != 0) return;
    __threadfence();
    *(volatile int *)lock = 0;
}

__global__ void claim(int *state, int *data, int *out) {
    if (atomicCAS(state, 0, 1) == 0) {
        *data = 3;
        __threadfence();
        atomicExch(state, 2);
    }
    while (atomicCAS(state, 2, 2) != 2) continue;
    out[B] = *data;
}

__global__ void ping_pong(volatile int *turn, int *data) {
    for (int round = 1 - B; round < 6; round += 2) {
        while (*turn != round) continue;
        __threadfence();
        *data += 1;
        __threadfence();
        *turn = round + 1;
    }
}

__global__ void ordered_atomics(int *flag, int *data) {
    if (B == 1) *data = 4, __nv_atomic_store_n(flag, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
    while (!__nv_atomic_load_n(flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)) continue;
    data[1 + B] = *data;
}

__global__ void own_grid_barrier(unsigned *arrived, int *p) {
    p[B * 32 + T] = 1;
    __syncthreads();
    if (T == 0) {
        __threadfence();
        atomicAdd(arrived, 1);
        while (*(volatile unsigned *)arrived < gridDim.x) continue;
        __threadfence();
    }
    __syncthreads();
    atomicAdd(arrived + 1, p[(B + 1) % gridDim.x * 32 + 31 - T]);
}

__global__ void float_maximum(float *p) {
    int old = __float_as_int(*p), guess;
    do old = atomicCAS((int *)p, guess = old, __float_as_int(fmaxf(T + B, __int_as_float(old))));
    while (old != guess);
}

__global__ void producer_and_consumer(int *out) {
    __shared__ int s[32];
    for (int round = 0; round < 3; round++) {
        if (T < 32) {
            s[T] = round;
            asm volatile("bar.arrive 1, 64;");
            asm volatile("bar.sync 2, 64;");
        } else {
            asm volatile("bar.sync 1, 64;");
            out[T - 32] += s[63 - T];
            asm volatile("bar.arrive 2, 64;");
        }
    }
}

__global__ void grid_rounds(int *p) {
    for (int round = 0; round < 3; round++) {
        int other = p[(B + 1) % gridDim.x * 32 + 31 - T];
        cg::this_grid().sync();
        p[B * 32 + T] = other + 1;
        cg::this_grid().sync();
    }
}

__global__ void patient(volatile int *never, int *out) {
    int tries = 0;
    while (!*never && tries < 20000) tries++;
    for (long long start = clock64(); clock64() - start < 100000;) continue;
    *out = tries;
}

static void threads() {
    int *p = zeros<int>(256), *out = zeros<int>(64);
    warps<<<1, 64>>>(out, 48);
    returns_from_loop<<<1, 64>>>(out, false);
    chain_of_masks<<<1, 3>>>(out);
    expect(out, 5);
    last_block<<<4, 64>>>(p, zeros<unsigned>(1), out);
    expect(out, 261);
    lock_for_block<<<5, 64>>>(zeros<int>(1), p);
    expect(p, 11);
    claim<<<3, 1>>>(zeros<int>(1), fresh<int>(1), out);
    ping_pong<<<2, 1>>>(zeros<int>(1), out);
    expect(out, 9);
    ordered_atomics<<<2, 1>>>(zeros<int>(1), out);
    unsigned *arrived = zeros<unsigned>(2);
    own_grid_barrier<<<4, 32>>>(arrived, p);
    expect(arrived + 1, 128u);
    float *maximum = zeros<float>(1);
    float_maximum<<<3, 40>>>(maximum);
    expect(maximum, 41.f);
    producer_and_consumer<<<1, 64>>>(out);
    void *arguments[] = {&p};
    cudaLaunchCooperativeKernel((void *)grid_rounds, 3, 32, arguments);
    expect(p, 4);
    patient<<<1, 1>>>(zeros<int>(1), out);
    expect(out, 20000);
}

// Order among streams and the host

__global__ void increment(int *p) { p[T] += 1; }
__global__ void add_to(const int *in, int *sum) { atomicAdd(sum, in[T]); }
__global__ void await_host(volatile int *flags) {
    flags[1] = 1;
    __threadfence_system();
    while (!flags[0]) continue;
}

static void streams() {
    cudaStream_t one = new_stream(), other = new_stream(), blocking = new_stream(0);
    int *p = zeros<int>(64), *sum = zeros<int>(1), *pinned, *managed;
    cudaMallocHost(&pinned, 256);
    cudaMallocManaged(&managed, 256);
    cudaEvent_t event;
    cudaEventCreate(&event);

    increment<<<1, 64, 0, one>>>(p);
    cudaEventRecord(event, one);
    cudaStreamWaitEvent(other, event);
    add_to<<<1, 64, 0, one>>>(p, sum);
    add_to<<<1, 64, 0, other>>>(p, sum);
    while (cudaStreamQuery(one) || cudaStreamQuery(other)) continue;
    increment<<<1, 64, 0, blocking>>>(p);
    increment<<<1, 64>>>(p);
    increment<<<1, 64, 0, blocking>>>(p);
    expect(p, 4);

    for (int half = 0; half < 2; half++) {
        cudaStream_t stream = half ? one : other;
        for (int i = 0; i < 32; i++) pinned[32 * half + i] = i;
        cudaMemcpyAsync(p + 32 * half, pinned + 32 * half, 128, cudaMemcpyHostToDevice, stream);
        increment<<<1, 32, 0, stream>>>(p + 32 * half);
        cudaMemcpyAsync(pinned + 32 * half, p + 32 * half, 128, cudaMemcpyDeviceToHost, stream);
    }
    cudaStreamSynchronize(other);
    if (pinned[31] != 32) exit(3);
    cudaDeviceSynchronize();
    cudaMemset2DAsync(p, 32, 0, 16, 8, one);
    cudaMemset2DAsync(p + 4, 32, 0, 16, 8, other);

    for (int i = 0; i < 64; i++) managed[i] = 0;
    increment<<<1, 32>>>(managed);
    managed[40] = 1;
    cudaDeviceSynchronize();
    if (managed[0] != 1 || write(STDOUT_FILENO, managed + 50, 0)) exit(3);

    static std::atomic<bool> done;
    cudaMemcpyAsync(pinned, p, 256, cudaMemcpyDeviceToHost, one);
    cudaLaunchHostFunc(one, [](void *) { done = true; }, nullptr);
    while (!done) continue;
    if (pinned[0]) exit(3);

    volatile int *flags = pinned;
    flags[0] = flags[1] = 0;
    await_host<<<1, 1, 0, one>>>(flags);
    while (!flags[1]) continue;
    flags[0] = 1;

    std::thread([&] { increment<<<1, 64, 0, other>>>(p), cudaStreamSynchronize(other); }).join();
    for (int round = 0; round < 3; round++) {
        int *scratch;
        cudaMallocAsync(&scratch, 256, one);
        cudaMemcpyAsync(scratch, p, 256, cudaMemcpyDeviceToDevice, one);
        add_to<<<1, 64, 0, one>>>(scratch, sum);
        cudaFreeAsync(scratch, one);
    }
    cudaStreamSynchronize(one);
    expect(sum, 5 * 64);
}

int main() {
    memory();
    threads();
    streams();
    return cudaDeviceSynchronize();
}
