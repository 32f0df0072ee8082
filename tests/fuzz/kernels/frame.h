// What the generated kernels stand in: their parameters and helpers, and a main function that prints a hash
// of the memory that each leaves. A CUDA compiler or a plain C++ compiler can build it.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __CUDACC__
#define LAUNCH(kernel, grid, block, shared, ...) kernel<<<grid, block, shared>>>(__VA_ARGS__)
extern __shared__ unsigned long long dynamic_memory[];
#else
#include "host.h"
#endif

struct alignas(8) Record {
    unsigned word;
    short half;
    unsigned char byte, spare;
};

struct Bundle {
    unsigned words[4];
};

// X(type, name, cells for each of a plane's)
// clang-format off
#define OUTPUTS(X) \
    X(unsigned, results, 1) X(unsigned, out, 3) X(unsigned, apart, 2) X(unsigned, passed, 1) \
    X(unsigned, stream, 2) X(unsigned, chunks, 2) X(unsigned, totals, 1) X(float, tallies, 1) \
    X(unsigned char, bytes, 1) X(short, halves, 1) X(unsigned long long, wides, 1) X(float, floats, 1) \
    X(double, doubles, 1) X(float4, quads, 1) X(uint3, triples, 1) X(Record, records, 1) \
    X(unsigned long long, sums, 1) X(unsigned long long, packed, 8) X(unsigned, tiled, 2)
// clang-format on
#define AS_PARAMETER(type, name, cells) type *name,

// `other` is `out`, its second plane, or `apart`.
#define PARAMETERS \
    const unsigned *in, const float *__restrict__ reals, OUTPUTS(AS_PARAMETER) unsigned *other, int plane, \
        int count, int width, int height, int shift, unsigned small, unsigned turn, unsigned near_byte, \
        unsigned near_word, Bundle bundle

// ---- Helpers of kernels ----

#define HELPER static __device__ inline

__constant__ unsigned table[8] = {3, 1, 4, 1, 5, 9, 2, 6};

HELPER unsigned mix(unsigned a, unsigned b) { return a * 31 + b; }
HELPER unsigned fold(unsigned long long x) { return mix(x >> 32, x); }
HELPER unsigned fold(float x) { return __float_as_uint(x); }
HELPER unsigned fold(double x) { return fold((unsigned long long)__double_as_longlong(x)); }
HELPER unsigned fold(uint3 v) { return mix(mix(v.x, v.y), v.z); }
HELPER unsigned fold(float4 v) { return mix(mix(fold(v.x), fold(v.y)), mix(fold(v.w), fold(v.z)) * 3); }
HELPER unsigned fold(Record r) { return mix(mix(r.word, r.half), r.byte); }

template <int count, class T> HELPER unsigned fold_fields(const T *fields) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++) sum = mix(sum, fields[i]);
    return sum;
}

template <int count, class T> HELPER void set_fields(T *fields, unsigned x) {
    for (int i = 0; i < count; i++) fields[i] = x * (2 * i + 1);
}

HELPER unsigned guarded(const unsigned *in, unsigned long long index) { return index < 9999 ? in[index] : 7; }
HELPER unsigned quotient(unsigned a, unsigned b) { return b ? a / b : a; }
HELPER unsigned depth_of(unsigned n) { return n ? depth_of(n - 1) * depth_of(n / 2) + 2 : 1; }

HELPER Record changed(Record r, unsigned x) {
    return {r.word * 3 + r.half, (short)x, (unsigned char)(r.byte + x), r.byte};
}

HELPER __noinline__ unsigned first_multiple(unsigned from, unsigned of) {
    for (unsigned i = 0; i < 3; i++)
        if ((from + i) % (of % 4 + 2) == 0) return from + i;
    return of;
}

HELPER void rotate(unsigned *words, unsigned last) {
    unsigned first = *words;
    for (unsigned *end = words + last; words < end; words++) words[0] = words[1];
    *words = first;
}

HELPER void multiply(unsigned *cell, unsigned factor) {
    unsigned seen = 0, guess;
    do guess = seen;
    while ((seen = atomicCAS(cell, guess, guess * factor)) != guess);
}

HELPER unsigned lane_id() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

// What a shuffle takes from a lane that is not present is undefined, so it is dropped.
HELPER bool is_present(unsigned lanes, unsigned lane) {
    return __ballot_sync(lanes, true) >> lane % 32 & (lane < 32);
}

HELPER unsigned shuffled(unsigned lanes, unsigned x, unsigned lane) {
    x = __shfl_sync(lanes, x, lane % 32);
    return is_present(lanes, lane % 32) ? x : 0;
}

HELPER unsigned shuffled_down(unsigned lanes, unsigned x, unsigned by, int width) {
    x = __shfl_down_sync(lanes, x, by, width);
    return is_present(lanes, lane_id() + (lane_id() % width + by < width ? by : 0)) ? x : 0;
}

