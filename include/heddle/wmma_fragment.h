/* The types of wmma's elements, and its fragments; part of mma.h. */
#ifndef HEDDLE_WMMA_FRAGMENT_H
#define HEDDLE_WMMA_FRAGMENT_H

namespace __heddle_wmma {

using namespace nvcuda::wmma;
typedef experimental::precision::s4 __s4;
typedef experimental::precision::u4 __u4;
typedef experimental::precision::b1 __b1;

/* How an element type is Stored in a fragment and in Memory, the Word that a register holds, the type in
 * which products are summed, and the value in the low bits of a word w. */
template <class __T> struct __Element;

#define __HEDDLE_ELEMENT(T, width, Stored, Memory, Word, Sum, value) \
    template <> struct __Element<T> { \
        typedef Stored __Stored; \
        typedef Memory __Memory; \
        typedef Word __Word; \
        typedef Sum __Sum; \
        enum { __bits = width, __per_word = 8 * sizeof(Word) / width }; \
        static __heddle_device Sum __value(Word __w) { return value; } \
    };

// clang-format off
__HEDDLE_ELEMENT(__half,          16, __half,        __half,        unsigned, float,  __half2float(__ushort_as_half(__w)))
__HEDDLE_ELEMENT(__nv_bfloat16,   16, __nv_bfloat16, __nv_bfloat16, unsigned, float,  __uint_as_float(__w << 16))
__HEDDLE_ELEMENT(precision::tf32, 32, float,         float,         unsigned, float,  __uint_as_float(__w & 0xffffe000))
__HEDDLE_ELEMENT(float,           32, float,         float,         unsigned, float,  __uint_as_float(__w))
__HEDDLE_ELEMENT(double,          64, double,        double,        double,   double, __w)
__HEDDLE_ELEMENT(int,             32, int,           int,           unsigned, int,    __w)
__HEDDLE_ELEMENT(signed char,      8, signed char,   signed char,   unsigned, int,    (signed char)__w)
__HEDDLE_ELEMENT(unsigned char,    8, unsigned char, unsigned char, unsigned, int,    __w & 0xff)
__HEDDLE_ELEMENT(__s4,             4, int,           void,          unsigned, int,    (int)(__w << 28) >> 28)
__HEDDLE_ELEMENT(__u4,             4, unsigned,      void,          unsigned, int,    __w & 0xf)
__HEDDLE_ELEMENT(__b1,             1, unsigned,      void,          unsigned, int,    __w & 1)
#undef __HEDDLE_ELEMENT

/* A stored element that holds `value` everywhere. */
template <class __T, class __Stored> __heddle_device __Stored __repeat(const __Stored &__value) { return __value; }
// clang-format on
template <> __heddle_device int __repeat<__s4>(const int &__value) { return (__value & 0xf) * 0x11111111u; }
template <> __heddle_device unsigned __repeat<__u4>(const unsigned &__value) {
    return (__value & 0xf) * 0x11111111u;
}
template <> __heddle_device unsigned __repeat<__b1>(const unsigned &__value) { return 0 - (__value & 1); }

constexpr bool __is_shape(int __m, int __n, int __k) {
    return __m == 8 && __n == 8 ? __k == 4 || __k == 32 || __k == 128
           : __k == 8           ? __m == 16 && __n == 16
                                : __k == 16 && __m * __n == 256 && __m >= 8 && __n >= 8;
}

/* The registers of up to eight words that an instruction reads or writes. */
template <class __T> struct __Words {
    typename __Element<__T>::__Word __at[8];
};

} // namespace __heddle_wmma

namespace nvcuda {
namespace wmma {

template <class __Use, int __M, int __N, int __K, class __T, class __Layout = void> struct fragment {
    static_assert(__heddle_wmma::__is_shape(__M, __N, __K), "wmma has no matrices of this shape");

    typedef __T element_type;
    typedef typename __heddle_wmma::__Element<__T>::__Stored storage_element_type;

    /* A thread's share of the matrix. An operand of halves always has room for 16, as the first GPUs needed.
     */
    enum {
        __share = (__is_same(__Use, matrix_a)   ? __M * __K
                   : __is_same(__Use, matrix_b) ? __K * __N
                                                : __M * __N) /
                  32
    };
    enum { num_elements = __is_same(__T, __half) && !__is_same(__Use, accumulator) ? 16 : __share };
    enum {
        num_storage_elements =
            num_elements * __heddle_wmma::__Element<__T>::__bits / 8 / sizeof(storage_element_type)
    };

    alignas(4) alignas(storage_element_type) storage_element_type x[num_storage_elements];

    __heddle_device __heddle_wmma::__Words<__T> __words() const {
        __heddle_wmma::__Words<__T> __result = {};
        __builtin_memcpy(&__result, x, sizeof x);
        return __result;
    }
    __heddle_device void __set(const __heddle_wmma::__Words<__T> &__from) {
        __builtin_memcpy((void *)x, &__from, sizeof x);
    }
};

} // namespace wmma
} // namespace nvcuda

#endif
