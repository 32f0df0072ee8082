/* What -deviceemu adds to a CUDA file. Its device code finds the host's functions and variables through a
 * table, which src/compiler/emulation writes. */
#ifndef HEDDLE_EMULATION_H
#define HEDDLE_EMULATION_H

#pragma clang system_header

extern "C" {
void __heddle_emulate();
void *__heddle_managed_address(const void *__shadow);
extern void *__heddle_host_table[]; /* ends with a null pointer */
}

static __device__ void **__heddle_host_symbols;

/* Variables are registered at priority 101, and the runtime may start then. */
#ifdef __CUDA_ARCH__
#define __heddle_at_start(priority) __attribute__((unused))
#else
#define __heddle_at_start(priority) __attribute__((constructor(priority)))
#endif

static __heddle_at_start(100) void __heddle_select_device() { __heddle_emulate(); }

/* An entry may turn out to be the shadow of another file's device variable. */
static __heddle_at_start(102) void __heddle_bind_host_symbols() {
    for (void **__entry = __heddle_host_table; *__entry; __entry++) {
        *__entry = __heddle_managed_address(*__entry);
        __heddle_host_symbols = __heddle_host_table;
    }
}

#undef __heddle_at_start

#endif
