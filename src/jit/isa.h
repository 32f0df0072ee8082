/* The instruction set that kernels are compiled for. */
#pragma once

#include "base/hash.h"

typedef struct {
    const char *name; /* as heddle-compiler takes it */
    HdHash identity;  /* the same on two machines only if they can share code */
} HdIsa;

/* From HEDDLE_ISA. A setting that is unknown, or beyond this processor, gets a line and means "native". */
HdIsa hd_isa_choose(void);
/* Whether code for the named instruction set runs here, within what was chosen. Better ones have later names.
 */
bool hd_isa_allows(HdIsa chosen, const char *name);
