// What the checker's test programs share. In those, a comment "error: KIND" or "warning: KIND" marks each
// line at which a finding is reported, and "note" a line that some finding must also point at.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

template <class Item> Item *fresh(size_t count) {
    Item *pointer;
    if (cudaMalloc(&pointer, count * sizeof(Item))) exit(3);
    return pointer;
}

template <class Item> Item *zeros(size_t count) {
    Item *pointer = fresh<Item>(count);
    if (cudaMemset(pointer, 0, count * sizeof(Item))) exit(3);
    return pointer;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream;
    if (cudaStreamCreateWithFlags(&stream, flags)) exit(3);
    return stream;
}

template <class Item> void expect(const Item *device, Item wanted, int line = __builtin_LINE()) {
    Item got;
    if (cudaMemcpy(&got, device, sizeof got, cudaMemcpyDefault) == cudaSuccess && got == wanted) return;
    printf("line %d: a wrong result\n", line);
    exit(3);
}

#define T threadIdx.x
#define B blockIdx.x
