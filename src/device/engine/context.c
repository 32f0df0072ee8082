/* On x86-64 a switch saves only the registers that a call preserves: every context of a thread has the same
 * floating-point mode and signal mask. Elsewhere it is the C library's, which costs a system call. */
#include "device/engine/context.h"

#include <stdatomic.h>
#include <sys/mman.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif

enum {
    GUARD_BYTES = 64 << 10,
    /* A guard made by mprotect takes two of the 65,530 mappings that Linux gives a process. */
    PROTECTED_STACK_BUDGET = 20000,
    /* Stacks start at different offsets in their page, or their first frames would share a few cache sets.
     * They lie an odd number of pages apart, or they would share a few sets of the TLB. */
    COLOR_STEP = 320,
    COLOR_RANGE = 4096,
};

static atomic_uint stacks_created, protected_stacks;

/* Returns whether the guard counts against the budget. Past the budget, an old kernel gives no guard. */
static bool install_guard(char *guard) {
    if (madvise(guard, GUARD_BYTES, MADV_GUARD_INSTALL) == 0) return false;
    if (atomic_load(&protected_stacks) >= PROTECTED_STACK_BUDGET) return false;
    if (mprotect(guard, GUARD_BYTES, PROT_NONE) != 0) return false;
    atomic_fetch_add(&protected_stacks, 1);
    return true;
}

HdStack *hd_stack_create(size_t bytes) {
    bytes = hd_round_up(bytes, GUARD_BYTES) + COLOR_RANGE;
    char *guard = mmap(NULL, GUARD_BYTES + bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED) return NULL;
    madvise(guard, GUARD_BYTES + bytes, MADV_NOHUGEPAGE);
    bool counted = install_guard(guard);
    char *bottom = guard + GUARD_BYTES;
    size_t color = atomic_fetch_add(&stacks_created, 1) * COLOR_STEP % COLOR_RANGE;
    HdStack *stack = (HdStack *)(bottom + bytes - color - hd_round_up(sizeof *stack, 16));
    *stack = (HdStack){.bottom = bottom, .bytes = bytes, .counted = counted};
    return stack;
}

void hd_stack_destroy(HdStack *stack) {
    if (!stack) return;
    if (stack->counted) atomic_fetch_sub(&protected_stacks, 1);
    ASAN_UNPOISON_MEMORY_REGION(stack->bottom, stack->bytes);
    munmap(stack->bottom - GUARD_BYTES, GUARD_BYTES + stack->bytes);
}

bool hd_stack_guards(const HdStack *stack, const void *address) {
    return stack && (uintptr_t)stack->bottom - (uintptr_t)address - 1 < GUARD_BYTES;
}

#if defined(__x86_64__) && !defined(HD_PORTABLE_CONTEXT)

enum { SAVED_REGISTERS = 6 };

__asm__(".pushsection .text\n"
        ".globl hd_context_switch\n"
        ".hidden hd_context_switch\n"
        ".type hd_context_switch, @function\n"
        ".p2align 4\n"
        "hd_context_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".size hd_context_switch, . - hd_context_switch\n"
        ".popsection\n");

void hd_context_create(HdFiberContext *context, HdStack *stack, void (*entry)(void)) {
    ASAN_UNPOISON_MEMORY_REGION(stack->bottom, stack->bytes);
    uintptr_t *top = (uintptr_t *)stack;
    top[-1] = 0; /* entry's return address, at which a debugger's backtrace ends */
    top[-2] = (uintptr_t)entry;
    context->stack_pointer = top - 2 - SAVED_REGISTERS;
}

#else

void hd_context_create(HdFiberContext *context, HdStack *stack, void (*entry)(void)) {
    ASAN_UNPOISON_MEMORY_REGION(stack->bottom, stack->bytes);
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack->bottom, .ss_size = (size_t)((char *)stack - stack->bottom)};
    context->uc_link = NULL;
    makecontext(context, entry, 0);
}

void hd_context_switch(HdFiberContext *from, HdFiberContext *to) { swapcontext(from, to); }

#endif
