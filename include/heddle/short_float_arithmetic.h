/* Arithmetic and comparisons of a 16-bit type, for host and device; part of short_float.h.
 *
 * Float has more than twice the bits, so an operation in float, rounded again, is correctly rounded. A GPU
 * does all with its fused multiply-add. Separate operations are never fused, so every device gives the same
 * bits. */

/* On a GPU that has the instruction, returns its result as a T. `kind` is T's class of register. */
#ifdef __CUDA_ARCH__
#define __HEDDLE_NATIVE(since, T, kind, ptx, ...) \
    if (__heddle_on_gpu() >= since) { \
        typename __heddle_unsigned<sizeof(T)>::type __result; \
        __asm__(ptx : "=" kind(__result) : __VA_ARGS__); \
        return __heddle_from_bits<T>(__result); \
    }
#else
#define __HEDDLE_NATIVE(...)
#endif
#define __HEDDLE_WORD(a) "r"(__heddle_narrow::__reinterpret<unsigned>(a))
#define __HEDDLE_NATIVE_FMA(a, b, c) \
    __HEDDLE_NATIVE(__HEDDLE_SINCE, __HEDDLE_ONE, "h", "fma.rn" __HEDDLE_PTX " %0, %1, %2, %3;", \
                    "h"(__HEDDLE_BITS(a)), "h"(__HEDDLE_BITS(b)), "h"(__HEDDLE_BITS(c)))
#define __HEDDLE_NATIVE_FMA2(a, b, c) \
    __HEDDLE_NATIVE(__HEDDLE_SINCE, __HEDDLE_TWO, "r", "fma.rn" __HEDDLE_PTX "x2 %0, %1, %2, %3;", \
                    __HEDDLE_WORD(a), __HEDDLE_WORD(b), __HEDDLE_WORD(c))

#define __HEDDLE_UNIT __HEDDLE_MAKE(__HEDDLE_NAME(__heddle_narrow::__one_in_, ))
#define __HEDDLE_BOTH_HALVES(a) __HEDDLE_TWO(a, a)

/* `pair_name` applies `name` to each half, after any statement that is given. */
#define __HEDDLE_PAIR1(name, pair_name) \
    __heddle_both __HEDDLE_TWO pair_name(__HEDDLE_TWO __a) { return {name(__a.x), name(__a.y)}; }
#define __HEDDLE_PAIR2(name, pair_name, ...) \
    __heddle_both __HEDDLE_TWO pair_name(__HEDDLE_TWO __a, __HEDDLE_TWO __b) { \
        __VA_ARGS__ return {name(__a.x, __b.x), name(__a.y, __b.y)}; \
    }

__heddle_both __HEDDLE_ONE __hneg(__HEDDLE_ONE __a) { return __HEDDLE_MAKE(__HEDDLE_BITS(__a) ^ 0x8000); }
__heddle_both __HEDDLE_ONE __habs(__HEDDLE_ONE __a) { return __HEDDLE_MAKE(__HEDDLE_BITS(__a) & 0x7fff); }
__heddle_both bool __hisnan(__HEDDLE_ONE __a) { return __builtin_isnan(__HEDDLE_FLOAT(__a)); }
__heddle_both int __hisinf(__HEDDLE_ONE __a) {
    return (__HEDDLE_FLOAT(__a) == __builtin_inff()) - (__HEDDLE_FLOAT(__a) == -__builtin_inff());
}

/* To [0, 1], with NaN as 0. */
__heddle_both __HEDDLE_ONE __heddle_saturate(__HEDDLE_ONE __a) {
    return __HEDDLE_FLOAT(__a) > 1 ? __HEDDLE_UNIT : __HEDDLE_FLOAT(__a) > 0 ? __a : __HEDDLE_MAKE(0);
}

/* Negative numbers become 0; NaN stays. */
__heddle_both __HEDDLE_ONE __heddle_rectify(__HEDDLE_ONE __a) {
    return __HEDDLE_FLOAT(__a) <= 0 ? __HEDDLE_MAKE(0) : __a;
}

