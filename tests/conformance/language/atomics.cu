// Each atomic returns the old value and leaves the right one, in every type, scope and memory.
#include "expect.h"

// Applies `call` to a cell that holds `before`.
#define TRY(before, call, after) \
    do { \
        *cell = before; \
        EXPECT(call, before); \
        EXPECT(*cell, after); \
    } while (0)

#define TRY_SCOPES(before, name, after, ...) \
    TRY(before, name(cell, __VA_ARGS__), after); \
    TRY(before, name##_block(cell, __VA_ARGS__), after); \
    TRY(before, name##_system(cell, __VA_ARGS__), after)

template <class T> __device__ void ordered_and_bitwise(T *cell) {
    const T top = T(1ull << (8 * sizeof(T) - 1));
    const bool is_signed = top < T(1);
    TRY_SCOPES(T(5), atomicMin, is_signed ? top : 5, top);
    TRY_SCOPES(T(5), atomicMax, is_signed ? 5 : top, top);
    TRY_SCOPES(top | 12, atomicAnd, top | 8, top | 10);
    TRY_SCOPES(T(12), atomicOr, top | 14, top | 10);
    TRY_SCOPES(top | 12, atomicXor, 6, top | 10);
}

template <class T> __device__ void integers(T *cell) {
    ordered_and_bitwise(cell);
    TRY_SCOPES(T(-1), atomicAdd, 2, 3);
    TRY_SCOPES(T(-7), atomicExch, 9, 9);
    TRY_SCOPES(T(-7), atomicCAS, 9, T(-7), 9);
    TRY_SCOPES(T(-7), atomicCAS, T(-7), 7, 9);
}

// GCC's built-ins, which also take the narrow types. The neighbours must not change.
template <class T> __device__ void builtins(T *cells) {
    T *cell = cells + 1, expected = 4;
    cells[0] = 77;
    TRY(T(3), __atomic_fetch_sub(cell, 5, __ATOMIC_ACQ_REL), -2);
    TRY(T(-3), __atomic_fetch_max(cell, 2, __ATOMIC_RELAXED), 2);
    TRY(T(-3), __atomic_exchange_n(cell, 8, __ATOMIC_SEQ_CST), 8);
    EXPECT(__atomic_compare_exchange_n(cell, &expected, 1, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED), false);
    EXPECT(expected, 8);
    __atomic_store_n(cell, -9, __ATOMIC_RELEASE);
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    EXPECT(__atomic_load_n(cell, __ATOMIC_ACQUIRE), -9);
    EXPECT(cells[0], 77);
}

__device__ void scoped_builtins(int *cell) {
    int expected = 6;
    TRY(-4, __nv_atomic_fetch_min(cell, 6, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK), -4);
    TRY(10, __nv_atomic_fetch_sub(cell, 4, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE), 6);
    EXPECT(__nv_atomic_compare_exchange_n(cell, &expected, 1, false, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED,
                                          __NV_THREAD_SCOPE_DEVICE),
           true);
    EXPECT(__nv_atomic_load_n(cell, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM), 1);
}

__device__ void unsigned_counters(unsigned *cell) {
    TRY_SCOPES(3u, atomicSub, -2, 5);
    TRY_SCOPES(3u, atomicInc, 4, 4);
    TRY_SCOPES(9u, atomicInc, 0, 4);
    TRY_SCOPES(4u, atomicDec, 3, 4);
    TRY_SCOPES(0u, atomicDec, 4, 4);
    TRY_SCOPES(9u, atomicDec, 4, 4);
}

template <class T> __device__ void reals(T *cell) { TRY_SCOPES(T(1.5), atomicAdd, -0.75, T(-2.25)); }

__device__ void all_types(void *memory) {
    integers((int *)memory);
    integers((unsigned *)memory);
    integers((unsigned long long *)memory);
    ordered_and_bitwise((long long *)memory);
    unsigned_counters((unsigned *)memory);
    reals((float *)memory);
    reals((double *)memory);
    builtins((signed char *)memory);
    builtins((short *)memory);
    builtins((long *)memory);
    scoped_builtins((int *)memory);
    unsigned short *cell = (unsigned short *)memory + 1;
    TRY(0xfffe, atomicCAS(cell, 0xfffe, 3), 3);
}

// Odd threads work in shared memory, even ones in global.
__global__ void semantics(int4 *global) {
    __shared__ int4 shared[8];
    all_types(threadIdx.x % 2 ? shared + threadIdx.x : global + threadIdx.x);
}

// The last block to arrive sees what all the others wrote before their fence.
__global__ void last_block(unsigned *arrivals, volatile int *parts, unsigned char *bytes) {
    __shared__ int sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, threadIdx.x);
    __atomic_fetch_add(bytes + threadIdx.x % 4, 1, __ATOMIC_RELAXED);
    __syncthreads();
    if (threadIdx.x != 0) return;
    parts[blockIdx.x] = sum + blockIdx.x;
    __threadfence();
    if (atomicInc(arrivals, gridDim.x) != gridDim.x - 1) return;
    __threadfence();
    for (unsigned i = 0; i < gridDim.x; i++) EXPECT(parts[i], 99 * 100 / 2 + i);
}

int main() {
    Mirrored<int4> cells(8);
    EXPECT_OF(semantics<<<1, 8>>>(cells.device));

    Mirrored<unsigned> arrivals(1);
    Mirrored<int> parts(20);
    Mirrored<unsigned char> bytes(4);
    EXPECT_OF(last_block<<<20, 100>>>(arrivals.device, parts.device, bytes.device));
    bytes.download();
    for (int i = 0; i < 4; i++) CHECK_EQUAL(bytes[i], 20 * 25 % 256);
    return check_finish();
}
