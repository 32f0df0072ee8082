/* The atomic functions. Those of the atomicAdd family are relaxed, and each has a _block and a _system form;
 * the __nv_atomic family takes an order and a scope. */
#ifndef __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#ifdef __CUDA__

#include "heddle/builtins.h"
#include "vector_functions.h"

template <class __T>
__heddle_device __T __heddle_atomic_on(int __op, int __order, int __scope, const volatile __T *__address,
                                       unsigned long long __value, unsigned long long __expected = 0) {
    return __heddle_from_bits<__T>(
        __heddle_atomic(__op, sizeof(__T), __order, __scope, (void *)__address, __value, __expected));
}

#define __HEDDLE_IN_EACH_SCOPE(X, name, ...) \
    X(name, HD_SCOPE_DEVICE, __VA_ARGS__) \
    X(name##_block, HD_SCOPE_BLOCK, __VA_ARGS__) \
    X(name##_system, HD_SCOPE_SYSTEM, __VA_ARGS__)

#define __HEDDLE_UPDATE(name, scope, T, op, operand) \
    __heddle_replaceable T name(T *__address, T __value) { \
        return __heddle_atomic_on(HD_ATOMIC_##op, HD_RELAXED, scope, __address, __heddle_bits_of(operand)); \
    }
#define __HEDDLE_SWAP(name, scope, T) \
    __heddle_replaceable T name(T *__address, T __expected, T __value) { \
        return __heddle_atomic_on(HD_ATOMIC_CAS, HD_RELAXED, scope, __address, __heddle_bits_of(__value), \
                                  __heddle_bits_of(__expected)); \
    }
/* A vector is atomic element by element. */
#define __HEDDLE_VECTOR_ADD(name, scope, unused) \
    __heddle_replaceable float2 name(float2 *__address, float2 __value) { \
        return make_float2(name(&__address->x, __value.x), name(&__address->y, __value.y)); \
    } \
    __heddle_replaceable float4 name(float4 *__address, float4 __value) { \
        return make_float4(name(&__address->x, __value.x), name(&__address->y, __value.y), \
                           name(&__address->z, __value.z), name(&__address->w, __value.w)); \
    }

#define __HEDDLE_ATOMIC(name, T, op) __HEDDLE_IN_EACH_SCOPE(__HEDDLE_UPDATE, atomic##name, T, op, __value)
#define __HEDDLE_ORDERED_AND_BITWISE(T, sign) \
    __HEDDLE_ATOMIC(Min, T, sign##MIN) \
    __HEDDLE_ATOMIC(Max, T, sign##MAX) \
    __HEDDLE_ATOMIC(And, T, AND) \
    __HEDDLE_ATOMIC(Or, T, OR) \
    __HEDDLE_ATOMIC(Xor, T, XOR)
#define __HEDDLE_INTEGER(T, sign) \
    __HEDDLE_ORDERED_AND_BITWISE(T, sign) \
    __HEDDLE_ATOMIC(Add, T, ADD) \
    __HEDDLE_ATOMIC(Exch, T, EXCHANGE) \
    __HEDDLE_IN_EACH_SCOPE(__HEDDLE_SWAP, atomicCAS, T)

// clang-format off
__HEDDLE_INTEGER(int, S)
__HEDDLE_INTEGER(unsigned, U)
__HEDDLE_INTEGER(unsigned long long, U)
__HEDDLE_ORDERED_AND_BITWISE(long long, S)
__HEDDLE_IN_EACH_SCOPE(__HEDDLE_UPDATE, atomicSub, int, ADD, 0u - __value)
__HEDDLE_IN_EACH_SCOPE(__HEDDLE_UPDATE, atomicSub, unsigned, ADD, 0u - __value)
__HEDDLE_IN_EACH_SCOPE(__HEDDLE_SWAP, atomicCAS, unsigned short)
__HEDDLE_ATOMIC(Inc, unsigned, INC)
__HEDDLE_ATOMIC(Dec, unsigned, DEC)
__HEDDLE_ATOMIC(Exch, float, EXCHANGE)
__HEDDLE_ATOMIC(Add, float, FADD)
__HEDDLE_ATOMIC(Add, double, FADD)
__HEDDLE_IN_EACH_SCOPE(__HEDDLE_VECTOR_ADD, atomicAdd, )
#undef __HEDDLE_IN_EACH_SCOPE
#undef __HEDDLE_UPDATE
#undef __HEDDLE_SWAP
#undef __HEDDLE_VECTOR_ADD
#undef __HEDDLE_ATOMIC
#undef __HEDDLE_ORDERED_AND_BITWISE
#undef __HEDDLE_INTEGER

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL,
       __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE,
       __NV_THREAD_SCOPE_SYSTEM };
// clang-format on

__heddle_device int __heddle_nv_order(int __order) { return __order - (__order >= __NV_ATOMIC_ACQUIRE); }
__heddle_device int __heddle_nv_scope(int __scope) {
    return (__scope > __NV_THREAD_SCOPE_BLOCK) + (__scope == __NV_THREAD_SCOPE_SYSTEM);
}

#define __HEDDLE_ORDERING int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __HEDDLE_VALUE typename __heddle_identity<__T>::type
#define __HEDDLE_APPLY(op, ...) \
    __heddle_atomic_on(op, __heddle_nv_order(__order), __heddle_nv_scope(__scope), __address, __VA_ARGS__)

__heddle_device void __nv_atomic_thread_fence(__HEDDLE_ORDERING) {
    __heddle_fence(__heddle_nv_order(__order), __heddle_nv_scope(__scope));
}

template <class __T>
__heddle_device __T __nv_atomic_load_n(const volatile __T *__address, __HEDDLE_ORDERING) {
    return __HEDDLE_APPLY(HD_ATOMIC_LOAD, 0);
}
template <class __T>
__heddle_device void __nv_atomic_store_n(volatile __T *__address, __HEDDLE_VALUE __value, __HEDDLE_ORDERING) {
    __HEDDLE_APPLY(HD_ATOMIC_STORE, __heddle_bits_of(__value));
}
template <class __T>
__heddle_device __T __nv_atomic_exchange_n(volatile __T *__address, __HEDDLE_VALUE __value,
                                           __HEDDLE_ORDERING) {
    return __HEDDLE_APPLY(HD_ATOMIC_EXCHANGE, __heddle_bits_of(__value));
}
template <class __T>
__heddle_device bool __nv_atomic_compare_exchange_n(volatile __T *__address, __T *__expected,
                                                    __HEDDLE_VALUE __value, bool, int __on_success,
                                                    __HEDDLE_ORDERING) {
    bool __both = __on_success == __NV_ATOMIC_RELEASE && __order != __NV_ATOMIC_RELAXED;
    if (__both && __order != __NV_ATOMIC_SEQ_CST) __order = __NV_ATOMIC_ACQ_REL;
    if (__on_success > __order) __order = __on_success;
    unsigned long long __wanted = __heddle_bits_of(*__expected);
    __T __old = __HEDDLE_APPLY(HD_ATOMIC_CAS, __heddle_bits_of(__value), __wanted);
    if (__heddle_bits_of(__old) == __wanted) return true;
    *__expected = __old;
    return false;
}

template <class __T>
__heddle_device void __nv_atomic_load(const volatile __T *__address, __T *__result, __HEDDLE_ORDERING) {
    *__result = __nv_atomic_load_n(__address, __order, __scope);
}
template <class __T>
__heddle_device void __nv_atomic_store(volatile __T *__address, __T *__value, __HEDDLE_ORDERING) {
    __nv_atomic_store_n(__address, *__value, __order, __scope);
}
template <class __T>
__heddle_device void __nv_atomic_exchange(volatile __T *__address, __T *__value, __T *__result,
                                          __HEDDLE_ORDERING) {
    *__result = __nv_atomic_exchange_n(__address, *__value, __order, __scope);
}
template <class __T>
__heddle_device bool __nv_atomic_compare_exchange(volatile __T *__address, __T *__expected, __T *__value,
                                                  bool __weak, int __on_success, __HEDDLE_ORDERING) {
    return __nv_atomic_compare_exchange_n(__address, __expected, *__value, __weak, __on_success, __order,
                                          __scope);
}

#define __HEDDLE_FETCH(name, op, operand, takes_floats) \
    template <class __T> \
    __heddle_device __T __nv_atomic_fetch_##name(volatile __T *__address, __HEDDLE_VALUE __value, \
                                                 __HEDDLE_ORDERING) { \
        static_assert(takes_floats || __is_integral(__T), "this atomic operation needs an integer"); \
        return __HEDDLE_APPLY(op, __heddle_bits_of(__T(operand))); \
    } \
    template <class __T> \
    __heddle_device void __nv_atomic_##name(volatile __T *__address, __HEDDLE_VALUE __value, \
                                            __HEDDLE_ORDERING) { \
        __nv_atomic_fetch_##name(__address, __value, __order, __scope); \
    }

// clang-format off
__HEDDLE_FETCH(add, __is_integral(__T) ? HD_ATOMIC_ADD : HD_ATOMIC_FADD, __value, true)
__HEDDLE_FETCH(sub, __is_integral(__T) ? HD_ATOMIC_ADD : HD_ATOMIC_FADD, -__value, true)
__HEDDLE_FETCH(min, __T(-1) < __T(0) ? HD_ATOMIC_SMIN : HD_ATOMIC_UMIN, __value, false)
__HEDDLE_FETCH(max, __T(-1) < __T(0) ? HD_ATOMIC_SMAX : HD_ATOMIC_UMAX, __value, false)
__HEDDLE_FETCH(and, HD_ATOMIC_AND, __value, false)
__HEDDLE_FETCH(or, HD_ATOMIC_OR, __value, false)
__HEDDLE_FETCH(xor, HD_ATOMIC_XOR, __value, false)
#undef __HEDDLE_FETCH
#undef __HEDDLE_APPLY
#undef __HEDDLE_VALUE
#undef __HEDDLE_ORDERING

#endif
#endif
