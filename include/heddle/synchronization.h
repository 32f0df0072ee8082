/* Barriers, fences, and the functions that pause or stop a thread. */
#ifndef HEDDLE_SYNCHRONIZATION_H
#define HEDDLE_SYNCHRONIZATION_H

#include "builtins.h"

/* Clang has a built-in of this name, which cannot be defined again. */
#define __syncthreads __heddle_barrier

__heddle_device int __syncthreads_count(int __predicate) {
    return (int)__heddle_barrier_count(__predicate != 0);
}
__heddle_device int __syncthreads_and(int __predicate) {
    return __heddle_barrier_count(__predicate == 0) == 0;
}
__heddle_device int __syncthreads_or(int __predicate) {
    return __heddle_barrier_count(__predicate != 0) != 0;
}
__heddle_device void __barrier_sync(unsigned __id) { __heddle_named_barrier(__id, 0, 1); }
__heddle_device void __barrier_sync_count(unsigned __id, unsigned __threads) {
    __heddle_named_barrier(__id, __threads, 1);
}
__heddle_device void __syncwarp(unsigned __mask = 0xffffffff) { __heddle_syncwarp(__mask); }

__heddle_device void __threadfence_block() { __heddle_fence(HD_SEQ_CST, HD_SCOPE_BLOCK); }
__heddle_device void __threadfence() { __heddle_fence(HD_SEQ_CST, HD_SCOPE_DEVICE); }
__heddle_device void __threadfence_system() { __heddle_fence(HD_SEQ_CST, HD_SCOPE_SYSTEM); }

/* A grid never starts before the one that it depends on has ended, which is all that these ask. */
__heddle_device void cudaGridDependencySynchronize() {}
__heddle_device void cudaTriggerProgrammaticLaunchCompletion() {}

__heddle_device void __nanosleep(unsigned __nanoseconds) { __heddle_sleep(__nanoseconds); }
__heddle_device __attribute__((noreturn)) void __trap() { __builtin_trap(); }
__heddle_device void __brkpt() { __builtin_debugtrap(); }
__heddle_device void __prof_trigger(int) {}

#endif
