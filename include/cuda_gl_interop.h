/* Heddle has no graphics interoperability, and declares none of its functions. Many programs include this
 * header without calling any, or for the types of OpenGL. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include "cuda_runtime_api.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

#endif
