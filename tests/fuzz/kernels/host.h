// As much of CUDA as frame.h needs, in plain C++, so that the host's compiler gives a result that owes
// nothing to Heddle. Blocks run in turn, and each thread is a fiber that runs until it has to wait.
#pragma once

#undef _FORTIFY_SOURCE
#include <setjmp.h>
#include <ucontext.h>

#define __global__
#define __device__
#define __constant__
#define __noinline__
#define __shared__ static

struct uint3 {
    unsigned x, y, z;
};
struct alignas(16) float4 {
    float x, y, z, w;
};
struct dim3 : uint3 {
    dim3(unsigned x, unsigned y, unsigned z) : uint3{x, y, z} {}
};

enum { MAX_THREADS = 1024, WARP = 32, STACK_BYTES = 1 << 15 };

static uint3 threadIdx, blockIdx, blockDim, gridDim;
static unsigned long long dynamic_memory[MAX_THREADS];

// ---- The runtime ----

typedef int cudaError_t;
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
static void cudaMalloc(void **out, size_t bytes) { *out = malloc(bytes); }
static void cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) { memcpy(to, from, bytes); }
static void cudaMemset(void *to, int byte, size_t bytes) { memset(to, byte, bytes); }
static cudaError_t cudaGetLastError() { return 0; }
static const char *cudaGetErrorName(cudaError_t) { return ""; }

// ---- Threads ----

enum State { READY, AT_WARP_OPERATION, AT_BARRIER, RETURNED };

static struct Thread {
    jmp_buf context;
    State state;
    unsigned lanes; // those that it waits for, and afterwards those that came
    unsigned long long posted, received[WARP];
} all_threads[MAX_THREADS], *current;

static jmp_buf scheduler;
static void (*call_kernel)(void *), *kernel_closure;
static int arrived, agreed; // at the last barrier

static void wait_in(State state) {
    current->state = state;
    if (!_setjmp(current->context)) _longjmp(scheduler, 1);
}

static void run_fiber() {
    for (;;) {
        wait_in(RETURNED);
        call_kernel(kernel_closure);
    }
}

static void start_fiber(Thread *thread) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {malloc(STACK_BYTES), 0, STACK_BYTES};
    makecontext(&context, run_fiber, 0);
    current = thread;
    if (!_setjmp(scheduler)) setcontext(&context);
}

static void resume(unsigned rank) {
    current = &all_threads[rank];
    threadIdx = {rank % blockDim.x, rank / blockDim.x % blockDim.y, rank / blockDim.x / blockDim.y};
    if (!_setjmp(scheduler)) _longjmp(current->context, 1);
}

// Ends the thread's warp operation if all who must take part have come.
static bool release_lanes(unsigned rank) {
    Thread *warp = &all_threads[rank - rank % WARP];
    unsigned lanes = all_threads[rank].lanes, present = 0;
    unsigned long long values[WARP] = {};
    for (unsigned lane = 0; lane < WARP; lane++) {
        if (!(lanes >> lane & 1) || warp[lane].state == RETURNED) continue;
        if (warp[lane].state != AT_WARP_OPERATION || warp[lane].lanes != lanes) return false;
        present |= 1u << lane;
        values[lane] = warp[lane].posted;
    }
    for (unsigned lane = 0; lane < WARP; lane++) {
        if (!(present >> lane & 1)) continue;
        warp[lane].state = READY;
        warp[lane].lanes = present;
        memcpy(warp[lane].received, values, sizeof values);
    }
    return true;
}

static bool release_barrier(unsigned count) {
    arrived = agreed = 0;
    for (Thread *thread = all_threads; thread < all_threads + count; thread++) {
        if (thread->state == RETURNED) continue;
        if (thread->state != AT_BARRIER) abort(); // the kernel is at fault: it would hang
        thread->state = READY;
        arrived++;
        agreed += thread->posted;
    }
    return arrived;
}

static void run_block(unsigned count) {
    for (unsigned rank = 0; rank < count; rank++) all_threads[rank].state = READY;
    for (bool released = true; released;) {
        released = false;
        for (unsigned rank = 0; rank < count; rank++)
            if (all_threads[rank].state == READY) resume(rank);
        for (unsigned rank = 0; rank < count; rank++)
            if (all_threads[rank].state == AT_WARP_OPERATION) released |= release_lanes(rank);
        released = released || release_barrier(count);
    }
}

static void run_grid(dim3 grid, dim3 block) {
    static unsigned started;
    while (started < MAX_THREADS) start_fiber(&all_threads[started++]);
    gridDim = grid;
    blockDim = block;
    for (blockIdx.z = 0; blockIdx.z < grid.z; blockIdx.z++)
        for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++)
            for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++) run_block(block.x * block.y * block.z);
}

