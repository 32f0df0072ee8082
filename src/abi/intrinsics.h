/* Heddle's intrinsics: the operations of CUDA that LLVM has no portable form for.
 *
 * The CUDA headers, devlib and the PTX front end call them by name, and each back end lowers them. Images
 * store these names and the numbers of the enumerations, so both are only ever added to. An `int` parameter
 * that holds one of the enumerations is a constant once the code is inlined.
 *
 * This file is also installed, as <heddle/intrinsics.h>, so it includes nothing. */
#ifndef HEDDLE_INTRINSICS_H
#define HEDDLE_INTRINSICS_H

/* X(identifier, name after __heddle_, kind, result, parameters) */
// clang-format off
#define HD_INTRINSICS(X) \
    /* The architecture (80) in PTX, 0 on the CPU engines. The branch not taken is dropped before all else. */ \
    X(ON_GPU,        on_gpu,        PURE,   int,      (void)) \
    X(SREG,          sreg,          PURE,   unsigned, (int sreg)) \
    /* Cycles, or with `nanoseconds` the global timer. */ \
    X(CLOCK,         clock,         EFFECT, unsigned long long, (int nanoseconds)) \
    X(SLEEP,         sleep,         EFFECT, void,     (unsigned nanoseconds)) \
    X(TRAP,          trap,          EFFECT, void,     (void)) \
    \
    /* Barriers wait for the threads that have not exited. The count is of those with a nonzero predicate. */ \
    X(BARRIER,       barrier,       BLOCK,  void,     (void)) \
    X(BARRIER_COUNT, barrier_count, BLOCK,  unsigned, (unsigned predicate)) \
    /* PTX's bar.sync, or bar.arrive when `wait` is 0. `threads` is 0 for the whole block. */ \
    X(NAMED_BARRIER, named_barrier, BLOCK,  void,     (unsigned id, unsigned threads, int wait)) \
    X(GRID_SYNC,     grid_sync,     BLOCK,  void,     (void)) \
    \
    /* Operands as in PTX's shfl.sync, vote.sync.ballot, match.any.sync and redux.sync. */ \
    X(SYNCWARP,      syncwarp,      WARP,   void,     (unsigned mask)) \
    X(ACTIVEMASK,    activemask,    WARP,   unsigned, (void)) \
    X(SHUFFLE,       shuffle,       WARP,   unsigned, (int mode, unsigned mask, unsigned value, unsigned lane, unsigned clamp)) \
    X(BALLOT,        ballot,        WARP,   unsigned, (unsigned mask, unsigned predicate)) \
    X(MATCH,         match,         WARP,   unsigned, (unsigned mask, unsigned long long value)) \
    X(REDUCE,        reduce,        WARP,   unsigned, (int atomic_op, unsigned mask, unsigned value)) \
    \
    /* Returns the old bits. `bytes` is 1, 2, 4 or 8; values are zero-extended; only CAS reads `expected`. */ \
    X(ATOMIC,        atomic,        EFFECT, unsigned long long, (int atomic_op, int bytes, int order, int scope, void *address, unsigned long long value, unsigned long long expected)) \
    X(FENCE,         fence,         EFFECT, void,     (int order, int scope)) \
    \
    /* PTX's isspacep, cvta.to and cvta. A shared address is an offset that fits 32 bits. */ \
    X(IN_SPACE,      in_space,      PURE,   int,      (int space, const void *address)) \
    X(TO_SPACE,      to_space,      PURE,   unsigned long long, (int space, const void *address)) \
    X(FROM_SPACE,    from_space,    PURE,   void *,   (int space, unsigned long long address)) \
    \
    /* 1 / sqrt(x) within 2 ulp, by the fastest means; devices differ in its last bits. */ \
    X(RSQRT,         rsqrt_approx,  PURE,   float,    (float x)) \
    \
    /* Services of the runtime. `arguments` holds printf's values, each at its natural alignment. */ \
    X(PRINTF,        printf,        EFFECT, int,      (const char *format, const void *arguments)) \
    X(ASSERT_FAIL,   assert_fail,   EFFECT, void,     (const char *condition, const char *file, unsigned line, const char *function)) \
    X(MALLOC,        malloc,        EFFECT, void *,   (unsigned long long bytes)) \
    X(FREE,          free,          EFFECT, void,     (void *memory)) \
    /* Not on the GPU. Launches a child grid, given an HdChildLaunch and the address of each argument. */ \
    X(LAUNCH,        launch,        EFFECT, void,     (const void *kernel, const void *launch, const void *arguments)) \
    X(LAUNCH_ERROR,  launch_error,  EFFECT, int,      (int clear)) \
    \
    /* Never in an image: lowering for the CPU puts these where code named a parameter or a variable. */ \
    X(ARGUMENTS,     arguments,     PURE,   void *,   (void)) \
    X(SHARED,        shared,        PURE,   void *,   (void)) \
    X(VARIABLE,      variable,      PURE,   void *,   (unsigned index)) \
    /* Nor this, in counting code: the lanes in `active` pass a probe (abi/probes.h). */ \
    X(PROBE,         probe,         WARP,   void,     (unsigned probe, unsigned active, unsigned vote, unsigned address)) \
    /* Nor these, which only code for one thread has: the hooks of the same names. */ \
    X(CONVERGE,      converge,      WARP,   unsigned, (unsigned site)) \
    X(POLL,          poll,          WARP,   void,     (unsigned turn)) \
    /* And HdThread.tool. */ \
    X(TOOL,          tool,          PURE,   void *,   (void))
