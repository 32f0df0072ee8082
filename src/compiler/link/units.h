/* The input of the link step: for each object of a program, what clang made of it for each architecture. */
#pragma once

#include "abi/image.h"
#include "base/vector.h"

#include <llvm-c/Core.h>

/* One source file. Exactly one of its units is for the CPU. */
typedef HD_VECTOR(HdImageUnit) HdObject;
typedef HD_VECTOR(HdObject) HdObjects;

/* Adds the unit that "80:FILE" or "90a:FILE" names: bitcode, or else PTX. Each returns false after
 * saying why. */
bool hd_object_add_unit(HdArena *arena, HdObject *object, const char *request, uint32_t flags);
/* Adds the object in a relocatable image. */
bool hd_objects_add_image(HdArena *arena, HdObjects *objects, const char *path);

/* The unit that serves a request: the CPU's, or else the one for the nearest architecture, from below. */
HdImageUnit hd_object_unit_for(const HdObject *object, HdImageUnit request);
/* Names the bitcode that serves a request, over all objects. */
HdHash hd_objects_hash(const HdObjects *objects, HdImageUnit request);
/* Links it into one module. NULL after saying why. */
LLVMModuleRef hd_objects_link(LLVMContextRef context, const HdObjects *objects, HdImageUnit request);
