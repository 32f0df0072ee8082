#include "loops.h"

#include <math.h>
#include <string.h>

static int clamp(int value, int limit) { return value < 0 ? 0 : value >= limit ? limit - 1 : value; }

/* ---- Bound by memory ---- */

void triad_loop(int n, const double *restrict a, const double *restrict b, double *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) out[i] = a[i] + 3 * b[i];
}

void stencil_3d_loop(int n, const float *restrict in, float *restrict out) {
#pragma omp parallel for
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++)
            for (int i = (z * n + y) * n + 1; i < (z * n + y + 1) * n - 1; i++)
                out[i] = 0.4F * in[i] + 0.1F * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] +
                                                in[i - n * n] + in[i + n * n]);
}

void lattice_loop(int w, int h, const float *restrict in, float *restrict out) {
#pragma omp parallel for
    for (int y = 1; y < h - 1; y++) {
#pragma omp simd
        for (int i = y * w + 1; i < (y + 1) * w - 1; i++) {
            float density = 0;
            for (int d = 0; d < LATTICE_DIRECTIONS; d++)
                density += in[d * w * h + i + (d / 3 - 1) * w + d % 3 - 1];
            for (int d = 0; d < LATTICE_DIRECTIONS; d++)
                out[d * w * h + i] = 0.1F * (in[d * w * h + i + (d / 3 - 1) * w + d % 3 - 1] + density);
        }
    }
}

void grey_loop(int n, const uint8_t *restrict rgb, uint8_t *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void brighten_loop(int n, const uint8_t *restrict rgba, uint8_t *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < 4 * n; i += 4) {
        for (int c = 0; c < 3; c++) out[i + c] = (uint8_t)clamp((int)(1.25F * (float)rgba[i + c]), 256);
        out[i + 3] = rgba[i + 3];
    }
}

void advance_loop(int n, const float *restrict positions, const float *restrict velocities,
                  float *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < 4 * n; i += 4) {
        for (int c = 0; c < 3; c++) out[i + c] = positions[i + c] + velocities[i + c] * velocities[i + 3];
        out[i + 3] = positions[i + 3];
    }
}

void transpose_loop(int w, int h, const float *restrict in, float *restrict out) {
    enum { TILE = 16 };
#pragma omp parallel for
    for (int x0 = 0; x0 < w; x0 += TILE)
        for (int y0 = 0; y0 < h; y0 += TILE)
            for (int x = x0; x < x0 + TILE; x++)
                for (int y = y0; y < y0 + TILE; y++) out[x * h + y] = in[y * w + x];
}

void smooth_loop(int n, int steps, const float *in, float *spare, float *out) {
    for (int step = 0; step < steps; step++) {
        float *to = (steps - step) % 2 ? out : spare;
#pragma omp parallel for simd
        for (int i = 1; i < n - 1; i++) to[i] = 0.25F * (in[i - 1] + in[i + 1]) + 0.5F * in[i];
        in = to;
    }
}

/* ---- Bound by arithmetic ---- */

void gravity_loop(int n, const float *restrict bodies, float *restrict out) {
#pragma omp parallel for
    for (int i = 0; i < 4 * n; i += 4) {
        float x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
        for (int j = 0; j < 4 * n; j += 4) {
            float dx = bodies[j] - bodies[i], dy = bodies[j + 1] - bodies[i + 1],
                  dz = bodies[j + 2] - bodies[i + 2];
            float near = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01F),
                  pull = bodies[j + 3] * near * near * near;
            x += dx * pull, y += dy * pull, z += dz * pull;
        }
        out[i] = x, out[i + 1] = y, out[i + 2] = z;
    }
}

void escape_loop(int w, int h, int limit, int *restrict out) {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < h; row++) {
        for (int column = 0; column < w; column++) {
            float a = 3.0F * (float)column / (float)w - 2, b = 2.0F * (float)row / (float)h - 1, x = 0, y = 0;
            int steps = 0;
            for (; steps < limit && x * x + y * y < 4; steps++) {
                float next = x * x - y * y + a;
                y = 2 * x * y + b, x = next;
            }
            out[row * w + column] = steps;
        }
    }
}

