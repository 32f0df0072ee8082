/* The algorithms in generic/, for double. */
#define DOUBLE 1

#include "generic/complex.h"
#include "generic/directed.h"
#include "generic/error_function.h"
#include "generic/exact.h"
#include "generic/exponential.h"
#include "generic/hyperbolic.h"
#include "generic/roots.h"
#include "generic/trigonometric.h"
