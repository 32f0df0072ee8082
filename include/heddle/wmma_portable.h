/* wmma without tensor cores; part of mma.h.
 *
 * A lane is thread t of group g, with eight groups of four. An operand is cut into tiles of 8 lines (rows of
 * a, columns of b) by 4 words along k, and the lane holds word t of line g of each tile. An accumulator is
 * cut into tiles of 8 by 8, and the lane holds columns 2t and 2t + 1 of row g of each. Tiles are numbered
 * lines first. */
#ifndef HEDDLE_WMMA_PORTABLE_H
#define HEDDLE_WMMA_PORTABLE_H

namespace __heddle_wmma {

__heddle_device unsigned __lane() { return __heddle_sreg(HD_SREG_LANE); }

/* The word whose elements stand `step` elements apart from element `first` on. Memory is read in whole words,
 * which vector units gather and wmma's rules of alignment allow. */
template <class __T>
__heddle_device typename __Element<__T>::__Word __gather_word(const void *__matrix, unsigned __first,
                                                              unsigned __step) {
    typedef typename __heddle_unsigned<sizeof(typename __Element<__T>::__Word)>::type __Bits;
    typedef __Bits __attribute__((__may_alias__)) __Aliased;
    enum { __count = __Element<__T>::__per_word, __width = __Element<__T>::__bits };
    __Bits __word = 0, __mask = ~(__Bits)0 >> (8 * sizeof(__Bits) - __width);
#pragma unroll
    for (unsigned __j = 0; __j < __count; __j++) {
        __Bits __holder = ((const __Aliased *)__matrix)[(__first + __j * __step) / __count];
        __word |= (__holder >> __first % __count * __width & __mask) << __j * __width;
    }
    return __heddle_bit_cast<typename __Element<__T>::__Word>(__word);
}

template <class __Use, int __M, int __N, int __K, class __T, class __Layout>
__heddle_device void __load_operand(fragment<__Use, __M, __N, __K, __T, __Layout> &__fragment,
                                    const void *__matrix, unsigned __stride) {
    typedef typename __Element<__T>::__Word __attribute__((__may_alias__)) __Aliased;
    enum { __per_word = __Element<__T>::__per_word, __tiles = (__is_same(__Use, matrix_a) ? __M : __N) / 8 };
    enum {
        __count = __tiles * __K / (4 * __per_word),
        __along_k = __is_same(__Use, matrix_a) == __is_same(__Layout, row_major)
    };
    __Words<__T> __words;
    __syncwarp();
#pragma unroll
    for (int __w = 0; __w < 8; __w++) {
        unsigned __line = __lane() / 4 + 8 * (__w % __tiles), __place = __lane() % 4 + 4 * (__w / __tiles);
        if (__w >= __count) __words.__at[__w] = __words.__at[__w % __count];
        else if (__along_k)
            __words.__at[__w] = ((const __Aliased *)__matrix)[__line * (__stride / __per_word) + __place];
        else
            __words.__at[__w] =
                __gather_word<__T>(__matrix, __place * __per_word * __stride + __line, __stride);
    }
    __syncwarp();
    __fragment.__set(__words);
}

/* Where element i of an accumulator of M rows lies in memory. */
template <int __M> __heddle_device unsigned __offset(int __i, unsigned __stride, layout_t __layout) {
    unsigned __row = __lane() / 4 + 8 * (__i / 2 % (__M / 8));
    unsigned __column = __lane() % 4 * 2 + __i % 2 + 8 * (__i / 2 / (__M / 8));
    return __layout == mem_row_major ? __row * __stride + __column : __column * __stride + __row;
}

template <int __M, int __N, int __K, class __T>
__heddle_device void __load_accumulator(fragment<accumulator, __M, __N, __K, __T> &__fragment,
                                        const __T *__matrix, unsigned __stride, layout_t __layout) {
    __syncwarp();
#pragma unroll
    for (int __i = 0; __i < __fragment.num_elements; __i++)
        __fragment.x[__i] = __matrix[__offset<__M>(__i, __stride, __layout)];
    __syncwarp();
}

template <int __M, int __N, int __K, class __T>
__heddle_device void __store_accumulator(__T *__matrix,
                                         const fragment<accumulator, __M, __N, __K, __T> &__fragment,
                                         unsigned __stride, layout_t __layout) {
    __syncwarp();
#pragma unroll
    for (int __i = 0; __i < __fragment.num_elements; __i++)
        __matrix[__offset<__M>(__i, __stride, __layout)] = __fragment.x[__i];
    __syncwarp();
}

__heddle_device float __add_product(float __a, float __b, float __sum) {
    return __builtin_fmaf(__a, __b, __sum);
}
__heddle_device double __add_product(double __a, double __b, double __sum) {
    return __builtin_fma(__a, __b, __sum);
}
__heddle_device int __add_product(int __a, int __b, int __sum) { return (unsigned)__sum + __a * __b; }

/* Two ways to add the products of two words' elements to a sum. */
template <class __T> struct __Products {
    typedef __Element<__T> __Type;
    typedef typename __Type::__Word __Word;
    static __heddle_device typename __Type::__Sum __at(__Word __word, int __j) {
        return __Type::__value(__heddle_from_bits<__Word>(__heddle_bits_of(__word) >> __j * __Type::__bits));
    }
    __heddle_device void operator()(__Word __a, __Word __b, typename __Type::__Sum &__sum) const {
#pragma unroll
        for (int __j = 0; __j < __Type::__per_word; __j++)
            __sum = __add_product(__at(__a, __j), __at(__b, __j), __sum);
    }
};

struct __BitCount {
    bool __differing;
    __heddle_device void operator()(unsigned __a, unsigned __b, int &__sum) const {
        __sum += __popc(__differing ? __a ^ __b : __a & __b);
    }
};

/* Between an accumulator's type and that of the sum, whatever implicit conversions are allowed. */
template <class __T> __heddle_device __T __widen(__T __x) { return __x; }
__heddle_device float __widen(__half __x) { return __half2float(__x); }
template <class __T> __heddle_device void __assign(__T &__to, __T __x) { __to = __x; }
__heddle_device void __assign(__half &__to, float __x) { __to = __float2half(__x); }

template <int __M, int __N, int __K, class __D, class __T, class __LayoutA, class __LayoutB, class __C,
          class __Add>
__heddle_device void __multiply(fragment<accumulator, __M, __N, __K, __D> &__d,
                                const fragment<matrix_a, __M, __N, __K, __T, __LayoutA> &__a,
                                const fragment<matrix_b, __M, __N, __K, __T, __LayoutB> &__b,
                                const fragment<accumulator, __M, __N, __K, __C> &__c, __Add __add) {
    enum { __count = __M * __N / 32, __down = __M / 8, __across = __N / 8 };
    __Words<__T> __rows = __a.__words(), __columns = __b.__words();
    typename __Element<__T>::__Sum __sums[__count];
    typename __Element<__T>::__Word __row[__down], __column[2 * __across];
#pragma unroll
    for (int __i = 0; __i < __count; __i++) __sums[__i] = __widen(__c.x[__i]);
#pragma unroll
    for (int __place = 0; __place < __K / __Element<__T>::__per_word; __place++) {
#pragma unroll
        for (int __r = 0; __r < __down; __r++)
            __row[__r] =
                __shfl_sync(~0u, __rows.__at[__r + __place / 4 * __down], __lane() / 4 * 4 + __place % 4);
#pragma unroll
        for (int __s = 0; __s < 2 * __across; __s++)
            __column[__s] = __shfl_sync(~0u, __columns.__at[__s / 2 + __place / 4 * __across],
                                        (__lane() % 4 * 2 + __s % 2) * 4 + __place % 4);
#pragma unroll
        for (int __i = 0; __i < __count; __i++)
            __add(__row[__i / 2 % __down], __column[__i / 2 / __down * 2 + __i % 2], __sums[__i]);
    }
#pragma unroll
    for (int __i = 0; __i < __count; __i++) __assign(__d.x[__i], __sums[__i]);
}

/* What mma_sync makes of a result when it saturates. Only an integer still lacks its addend. */
__heddle_device int __saturated(int __product, int __addend) {
    return __builtin_elementwise_add_sat(__product, __addend);
}

template <class __D, class __C> __heddle_device __D __saturated(__D __result, __C) {
    typedef decltype(__widen(__result)) __Wide;
    __Wide __x = __widen(__result), __largest = sizeof(__D) == 2   ? 65504
                                                : sizeof(__D) == 4 ? __FLT_MAX__
                                                                   : __DBL_MAX__;
    __assign(__result, __x != __x ? 0 : max(min(__x, __largest), -__largest));
    return __result;
}

} // namespace __heddle_wmma

#endif