// clang-format on

typedef enum {
    HD_KIND_PURE,   /* a function of its arguments and the thread */
    HD_KIND_EFFECT, /* reads or changes memory or the outside world, for this thread alone */
    HD_KIND_WARP,   /* meets other threads of the warp */
    HD_KIND_BLOCK,  /* meets threads of other warps */
} HdIntrinsicKind;

// clang-format off
typedef enum {
    HD_SREG_THREAD_X,    HD_SREG_THREAD_Y,    HD_SREG_THREAD_Z,
    HD_SREG_BLOCK_X,     HD_SREG_BLOCK_Y,     HD_SREG_BLOCK_Z,
    HD_SREG_BLOCK_DIM_X, HD_SREG_BLOCK_DIM_Y, HD_SREG_BLOCK_DIM_Z,
    HD_SREG_GRID_DIM_X,  HD_SREG_GRID_DIM_Y,  HD_SREG_GRID_DIM_Z,
    HD_SREG_LANE, HD_SREG_WARP, HD_SREG_SM, HD_SREG_SM_COUNT, HD_SREG_DYNAMIC_SHARED_BYTES,
} HdSreg;

typedef enum {
    HD_ATOMIC_LOAD, HD_ATOMIC_STORE, HD_ATOMIC_EXCHANGE, HD_ATOMIC_CAS,
    HD_ATOMIC_ADD, HD_ATOMIC_AND, HD_ATOMIC_OR, HD_ATOMIC_XOR,
    HD_ATOMIC_SMIN, HD_ATOMIC_SMAX, HD_ATOMIC_UMIN, HD_ATOMIC_UMAX,
    HD_ATOMIC_INC, HD_ATOMIC_DEC, /* atomicInc and atomicDec, which wrap at `value` */
    HD_ATOMIC_FADD,               /* half, float or double, by size */
} HdAtomicOp;
// clang-format on

typedef enum { HD_SHUFFLE_INDEX, HD_SHUFFLE_UP, HD_SHUFFLE_DOWN, HD_SHUFFLE_XOR } HdShuffleMode;
typedef enum { HD_RELAXED, HD_ACQUIRE, HD_RELEASE, HD_ACQ_REL, HD_SEQ_CST } HdOrder;
typedef enum { HD_SCOPE_BLOCK, HD_SCOPE_DEVICE, HD_SCOPE_SYSTEM } HdScope;

typedef struct {
    unsigned grid[3], block[3];
    unsigned long long shared_bytes;
    int tail; /* it runs after the parent's other children */
} HdChildLaunch;

/* The numbers are the address spaces of device IR. */
typedef enum {
    HD_SPACE_GENERIC = 0,
    HD_SPACE_GLOBAL = 1,
    HD_SPACE_TEXTURE = 2, /* only for __heddle_from_space: what the software sampler reads */
    HD_SPACE_SHARED = 3,
    HD_SPACE_CONSTANT = 4,
    HD_SPACE_LOCAL = 5,
} HdSpace;

#endif
