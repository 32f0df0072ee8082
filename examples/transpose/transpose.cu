// Three ways to transpose a matrix, for `heddle profile` to tell apart. docs/profiling.md goes through them.
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <vector>

const int SIZE = 1024, TILE = 32;

__global__ void naive(const float *in, float *out) {
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    out[x * SIZE + y] = in[y * SIZE + x];
}

__global__ void tiled(const float *in, float *out) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x, left = blockIdx.x * TILE;
    int y = threadIdx.y, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * SIZE + left + x];
    __syncthreads();
    out[(left + y) * SIZE + top + x] = tile[x][y];
}

__global__ void padded(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + 1];
    int x = threadIdx.x, left = blockIdx.x * TILE;
    int y = threadIdx.y, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * SIZE + left + x];
    __syncthreads();
    out[(left + y) * SIZE + top + x] = tile[x][y];
}

static bool transposes(const char *name, void (*kernel)(const float *, float *)) {
    nvtxRangePush(name);
    std::vector<float> matrix(SIZE * SIZE);
    for (size_t i = 0; i < matrix.size(); i++) matrix[i] = i;
    size_t bytes = matrix.size() * sizeof(float);
    float *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice);
    kernel<<<dim3(SIZE / TILE, SIZE / TILE), dim3(TILE, TILE)>>>(in, out);
    cudaMemcpy(matrix.data(), out, bytes, cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);
    cudaError_t status = cudaGetLastError();
    bool right = true;
    for (int i = 0; i < SIZE * SIZE; i++) right &= matrix[i % SIZE * SIZE + i / SIZE] == i;
    printf("%s: %s\n", name, status ? cudaGetErrorString(status) : right ? "right" : "wrong");
    nvtxRangePop();
    return right && !status;
}

int main() {
    return !(transposes("naive", naive) && transposes("tiled", tiled) && transposes("padded", padded));
}
