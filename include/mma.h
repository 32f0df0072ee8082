/* nvcuda::wmma: a warp multiplies small matrices that are spread over its threads' registers.
 *
 * A GPU with tensor cores uses PTX's wmma instructions (heddle/wmma_native.h), whose layout is its own. Every
 * other device uses the layout that PTX documents for mma.sync, with shuffles (heddle/wmma_portable.h). */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#if defined(__cplusplus) && defined(__CUDA__)

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

/* Rounds to 10 bits of fraction, with ties away from zero. */
__heddle_device float __float_to_tf32(float __x) {
    if (__x != __x) return __uint_as_float(0x7fffe000);
    return __uint_as_float((__float_as_uint(__x) + 0x1000) & 0xffffe000);
}

} // namespace wmma
} // namespace nvcuda

#include "heddle/wmma_fragment.h"
#include "heddle/wmma_native.h"
#include "heddle/wmma_portable.h"

namespace nvcuda {
namespace wmma {

#define __HEDDLE_MNK int __M, int __N, int __K
#define __HEDDLE_FRAGMENT(Use, ...) fragment<Use, __M, __N, __K, __VA_ARGS__>

template <class __Use, __HEDDLE_MNK, class __T, class __Layout>
__heddle_device void fill_fragment(__HEDDLE_FRAGMENT(__Use, __T, __Layout) & __fragment,
                                   const typename __heddle_wmma::__Element<__T>::__Stored &__value) {
    typename __heddle_wmma::__Element<__T>::__Stored __packed = __heddle_wmma::__repeat<__T>(__value);
#pragma unroll
    for (int __i = 0; __i < __fragment.num_storage_elements; __i++) __fragment.x[__i] = __packed;
}

template <class __Use, __HEDDLE_MNK, class __T, class __Layout>
__heddle_device void load_matrix_sync(__HEDDLE_FRAGMENT(__Use, __T, __Layout) & __fragment,
                                      const typename __heddle_wmma::__Element<__T>::__Memory *__matrix,
                                      unsigned __stride) {
    static_assert(!__is_same(__Use, accumulator), "loading an accumulator needs a layout_t");
    if (__heddle_wmma::__has_tensor_cores())
        __heddle_wmma::__load_natively(__fragment, __matrix, __stride, (__Layout *)0);
    else __heddle_wmma::__load_operand(__fragment, __matrix, __stride);
}

template <__HEDDLE_MNK, class __T>
__heddle_device void load_matrix_sync(__HEDDLE_FRAGMENT(accumulator, __T) & __fragment,
                                      const typename __heddle_identity<__T>::type *__matrix,
                                      unsigned __stride, layout_t __layout) {
    if (!__heddle_wmma::__has_tensor_cores())
        __heddle_wmma::__load_accumulator(__fragment, __matrix, __stride, __layout);
    else if (__layout == mem_row_major)
        __heddle_wmma::__load_natively(__fragment, __matrix, __stride, (row_major *)0);
    else __heddle_wmma::__load_natively(__fragment, __matrix, __stride, (col_major *)0);
}

template <__HEDDLE_MNK, class __T>
__heddle_device void store_matrix_sync(typename __heddle_identity<__T>::type *__matrix,
                                       const __HEDDLE_FRAGMENT(accumulator, __T) & __fragment,
                                       unsigned __stride, layout_t __layout) {
    if (!__heddle_wmma::__has_tensor_cores())
        __heddle_wmma::__store_accumulator(__matrix, __fragment, __stride, __layout);
    else if (__layout == mem_row_major)
        __heddle_wmma::__store_natively(__matrix, __fragment, __stride, (row_major *)0);
    else __heddle_wmma::__store_natively(__matrix, __fragment, __stride, (col_major *)0);
}

/* d = a b + c. With `saturate`, an integer is clamped, an infinity becomes the largest number and a NaN zero.
 */
template <__HEDDLE_MNK, class __D, class __T, class __LayoutA, class __LayoutB, class __C>
__heddle_device void mma_sync(__HEDDLE_FRAGMENT(accumulator, __D) & __d,
                              const __HEDDLE_FRAGMENT(matrix_a, __T, __LayoutA) & __a,
                              const __HEDDLE_FRAGMENT(matrix_b, __T, __LayoutB) & __b,
                              const __HEDDLE_FRAGMENT(accumulator, __C) & __c, bool __saturate = false) {
    /* An integer product cannot overflow, so c is added to it afterwards. */
    __HEDDLE_FRAGMENT(accumulator, __C) __addend = __c, __start = __c;
    if (__saturate && __is_same(__C, int)) fill_fragment(__start, __C());
    if (__heddle_wmma::__has_tensor_cores()) __heddle_wmma::__multiply_natively(__d, __a, __b, __start);
    else __heddle_wmma::__multiply(__d, __a, __b, __start, __heddle_wmma::__Products<__T>());
    if (!__saturate) return;
#pragma unroll
    for (int __i = 0; __i < __d.num_elements; __i++)
        __d.x[__i] = __heddle_wmma::__saturated(__d.x[__i], __addend.x[__i]);
}

/* d = c + the count of bits that `operation` sets between a row of a and a column of b. */
template <__HEDDLE_MNK>
__heddle_device void
bmma_sync(__HEDDLE_FRAGMENT(accumulator, int) & __d,
          const __HEDDLE_FRAGMENT(matrix_a, experimental::precision::b1, row_major) & __a,
          const __HEDDLE_FRAGMENT(matrix_b, experimental::precision::b1, col_major) & __b,
          const __HEDDLE_FRAGMENT(accumulator, int) & __c,
          experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    bool __differing = __operation == experimental::bmmaBitOpXOR;
    if (!__heddle_wmma::__has_tensor_cores())
        __heddle_wmma::__multiply(__d, __a, __b, __c, __heddle_wmma::__BitCount{__differing});
    else if (__differing) __heddle_wmma::__count_xor_natively(__d, __a, __b, __c);
    else __heddle_wmma::__count_and_natively(__d, __a, __b, __c);
}

#undef __HEDDLE_FRAGMENT
#undef __HEDDLE_MNK

} // namespace wmma
} // namespace nvcuda

#endif
#endif
