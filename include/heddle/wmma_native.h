/* wmma on tensor cores: one overload for each form of PTX's wmma.load, wmma.store and wmma.mma; part of
 * mma.h.
 *
 * Every statement is given eight words of each fragment, and its text names as many as the form has. */
#ifndef HEDDLE_WMMA_NATIVE_H
#define HEDDLE_WMMA_NATIVE_H

namespace __heddle_wmma {

__heddle_device bool __has_tensor_cores() { return __heddle_on_gpu() >= 70; }

/* A fragment in the GPU's layout is of no use to the portable code, so a missing form cannot be made up for.
 */
__heddle_device bool __is_built_for(int __architecture) {
    if (__heddle_on_gpu() >= __architecture) return true;
    __heddle_assert_fail("this element type of wmma needs a later -arch", "mma.h", 0, "nvcuda::wmma");
    return false;
}

// clang-format off
#define __HEDDLE_EIGHT(kind, words) \
    kind(words.__at[0]), kind(words.__at[1]), kind(words.__at[2]), kind(words.__at[3]), \
    kind(words.__at[4]), kind(words.__at[5]), kind(words.__at[6]), kind(words.__at[7])

#define __HEDDLE_LIST_1(a, ...) "{%" #a "}"
#define __HEDDLE_LIST_2(a, b, ...) "{%" #a ", %" #b "}"
#define __HEDDLE_LIST_4(a, b, c, d, ...) "{%" #a ", %" #b ", %" #c ", %" #d "}"
#define __HEDDLE_LIST_8(a, b, c, d, e, f, g, h) "{%" #a ", %" #b ", %" #c ", %" #d ", %" #e ", %" #f ", %" #g ", %" #h "}"
#define __HEDDLE_FIRST(count)  __HEDDLE_LIST_##count(0, 1, 2, 3, 4, 5, 6, 7)
#define __HEDDLE_SECOND(count) __HEDDLE_LIST_##count(8, 9, 10, 11, 12, 13, 14, 15)
#define __HEDDLE_THIRD(count)  __HEDDLE_LIST_##count(16, 17, 18, 19, 20, 21, 22, 23)
#define __HEDDLE_FOURTH(count) __HEDDLE_LIST_##count(24, 25, 26, 27, 28, 29, 30, 31)
#define __HEDDLE_SHAPE_TEXT(m, n, k) ".m" #m "n" #n "k" #k

/* Shared memory is named where it is known, since the GPU has a faster path to it. */
#define __HEDDLE_ACCESS(statement, ...) \
    if (__isShared(__matrix)) statement(".shared", __cvta_generic_to_shared(__matrix), __VA_ARGS__); \
    else statement("", __matrix, __VA_ARGS__);
#define __HEDDLE_READ(space, address, opcode, type, count, kind) \
    __asm__ volatile(opcode space type " " __HEDDLE_FIRST(count) ", [%8], %9;" \
                     : __HEDDLE_EIGHT("=" kind, __words) : "l"(address), "r"(__stride) : "memory")
#define __HEDDLE_WRITE(space, address, opcode, type, count, kind) \
    __asm__ volatile(opcode space type " [%8], " __HEDDLE_FIRST(count) ", %9;" \
                     : : __HEDDLE_EIGHT(kind, __words), "l"(address), "r"(__stride) : "memory")

/* The overloads are templates only so that those that a program does not use cost nothing to compile. */
#define __HEDDLE_LOAD(Use, letter, Layout, order, since, kind, m, n, k, T, type, count) \
    template <int __Since = since> __heddle_device void __load_natively( \
        fragment<Use, m, n, k, T, Layout> &__fragment, const void *__matrix, unsigned __stride, order##_major *) { \
        if (!__is_built_for(__Since)) return; \
        __Words<T> __words; \
        __HEDDLE_ACCESS(__HEDDLE_READ, "wmma.load." letter ".sync.aligned." #order __HEDDLE_SHAPE_TEXT(m, n, k), \
                        type, count, kind) \
        __fragment.__set(__words); \
    }

#define __HEDDLE_ACCUMULATOR_IN(order, since, kind, m, n, k, T, type, count) \
    __HEDDLE_LOAD(accumulator, "c", void, order, since, kind, m, n, k, T, type, count) \
    template <int __Since = since> __heddle_device void __store_natively( \
        void *__matrix, const fragment<accumulator, m, n, k, T> &__fragment, unsigned __stride, order##_major *) { \
        if (!__is_built_for(__Since)) return; \
        __Words<T> __words = __fragment.__words(); \
        __HEDDLE_ACCESS(__HEDDLE_WRITE, "wmma.store.d.sync.aligned." #order __HEDDLE_SHAPE_TEXT(m, n, k), \
                        type, count, kind) \
    }

#define __HEDDLE_MULTIPLY(name, opcode, first, second, since, kind, m, n, k, T, a, b, D, d, C, c, types) \
    template <int __Since = since> __heddle_device void name( \
        fragment<accumulator, m, n, k, D> &__d, const fragment<matrix_a, m, n, k, T, first##_major> &__a, \
        const fragment<matrix_b, m, n, k, T, second##_major> &__b, const fragment<accumulator, m, n, k, C> &__c) { \
        if (!__is_built_for(__Since)) return; \
        __Words<T> __rows = __a.__words(), __columns = __b.__words(); \
        __Words<C> __addend = __c.__words(); \
        __Words<D> __result; \
        __asm__ volatile(opcode ".sync.aligned." #first "." #second __HEDDLE_SHAPE_TEXT(m, n, k) types " " \
                         __HEDDLE_FIRST(d) ", " __HEDDLE_SECOND(a) ", " __HEDDLE_THIRD(b) ", " __HEDDLE_FOURTH(c) ";" \
                         : __HEDDLE_EIGHT("=" kind, __result) \
                         : __HEDDLE_EIGHT(kind, __rows), __HEDDLE_EIGHT(kind, __columns), __HEDDLE_EIGHT(kind, __addend)); \
        __d.__set(__result); \
    }

#define __HEDDLE_ACCUMULATOR(...) __HEDDLE_ACCUMULATOR_IN(row, __VA_ARGS__) __HEDDLE_ACCUMULATOR_IN(col, __VA_ARGS__)
#define __HEDDLE_OPERANDS_IN(first, second, since, kind, m, n, k, T, type, a, b) \
    __HEDDLE_LOAD(matrix_a, "a", first##_major, first, since, kind, m, n, k, T, type, a) \
    __HEDDLE_LOAD(matrix_b, "b", second##_major, second, since, kind, m, n, k, T, type, b)
#define __HEDDLE_OPERANDS(...) __HEDDLE_OPERANDS_IN(row, col, __VA_ARGS__) __HEDDLE_OPERANDS_IN(col, row, __VA_ARGS__)
#define __HEDDLE_PRODUCT_IN(...) __HEDDLE_MULTIPLY(__multiply_natively, "wmma.mma", __VA_ARGS__)
#define __HEDDLE_PRODUCT(...) \
    __HEDDLE_PRODUCT_IN(row, row, __VA_ARGS__) __HEDDLE_PRODUCT_IN(row, col, __VA_ARGS__) \
    __HEDDLE_PRODUCT_IN(col, row, __VA_ARGS__) __HEDDLE_PRODUCT_IN(col, col, __VA_ARGS__)

/* An operand type, with a and b words, that has one type of accumulator, with c words. */
#define __HEDDLE_FAMILY(since, kind, m, n, k, T, type, a, b, C, sum, c) \
    __HEDDLE_OPERANDS(since, kind, m, n, k, T, type, a, b) \
    __HEDDLE_PRODUCT(since, kind, m, n, k, T, a, b, C, c, C, c, sum type type sum)

#define __HEDDLE_DEPTH_16(m, n, bfloat16_a, bfloat16_b, byte_a, byte_b) \
    __HEDDLE_ACCUMULATOR(70, "r", m, n, 16, __half, ".f16", 4) \
    __HEDDLE_ACCUMULATOR(70, "r", m, n, 16, float, ".f32", 8) \
    __HEDDLE_ACCUMULATOR(72, "r", m, n, 16, int, ".s32", 8) \
    __HEDDLE_OPERANDS(70, "r", m, n, 16, __half, ".f16", 8, 8) \
    __HEDDLE_PRODUCT(70, "r", m, n, 16, __half, 8, 8, __half, 4, __half, 4, ".f16.f16") \
    __HEDDLE_PRODUCT(70, "r", m, n, 16, __half, 8, 8, __half, 4, float, 8, ".f16.f32") \
    __HEDDLE_PRODUCT(70, "r", m, n, 16, __half, 8, 8, float, 8, __half, 4, ".f32.f16") \
    __HEDDLE_PRODUCT(70, "r", m, n, 16, __half, 8, 8, float, 8, float, 8, ".f32.f32") \
    __HEDDLE_FAMILY(80, "r", m, n, 16, __nv_bfloat16, ".bf16", bfloat16_a, bfloat16_b, float, ".f32", 8) \
    __HEDDLE_FAMILY(72, "r", m, n, 16, signed char, ".s8", byte_a, byte_b, int, ".s32", 8) \
    __HEDDLE_FAMILY(72, "r", m, n, 16, unsigned char, ".u8", byte_a, byte_b, int, ".s32", 8)

__HEDDLE_DEPTH_16(16, 16, 4, 4, 2, 2)
__HEDDLE_DEPTH_16(32, 8, 8, 2, 4, 1)
__HEDDLE_DEPTH_16(8, 32, 2, 8, 1, 4)

__HEDDLE_ACCUMULATOR(80, "r", 16, 16, 8, float, ".f32", 8)
__HEDDLE_FAMILY(80, "r", 16, 16, 8, precision::tf32, ".tf32", 4, 4, float, ".f32", 8)
__HEDDLE_ACCUMULATOR(80, "d", 8, 8, 4, double, ".f64", 2)
__HEDDLE_FAMILY(80, "d", 8, 8, 4, double, ".f64", 1, 1, double, ".f64", 2)

/* Elements of less than a byte must lie along k. */
__HEDDLE_ACCUMULATOR(75, "r", 8, 8, 32, int, ".s32", 2)
__HEDDLE_OPERANDS_IN(row, col, 75, "r", 8, 8, 32, __s4, ".s4", 1, 1)
__HEDDLE_OPERANDS_IN(row, col, 75, "r", 8, 8, 32, __u4, ".u4", 1, 1)
__HEDDLE_PRODUCT_IN(row, col, 75, "r", 8, 8, 32, __s4, 1, 1, int, 2, int, 2, ".s32.s4.s4.s32")
__HEDDLE_PRODUCT_IN(row, col, 75, "r", 8, 8, 32, __u4, 1, 1, int, 2, int, 2, ".s32.u4.u4.s32")
__HEDDLE_ACCUMULATOR(75, "r", 8, 8, 128, int, ".s32", 2)
__HEDDLE_OPERANDS_IN(row, col, 75, "r", 8, 8, 128, __b1, ".b1", 1, 1)
__HEDDLE_MULTIPLY(__count_xor_natively, "wmma.mma.xor.popc", row, col, 75, "r", 8, 8, 128, __b1, 1, 1, int, 2, int, 2,
                  ".s32.b1.b1.s32")
__HEDDLE_MULTIPLY(__count_and_natively, "wmma.mma.and.popc", row, col, 80, "r", 8, 8, 128, __b1, 1, 1, int, 2, int, 2,
                  ".s32.b1.b1.s32")
// clang-format on

#undef __HEDDLE_DEPTH_16
#undef __HEDDLE_FAMILY
#undef __HEDDLE_PRODUCT
#undef __HEDDLE_PRODUCT_IN
#undef __HEDDLE_OPERANDS
#undef __HEDDLE_OPERANDS_IN
#undef __HEDDLE_ACCUMULATOR
#undef __HEDDLE_MULTIPLY
#undef __HEDDLE_ACCUMULATOR_IN
#undef __HEDDLE_LOAD
#undef __HEDDLE_WRITE
#undef __HEDDLE_READ
#undef __HEDDLE_ACCESS
#undef __HEDDLE_SHAPE_TEXT
#undef __HEDDLE_FOURTH
#undef __HEDDLE_THIRD
#undef __HEDDLE_SECOND
#undef __HEDDLE_FIRST
#undef __HEDDLE_LIST_8
#undef __HEDDLE_LIST_4
#undef __HEDDLE_LIST_2
#undef __HEDDLE_LIST_1
#undef __HEDDLE_EIGHT

} // namespace __heddle_wmma

#endif