template <class... Parameters, class... Arguments>
static void LAUNCH(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t, Arguments... arguments) {
    auto closure = [&] { kernel(arguments...); };
    kernel_closure = &closure;
    call_kernel = [](void *pointer) { (*(decltype(closure) *)pointer)(); };
    run_grid(grid, block);
}

// ---- Device functions ----

template <class To, class From> static To bits_as(From x) {
    To result = 0;
    memcpy(&result, &x, sizeof x < sizeof result ? sizeof x : sizeof result);
    return result;
}

template <class T> static T min(T a, T b) { return a < b ? a : b; }
template <class T> static T max(T a, T b) { return a > b ? a : b; }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
static unsigned __float_as_uint(float x) { return bits_as<unsigned>(x); }
static long long __double_as_longlong(double x) { return bits_as<long long>(x); }

template <class T, class U> static T atomicExch(T *cell, U x) {
    T old = *cell;
    *cell = x;
    return old;
}
template <class T, class U> static T atomicAdd(T *cell, U x) { return atomicExch(cell, *cell + x); }
template <class T> static T atomicXor(T *cell, T x) { return atomicExch(cell, *cell ^ x); }
template <class T> static T atomicMin(T *cell, T x) { return atomicExch(cell, min(*cell, x)); }
template <class T> static T atomicMax(T *cell, T x) { return atomicExch(cell, max(*cell, x)); }
template <class T> static T atomicCAS(T *cell, T guess, T x) {
    return atomicExch(cell, *cell == guess ? x : *cell);
}
static unsigned atomicInc(unsigned *cell, unsigned limit) {
    return atomicExch(cell, *cell >= limit ? 0 : *cell + 1);
}

static void __threadfence() {}

static int __syncthreads_count(bool predicate) {
    current->posted = predicate;
    wait_in(AT_BARRIER);
    return agreed;
}
static int __syncthreads_or(bool predicate) { return __syncthreads_count(predicate) > 0; }
static int __syncthreads_and(bool predicate) { return !__syncthreads_or(!predicate); }
static void __syncthreads() { __syncthreads_count(false); }

static unsigned own_lane() { return (current - all_threads) % WARP; }

template <class T> static T __shfl_sync(unsigned lanes, T x, unsigned lane) {
    current->lanes = lanes;
    current->posted = bits_as<unsigned long long>(x);
    wait_in(AT_WARP_OPERATION);
    return bits_as<T>(current->received[lane]);
}
template <class T> static T __shfl_xor_sync(unsigned lanes, T x, unsigned by) {
    return __shfl_sync(lanes, x, own_lane() ^ by);
}
template <class T> static T __shfl_up_sync(unsigned lanes, T x, unsigned by) {
    return __shfl_sync(lanes, x, own_lane() - (own_lane() >= by ? by : 0));
}
template <class T> static T __shfl_down_sync(unsigned lanes, T x, unsigned by, unsigned width) {
    return __shfl_sync(lanes, x, own_lane() + (own_lane() % width + by < width ? by : 0));
}
static void __syncwarp(unsigned lanes) { __shfl_sync(lanes, 0, 0); }

// Posts x, and steps `result` with the value and the number of each lane that takes part.
template <class T, class Step> static T combined(unsigned lanes, T x, T result, Step step) {
    __shfl_sync(lanes, x, 0);
    for (unsigned lane = 0; lane < WARP; lane++)
        if (current->lanes >> lane & 1) result = step(result, (T)current->received[lane], lane);
    return result;
}
static unsigned __reduce_add_sync(unsigned lanes, unsigned x) {
    return combined(lanes, x, 0u, [](unsigned sum, unsigned y, unsigned) { return sum + y; });
}
static int __reduce_max_sync(unsigned lanes, int x) {
    return combined(lanes, x, x, [](int most, int y, unsigned) { return max(most, y); });
}
static unsigned __match_any_sync(unsigned lanes, unsigned x) {
    return combined(lanes, x, 0u, [x](unsigned bits, unsigned y, unsigned lane) {
        return bits | (unsigned)(x == y) << lane;
    });
}
static unsigned __ballot_sync(unsigned lanes, bool predicate) {
    unsigned alike = __match_any_sync(lanes, predicate);
    return predicate ? alike : current->lanes & ~alike;
}
static int __any_sync(unsigned lanes, bool predicate) { return __ballot_sync(lanes, predicate) != 0; }
static int __all_sync(unsigned lanes, bool predicate) { return !__any_sync(lanes, !predicate); }
