// A way to hold a stream still, to see what waits for it and what does not.
#pragma once

#include "check.h"

#include <unistd.h>

// Gives up after some seconds, so that a wrong wait fails a check and hangs nothing.
__global__ void wait_at_gate(volatile int *state) {
    for (long long start = clock64(); !state[0];)
        if (clock64() - start > 8000000000LL) state[1] = state[0] = 1;
}

struct Gate {
    volatile int *state;

    explicit Gate(cudaStream_t stream) {
        CHECK_CUDA(cudaMallocHost((void **)&state, 2 * sizeof(int)));
        state[0] = state[1] = 0;
        wait_at_gate<<<1, 1, 0, stream>>>(state);
    }
    void open() { state[0] = 1; }
    ~Gate() {
        open();
        CHECK_LAUNCH();
        CHECK_THAT(!state[1], "something waited for a gate that was shut");
        CHECK_CUDA(cudaFreeHost((void *)state));
    }
};

// Without a call into CUDA.
static inline bool becomes(const volatile int *place, int value) {
    for (int i = 0; i < 20000 && *place != value; i++) usleep(500);
    return *place == value;
}
