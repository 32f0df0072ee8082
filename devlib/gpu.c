/* Heddle's intrinsics on a GPU: PTX emission replaces each NAME by __heddle_gpu_NAME, and inlines it. */
#include "abi/intrinsics.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AS_DECLARATION(id, name, kind, result, parameters) \
    result __heddle_##name parameters; \
    __attribute__((always_inline)) result __heddle_gpu_##name parameters;
HD_INTRINSICS(AS_DECLARATION)

#define IN(space) __attribute__((address_space(space)))

enum { WARP_SIZE = 32, WHOLE_WARP = -1 };

/* The system calls of NVIDIA's "PTX Writer's Guide to Interoperability". */
int vprintf(const char *format, const void *arguments);
void *malloc(size_t bytes);
void free(void *memory);
void __assertfail(const char *condition, const char *file, unsigned line, const char *function,
                  size_t character_bytes);

int __heddle_gpu_printf(const char *format, const void *arguments) { return vprintf(format, arguments); }
void *__heddle_gpu_malloc(unsigned long long bytes) { return malloc(bytes); }
void __heddle_gpu_free(void *memory) { free(memory); }

void __heddle_gpu_assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    __assertfail(condition, file, line, function, sizeof(char));
}

unsigned __heddle_gpu_sreg(int sreg) {
    unsigned bytes;
    switch (sreg) {
    case HD_SREG_THREAD_X: return __nvvm_read_ptx_sreg_tid_x();
    case HD_SREG_THREAD_Y: return __nvvm_read_ptx_sreg_tid_y();
    case HD_SREG_THREAD_Z: return __nvvm_read_ptx_sreg_tid_z();
    case HD_SREG_BLOCK_X: return __nvvm_read_ptx_sreg_ctaid_x();
    case HD_SREG_BLOCK_Y: return __nvvm_read_ptx_sreg_ctaid_y();
    case HD_SREG_BLOCK_Z: return __nvvm_read_ptx_sreg_ctaid_z();
    case HD_SREG_BLOCK_DIM_X: return __nvvm_read_ptx_sreg_ntid_x();
    case HD_SREG_BLOCK_DIM_Y: return __nvvm_read_ptx_sreg_ntid_y();
    case HD_SREG_BLOCK_DIM_Z: return __nvvm_read_ptx_sreg_ntid_z();
    case HD_SREG_GRID_DIM_X: return __nvvm_read_ptx_sreg_nctaid_x();
    case HD_SREG_GRID_DIM_Y: return __nvvm_read_ptx_sreg_nctaid_y();
    case HD_SREG_GRID_DIM_Z: return __nvvm_read_ptx_sreg_nctaid_z();
    case HD_SREG_LANE: return __nvvm_read_ptx_sreg_laneid();
    case HD_SREG_WARP: return __nvvm_read_ptx_sreg_warpid();
    case HD_SREG_SM: return __nvvm_read_ptx_sreg_smid();
    case HD_SREG_SM_COUNT: return __nvvm_read_ptx_sreg_nsmid();
    default: __asm__("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes)); return bytes;
    }
}

unsigned long long __heddle_gpu_clock(int nanoseconds) {
    unsigned long long now;
    if (nanoseconds) __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    else __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(now)::"memory");
    return now;
}

