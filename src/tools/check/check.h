/* The checker, as the rest of Heddle sees it. docs/checking.md says what it finds. */
#pragma once

#include "core/status.h"

/* Becomes core's observer if HEDDLE_CHECK is set. Called once, before the devices start. */
HdStatus hd_check_start(void);

/* Does nothing. It is called after each new finding is printed, by the thread at fault, for a debugger to
 * stop at. */
void hd_check_stop(void);
