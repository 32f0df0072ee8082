// Checks inside kernels. A kernel calls EXPECT; the host calls expect_finish after each launch.
#pragma once

#include "check.h"

struct ExpectRecord {
    unsigned reached, failures; // the rest describes the first failure
    unsigned line, thread;
    unsigned long long got, wanted;
};

static __device__ ExpectRecord expect_record;
static __device__ unsigned long long expect_zero;

template <class T> __device__ unsigned long long expect_bits(T value) {
    static_assert(sizeof value <= sizeof(unsigned long long), "compare the members");
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// The same value, but unknown to the compiler.
template <class T> __device__ T hidden(T value) {
    unsigned long long bits = expect_bits(value) ^ expect_zero;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static __device__ void expect_same_bits(unsigned long long got, unsigned long long wanted, unsigned line) {
    expect_record.reached = 1;
    if (got == wanted || atomicAdd(&expect_record.failures, 1) != 0) return;
    expect_record.line = line;
    expect_record.thread = threadIdx.x;
    expect_record.got = got;
    expect_record.wanted = wanted;
}

// Compares bit for bit, in the type of `got`.
template <class Got, class Wanted> __device__ void expect_equal(Got got, Wanted wanted, unsigned line) {
    expect_same_bits(expect_bits(got), expect_bits((Got)wanted), line);
}

#define EXPECT(...) expect_equal(__VA_ARGS__, __LINE__)

static void expect_finish(const char *file, int line) {
    ExpectRecord record = {}, fresh = {};
    if (!CHECK_LAUNCH()) check_fail(file, line, "the kernel did not run to its end");
    CHECK_CUDA(cudaMemcpyFromSymbol(&record, expect_record, sizeof record));
    CHECK_CUDA(cudaMemcpyToSymbol(expect_record, &fresh, sizeof fresh));
    // Unless the host names it, the compiler knows that it stays zero.
    CHECK_CUDA(cudaMemcpyToSymbol(expect_zero, &fresh.got, sizeof expect_zero));
    if (!record.reached) check_fail(file, line, "the kernel checked nothing");
    if (record.failures)
        check_fail(file, record.line, "thread %u got %#llx, not %#llx (%u failures in all)", record.thread,
                   record.got, record.wanted, record.failures);
}

// Launches a kernel, and reports what its EXPECTs found.
#define EXPECT_OF(...) (__VA_ARGS__, expect_finish(__FILE__, __LINE__))