void __heddle_gpu_sleep(unsigned nanoseconds) {
    if (__heddle_on_gpu() >= 70) __asm__ volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

void __heddle_gpu_trap(void) { __builtin_trap(); }
float __heddle_gpu_rsqrt_approx(float x) { return __nvvm_rsqrt_approx_f(x); }

/* Barriers */

void __heddle_gpu_barrier(void) { __syncthreads(); }
unsigned __heddle_gpu_barrier_count(unsigned predicate) { return __nvvm_bar0_popc((int)predicate); }

void __heddle_gpu_named_barrier(unsigned id, unsigned threads, int wait) {
    if (!wait) __asm__ volatile("barrier.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
    else if (threads) __nvvm_barrier_sync_cnt(id, threads);
    else __nvvm_barrier_sync(id);
}

/* The arrivals of one round add up to the top bit, so its flip releases the blocks and nothing needs to be
 * reset. Grids that run at the same time use different counters. */
void __heddle_gpu_grid_sync(void) {
    static IN(1) unsigned counters[256];
    const unsigned top_bit = 1U << 31;
    __nvvm_barrier_sync(0);
    if ((__nvvm_read_ptx_sreg_tid_x() | __nvvm_read_ptx_sreg_tid_y() | __nvvm_read_ptx_sreg_tid_z()) == 0) {
        uint64_t grid;
        __asm__("mov.u64 %0, %%gridid;" : "=l"(grid));
        void *counter = (void *)&counters[grid % (sizeof counters / sizeof counters[0])];
        unsigned blocks = __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_nctaid_y() *
                          __nvvm_read_ptx_sreg_nctaid_z();
        bool first = (__nvvm_read_ptx_sreg_ctaid_x() | __nvvm_read_ptx_sreg_ctaid_y() |
                      __nvvm_read_ptx_sreg_ctaid_z()) == 0;
        unsigned share = first ? top_bit - (blocks - 1) : 1;
        unsigned before = __heddle_atomic(HD_ATOMIC_ADD, 4, HD_RELEASE, HD_SCOPE_DEVICE, counter, share, 0),
                 now;
        do now = __heddle_atomic(HD_ATOMIC_LOAD, 4, HD_ACQUIRE, HD_SCOPE_DEVICE, counter, 0, 0);
        while (((before ^ now) & top_bit) == 0);
    }
    __nvvm_barrier_sync(0);
}

/* Warps */

void __heddle_gpu_syncwarp(unsigned mask) { __nvvm_bar_warp_sync(mask); }
unsigned __heddle_gpu_activemask(void) { return __nvvm_activemask(); }
unsigned __heddle_gpu_ballot(unsigned mask, unsigned predicate) {
    return __nvvm_vote_ballot_sync(mask, predicate);
}

unsigned __heddle_gpu_match(unsigned mask, unsigned long long value) {
    return __nvvm_match_any_sync_i64(mask, (long long)value);
}

unsigned __heddle_gpu_shuffle(int mode, unsigned mask, unsigned value, unsigned lane, unsigned clamp) {
    switch (mode) {
    case HD_SHUFFLE_UP: return __nvvm_shfl_sync_up_i32(mask, (int)value, (int)lane, (int)clamp);
    case HD_SHUFFLE_DOWN: return __nvvm_shfl_sync_down_i32(mask, (int)value, (int)lane, (int)clamp);
    case HD_SHUFFLE_XOR: return __nvvm_shfl_sync_bfly_i32(mask, (int)value, (int)lane, (int)clamp);
    default: return __nvvm_shfl_sync_idx_i32(mask, (int)value, (int)lane, (int)clamp);
    }
}

/* What an update leaves in memory that held `old`. Signed numbers come sign-extended. */
static inline __attribute__((always_inline)) unsigned combine(int op, unsigned old, unsigned value) {
    switch (op) {
    case HD_ATOMIC_ADD: return old + value;
    case HD_ATOMIC_AND: return old & value;
    case HD_ATOMIC_OR: return old | value;
    case HD_ATOMIC_XOR: return old ^ value;
    case HD_ATOMIC_SMIN: return (int)old < (int)value ? old : value;
    case HD_ATOMIC_SMAX: return (int)old > (int)value ? old : value;
    case HD_ATOMIC_UMIN: return old < value ? old : value;
    case HD_ATOMIC_UMAX: return old > value ? old : value;
    case HD_ATOMIC_INC: return old >= value ? 0 : old + 1;
    case HD_ATOMIC_DEC: return old == 0 || old > value ? value : old - 1;
    default: return value;
    }
}

static inline __attribute__((always_inline)) unsigned reduce_by_shuffles(int op, unsigned mask,
                                                                         unsigned value) {
    unsigned members = __nvvm_vote_ballot_sync(mask, true); /* without the lanes that have exited */
    if (members == (unsigned)WHOLE_WARP) {
        for (unsigned step = WARP_SIZE / 2; step; step /= 2)
            value =
                combine(op, value, __heddle_gpu_shuffle(HD_SHUFFLE_XOR, mask, value, step, WARP_SIZE - 1));
        return value;
    }
    unsigned result =
        __heddle_gpu_shuffle(HD_SHUFFLE_INDEX, mask, value, __builtin_ctz(members), WARP_SIZE - 1);
    while (members &= members - 1)
        result = combine(
            op, result,
            __heddle_gpu_shuffle(HD_SHUFFLE_INDEX, mask, value, __builtin_ctz(members), WARP_SIZE - 1));
    return result;
}

unsigned __heddle_gpu_reduce(int atomic_op, unsigned mask, unsigned value) {
    if (__heddle_on_gpu() < 80) return reduce_by_shuffles(atomic_op, mask, value);
    switch (atomic_op) {
    case HD_ATOMIC_AND: return __nvvm_redux_sync_and((int)value, (int)mask);
    case HD_ATOMIC_OR: return __nvvm_redux_sync_or((int)value, (int)mask);
    case HD_ATOMIC_XOR: return __nvvm_redux_sync_xor((int)value, (int)mask);
    case HD_ATOMIC_SMIN: return __nvvm_redux_sync_min((int)value, (int)mask);
    case HD_ATOMIC_SMAX: return __nvvm_redux_sync_max((int)value, (int)mask);
    case HD_ATOMIC_UMIN: return __nvvm_redux_sync_umin(value, (int)mask);
    case HD_ATOMIC_UMAX: return __nvvm_redux_sync_umax(value, (int)mask);
    default: return __nvvm_redux_sync_add((int)value, (int)mask);
    }
}

/* Memory */

/* Only for updates of one or two bytes, which swap the whole word around them. */
unsigned long long __heddle_gpu_atomic(int atomic_op, int bytes, int order, int scope, void *address,
                                       unsigned long long value, unsigned long long expected) {
    unsigned offset = (uintptr_t)address % sizeof(unsigned), shift = 8 * offset;
    unsigned field = (1U << 8 * bytes) - 1;
    unsigned sign = atomic_op == HD_ATOMIC_SMIN || atomic_op == HD_ATOMIC_SMAX ? field / 2 + 1 : 0;
    void *word = (char *)address - offset;
    unsigned seen = __heddle_atomic(HD_ATOMIC_LOAD, 4, HD_RELAXED, scope, word, 0, 0), assumed, old;
    do {
        assumed = seen;
        old = assumed >> shift & field;
        unsigned updated = combine(atomic_op, (old ^ sign) - sign, (value ^ sign) - sign) & field;
        if (atomic_op == HD_ATOMIC_CAS && old != expected) updated = old;
        seen = __heddle_atomic(HD_ATOMIC_CAS, 4, order, scope, word, assumed ^ (old ^ updated) << shift,
                               assumed);
    } while (seen != assumed);
    return old;
}

void __heddle_gpu_fence(int order, int scope) {
    if (order == HD_RELAXED) return;
    if (order == HD_SEQ_CST || __heddle_on_gpu() < 70) {
        if (scope == HD_SCOPE_BLOCK) __nvvm_membar_cta();
        else if (scope == HD_SCOPE_DEVICE) __nvvm_membar_gl();
        else __nvvm_membar_sys();
    } else if (scope == HD_SCOPE_BLOCK) __asm__ volatile("fence.acq_rel.cta;" ::: "memory");
    else if (scope == HD_SCOPE_DEVICE) __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
    else __asm__ volatile("fence.acq_rel.sys;" ::: "memory");
}

int __heddle_gpu_in_space(int space, const void *address) {
    switch (space) {
    case HD_SPACE_GLOBAL: return __nvvm_isspacep_global(address);
    case HD_SPACE_SHARED: return __nvvm_isspacep_shared(address);
    case HD_SPACE_CONSTANT: return __nvvm_isspacep_const(address);
    case HD_SPACE_LOCAL: return __nvvm_isspacep_local(address);
    default: return true;
    }
}

unsigned long long __heddle_gpu_to_space(int space, const void *address) {
    switch (space) {
    case HD_SPACE_GLOBAL: return (uintptr_t)(const void IN(1) *)address;
    case HD_SPACE_SHARED: return (uintptr_t)(const void IN(3) *)address;
    case HD_SPACE_CONSTANT: return (uintptr_t)(const void IN(4) *)address;
    case HD_SPACE_LOCAL: return (uintptr_t)(const void IN(5) *)address;
    default: return (uintptr_t)address;
    }
}

void *__heddle_gpu_from_space(int space, unsigned long long address) {
    switch (space) {
    case HD_SPACE_GLOBAL: return (void *)(void IN(1) *)address;
    case HD_SPACE_SHARED: return (void *)(void IN(3) *)address;
    case HD_SPACE_CONSTANT: return (void *)(void IN(4) *)address;
    case HD_SPACE_LOCAL: return (void *)(void IN(5) *)address;
    default: return (void *)address;
    }
}
