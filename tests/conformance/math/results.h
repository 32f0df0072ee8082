// Runs a group of expressions on many inputs, and compares a digest of all their results with a known one.
//
// A group is a function `(const Inputs &in, Results &out)` that says PUT(expression) for each. Any NaN counts
// as the same. With RESULTS_DUMP set, every result is printed, so that two devices or compilers can be
// compared.
#pragma once

#include "bounds.h"
#include "check.h"

enum { ROWS = 1536, MOST_COLUMNS = 400 };

struct Results {
    uint64_t *next;
    int *lines; // of each column, in the source

    __host__ __device__ void put_bits(int line, uint64_t bits) {
        *next = bits;
        next += ROWS;
        if (lines) *lines++ = line;
    }
};

template <class T> __host__ __device__ uint64_t bits_of(T value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// Overloads for other types are found by argument.
template <class T> __host__ __device__ uint64_t canonical(T value) { return bits_of(value); }
inline __host__ __device__ uint64_t canonical(float x) { return x != x ? 0x7fffffff : bits_of(x); }
inline __host__ __device__ uint64_t canonical(double x) { return x != x ? INT64_MAX : bits_of(x); }

#define PUT(...) out.put_bits(__LINE__, canonical(__VA_ARGS__));

template <class Inputs, void (*group)(const Inputs &, Results &)>
__global__ void run_group(const Inputs *inputs, uint64_t *table, int *lines) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    Results out = {table + row, row == 0 ? lines : nullptr};
    group(Inputs(inputs[row]), out);
}

// The results of one group: those of column c start at c * ROWS.
struct Table {
    Mirrored<uint64_t> cells{ROWS * MOST_COLUMNS};
    Mirrored<int> lines{MOST_COLUMNS};

    template <class Inputs, void (*group)(const Inputs &, Results &)> void fill(Mirrored<Inputs> &inputs) {
        run_group<Inputs, group><<<ROWS / 128, 128>>>(inputs.upload(), cells.device, lines.device);
        cells.download();
        lines.download();
    }

    void check_digest(const char *name, uint64_t wanted) {
        uint64_t digest = 0;
        bool dump = getenv("RESULTS_DUMP");
        for (int i = 0; lines[i / ROWS] != 0; i++) {
            digest = (digest ^ digest >> 29 ^ cells[i]) * 0x9e3779b97f4a7c15 + 1;
            if (dump) printf("%s:%d %d %d %lx\n", name, lines[i / ROWS], i / ROWS, i % ROWS, cells[i]);
        }
        CHECK_THAT(digest == wanted, "%s: the digest is %#lx, not %#lx", name, digest, wanted);
    }
};

#define CHECK_GROUP(inputs, digest, ...) \
    do { \
        Table table; \
        table.fill<Inputs, __VA_ARGS__>(inputs); \
        table.check_digest(#__VA_ARGS__, digest); \
    } while (0)
