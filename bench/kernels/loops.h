/* The OpenMP loops that the kernels are measured against, written as one would for a CPU. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { LATTICE_DIRECTIONS = 9, NEIGHBOURS = 32, FEATURES = 16, CENTRES = 24, BINS = 64 };

void triad_loop(int n, const double *a, const double *b, double *out);
void stencil_3d_loop(int n, const float *in, float *out);
void lattice_loop(int w, int h, const float *in, float *out);
void grey_loop(int n, const uint8_t *rgb, uint8_t *out);
void brighten_loop(int n, const uint8_t *rgba, uint8_t *out);
void advance_loop(int n, const float *positions, const float *velocities, float *out);
void transpose_loop(int w, int h, const float *in, float *out);
void smooth_loop(int n, int steps, const float *in, float *spare, float *out);

void gravity_loop(int n, const float *bodies, float *out);
void escape_loop(int w, int h, int limit, int *out);
void product_loop(int n, const float *a, const float *b, float *out);
void convolve_loop(int w, int h, int radius, const float *filter, const float *in, float *out);
void median_loop(int w, int h, const uint8_t *in, uint8_t *out);
void forces_loop(int n, const float *positions, const int *neighbours, float *out);
void assign_loop(int n, const float *points, const float *centres, int *out);
void decay_loop(int n, const double *in, double *out);

void dot_loop(int n, const float *a, const float *b, float *out);
void softmax_loop(int rows, int columns, const float *in, float *out);
void row_products_loop(int rows, int columns, const float *matrix, const float *x, float *out);
void count_loop(int n, const uint8_t *in, int *out);
void prefix_loop(int n, const int *in, int *out);
void sort_loop(int n, int length, const int *in, int *out);

#ifdef __cplusplus
}
#endif
