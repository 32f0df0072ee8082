/* Another place where programs look for this header. */
#include "../host_defines.h"
