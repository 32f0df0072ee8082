/* What compiled C++ expects of its run-time library, and the C functions that CUDA offers to device code.
 *
 * The link step turns a call of an undefined NAME into one of __heddle_NAME, where that exists. */
#include "abi/intrinsics.h"

#include <stddef.h>

#define AS_DECLARATION(id, name, kind, result, parameters) result __heddle_##name parameters;
HD_INTRINSICS(AS_DECLARATION)

void __heddle___cxa_pure_virtual(void) { __heddle_trap(); }
void __heddle___cxa_deleted_virtual(void) { __heddle_trap(); }
void __heddle_abort(void) { __heddle_trap(); }

int __heddle_memcmp(const unsigned char *a, const unsigned char *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i]) return a[i] - b[i];
    return 0;
}

size_t __heddle_strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}
