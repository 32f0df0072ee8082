// Races of every reach: in a warp, in a block, in a grid, between streams, and with the host.
// tidy: skip
// clang-format off
#include <cooperative_groups.h>

#include "cases.h"

__global__ void lost_update(int *p) { *p += 1; } // error: race
__global__ void two_writers(int *p) { *p = T; } // error: race
__global__ void same_value(int *p) { *p = 7; } // warning: race
__global__ void one_byte(char *p) { p[T == 40 ? 6 : T] = T; } // error: race
__global__ void block_scope(int *p) { atomicAdd_block(p, 1); } // error: race

__global__ void write_after_read(int *out) {
    __shared__ int s[64];
    s[T] = T;
    __syncthreads();
    out[T] = s[(T + 63) % 64]; // error: race
    s[T] = 0; // note
}

__global__ void last_reader_writes(int *p, int *out) {
    out[T] = *p; // note
    if (T == blockDim.x - 1) *p = 1; // error: race
}

__global__ void last_block_writes(int *p, int *out) {
    out[B * 64 + T] = *p;
    __syncthreads();
    if (B == 2 && T == 0) *p = 1; // error: race
}

__global__ void cleared_late(int *out) {
    __shared__ int total;
    if (T == 0) total = 0; // note
    atomicAdd(&total, 1); // error: race
    __syncthreads();
    out[T] = total;
}

__global__ void read_early(int *count, int *out) {
    out[atomicAdd(count, 1)] = 1; // note
    if (T == blockDim.x - 1) out[64] = *count; // error: race
}

__global__ void one_syncwarp_short(int *out) {
    __shared__ int s[32];
    s[T] = T;
    for (int i = 0; i < 3; i++) {
        __syncwarp();
        int other = s[T ^ 1]; // error: race
        s[T] = other + 1;
    }
}

__global__ void other_half() {
    __shared__ int s[32];
    s[T] = T;
    __syncwarp(T < 16 ? 0xffff : 0xffff0000);
    if (s[T ^ 16] < 0) __trap(); // error: race
}

__global__ void syncwarp_for_block(int *out) {
    __shared__ int s[64];
    s[63 - T] = T; // error: race
    __syncwarp();
    out[T] = s[T];
}

__global__ void wide_and_narrow(int *p, int *out) {
    if (T == 0) *(int4 *)p = {1, 2, 3, 4};
    else *out = ((short *)p)[7]; // error: race
}

__global__ void hand_over(int *data, int *flag, int how) {
    if (B == 0) {
        if (how == 2) __threadfence();
        *data = 1;
        if (how == 1) __threadfence_block();
        atomicExch(flag, 1);
        return;
    }
    while (!atomicAdd(flag, 0)) continue;
    if (how == 0) data[1] = *data; // error: race
    if (how == 1) data[1] = *data; // error: race
    if (how == 2) data[1] = *data; // error: race
}

__global__ void fence_without_barrier(int *parts, int *tickets) {
    parts[B * 64 + T] = 1;
    __threadfence();
    if (T != 0 || atomicAdd(tickets, 1) != gridDim.x - 1) return;
    for (int i = 0; i < 64; i++) tickets[1] += parts[i]; // error: race
}

