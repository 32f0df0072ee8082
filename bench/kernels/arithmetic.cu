// Kernels that are bound by arithmetic.
#include "bench.h"

constexpr int BODIES_IN_TILE = 128;

__global__ void gravity(int n, const float4 *bodies, float4 *out) {
    __shared__ float4 tile[BODIES_IN_TILE];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i], sum = {};
    for (int first = 0; first < n; first += BODIES_IN_TILE) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (float4 other : tile) {
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float near = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01F), pull = other.w * near * near * near;
            sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
        }
        __syncthreads();
    }
    out[i] = sum;
}

static void run_gravity() {
    int n = 96 * BODIES_IN_TILE;
    Array<float> bodies(4 * size_t(n), 0, 1);
    compare<float>(
        bodies.size, 0.05,
        [&](float *out) {
            gravity<<<n / BODIES_IN_TILE, BODIES_IN_TILE>>>(n, (float4 *)bodies.data, (float4 *)out);
        },
        [&](float *out) { gravity_loop(n, bodies, out); });
}

__global__ void escape(int w, int h, int limit, int *out) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y,
        steps = 0;
    float a = 3.0F * float(column) / float(w) - 2, b = 2.0F * float(row) / float(h) - 1, x = 0, y = 0;
    for (; steps < limit && x * x + y * y < 4; steps++) {
        float next = x * x - y * y + a;
        y = 2 * x * y + b, x = next;
    }
    out[row * w + column] = steps;
}

static void run_escape() {
    int w = 1024, h = 768, limit = 500;
    compare<int>(
        size_t(w) * h, 0, [&](int *out) { escape<<<dim3(w / 16, h / 16), dim3(16, 16)>>>(w, h, limit, out); },
        [&](int *out) { escape_loop(w, h, limit, out); }, 0.01);
}

// Each thread keeps 4 by 4 results in registers.
__global__ void product(int n, const float *a, const float *b, float *out) {
    constexpr int SIDE = 64, DEPTH = 16, OWN = 4, STEP = SIDE / OWN;
    __shared__ float left[SIDE][DEPTH], right[DEPTH][SIDE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * SIDE + y, column = blockIdx.x * SIDE + x;
    float sums[OWN][OWN] = {};
    for (int first = 0; first < n; first += DEPTH) {
        for (int i = 0; i < SIDE; i += STEP) {
            left[y + i][x] = a[(row + i) * n + first + x];
            right[y][x + i] = b[(first + y) * n + column + i];
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < OWN; i++)
                for (int j = 0; j < OWN; j++) sums[i][j] += left[y + i * STEP][k] * right[k][x + j * STEP];
        __syncthreads();
    }
    for (int i = 0; i < OWN; i++)
        for (int j = 0; j < OWN; j++) out[(row + i * STEP) * n + column + j * STEP] = sums[i][j];
}

static void run_product() {
    int n = 640, cells = n * n;
    Array<float> a(cells, -1, 1), b(cells, -1, 1);
    compare<float>(
        cells, 1e-4, [&](float *out) { product<<<dim3(n / 64, n / 64), dim3(16, 16)>>>(n, a, b, out); },
        [&](float *out) { product_loop(n, a, b, out); });
}

__global__ void convolve(int w, int h, int radius, const float *filter, const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += filter[(dy + radius) * (2 * radius + 1) + dx + radius] *
                   in[min(max(y + dy, 0), h - 1) * w + min(max(x + dx, 0), w - 1)];
    out[y * w + x] = sum;
}

static void run_convolve() {
    int w = 1920, h = 1080, radius = 3, n = w * h;
    Array<float> filter(49, 0, 1), in(n, 0, 1);
    dim3 grid(blocks_for(w, 16), blocks_for(h, 16));
    compare<float>(
        n, 1e-5, [&](float *out) { convolve<<<grid, dim3(16, 16)>>>(w, h, radius, filter, in, out); },
        [&](float *out) { convolve_loop(w, h, radius, filter, in, out); });
}

// An insertion sort in a local array.
__global__ void median(int w, int h, const uint8_t *in, uint8_t *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1,
        window[9];
    if (x >= w - 1 || y >= h - 1) return;
    for (int i = 0; i < 9; i++) {
        int value = in[(y + i / 3 - 1) * w + x + i % 3 - 1], j = i;
        for (; j > 0 && window[j - 1] > value; j--) window[j] = window[j - 1];
        window[j] = value;
    }
    out[y * w + x] = uint8_t(window[4]);
}

static void run_median() {
    int w = 800, h = 600, n = w * h;
    Array<uint8_t> in(n, 0, 256);
    dim3 grid(blocks_for(w, 32), blocks_for(h, 8));
    compare<uint8_t>(
        n, 0, [&](uint8_t *out) { median<<<grid, dim3(32, 8)>>>(w, h, in, out); },
        [&](uint8_t *out) { median_loop(w, h, in, out); });
}

__global__ void forces(int n, const float4 *positions, const int *neighbours, float4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 own = positions[i], sum = {};
    for (int k = 0; k < NEIGHBOURS; k++) {
        float4 other = positions[neighbours[k * n + i]];
        float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
        float square = dx * dx + dy * dy + dz * dz + 0.5F;
        if (square >= 1.25F) continue;
        float inverse = 1 / square, force = other.w * inverse * inverse * (inverse - 0.8F);
        sum.x += dx * force, sum.y += dy * force, sum.z += dz * force;
    }
    out[i] = sum;
}

static void run_forces() {
    int n = 100000;
    Array<float> positions(4 * size_t(n), 0, 1);
    Array<int> neighbours(size_t(n) * NEIGHBOURS, 0, 1000);
    for (size_t k = 0; k < neighbours.size; k++) neighbours[k] = int((k + neighbours[k]) % n);
    compare<float>(
        positions.size, 1e-4,
        [&](float *out) {
            forces<<<blocks_for(n, 128), 128>>>(n, (float4 *)positions.data, neighbours, (float4 *)out);
        },
        [&](float *out) { forces_loop(n, positions, neighbours, out); });
}

// A step of k-means, with each point's features side by side and their number known only at run time.
__global__ void assign(int n, int features, const float *points, const float *centres, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, nearest = 0;
    if (i >= n) return;
    float best = INFINITY;
    for (int c = 0; c < CENTRES; c++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float d = points[i * features + f] - centres[c * features + f];
            distance += d * d;
        }
        if (distance < best) best = distance, nearest = c;
    }
    out[i] = nearest;
}

static void run_assign() {
    int n = 100000;
    Array<float> points(size_t(n) * FEATURES, 0, 1), centres(size_t(CENTRES) * FEATURES, 0, 1);
    compare<int>(
        n, 0, [&](int *out) { assign<<<blocks_for(n, 256), 256>>>(n, FEATURES, points, centres, out); },
        [&](int *out) { assign_loop(n, points, centres, out); }, 0.001);
}

__global__ void decay(int n, const double *in, double *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = exp(-in[i]) * sin(5 * in[i]) + log(1 + in[i]);
}

static void run_decay() {
    int n = 1000000;
    Array<double> in(n, 0, 10);
    compare<double>(
        n, 1e-14, [&](double *out) { decay<<<blocks_for(n, 256), 256>>>(n, in, out); },
        [&](double *out) { decay_loop(n, in, out); });
}

int main(int argc, char **argv) {
    return run_cases(argc, argv,
                     {CASE(gravity), CASE(escape), CASE(product), CASE(convolve), CASE(median), CASE(forces),
                      CASE(assign), CASE(decay)});
}
