/* Loads and stores with cache hints, and the questions and conversions of address spaces.
 *
 * A hint means something only to a GPU, and there only for a type that one instruction moves. */
#ifndef HEDDLE_MEMORY_ACCESS_H
#define HEDDLE_MEMORY_ACCESS_H

#include "../vector_types.h"
#include "builtins.h"

#define __HEDDLE_SPACE(Name, name, space) \
    __heddle_device unsigned __is##Name(const void *__address) { \
        return __heddle_in_space(space, __address); \
    } \
    __heddle_device __SIZE_TYPE__ __cvta_generic_to_##name(const void *__address) { \
        return __heddle_to_space(space, __address); \
    } \
    __heddle_device void *__cvta_##name##_to_generic(__SIZE_TYPE__ __address) { \
        return __heddle_from_space(space, __address); \
    }
__HEDDLE_SPACE(Global, global, HD_SPACE_GLOBAL)
__HEDDLE_SPACE(Shared, shared, HD_SPACE_SHARED)
__HEDDLE_SPACE(Constant, constant, HD_SPACE_CONSTANT)
__HEDDLE_SPACE(Local, local, HD_SPACE_LOCAL)
#undef __HEDDLE_SPACE

/* Every block is a cluster of its own. */
__heddle_device unsigned __isCtaShared(const void *__address) { return __isShared(__address); }
__heddle_device unsigned __isClusterShared(const void *__address) { return __isShared(__address); }

/* For cuda::annotated_ptr. An access property is a hint to the second cache, and is dropped. */
__heddle_device void *__nv_associate_access_property(const void *__address, unsigned long long) {
    return (void *)__address;
}

template <class __T> __heddle_device bool __heddle_takes_hint() {
    return sizeof(__T) == alignof(__T) && sizeof(__T) <= sizeof(uint4) && __heddle_on_gpu();
}

template <class __T> __heddle_device __T __heddle_load_plainly(const __T *__address) { return *__address; }

/* For the hints that pass the GPU's first cache by, with which programs watch what other blocks write. */
template <class __T> __heddle_device __T __heddle_load_afresh(const __T *__address) {
    typedef typename __heddle_unsigned<(alignof(__T) < 8 ? alignof(__T) : 8)>::type __Part;
    struct {
        __Part __items[sizeof(__T) / sizeof(__Part)];
    } __parts;
    for (unsigned __i = 0; __i < sizeof(__T) / sizeof(__Part); __i++)
        __parts.__items[__i] = ((const volatile __Part *)__address)[__i];
    return __builtin_bit_cast(__T, __parts);
}

#define __HEDDLE_LOAD(name, opcode, elsewhere, qualifier, ...) \
    template <class __T> __heddle_device __T name(const __T *__address) { \
        if (!__heddle_takes_hint<__T>()) return __heddle_load_##elsewhere(__address); \
        unsigned long long __at = __cvta_generic_to_global(__address); \
        uint4 __w; \
        switch (sizeof(__T)) { \
        case 1: asm qualifier(opcode ".u8 %0, [%1];" : "=r"(__w.x) : "l"(__at)__VA_ARGS__); break; \
        case 2: asm qualifier(opcode ".u16 %0, [%1];" : "=r"(__w.x) : "l"(__at)__VA_ARGS__); break; \
        case 4: asm qualifier(opcode ".u32 %0, [%1];" : "=r"(__w.x) : "l"(__at)__VA_ARGS__); break; \
        case 8: \
            asm qualifier(opcode ".v2.u32 {%0, %1}, [%2];" \
                          : "=r"(__w.x), "=r"(__w.y) \
                          : "l"(__at)__VA_ARGS__); \
            break; \
        default: \
            asm qualifier(opcode ".v4.u32 {%0, %1, %2, %3}, [%4];" \
                          : "=r"(__w.x), "=r"(__w.y), "=r"(__w.z), "=r"(__w.w) \
                          : "l"(__at)__VA_ARGS__); \
        } \
        __T __value; \
        __builtin_memcpy(&__value, &__w, sizeof(__T) < sizeof __w ? sizeof(__T) : sizeof __w); \
        return __value; \
    }

#define __HEDDLE_STORE(name, opcode) \
    template <class __T> \
    __heddle_device void name(__T *__address, typename __heddle_identity<__T>::type __value) { \
        if (!__heddle_takes_hint<__T>()) return (void)(*__address = __value); \
        unsigned long long __at = __cvta_generic_to_global(__address); \
        uint4 __w = {}; \
        __builtin_memcpy(&__w, &__value, sizeof(__T) < sizeof __w ? sizeof(__T) : sizeof __w); \
        switch (sizeof(__T)) { \
        case 1: asm volatile(opcode ".u8 [%0], %1;" ::"l"(__at), "r"(__w.x) : "memory"); break; \
        case 2: asm volatile(opcode ".u16 [%0], %1;" ::"l"(__at), "r"(__w.x) : "memory"); break; \
        case 4: asm volatile(opcode ".u32 [%0], %1;" ::"l"(__at), "r"(__w.x) : "memory"); break; \
        case 8: \
            asm volatile(opcode ".v2.u32 [%0], {%1, %2};" ::"l"(__at), "r"(__w.x), "r"(__w.y) : "memory"); \
            break; \
        default: \
            asm volatile(opcode ".v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(__at), "r"(__w.x), "r"(__w.y), \
                         "r"(__w.z), "r"(__w.w) \
                         : "memory"); \
        } \
    }

// clang-format off
__HEDDLE_LOAD(__heddle_ldg, "ld.global.nc", plainly, , )
__HEDDLE_LOAD(__ldca, "ld.global.ca", plainly, volatile, : "memory")
__HEDDLE_LOAD(__ldcs, "ld.global.cs", plainly, volatile, : "memory")
__HEDDLE_LOAD(__ldlu, "ld.global.lu", plainly, volatile, : "memory")
__HEDDLE_LOAD(__ldcg, "ld.global.cg", afresh, volatile, : "memory")
__HEDDLE_LOAD(__ldcv, "ld.global.cv", afresh, volatile, : "memory")
__HEDDLE_STORE(__stwb, "st.global.wb")
__HEDDLE_STORE(__stcg, "st.global.cg")
__HEDDLE_STORE(__stcs, "st.global.cs")
__HEDDLE_STORE(__stwt, "st.global.wt")
#undef __HEDDLE_LOAD
#undef __HEDDLE_STORE

/* Overloads for CUDA's own list of types, since programs add a template of this name for all the others. */
#define __HEDDLE_LDG(T) \
    template <class __T = T> __heddle_device T __ldg(const T *__address) { return __heddle_ldg<__T>(__address); }
#define __HEDDLE_LDGS(name, T) __HEDDLE_LDG(T) __HEDDLE_LDG(name##2) __HEDDLE_LDG(name##4)
__HEDDLE_VECTOR_FAMILIES(__HEDDLE_LDGS)
__HEDDLE_LDG(char)
#undef __HEDDLE_LDGS
#undef __HEDDLE_LDG

#endif
