/* The work of `heddle-compiler cpu`, for the other commands. */
#pragma once

#include "abi/image.h"
#include "base/text.h"

/* Writes a shared object that runs the kernel in blocks of any shape. Returns false after saying why. */
bool hd_compile_for_any_block(const HdImage *image, const char *kernel, const char *isa, const char *output);
/* Reads an image, which then points into `content`. Returns false after saying why. */
bool hd_read_image(const char *path, HdText *content, HdImage *out);