__heddle_both __HEDDLE_ONE __heddle_truth(__HEDDLE_ONE, bool __holds) {
    return __holds ? __HEDDLE_UNIT : __HEDDLE_MAKE(0);
}

__HEDDLE_PAIR1(__hneg, __hneg2)
__HEDDLE_PAIR1(__habs, __habs2)
__HEDDLE_PAIR1(__heddle_saturate, __heddle_saturate)
__HEDDLE_PAIR1(__heddle_rectify, __heddle_rectify)

__heddle_both __HEDDLE_TWO __hisnan2(__HEDDLE_TWO __a) {
    return {__heddle_truth(__a.x, __hisnan(__a.x)), __heddle_truth(__a.y, __hisnan(__a.y))};
}

__heddle_both __HEDDLE_ONE __hfma(__HEDDLE_ONE __a, __HEDDLE_ONE __b, __HEDDLE_ONE __c) {
    __HEDDLE_NATIVE_FMA(__a, __b, __c)
    __HEDDLE_WIDE __product = (__HEDDLE_WIDE)__HEDDLE_FLOAT(__a) * __HEDDLE_FLOAT(__b),
                  __addend = __HEDDLE_FLOAT(__c);
    return __HEDDLE_ROUND(__heddle_narrow::__odd_sum<__HEDDLE_WIDE_BITS>(__product, __addend));
}

__heddle_both __HEDDLE_TWO __hfma2(__HEDDLE_TWO __a, __HEDDLE_TWO __b, __HEDDLE_TWO __c) {
    __HEDDLE_NATIVE_FMA2(__a, __b, __c)
    return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
}

/* A complex product and sum. */
__heddle_both __HEDDLE_TWO __hcmadd(__HEDDLE_TWO __a, __HEDDLE_TWO __b, __HEDDLE_TWO __c) {
    return __hfma2({__hneg(__a.y), __a.y}, {__b.y, __b.x}, __hfma2({__a.x, __a.x}, __b, __c));
}

__heddle_both __HEDDLE_ONE __hdiv(__HEDDLE_ONE __a, __HEDDLE_ONE __b) {
    return __HEDDLE_ROUND(__HEDDLE_FLOAT(__a) / __HEDDLE_FLOAT(__b));
}
__HEDDLE_PAIR2(__hdiv, __h2div, )

#define __HEDDLE_VARIANTS(T, name) \
    __heddle_both T name##_rn(T __a, T __b) { return name(__a, __b); } \
    __heddle_both T name##_sat(T __a, T __b) { return __heddle_saturate(name(__a, __b)); }

