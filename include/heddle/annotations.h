/* What the NVTX headers ask of libheddle. The reference is weak, so a program needs no library for NVTX
 * alone. */
#ifndef HEDDLE_ANNOTATIONS_H
#define HEDDLE_ANNOTATIONS_H

#include <stdint.h>

typedef enum {
    HD_ANNOTATE_MARK,
    HD_ANNOTATE_PUSH, /* gives the depth of the range, from 0 */
    HD_ANNOTATE_POP,
    HD_ANNOTATE_START, /* gives the range's number */
    HD_ANNOTATE_END,
    HD_ANNOTATE_NAME_STREAM,
    HD_ANNOTATE_NAME_THREAD,
    HD_ANNOTATE_KEEP /* gives the address of a lasting copy of the text, in UTF-8 */
} HdAnnotation;

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak, visibility("default"))) int64_t
    __heddle_annotate(HdAnnotation what, uint64_t subject, const void *text, int is_wide);

#endif
