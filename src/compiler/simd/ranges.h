/* Bounds, computed at run time, on the values that an index takes in some threads. */
#pragma once

#include "compiler/simd/passes.h"

/* Bounds on a number that is congruent to the value: its arithmetic, done without wrapping. */
typedef struct {
    HdNode *low, *high;  /* 64 bits wide; the same node if the threads agree; NULL if there are no bounds */
    int64_t least, most; /* what is certain without running */
    bool exact;          /* in the threads that compute the value, the number is that value, signed */
    HdNode *given;       /* a condition that all this rests on, or NULL */
} HdRange;

typedef struct {
    HdCursor at;          /* where bounds are computed */
    bool whole_block;     /* the threads are those of the block and its siblings, and not of one gang */
    HdMap ranges, points; /* set their arena */
} HdRanges;

/* An integer comparison, with the lesser side first. */
typedef struct {
    LLVMIntPredicate predicate;
    HdNode *a, *b;
} HdComparison;

/* The comparison that holds when `condition` has this outcome. `a` is NULL if it is no comparison. */
HdComparison hd_comparison_of(HdNode *condition, bool outcome);

HdRange *hd_range_of(HdRanges *r, HdNode *value);
/* The value, computed at the cursor, if the threads are sure to agree on it; otherwise NULL. */
HdNode *hd_range_point(HdRanges *r, HdNode *value);
/* The range, given also that the number is the value as `extension` reads it. */
HdRange hd_range_extended(HdRanges *r, HdNode *value, HdOp extension);
/* A condition under which every thread finds the comparison to be true, or NULL. */
HdNode *hd_range_compare(HdRanges *r, HdComparison comparison);
/* Records that all later code runs only where that condition holds. */
void hd_range_assume(HdRanges *r, HdComparison comparison);
/* a && b, where NULL is true. */
HdNode *hd_range_both(HdRanges *r, HdNode *a, HdNode *b);
