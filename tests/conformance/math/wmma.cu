// Warp matrix products of every element type, shape and layout, against sums on the host. The entries are
// small integers, so every device must be exact.
// flags: -arch=sm_80
#include "check.h"

#include <mma.h>

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using experimental::precision::u4;

enum { STRIDE = 128, SIZE = 32 * STRIDE };

template <class Layout>
constexpr layout_t order = __is_same(Layout, row_major) ? mem_row_major : mem_col_major;

static int offset(layout_t layout, int row, int column) {
    return layout == mem_row_major ? row * STRIDE + column : column * STRIDE + row;
}

template <class T>
constexpr int packed_bits = __is_same(T, b1)                       ? 1
                            : __is_same(T, s4) || __is_same(T, u4) ? 4
                                                                   : 0;
template <class T> using Stored = typename fragment<matrix_a, 16, 16, 16, T, row_major>::storage_element_type;

// b comes through shared memory, and the result is scaled in place.
template <int M, int N, int K, class T, class LayoutA, class LayoutB, class C, class D>
__global__ void multiply(const Stored<T> *a, const Stored<T> *b, const C *c, D *d, bool variant) {
    __shared__ __align__(32) Stored<T> staged[SIZE];
    for (int i = threadIdx.x; i < SIZE; i += blockDim.x) staged[i] = b[i];
    __syncthreads();
    if (threadIdx.x < 32) return;

    fragment<matrix_a, M, N, K, T, LayoutA> rows;
    fragment<matrix_b, M, N, K, T, LayoutB> columns;
    fragment<accumulator, M, N, K, C> addend;
    fragment<accumulator, M, N, K, D> result;
    load_matrix_sync(rows, a, STRIDE);
    load_matrix_sync(columns, staged, STRIDE);
    load_matrix_sync(addend, c, STRIDE, order<LayoutA>);
    if constexpr (__is_same(T, b1))
        bmma_sync(result, rows, columns, addend,
                  variant ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
    else mma_sync(result, rows, columns, addend);
    for (int i = 0; i < result.num_elements; i++) result.x[i] = result.x[i] + result.x[i];
    store_matrix_sync(d, result, STRIDE, order<LayoutB>);
}

// Gives each element a value, and returns the values.
template <class T, class Storage> static void randomize(Mirrored<Storage> &matrix, int (&values)[SIZE]) {
    bool is_unsigned = __is_same(T, unsigned char) || __is_same(T, u4);
    for (int i = 0; i < SIZE; i++) {
        values[i] = __is_same(T, b1) ? rand() % 2 : rand() % 15 - (is_unsigned ? 0 : 7);
        if constexpr (packed_bits<T> > 0)
            matrix[i * packed_bits<T> / 32] |= (values[i] & ((1u << packed_bits<T>)-1))
                                               << i * packed_bits<T> % 32;
        else matrix[i] = Storage(values[i]);
    }
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class C, class D = C>
static void check_product(bool variant = false) {
    Mirrored<Stored<T>> a(SIZE), b(SIZE);
    Mirrored<C> c(SIZE);
    Mirrored<D> d(SIZE);
    static int first[SIZE], second[SIZE], third[SIZE];
    randomize<T>(a, first), randomize<T>(b, second), randomize<C>(c, third);
    multiply<M, N, K, T, LayoutA, LayoutB><<<1, 64>>>(a.upload(), b.upload(), c.upload(), d.device, variant);
    d.download();
    for (int i = 0; i < M * N; i++) {
        int row = i / N, column = i % N, sum = third[offset(order<LayoutA>, row, column)];
        for (int k = 0; k < K; k++) {
            int x = first[offset(order<LayoutA>, row, k)], y = second[offset(order<LayoutB>, k, column)];
            sum += __is_same(T, b1) && !variant ? x ^ y : x * y;
        }
        float got = d[offset(order<LayoutB>, row, column)];
        CHECK_THAT(got == 2 * sum, "%s: (%d, %d) is %g, not %d", __PRETTY_FUNCTION__, row, column, got,
                   2 * sum);
    }
}

__global__ void saturate(int *integers, float *floats) {
    fragment<matrix_a, 8, 8, 32, s4, row_major> small_rows;
    fragment<matrix_b, 8, 8, 32, s4, col_major> small_columns;
    fragment<accumulator, 8, 8, 32, int> count;
    fill_fragment(small_rows, -2), fill_fragment(small_columns, 3), fill_fragment(count, -0x7fffff00);
    mma_sync(count, small_rows, small_columns, count, true);
    integers[0] = count.x[0];
    mma_sync(count, small_rows, small_columns, count, true);
    integers[1] = count.x[1];
    floats[0] = __float_to_tf32(1 + 0x1p-11f);
}

int main() {
    check_product<16, 16, 16, half, row_major, col_major, float>();
    check_product<16, 16, 16, half, col_major, row_major, half>();
    check_product<32, 8, 16, half, row_major, row_major, half, float>();
    check_product<8, 32, 16, half, col_major, col_major, float, half>();
    check_product<16, 16, 16, nv_bfloat16, row_major, row_major, float>();
    check_product<16, 16, 16, unsigned char, row_major, col_major, int>();
    check_product<32, 8, 16, signed char, col_major, row_major, int>();
    check_product<16, 16, 8, precision::tf32, col_major, col_major, float>();
    check_product<8, 8, 4, double, row_major, row_major, double>();
    check_product<8, 8, 32, s4, row_major, col_major, int>();
    check_product<8, 8, 128, b1, row_major, col_major, int>(false);
    check_product<8, 8, 128, b1, row_major, col_major, int>(true);
    check_product<32, 8, 16, nv_bfloat16, col_major, col_major, float>();
    check_product<8, 32, 16, nv_bfloat16, row_major, col_major, float>();
    check_product<8, 32, 16, signed char, row_major, row_major, int>();
    check_product<8, 8, 32, u4, row_major, col_major, int>();

    Mirrored<int> integers(2);
    Mirrored<float> floats(1);
    saturate<<<1, 32>>>(integers.device, floats.device);
    CHECK_EQUAL(integers.download()[0], -0x7fffff00 - 6 * 32);
    CHECK_EQUAL(integers[1], -0x7fffffff - 1);
    CHECK_EQUAL(floats.download()[0], 1 + 0x1p-10f);
    return check_finish();
}
