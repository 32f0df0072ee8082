/* Turning a kernel's fault into an error. */
#pragma once

#include "device/engine/context.h"

/* Stands for the signal when the processor names no address, as for a misaligned vector. */
enum { HD_FAULT_WITHOUT_ADDRESS = -1 };

/* Readies the calling thread to survive faults in kernels. Gives the signal stack that it made, or NULL if
 * the thread had one. Returns false when memory runs out. */
bool hd_fault_attach(HdStack **out);
/* For the same thread, as it ends. Accepts NULL. */
void hd_fault_detach(HdStack *stack);

/* Sees the segmentation faults outside kernels before the program does, and returns true to have the
 * instruction tried again. `context` is the signal's. */
typedef bool HdFaultFilter(void *address, void *context);
void hd_fault_set_filter(HdFaultFilter *function);
