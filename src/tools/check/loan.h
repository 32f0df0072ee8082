/* How a library on the host that knows device pointers, which is to say MPI, borrows a buffer from the
 * checker. libheddle exports both functions. */
#pragma once

#include "base/macros.h"

typedef struct {
    const char *call;
    const void *address;
    size_t bytes;       /* that the call surely uses */
    bool is_contiguous; /* they are the first ones */
    bool writes;        /* to those; or else it reads them */
    bool may_write;     /* anywhere from `address` on */
} HdLoan;

/* Judges the use as a copy's. If this returns true, the memory stays open to the host until it is returned.
 */
__attribute__((visibility("default"))) bool __heddle_check_lend(const HdLoan *loan);
__attribute__((visibility("default"))) void __heddle_check_return(void);
