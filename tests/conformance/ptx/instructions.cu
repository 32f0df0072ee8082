// Every PTX instruction with an exact result gives what the GPU gives.
// flags: -arch=sm_80
// clang-format off
#define GROUPS(X) \
    X(integers, INTEGER_FORMS) X(bits, BIT_FORMS) X(floats, FLOAT_FORMS) X(halves, HALF_FORMS) \
    X(comparisons, COMPARISON_FORMS) X(integer_conversions, INTEGER_CONVERSION_FORMS) \
    X(float_conversions, FLOAT_CONVERSION_FORMS) X(scalar_video, SCALAR_VIDEO_FORMS) \
    X(lane_video, LANE_VIDEO_FORMS) X(memory, MEMORY_FORMS) X(warps, WARP_FORMS) X(matrices, MATRIX_FORMS) \
    X(other_matrices, SPARSE_FORMS WMMA_FORMS)
// clang-format on
#include "sweep.h"
