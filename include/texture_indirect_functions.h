/* Another name that programs use for this header. */
#include "texture_fetch_functions.h"
