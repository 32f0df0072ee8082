/* Another name that programs use for this header. */
#include "texture_types.h"