/* `as_fma` gives the operands of the same operation as a multiply-add, where each(x) is a constant's form. */
#define __HEDDLE_OPERATION(name, op, as_fma) \
    __heddle_both __HEDDLE_ONE name(__HEDDLE_ONE __a, __HEDDLE_ONE __b) { \
        as_fma(__HEDDLE_NATIVE_FMA, ) return __HEDDLE_ROUND(__HEDDLE_FLOAT(__a) op __HEDDLE_FLOAT(__b)); \
    } \
    __HEDDLE_PAIR2(name, name##2, as_fma(__HEDDLE_NATIVE_FMA2, __HEDDLE_BOTH_HALVES)) \
    __HEDDLE_VARIANTS(__HEDDLE_ONE, name) \
    __HEDDLE_VARIANTS(__HEDDLE_TWO, name##2)
#define __HEDDLE_ADD_AS_FMA(fma, each) fma(__b, each(__HEDDLE_UNIT), __a)
#define __HEDDLE_SUB_AS_FMA(fma, each) fma(__b, each(__hneg(__HEDDLE_UNIT)), __a)
#define __HEDDLE_MUL_AS_FMA(fma, each) fma(__a, __b, each(__HEDDLE_MAKE(0x8000)))

#define __HEDDLE_FMA_VARIANTS(T, name) \
    __heddle_both T name##_sat(T __a, T __b, T __c) { return __heddle_saturate(name(__a, __b, __c)); } \
    __heddle_both T name##_relu(T __a, T __b, T __c) { return __heddle_rectify(name(__a, __b, __c)); }

/* -0 is below +0. A number beats a NaN, except in the _nan forms. */
#define __HEDDLE_EXTREME(name, beats, merge) \
    __heddle_both __HEDDLE_ONE __h##name(__HEDDLE_ONE __a, __HEDDLE_ONE __b) { \
        __HEDDLE_NATIVE(80, __HEDDLE_ONE, "h", #name __HEDDLE_PTX " %0, %1, %2;", "h"(__HEDDLE_BITS(__a)), \
                        "h"(__HEDDLE_BITS(__b))) \
        if (__hisnan(__b)) return __hisnan(__a) ? __HEDDLE_MAKE(0x7fff) : __a; \
        if (__HEDDLE_FLOAT(__a) == __HEDDLE_FLOAT(__b)) \
            return __HEDDLE_MAKE(__HEDDLE_BITS(__a) merge __HEDDLE_BITS(__b)); \
        return __HEDDLE_FLOAT(__a) beats __HEDDLE_FLOAT(__b) ? __a : __b; \
    } \
    __heddle_both __HEDDLE_ONE __h##name##_nan(__HEDDLE_ONE __a, __HEDDLE_ONE __b) { \
        return __hisnan(__a) || __hisnan(__b) ? __HEDDLE_MAKE(0x7fff) : __h##name(__a, __b); \
    } \
    __HEDDLE_PAIR2(__h##name, __h##name##2, \
                   __HEDDLE_NATIVE(80, __HEDDLE_TWO, "r", #name __HEDDLE_PTX "x2 %0, %1, %2;", \
                                   __HEDDLE_WORD(__a), __HEDDLE_WORD(__b))) \
    __HEDDLE_PAIR2(__h##name##_nan, __h##name##2_nan, )

/* `test` is an expression in the floats x and y. A pair gives 1 or 0 in each half, a mask, or whether both
 * hold. */
#define __HEDDLE_COMPARISON(name, test) \
    __heddle_both bool __h##name(__HEDDLE_ONE __a, __HEDDLE_ONE __b) { \
        float __x = __HEDDLE_FLOAT(__a), __y = __HEDDLE_FLOAT(__b); \
        return test; \
    } \
    __heddle_both __HEDDLE_TWO __h##name##2(__HEDDLE_TWO __a, __HEDDLE_TWO __b) { \
        return {__heddle_truth(__a.x, __h##name(__a.x, __b.x)), \
                __heddle_truth(__a.y, __h##name(__a.y, __b.y))}; \
    } \
    __heddle_both unsigned __h##name##2_mask(__HEDDLE_TWO __a, __HEDDLE_TWO __b) { \
        return __h##name(__a.x, __b.x) * 0xffffu | __h##name(__a.y, __b.y) * 0xffff0000u; \
    } \
    __heddle_both bool __hb##name##2(__HEDDLE_TWO __a, __HEDDLE_TWO __b) { \
        return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y); \
    }

#define __HEDDLE_BINARY_OPERATOR(T, op, function) \
    __heddle_both T operator op(const T &__a, const T &__b) { return function(__a, __b); } \
    __heddle_both T &operator op##=(T & __a, const T & __b) { return __a = function(__a, __b); }
#define __HEDDLE_STEP_OPERATOR(T, op, one) \
    __heddle_both T &operator op##op(T & __a) { return __a = __a op one; } \
    __heddle_both T operator op##op(T &__a, int) { \
        T __before = __a; \
        return op##op __a, __before; \
    }
#define __HEDDLE_TEST_OPERATOR(T, op, function) \
    __heddle_both bool operator op(const T &__a, const T &__b) { return function(__a, __b); }

