/* Sparse clocks: maps from an actor's number to a time, in which only what was set takes room.
 *
 * A clock never changes, and shares what it can with those that it was made from, so a copy is a pointer and
 * a join takes time in proportion to the difference. NULL is the empty clock. A variable of this type owns a
 * reference, and the functions that change it let go of the old one. */
#pragma once

#include "base/macros.h"

typedef struct HdSparseClock HdSparseClock;

/* 0 if the clock knows nothing of the actor. */
uint64_t hd_sparse_time(const HdSparseClock *clock, uint64_t actor);
void hd_sparse_assign(HdSparseClock **clock, HdSparseClock *other);
/* These two take the later of each actor's times. */
void hd_sparse_join(HdSparseClock **clock, HdSparseClock *other);
void hd_sparse_advance(HdSparseClock **clock, uint64_t actor, uint64_t time);
