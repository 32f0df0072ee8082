/* PTX's mbarrier, for the PTX front end. The object is 64 bits:
 *   bit 0         the parity of the current phase
 *   bits 1 to 31  the arrivals that each phase expects
 *   bits 32 on    the arrivals that this phase still lacks
 * The state that an arrival returns is the object as it was. Every change is an addition, so that changes
 * commute and no thread has to retry. */
#include "abi/intrinsics.h"

typedef unsigned long long State;

#define DECLARE(id, name, kind, result, parameters) result __heddle_##name parameters;
HD_INTRINSICS(DECLARE)

static State pack(unsigned pending, unsigned expected) { return (State)pending << 32 | expected << 1; }
static unsigned expected_of(State state) { return (unsigned)state >> 1; }

static State update(HdAtomicOp op, HdOrder order, State *barrier, State value) {
    return __heddle_atomic(op, sizeof *barrier, order, HD_SCOPE_BLOCK, barrier, value, 0);
}

unsigned __heddle_ptx_mbarrier_pending(State state) { return state >> 32; }

void __heddle_ptx_mbarrier_init(State *barrier, unsigned count) { *barrier = pack(count, count); }

/* `dropped` of the `count` arrivals leave for good. The last arrival starts the next phase. */
State __heddle_ptx_mbarrier_arrive(State *barrier, unsigned count, unsigned dropped) {
    State old = update(HD_ATOMIC_ADD, HD_ACQ_REL, barrier, -pack(count, dropped));
    if (__heddle_ptx_mbarrier_pending(old) == count)
        update(HD_ATOMIC_ADD, HD_RELEASE, barrier, pack(expected_of(old) - dropped, 0) + (old & 1 ? -1 : 1));
    return old;
}

/* Whether the phase of this parity, the lowest bit, has ended. */
int __heddle_ptx_mbarrier_is_over(State *barrier, unsigned parity) {
    return (update(HD_ATOMIC_LOAD, HD_ACQUIRE, barrier, 0) ^ parity) & 1;
}
