/* The primitives for staging global memory into shared. A copy is done when its call returns, which the
 * interface allows, so there is never anything to wait for. */
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_
#ifdef __CUDA__

#include "cuda_runtime.h"

/* `size` is 4, 8 or 16, and also the alignment of both sides. The last `zeros` bytes are not read. */
__heddle_device void __pipeline_memcpy_async(void *__to, const void *__from, size_t __size,
                                             size_t __zeros = 0) {
    if (__zeros) {
        memcpy(__to, __from, __size - __zeros);
        memset((char *)__to + __size - __zeros, 0, __zeros);
    } else if (__size == sizeof(uint4)) *(uint4 *)__to = *(const uint4 *)__from;
    else if (__size == sizeof(uint2)) *(uint2 *)__to = *(const uint2 *)__from;
    else *(uint1 *)__to = *(const uint1 *)__from;
}
__heddle_device void __pipeline_commit() {}
__heddle_device void __pipeline_wait_prior(size_t) {}

#endif
#endif