template <int Careless> __global__ void lock_without_fence(int *lock, int *data) {
    while (atomicCAS(lock, 0, 1)) continue;
    if (B != Careless) __threadfence();
    if (Careless == 0) *data += 1; // error: race
    if (Careless == 1) *data += 1; // error: race
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void plain_flag(int *flag) {
    if (B == 1) *flag = 1; // error: race
    else
        while (!*flag) continue; // note
}

__global__ void one_grid_sync_short(int *p) {
    for (int i = 0; i < 2; i++) {
        p[B] = i + 1;
        cooperative_groups::this_grid().sync();
        p[2 + B] = p[1 - B]; // error: race
    }
}

static void kernels() {
    int *out = zeros<int>(256);
    lost_update<<<2, 1>>>(zeros<int>(1));
    two_writers<<<1, 2>>>(out);
    same_value<<<2, 64>>>(out);
    one_byte<<<1, 64>>>(zeros<char>(64));
    block_scope<<<2, 1>>>(out);
    write_after_read<<<1, 64>>>(out);
    last_reader_writes<<<1, 96>>>(zeros<int>(1), out);
    last_block_writes<<<3, 64>>>(zeros<int>(1), out);
    cleared_late<<<1, 64>>>(out);
    read_early<<<1, 64>>>(zeros<int>(1), out);
    one_syncwarp_short<<<1, 32>>>(out);
    other_half<<<1, 32>>>();
    syncwarp_for_block<<<1, 64>>>(out);
    wide_and_narrow<<<1, 2>>>(zeros<int>(4), out);
    for (int how = 0; how < 3; how++) hand_over<<<2, 1>>>(out, zeros<int>(1), how);
    fence_without_barrier<<<2, 64>>>(out, zeros<int>(2));
    lock_without_fence<0><<<2, 1>>>(zeros<int>(1), out);
    lock_without_fence<1><<<2, 1>>>(zeros<int>(1), out);
    plain_flag<<<2, 1>>>(zeros<int>(1));
    void *arguments[] = {&out};
    cudaLaunchCooperativeKernel((void *)one_grid_sync_short, 2, 1, arguments);
}

__global__ void produce(int *p) { p[T] = T + 1; } // note
__global__ void consume(int *p, int *out) { out[T] = p[T]; } // error: race
__global__ void consume_early(int *p, int *out) { out[T] = p[T]; } // error: race
__global__ void consume_copy(int *p, int *out) { out[T] = p[T]; } // error: race
__global__ void peek(int *p, int *out) { out[T] = p[T]; }
__managed__ int result;
__global__ void set_result() { atomicAdd(&result, 1); }

static void streams() {
    cudaStream_t one = new_stream(), other = new_stream();
    int *p = zeros<int>(32), *out = zeros<int>(32), *pinned, host[32];
    cudaMallocHost(&pinned, 128);
    cudaEvent_t event;
    cudaEventCreate(&event);

    produce<<<1, 32, 0, one>>>(p); // note
    consume<<<1, 32, 0, other>>>(p, out);
    cudaDeviceSynchronize();

    cudaEventRecord(event, one);
    produce<<<1, 32, 0, one>>>(p);
    cudaStreamWaitEvent(other, event);
    consume_early<<<1, 32, 0, other>>>(p, out);
    cudaDeviceSynchronize();

    cudaMemcpyAsync(p, pinned, 128, cudaMemcpyHostToDevice, one); // note
    consume_copy<<<1, 32, 0, other>>>(p, out);
    cudaDeviceSynchronize();

    produce<<<1, 32, 0, one>>>(p);
    cudaMemcpy(host, p, 128, cudaMemcpyDeviceToHost); // error: race
    cudaDeviceSynchronize();

    peek<<<1, 32, 0, one>>>(p, out);
    cudaMemsetAsync(p, 0, 128, other); // error: race
    cudaDeviceSynchronize();

    cudaMemsetAsync(p, 0, 128, other);
    cudaMemcpyAsync(pinned, p + 31, 4, cudaMemcpyDeviceToHost, one); // error: race
    cudaDeviceSynchronize();
}

__global__ void on_a_branch(int *p, int value) { *p = value; } // error: race
__global__ void after_both(int *p) { *p += 1; }

static void graph() {
    cudaStream_t one = new_stream(), other = new_stream();
    int *p = zeros<int>(1);
    cudaEvent_t event;
    cudaGraph_t captured;
    cudaGraphExec_t executable;
    cudaEventCreate(&event);
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, one);
    cudaStreamWaitEvent(other, event);
    on_a_branch<<<1, 1, 0, one>>>(p, 1);
    on_a_branch<<<1, 1, 0, other>>>(p, 2);
    cudaEventRecord(event, other);
    cudaStreamWaitEvent(one, event);
    after_both<<<1, 1, 0, one>>>(p);
    cudaMallocAsync(&p, sizeof *p, one);
    cudaMemsetAsync(p, 0, sizeof *p, one);
    cudaFreeAsync(p, one);
    cudaStreamEndCapture(one, &captured);
    cudaGraphInstantiate(&executable, captured);
    cudaGraphLaunch(executable, one);
    cudaDeviceSynchronize();
}

static void host() {
    cudaStream_t stream = new_stream();
    int *p = zeros<int>(32);
    volatile int *pinned, *managed;
    cudaMallocHost((void **)&pinned, 128);
    cudaMallocManaged((void **)&managed, 128);

    cudaMemcpyAsync((void *)pinned, p, 128, cudaMemcpyDeviceToHost, stream); // note
    int sum = pinned[3]; // error: race
    cudaStreamSynchronize(stream);

    cudaMemcpyAsync(p, (void *)pinned, 128, cudaMemcpyHostToDevice, stream);
    sum += pinned[0];
    pinned[0] = sum; // error: race
    cudaStreamSynchronize(stream);

    produce<<<1, 32>>>((int *)managed);
    sum = managed[5]; // error: race
    set_result<<<1, 32>>>();
    sum = *(volatile int *)&result; // error: race
}

int main() {
    kernels();
    streams();
    graph();
    host();
    return cudaDeviceSynchronize();
}
