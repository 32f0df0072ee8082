// Times a CUDA kernel beside the OpenMP loop that does its job, on the same input, and compares their
// results. A program runs all its cases, or those that its arguments name, and prints NAME, CUDA ms and
// OpenMP ms.
#pragma once

#include "loops.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <thread>

static void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "bench: %s\n", cudaGetErrorString(status));
    exit(1);
}

// Managed memory, filled with numbers from `low` up to `high`.
template <class T> struct Array {
    T *data;
    size_t size;

    explicit Array(size_t size, double low = 0, double high = 0) : size(size) {
        require(cudaMallocManaged(&data, size * sizeof(T)));
        static uint64_t state = 1;
        for (size_t i = 0; i < size; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            data[i] = T(low + (high - low) * 0x1p-53 * double(state >> 11));
        }
    }
    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;
    ~Array() { cudaFree(data); }
    operator T *() const { return data; }
};

static unsigned blocks_for(size_t items, unsigned threads) {
    return unsigned((items + threads - 1) / threads);
}

// The best of several runs, after one that compiles and warms up.
template <class Work> double milliseconds(Work work) {
    using Clock = std::chrono::steady_clock;
    work();
    double best = INFINITY;
    for (double spent = 0; spent < 60;) {
        Clock::time_point start = Clock::now();
        work();
        double taken = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
        best = std::min(best, taken);
        spent += taken;
    }
    std::this_thread::sleep_for(
        std::chrono::milliseconds(20)); // until the workers of either kind stop spinning
    return best;
}

// Both sides are given their output array. `strays` is the share of results that may differ by more than
// `tolerance`.
template <class T, class Launch, class Loop>
void compare(size_t count, double tolerance, Launch launch, Loop loop, double strays = 0) {
    Array<T> got(count), wanted(count);
    double cuda = milliseconds([&] {
        launch(got.data);
        require(cudaGetLastError());
        require(cudaDeviceSynchronize());
    });
    double openmp = milliseconds([&] { loop(wanted.data); });
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong +=
            !(std::abs(double(got[i]) - double(wanted[i])) <= tolerance * (1 + std::abs(double(wanted[i]))));
    printf("\t%.4f\t%.4f\n", cuda, openmp);
    if (double(wrong) <= strays * double(count)) return;
    fprintf(stderr, "bench: %zu of %zu results differ\n", wrong, count);
    exit(1);
}

struct Case {
    const char *name;
    void (*run)();
};
#define CASE(name) \
    Case { #name, run_##name }

static int run_cases(int argc, char **argv, std::initializer_list<Case> cases) {
    for (const Case &each : cases) {
        if (argc > 1 &&
            std::none_of(argv + 1, argv + argc, [&](char *name) { return strcmp(name, each.name) == 0; }))
            continue;
        printf("%s", each.name);
        each.run();
    }
    return 0;
}
