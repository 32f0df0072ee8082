// Kernels that are bound by memory, in the layouts and block shapes that GPU programs use.
#include "bench.h"

__global__ void triad(int n, const double *a, const double *b, double *out) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = a[i] + 3 * b[i];
}

static void run_triad() {
    int n = 6000000;
    Array<double> a(n, 0, 1), b(n, 0, 1);
    compare<double>(
        n, 1e-14, [&](double *out) { triad<<<512, 128>>>(n, a, b, out); },
        [&](double *out) { triad_loop(n, a, b, out); });
}

__device__ float seven_points(int n, const float *in, int i) {
    return 0.4F * in[i] +
           0.1F * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

__global__ void stencil_3d(int n, const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        out[(z * n + y) * n + x] = seven_points(n, in, (z * n + y) * n + x);
}

__global__ void stencil_columns(int n, const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x == 0 || x >= n - 1 || y == 0 || y >= n - 1) return;
    for (int z = 1; z < n - 1; z++) out[(z * n + y) * n + x] = seven_points(n, in, (z * n + y) * n + x);
}

__global__ void stencil_flat(int n, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % n, y = i / n % n, z = i / (n * n);
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) out[i] = seven_points(n, in, i);
}

static void compare_stencil(void (*kernel)(int, const float *, float *), dim3 block) {
    int n = 224, cells = n * n * n;
    Array<float> in(cells, 0, 1);
    dim3 grid(blocks_for(n, block.x), blocks_for(n, block.y), block.z > 1 ? blocks_for(n, block.z) : 1);
    if (block.y == 1) grid = blocks_for(cells, block.x);
    compare<float>(
        cells, 1e-6, [&](float *out) { kernel<<<grid, block>>>(n, in, out); },
        [&](float *out) { stencil_3d_loop(n, in, out); });
}

static void run_stencil_3d() { compare_stencil(stencil_3d, dim3(8, 8, 8)); }
static void run_stencil_columns() { compare_stencil(stencil_columns, dim3(32, 4)); }
static void run_stencil_flat() { compare_stencil(stencil_flat, 256); }

__global__ void lattice(int w, int h, const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * w + x;
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
    float arriving[LATTICE_DIRECTIONS], density = 0;
    for (int d = 0; d < LATTICE_DIRECTIONS; d++)
        density += arriving[d] = in[d * w * h + i + (d / 3 - 1) * w + d % 3 - 1];
    for (int d = 0; d < LATTICE_DIRECTIONS; d++) out[d * w * h + i] = 0.1F * (arriving[d] + density);
}

static void run_lattice() {
    int w = 1200, h = 900, n = LATTICE_DIRECTIONS * w * h;
    Array<float> in(n, 0, 1);
    dim3 grid(blocks_for(w, 20), blocks_for(h, 10));
    compare<float>(
        n, 1e-6, [&](float *out) { lattice<<<grid, dim3(20, 10)>>>(w, h, in, out); },
        [&](float *out) { lattice_loop(w, h, in, out); });
}

__global__ void grey(int w, int h, const uint8_t *rgb, uint8_t *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * w + x;
    if (x < w && y < h) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

static void run_grey() {
    int w = 4000, h = 3000, n = w * h;
    Array<uint8_t> rgb(3 * size_t(n), 0, 256);
    dim3 grid(blocks_for(w, 16), blocks_for(h, 16));
    compare<uint8_t>(
        n, 0, [&](uint8_t *out) { grey<<<grid, dim3(16, 16)>>>(w, h, rgb, out); },
        [&](uint8_t *out) { grey_loop(n, rgb, out); });
}

__device__ uint8_t brighter(uint8_t value) { return uint8_t(min(int(1.25F * float(value)), 255)); }

__global__ void brighten(int n, const uchar4 *in, uchar4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = make_uchar4(brighter(in[i].x), brighter(in[i].y), brighter(in[i].z), in[i].w);
}

static void run_brighten() {
    int n = 6000000;
    Array<uint8_t> in(4 * size_t(n), 0, 256);
    compare<uint8_t>(
        in.size, 0,
        [&](uint8_t *out) { brighten<<<blocks_for(n, 256), 256>>>(n, (uchar4 *)in.data, (uchar4 *)out); },
        [&](uint8_t *out) { brighten_loop(n, in, out); });
}

__global__ void advance(int n, const float4 *positions, const float4 *velocities, float4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = positions[i], v = velocities[i];
    out[i] = make_float4(p.x + v.x * v.w, p.y + v.y * v.w, p.z + v.z * v.w, p.w);
}

static void run_advance() {
    int n = 2000000;
    Array<float> positions(4 * size_t(n), 0, 1), velocities(4 * size_t(n), 0, 1);
    compare<float>(
        positions.size, 1e-6,
        [&](float *out) {
            advance<<<blocks_for(n, 100), 100>>>(n, (float4 *)positions.data, (float4 *)velocities.data,
                                                 (float4 *)out);
        },
        [&](float *out) { advance_loop(n, positions, velocities, out); });
}

__global__ void transpose(int w, int h, const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[x * h + y] = in[y * w + x];
}

static void run_transpose() {
    int w = 3200, h = 2400, n = w * h;
    Array<float> in(n, 0, 1);
    compare<float>(
        n, 0, [&](float *out) { transpose<<<dim3(w / 16, h / 16), dim3(16, 16)>>>(w, h, in, out); },
        [&](float *out) { transpose_loop(w, h, in, out); });
}

__global__ void smooth(int n, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1) out[i] = 0.25F * (in[i - 1] + in[i + 1]) + 0.5F * in[i];
}

static void run_tiny_launches() {
    int n = 4096, steps = 2000;
    Array<float> in(n, 0, 1), spare(n);
    auto launch = [&](float *out) {
        for (int step = 0; step < steps; step++)
            smooth<<<n / 256, 256>>>(n,
                                     !step      ? in.data
                                     : step % 2 ? spare.data
                                                : out,
                                     step % 2 ? out : spare.data);
    };
    compare<float>(n, 1e-4, launch, [&](float *out) { smooth_loop(n, steps, in, spare, out); });
}

int main(int argc, char **argv) {
    return run_cases(argc, argv,
                     {CASE(triad), CASE(stencil_3d), CASE(stencil_columns), CASE(stencil_flat), CASE(lattice),
                      CASE(grey), CASE(brighten), CASE(advance), CASE(transpose), CASE(tiny_launches)});
}
