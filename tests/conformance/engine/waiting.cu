// Threads that wait for one another: locks, flags, lock step, and warp operations from different places.
// fibers: allowed
#include "check.h"

const unsigned all_lanes = 0xffffffff;

// The holder reaches a volatile access while the rest of its warp still spins.
__global__ void lock_in_a_warp(int *lock, volatile int *total) {
    for (bool done = false; !done;) {
        if (atomicCAS(lock, 0, 1) != 0) continue;
        __threadfence();
        *total += threadIdx.x;
        __threadfence();
        atomicExch(lock, 0);
        done = true;
    }
}

__noinline__ __device__ int read_flag(volatile int *flag) { return *flag; }

// Each thread waits for the one after it, through a call.
__global__ void relay_backwards(int *out) {
    __shared__ int turn;
    if (threadIdx.x == 0) turn = blockDim.x - 1;
    __syncthreads();
    while (read_flag(&turn) != (int)threadIdx.x) {
    }
    out[threadIdx.x] = atomicSub(&turn, 1);
}

// A loop that might be polling, with two ways in.
__global__ void draw_tickets(int *counter) {
    int drawn = 0;
    if (threadIdx.x % 2) goto middle;
    do {
        drawn++;
    middle:
        drawn++;
    } while (atomicAdd(counter, 1) >= 0 && drawn < 4);
}

// A barrier over the grid, made by hand: earlier blocks wait for later ones.
__global__ void wait_for_all_blocks(unsigned *arrived, unsigned *out) {
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (*(volatile unsigned *)arrived < gridDim.x) {
        }
    }
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = *(volatile unsigned *)arrived;
}

__device__ void scan_in_step(volatile int *row, int lane) {
    for (int distance = 1; distance < 32; distance *= 2)
        if (lane >= distance) row[lane] += row[lane - distance];
}

__global__ void lock_step(int *out) {
    __shared__ int rows[64];
    volatile int *row = rows + threadIdx.x / 32 * 32;
    int lane = threadIdx.x % 32;
    row[lane] = lane + 1;
    scan_in_step(row, lane);
    for (int turn = 0; turn < 100; turn++) row[lane] = row[(lane + 1) % 32];
    out[threadIdx.x] = row[lane];
}

__global__ void active_lanes(unsigned *out) {
    unsigned lane = threadIdx.x, *own = out + 5 * lane;
    for (int turn = 0; turn < 2; turn++) {
        own[turn] = __activemask();
        if (lane % 4 == turn) own[2 + turn] = __activemask();
        __syncwarp(0xffffff);
    }
    if (lane >= 20) return;
    __syncwarp(0xfffff);
    own[4] = __activemask();
}

__global__ void meet_from_two_places(int *out) {
    int lane = threadIdx.x;
    if (lane % 2) out[lane] = __shfl_xor_sync(all_lanes, lane * 10, 1) + 1;
    else out[lane] = __shfl_xor_sync(all_lanes, lane * 100, 1) * 2;
}

__device__ int sum_recursively(int *shared, int count) {
    if (count == 1) return shared[0];
    if (threadIdx.x < count / 2) shared[threadIdx.x] += shared[threadIdx.x + count / 2];
    __syncthreads();
    return sum_recursively(shared, count / 2) + __syncthreads_count(threadIdx.x < 3);
}

__global__ void barrier_under_recursion(int *out) {
    __shared__ int values[128];
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = sum_recursively(values, 128);
}

static void test_polling() {
    Mirrored<int> words(2), turns(70);
    lock_in_a_warp<<<3, 70>>>(words.device, words.device + 1);
    CHECK_EQUAL(words.download()[1], 3 * 69 * 35);
    relay_backwards<<<1, 70>>>(turns.device);
    turns.download();
    for (int i = 0; i < 70; i++) CHECK_EQUAL(turns[i], i);

    Mirrored<int> tickets(1);
    draw_tickets<<<1, 70>>>(tickets.device);
    CHECK_EQUAL(*tickets.download(), 35 * 2 + 35 * 3);

    Mirrored<unsigned> arrived(1), seen(12 * 64);
    wait_for_all_blocks<<<12, 64>>>(arrived.device, seen.device);
    seen.download();
    for (size_t i = 0; i < seen.count; i++) CHECK_EQUAL(seen[i], 12);
}

static void test_convergence() {
    Mirrored<int> out(128);
    lock_step<<<1, 64>>>(out.device);
    out.download();
    for (int i = 0; i < 64; i++) {
        int terms = (i + 100) % 32 + 1;
        CHECK_EQUAL(out[i], terms * (terms + 1) / 2);
    }

    Mirrored<unsigned> masks(5 * 24);
    active_lanes<<<1, 24>>>(masks.device);
    masks.download();
    for (int lane = 0; lane < 24; lane++) {
        for (int turn = 0; turn < 2; turn++) {
            CHECK_EQUAL(masks[5 * lane + turn], 0xffffff);
            CHECK_EQUAL(masks[5 * lane + 2 + turn], lane % 4 == turn ? 0x111111 << turn : 0);
        }
        CHECK_EQUAL(masks[5 * lane + 4], lane < 20 ? 0xfffff : 0);
    }

    meet_from_two_places<<<1, 32>>>(out.device);
    out.download();
    for (int lane = 0; lane < 32; lane++)
        CHECK_EQUAL(out[lane], lane % 2 ? (lane - 1) * 100 + 1 : (lane + 1) * 20);

    barrier_under_recursion<<<1, 128>>>(out.device);
    out.download();
    for (int i = 0; i < 128; i++) CHECK_EQUAL(out[i], 127 * 64 + 7 * 3);
}

int main() {
    test_polling();
    test_convergence();
    return check_finish();
}
