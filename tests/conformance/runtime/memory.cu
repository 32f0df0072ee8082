// Each kind of memory, copies and fills of each shape, symbols, and what the device says about itself.
#include "check.h"

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int results[4];
__device__ const int *chosen = &results[2];
__managed__ int level = 5;

__global__ void weigh(int factor) { results[threadIdx.x] = weights[threadIdx.x] * factor + level; }
__global__ void read_chosen() { level = *chosen; }
__global__ void add_index(int *values) { values[threadIdx.x] += threadIdx.x; }

static cudaMemoryType type_of(const void *pointer) {
    cudaPointerAttributes attributes;
    CHECK_CUDA(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

static void check_shared_with_host(int *host, int *device) {
    for (int i = 0; i < 4; i++) host[i] = 10;
    add_index<<<1, 4>>>(device);
    CHECK_LAUNCH();
    for (int i = 0; i < 4; i++) CHECK_EQUAL(host[i], 10 + i);
}

static void kinds() {
    int *device, *managed, *pinned, *mapped, *own = (int *)aligned_alloc(4096, 4096);
    CHECK_CUDA(cudaMalloc(&device, 100));
    CHECK_CUDA(cudaMallocManaged(&managed, 100));
    CHECK_CUDA(cudaHostAlloc(&pinned, 100, cudaHostAllocMapped | cudaHostAllocPortable));
    CHECK_EQUAL(((size_t)device | (size_t)managed | (size_t)pinned) % 256, 0);
    CHECK_EQUAL(type_of(device + 24), cudaMemoryTypeDevice);
    CHECK_EQUAL(type_of(managed), cudaMemoryTypeManaged);
    CHECK_EQUAL(type_of(pinned), cudaMemoryTypeHost);
    CHECK_EQUAL(type_of(own), cudaMemoryTypeUnregistered);

    cudaMemLocation here = {cudaMemLocationTypeDevice, 0};
    CHECK_CUDA(cudaMemAdvise(managed, 100, cudaMemAdviseSetAccessedBy, here));
    CHECK_CUDA(cudaMemPrefetchAsync(managed, 100, here, 0));
    CHECK_LAUNCH();
    check_shared_with_host(managed, managed);
    CHECK_CUDA(cudaHostGetDevicePointer(&mapped, pinned + 4, 0));
    check_shared_with_host(pinned + 4, mapped);

    CHECK_CUDA(cudaHostRegister(own, 4096, cudaHostRegisterMapped));
    CHECK_ERROR(cudaHostRegister(own, 4096, 0), cudaErrorHostMemoryAlreadyRegistered);
    cudaGetLastError();
    CHECK_CUDA(cudaHostGetDevicePointer(&mapped, own, 0));
    check_shared_with_host(own, mapped);
    CHECK_CUDA(cudaHostUnregister(own));
    CHECK_EQUAL(type_of(own), cudaMemoryTypeUnregistered);
    CHECK_CUDA(cudaFree(device));
    CHECK_CUDA(cudaFree(managed));
    CHECK_CUDA(cudaFreeHost(pinned));
    free(own);
}

// Sizes on both sides of every step in the allocator and in the way that copies are split.
static void sizes() {
    const size_t largest = 5 << 20;
    unsigned char *blocks[64], *host = (unsigned char *)malloc(largest);
    size_t bytes[64];
    int count = 0;
    for (size_t size = 3; size <= largest; size += size / 3 + 1, count++) {
        CHECK_CUDA(cudaMalloc(&blocks[count], bytes[count] = size));
        CHECK_CUDA(cudaMemset(blocks[count], 256 + count, size));
    }
    for (int i = 0; i < count; i++) {
        CHECK_CUDA(cudaMemcpy(host, blocks[i], bytes[i], cudaMemcpyDefault));
        CHECK_THAT(host[0] == i && !memcmp(host, host + 1, bytes[i] - 1), "block %d was overwritten", i);
    }
    size_t last = bytes[count - 1], next = bytes[count - 2];
    for (size_t i = 0; i < last; i++) host[i] = i % 251;
    CHECK_CUDA(cudaMemcpy(blocks[count - 1], host, last, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaMemcpy(blocks[count - 2], blocks[count - 1] + 7, next, cudaMemcpyDeviceToDevice));
    CHECK_CUDA(cudaMemcpy(host, blocks[count - 2], next, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < next; i++) CHECK_EQUAL(host[i], (i + 7) % 251);
    for (int i = 0; i < count; i++) CHECK_CUDA(cudaFree(blocks[i]));
    free(host);
}

static void boxes() {
    enum { W = 12, H = 5, D = 4 };
    char in[D][H][W], out[D][H][W];
    for (int i = 0; i < W * H * D; i++) in[i / W / H][i / W % H][i % W] = i % 100;
    cudaPitchedPtr box;
    CHECK_CUDA(cudaMalloc3D(&box, make_cudaExtent(W, H, D)));
    CHECK(box.pitch >= W && box.xsize == W && box.ysize == H);
    CHECK_CUDA(cudaMemset3D(box, 111, make_cudaExtent(W, H, D)));

    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(in, W, W, H);
    copy.srcPos = make_cudaPos(1, 2, 0);
    copy.dstPtr = box;
    copy.dstPos = make_cudaPos(4, 1, 2);
    copy.extent = make_cudaExtent(6, 3, 2);
    copy.kind = cudaMemcpyHostToDevice;
    CHECK_CUDA(cudaMemcpy3D(&copy));
    CHECK_CUDA(cudaMemset2D((char *)box.ptr + 2, box.pitch, 122, 3, 2));
    CHECK_CUDA(cudaMemcpy2D(out, W, box.ptr, box.pitch, W, H * D, cudaMemcpyDeviceToHost));
    for (int z = 0; z < D; z++)
        for (int y = 0; y < H; y++)
            for (int x = 0; x < W; x++) {
                bool copied = x >= 4 && x < 10 && y >= 1 && y < 4 && z >= 2,
                     filled = x >= 2 && x < 5 && y < 2 && !z;
                CHECK_EQUAL(out[z][y][x], copied ? in[z - 2][y + 1][x - 3] : filled ? 122 : 111);
            }
    CHECK_CUDA(cudaFree(box.ptr));
}

static void symbols() {
    int host[4] = {20, 30}, *address;
    size_t bytes;
    CHECK_CUDA(cudaMemcpyToSymbol(weights, host, 8, 4));
    level += 2;
    weigh<<<1, 4>>>(3);
    CHECK_CUDA(cudaMemcpyFromSymbol(host, results, sizeof host));
    CHECK(host[0] == 10 && host[1] == 67 && host[2] == 97 && host[3] == 19);
    CHECK_CUDA(cudaGetSymbolSize(&bytes, results));
    CHECK_EQUAL(bytes, sizeof host);
    CHECK_CUDA(cudaGetSymbolAddress((void **)&address, results));
    CHECK_CUDA(cudaMemset(address + 2, 1, 4));
    read_chosen<<<1, 1>>>();
    CHECK_CUDA(cudaMemcpyFromSymbol(host, level, 4));
    CHECK_EQUAL(host[0], 0x01010101);
    CHECK_EQUAL(level, 0x01010101);

    CHECK_CUDA(cudaMalloc(&address, 4));
    CHECK_CUDA(cudaDeviceReset());
    CHECK_EQUAL(type_of(address), cudaMemoryTypeUnregistered);
    CHECK_CUDA(cudaMemcpyFromSymbol(host, weights, sizeof host));
    CHECK(host[1] == 2 && host[2] == 3);
}

static void description() {
    cudaDeviceProp properties;
    int value, grid, block;
    size_t free_bytes, total, limit;
    CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
    CHECK(properties.name[0] && properties.warpSize == 32 && properties.maxThreadsDim[2] == 64);
    CHECK(properties.maxGridSize[0] == 0x7fffffff && properties.sharedMemPerBlock == 48 * 1024);
    CHECK_CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
    CHECK(value > 0 && value == properties.multiProcessorCount);
    CHECK_CUDA(cudaMemGetInfo(&free_bytes, &total));
    CHECK(free_bytes > 0 && free_bytes <= total && total == properties.totalGlobalMem);
    CHECK_CUDA(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    CHECK_CUDA(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    CHECK_EQUAL(limit, 16 << 20);

    cudaFuncAttributes attributes;
    CHECK_CUDA(cudaFuncGetAttributes(&attributes, add_index));
    CHECK(attributes.maxThreadsPerBlock == 1024 && attributes.sharedSizeBytes == 0 && attributes.numRegs > 0);
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, add_index, 256, 0));
    CHECK_EQUAL(value, properties.maxThreadsPerMultiProcessor / 256);
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, add_index, 32, 40000));
    CHECK_EQUAL(value,
                properties.sharedMemPerMultiprocessor / (40064 + properties.reservedSharedMemPerBlock));
    CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add_index));
    CHECK_EQUAL(grid * block, properties.maxThreadsPerMultiProcessor * properties.multiProcessorCount);
}

int main() {
    description();
    kinds();
    sizes();
    boxes();
    symbols();
    return check_finish();
}
