// The shapes and types of matrix products that instructions.cu leaves out give what the GPU gives.
// flags: -arch=sm_80
// suite: full
#define GROUPS(X) X(dense, MORE_MATRIX_FORMS) X(sparse, MORE_SPARSE_FORMS) X(wmma, MORE_WMMA_FORMS)
#include "sweep.h"
