/* Another name that programs use for this header. */
#include "surface_functions.h"
