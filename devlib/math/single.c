/* The algorithms in generic/, for float. */
#define DOUBLE 0

#include "generic/complex.h"
#include "generic/directed.h"
#include "generic/error_function.h"
#include "generic/exact.h"
#include "generic/exponential.h"
#include "generic/hyperbolic.h"
#include "generic/roots.h"
#include "generic/trigonometric.h"