// clang-format off
/* For one number b and n are empty; for a pair they are b and 2. */
#define __HEDDLE_ALL_OPERATORS(T, b, n, one) \
    __HEDDLE_BINARY_OPERATOR(T, +, __hadd##n)     __HEDDLE_BINARY_OPERATOR(T, -, __hsub##n) \
    __HEDDLE_BINARY_OPERATOR(T, *, __hmul##n)     __HEDDLE_BINARY_OPERATOR(T, /, __h##n##div) \
    __HEDDLE_STEP_OPERATOR(T, +, one)             __HEDDLE_STEP_OPERATOR(T, -, one) \
    __HEDDLE_TEST_OPERATOR(T, ==, __h##b##eq##n)  __HEDDLE_TEST_OPERATOR(T, !=, __h##b##neu##n) \
    __HEDDLE_TEST_OPERATOR(T, <, __h##b##lt##n)   __HEDDLE_TEST_OPERATOR(T, <=, __h##b##le##n) \
    __HEDDLE_TEST_OPERATOR(T, >, __h##b##gt##n)   __HEDDLE_TEST_OPERATOR(T, >=, __h##b##ge##n) \
    __heddle_both T operator+(const T &__a) { return __a; } \
    __heddle_both T operator-(const T &__a) { return __hneg##n(__a); }

__HEDDLE_OPERATION(__hadd, +, __HEDDLE_ADD_AS_FMA)
__HEDDLE_OPERATION(__hsub, -, __HEDDLE_SUB_AS_FMA)
__HEDDLE_OPERATION(__hmul, *, __HEDDLE_MUL_AS_FMA)
__HEDDLE_FMA_VARIANTS(__HEDDLE_ONE, __hfma)
__HEDDLE_FMA_VARIANTS(__HEDDLE_TWO, __hfma2)
__HEDDLE_EXTREME(max, >, &)
__HEDDLE_EXTREME(min, <, |)

/* Those that end in u also hold for a NaN. */
__HEDDLE_COMPARISON(eq, __x == __y)              __HEDDLE_COMPARISON(equ, !(__x < __y || __x > __y))
__HEDDLE_COMPARISON(ne, __x < __y || __x > __y)  __HEDDLE_COMPARISON(neu, __x != __y)
__HEDDLE_COMPARISON(lt, __x < __y)               __HEDDLE_COMPARISON(ltu, !(__x >= __y))
__HEDDLE_COMPARISON(le, __x <= __y)              __HEDDLE_COMPARISON(leu, !(__x > __y))
__HEDDLE_COMPARISON(gt, __x > __y)               __HEDDLE_COMPARISON(gtu, !(__x <= __y))
__HEDDLE_COMPARISON(ge, __x >= __y)              __HEDDLE_COMPARISON(geu, !(__x < __y))

#ifdef __HEDDLE_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_ONE, , , __HEDDLE_UNIT)
#endif
#ifdef __HEDDLE_PAIR_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_TWO, b, 2, __HEDDLE_BOTH_HALVES(__HEDDLE_UNIT))
#endif
// clang-format on

#undef __HEDDLE_ALL_OPERATORS
#undef __HEDDLE_TEST_OPERATOR
#undef __HEDDLE_STEP_OPERATOR
#undef __HEDDLE_BINARY_OPERATOR
#undef __HEDDLE_COMPARISON
#undef __HEDDLE_EXTREME
#undef __HEDDLE_FMA_VARIANTS
#undef __HEDDLE_MUL_AS_FMA
#undef __HEDDLE_SUB_AS_FMA
#undef __HEDDLE_ADD_AS_FMA
#undef __HEDDLE_OPERATION
#undef __HEDDLE_VARIANTS
#undef __HEDDLE_PAIR2
#undef __HEDDLE_PAIR1
#undef __HEDDLE_BOTH_HALVES
#undef __HEDDLE_UNIT
#undef __HEDDLE_NATIVE_FMA2
#undef __HEDDLE_NATIVE_FMA
#undef __HEDDLE_WORD
#undef __HEDDLE_NATIVE