template <class T> HELPER T shuffled_up(unsigned lanes, T x, unsigned by) {
    x = __shfl_up_sync(lanes, x, by);
    return is_present(lanes, lane_id() - (lane_id() >= by ? by : 0)) ? x : 0;
}

template <class T> HELPER T shuffled_across(unsigned lanes, T x, unsigned by) {
    x = __shfl_xor_sync(lanes, x, by);
    return is_present(lanes, lane_id() ^ by) ? x : 0;
}

// ---- Launches ----

struct Case {
    const char *name;
    void (*kernel)(PARAMETERS);
    dim3 grid, block;
    unsigned repeats, seed;
};

// The inputs reach REACH words each way from their pointers.
enum { REACH = 9 << 17, MAX_PLANE = 4 * 8192 + 256, ARGUMENT_SETS = 4, SECONDS_PER_KERNEL = 120 };

static unsigned next_random(unsigned &state) {
    state = state * 1664525 + 1013904223;
    return state ^ state >> 16;
}

template <class T> static T *allocate(size_t count, const T *values = nullptr) {
    T *memory = nullptr;
    cudaMalloc((void **)&memory, count * sizeof(T));
    if (values) cudaMemcpy(memory, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

// Integers of every size, or floats from 1/4 to 4 with either sign.
static const unsigned *make_input(bool of_floats) {
    static unsigned words[2 * REACH];
    for (unsigned i = 0, state = 1; i < 2 * REACH; i++)
        words[i] = of_floats ? (next_random(state) & 0x81ffffff) + 0x3e800000 : next_random(state) >> i % 29;
    return allocate(2 * REACH, words) + REACH;
}

static unsigned long long hash_of(unsigned long long hash, const void *memory, size_t bytes) {
    static unsigned long long words[8 * MAX_PLANE];
    cudaMemcpy(words, memory, bytes, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < bytes / 8; i++) hash = (hash ^ hash >> 40 ^ words[i]) * 0x100000001b3;
    return hash;
}

// Each set of arguments changes about half of them, and the last widens the grid.
static unsigned long long run(const Case &c) {
    static const unsigned *in = make_input(false);
    static const float *reals = (const float *)make_input(true);
    unsigned n = c.block.x * c.block.y * c.block.z, state = c.seed, turn = 0, draws[6];
    int plane = (4 * (c.grid.x + 1) * c.grid.y * c.grid.z * n + 256) / 8 * 8;
#define AS_START(type, name, cells) \
    static type *name = allocate<type>((cells) * MAX_PLANE); \
    cudaMemcpy(name, reals, sizeof(type) * (cells) * plane, cudaMemcpyDeviceToDevice);
    OUTPUTS(AS_START)
    cudaMemset(tallies, 0, sizeof *tallies * plane); // sums of whole numbers do not depend on their order

    for (unsigned set = 0; set < ARGUMENT_SETS; set++) {
        for (unsigned &draw : draws)
            if (set == 0 || next_random(state) % 2) draw = next_random(state);
        dim3 grid(c.grid.x + (set == ARGUMENT_SETS - 1), c.grid.y, c.grid.z);
        int threads = grid.x * grid.y * grid.z * n, columns = grid.x * c.block.x;
        int counts[] = {threads,         threads - 1, threads / 2 + 1, 3 * threads,
                        2 * threads + 5, 1,           threads * 7 / 8};
        unsigned *others[] = {apart, apart, out, out + plane};
#define AS_ARGUMENT(type, name, cells) name,
        for (unsigned i = 0; i < c.repeats; i++)
            LAUNCH(c.kernel, grid, c.block, 8 * n, in, reals, OUTPUTS(AS_ARGUMENT) others[draws[0] % 4],
                   plane, counts[draws[1] % 7], columns + draws[2] % 2 * 3, threads / columns,
                   draws[3] % 81 - 40, draws[4] % 20, turn++, 256 - draws[5] % 24, -(draws[5] % 24),
                   Bundle{{2, set, 1, 8}});
    }
    unsigned long long hash = 0;
#define AS_HASH(type, name, cells) hash = hash_of(hash, name, sizeof(type) * (cells) * plane);
    OUTPUTS(AS_HASH)
    return hash;
}

static double seconds_of_compilers() {
    rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
           1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// Runs the kernels that the arguments name, or all. It stops at an error, since that would stick.
template <size_t count> static int run_all(const Case (&cases)[count], int argc, char **argv) {
    for (const Case &c : cases) {
        bool wanted = argc == 1;
        for (int i = 1; i < argc; i++) wanted |= !strcmp(argv[i], c.name);
        if (!wanted) continue;
        alarm(SECONDS_PER_KERNEL);
        double before = seconds_of_compilers();
        unsigned long long hash = run(c);
        if (cudaError_t error = cudaGetLastError()) return printf("%s\n", cudaGetErrorName(error)), 1;
        printf("%s %08x %.2f\n", c.name, (unsigned)(hash ^ hash >> 32), seconds_of_compilers() - before);
        fflush(stdout);
    }
    return 0;
}
