/* The hooks that the engines give to compiled code. */
#pragma once

#include "abi/launch.h"

extern const HdHooks hd_hooks;
