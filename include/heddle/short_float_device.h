/* What only device code does with a 16-bit type: mathematical functions, shuffles, loads and atomic addition;
 * part of short_float.h. */

/* `value` is an expression in the float x. */
#define __HEDDLE_MATH(name, value) \
    __heddle_device __HEDDLE_ONE h##name(__HEDDLE_ONE __a) { \
        float __x = __HEDDLE_FLOAT(__a); \
        return __HEDDLE_ROUND(value); \
    } \
    __heddle_device __HEDDLE_TWO h2##name(__HEDDLE_TWO __a) { return {h##name(__a.x), h##name(__a.y)}; }

#define __HEDDLE_WARP_AND_LOAD(T) \
    __HEDDLE_SHUFFLES(T) \
    __heddle_device T __ldg(const T *__address) { return __heddle_ldg(__address); }

// clang-format off
__HEDDLE_MATH(sqrt, sqrtf(__x))   __HEDDLE_MATH(rsqrt, rsqrtf(__x))  __HEDDLE_MATH(rcp, 1 / __x)
__HEDDLE_MATH(exp, expf(__x))     __HEDDLE_MATH(exp2, exp2f(__x))    __HEDDLE_MATH(exp10, exp10f(__x))
__HEDDLE_MATH(log, logf(__x))     __HEDDLE_MATH(log2, log2f(__x))    __HEDDLE_MATH(log10, log10f(__x))
__HEDDLE_MATH(sin, sinf(__x))     __HEDDLE_MATH(cos, cosf(__x))
__HEDDLE_MATH(tanh, tanhf(__x))   __HEDDLE_MATH(tanh_approx, __tanhf(__x))
__HEDDLE_MATH(ceil, ceilf(__x))   __HEDDLE_MATH(floor, floorf(__x))
__HEDDLE_MATH(trunc, truncf(__x)) __HEDDLE_MATH(rint, rintf(__x))

__HEDDLE_WARP_AND_LOAD(__HEDDLE_ONE)
__HEDDLE_WARP_AND_LOAD(__HEDDLE_TWO)

#undef __HEDDLE_WARP_AND_LOAD
#undef __HEDDLE_MATH

__heddle_device __HEDDLE_ONE __heddle_add_atomically(__HEDDLE_ONE *__address, __HEDDLE_ONE __value);
// clang-format on

/* These are replaceable, since programs for old GPUs bring their own. */
__heddle_replaceable __HEDDLE_ONE atomicAdd(__HEDDLE_ONE *__address, __HEDDLE_ONE __value) {
    return __heddle_add_atomically(__address, __value);
}

/* Each half is added atomically, the pair perhaps not. */
__heddle_replaceable __HEDDLE_TWO atomicAdd(__HEDDLE_TWO *__address, __HEDDLE_TWO __value) {
    if (__heddle_on_gpu() < __HEDDLE_ATOMIC_SINCE)
        return {__heddle_add_atomically(&__address->x, __value.x),
                __heddle_add_atomically(&__address->y, __value.y)};
    unsigned __before;
    __asm__ volatile("atom.add.noftz" __HEDDLE_PTX "x2 %0, [%1], %2;"
                     : "=r"(__before)
                     : "l"(__address), "r"(__heddle_bit_cast<unsigned>(__value))
                     : "memory");
    return __heddle_bit_cast<__HEDDLE_TWO>(__before);
}
