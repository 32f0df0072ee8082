// Runs a function as each thread of a kernel and as each turn of a host loop, and compares the results.
#pragma once

#include "check.h"

#include <initializer_list>

struct Thread {
    unsigned x, y, z, rank; // in the block
    int id;                 // in the grid
};

__host__ __device__ inline unsigned scramble(unsigned n) {
    n = (n ^ n >> 15) * 0x2c1b3c6dU;
    return (n ^ n >> 12) * 0x297a2d39U >> 3;
}

enum { TABLE_SIZE = 1 << 16, BLOCKS = 3 };

__device__ inline Thread this_thread() {
    unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    return {threadIdx.x, threadIdx.y, threadIdx.z, rank,
            int(blockIdx.x * blockDim.x * blockDim.y * blockDim.z + rank)};
}

template <class Body> __global__ void run_body(const unsigned *table, int parameter, unsigned *out) {
    Thread t = this_thread();
    out[t.id] = Body()(t, table, parameter);
}

template <class Body> void compare_with_host(const char *name, dim3 block, int parameter) {
    static Mirrored<unsigned> table(TABLE_SIZE);
    if (!table[1]) {
        for (unsigned i = 0; i < TABLE_SIZE; i++) table[i] = scramble(i);
        table.upload();
    }
    unsigned size = block.x * block.y * block.z;
    Mirrored<unsigned> out(BLOCKS * size);
    run_body<Body><<<BLOCKS, block>>>(table.device, parameter, out.device);
    out.download();
    for (unsigned id = 0; id < out.count; id++) {
        unsigned rank = id % size;
        Thread t = {rank % block.x, rank / block.x % block.y, rank / block.x / block.y, rank, int(id)};
        unsigned want = Body()(t, table.host, parameter);
        if (!CHECK_THAT(out[id] == want, "%s, block %ux%ux%u, parameter %d, thread %u: %u, not %u", name,
                        block.x, block.y, block.z, parameter, id, out[id], want))
            return;
    }
}

// Whole vectors, padded rows, narrow rows, rows shorter than any vector, and a single thread.
template <class Body>
void compare_in_all_shapes(const char *name, int first_parameter, int second_parameter) {
    for (dim3 block : {dim3(128), dim3(21, 3, 2), dim3(8, 8), dim3(3, 11), dim3(1)}) {
        compare_with_host<Body>(name, block, first_parameter);
        compare_with_host<Body>(name, block, second_parameter);
    }
}

#define BODY(name) \
    struct name { \
        __host__ __device__ unsigned operator()(Thread t, const unsigned *table, int parameter) const; \
    }; \
    __host__ __device__ unsigned name::operator()(Thread t, const unsigned *table, int parameter) const