void product_loop(int n, const float *restrict a, const float *restrict b, float *restrict out) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) out[i * n + j] = 0;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) out[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

void convolve_loop(int w, int h, int radius, const float *restrict filter, const float *restrict in,
                   float *restrict out) {
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
        float *row = &out[y * w];
        memset(row, 0, w * sizeof *row);
        for (int dy = -radius; dy <= radius; dy++) {
            const float *source = &in[clamp(y + dy, h) * w];
            for (int dx = -radius; dx <= radius; dx++) {
                float weight = filter[(dy + radius) * (2 * radius + 1) + dx + radius];
                for (int x = 0; x < radius; x++) row[x] += weight * source[clamp(x + dx, w)];
                for (int x = radius; x < w - radius; x++) row[x] += weight * source[x + dx];
                for (int x = w - radius; x < w; x++) row[x] += weight * source[clamp(x + dx, w)];
            }
        }
    }
}

void median_loop(int w, int h, const uint8_t *restrict in, uint8_t *restrict out) {
#pragma omp parallel for
    for (int y = 1; y < h - 1; y++) {
        for (int x = 1; x < w - 1; x++) {
            int window[9];
            for (int i = 0; i < 9; i++) {
                int value = in[(y + i / 3 - 1) * w + x + i % 3 - 1], j = i;
                for (; j > 0 && window[j - 1] > value; j--) window[j] = window[j - 1];
                window[j] = value;
            }
            out[y * w + x] = (uint8_t)window[4];
        }
    }
}

void forces_loop(int n, const float *restrict positions, const int *restrict neighbours,
                 float *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        float x = 0, y = 0, z = 0;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const float *own = &positions[4 * i], *other = &positions[4 * neighbours[k * n + i]];
            float dx = own[0] - other[0], dy = own[1] - other[1], dz = own[2] - other[2];
            float square = dx * dx + dy * dy + dz * dz + 0.5F;
            if (square >= 1.25F) continue;
            float inverse = 1 / square, force = other[3] * inverse * inverse * (inverse - 0.8F);
            x += dx * force, y += dy * force, z += dz * force;
        }
        out[4 * i] = x, out[4 * i + 1] = y, out[4 * i + 2] = z;
    }
}

void assign_loop(int n, const float *restrict points, const float *restrict centres, int *restrict out) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float best = INFINITY;
        for (int c = 0; c < CENTRES; c++) {
            float distance = 0;
#pragma omp simd reduction(+ : distance)
            for (int f = 0; f < FEATURES; f++) {
                float d = points[i * FEATURES + f] - centres[c * FEATURES + f];
                distance += d * d;
            }
            if (distance < best) best = distance, out[i] = c;
        }
    }
}

void decay_loop(int n, const double *restrict in, double *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) out[i] = exp(-in[i]) * sin(5 * in[i]) + log(1 + in[i]);
}

/* ---- Where threads work together ---- */

void dot_loop(int n, const float *restrict a, const float *restrict b, float *restrict out) {
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    *out = sum;
}

void softmax_loop(int rows, int columns, const float *restrict in, float *restrict out) {
#pragma omp parallel for
    for (int first = 0; first < rows * columns; first += columns) {
        float most = -INFINITY, sum = 0;
#pragma omp simd reduction(max : most)
        for (int i = first; i < first + columns; i++) most = in[i] > most ? in[i] : most;
#pragma omp simd reduction(+ : sum)
        for (int i = first; i < first + columns; i++) sum += out[i] = expf(in[i] - most);
        for (int i = first; i < first + columns; i++) out[i] /= sum;
    }
}

void row_products_loop(int rows, int columns, const float *restrict matrix, const float *restrict x,
                       float *restrict out) {
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int k = 0; k < columns; k++) sum += matrix[row * columns + k] * x[k];
        out[row] = sum;
    }
}

void count_loop(int n, const uint8_t *restrict in, int *restrict out) {
    memset(out, 0, BINS * sizeof *out);
#pragma omp parallel for reduction(+ : out[ : BINS])
    for (int i = 0; i < n; i++) out[in[i] % BINS]++;
}

void prefix_loop(int n, const int *restrict in, int *restrict out) {
    int sum = 0;
    for (int i = 0; i < n; i++) out[i] = sum += in[i];
}

/* Merges runs of doubling length. */
void sort_loop(int n, int length, const int *restrict in, int *restrict out) {
#pragma omp parallel for
    for (int first = 0; first < n; first += length) {
        int from[length], *to = &out[first];
        memcpy(to, &in[first], sizeof from);
        for (int run = 1; run < length; run *= 2) {
            memcpy(from, to, sizeof from);
            for (int start = 0; start < length; start += 2 * run)
                for (int i = start, j = start + run, k = start; k < start + 2 * run; k++)
                    to[k] = j == start + 2 * run || (i < start + run && from[i] <= from[j]) ? from[i++]
                                                                                            : from[j++];
        }
    }
}
