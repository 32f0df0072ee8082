/* Scans over cooperative groups. */
#include "../heddle/group_collectives.h"
