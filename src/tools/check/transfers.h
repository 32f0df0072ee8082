/* Copies and fills: their ranges, the shadows that they move, and their races with kernels and one another.
 */
#pragma once

#include "tools/check/loan.h"
#include "tools/check/running.h"

/* The observer's slot, for a transfer that core has not judged yet. */
void hd_transfers_request(const HdRegion *to, const HdRegion *from, struct cudaExtent extent,
                          enum cudaMemcpyKind direction);
/* For one that is about to be done. `from` is NULL for a fill. */
void hd_transfers_execute(const HdSubmission *work, const HdRegion *to, const HdRegion *from,
                          struct cudaExtent extent);
/* For a kernel's access to an object: reports any race with a transfer, and returns the chunk. */
HdChunk *hd_transfers_admit(HdCheckedThread *thread, const HdTouch *touch);

/* Reports the races that the host or a transfer, which follows `clock`, has in [start, end) of the object
 * with earlier commands. `actor` is for the message: "this copy". Returns whether there was one. */
bool hd_transfers_judge(const HdTracked *object, size_t start, size_t end, bool writes,
                        const HdSparseClock *clock, HdHostStack *stack, const char *actor);
/* For a buffer that a library on the host uses as a copy would. Returns whether it is an object's. */
bool hd_transfers_lend(const HdLoan *loan);
/* Forgets the usages that the host knows to be over. */
void hd_usages_prune(HdTracked *object);
