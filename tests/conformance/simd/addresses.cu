// Every way of reaching memory: strides, structures, indices that wrap or clamp inside a vector, local
// arrays.
#include "shapes.h"

BODY(Strides) {
    const unsigned *row = table + 9000 + t.y * 700;
    int x = t.x;
    uint4 four = ((const uint4 *)table)[t.id];
    uint3 three = ((const uint3 *)table)[t.id + parameter];
    unsigned sum = row[x] + 3 * row[-x] + 5 * row[2 * x + 1] + 7 * row[33 * x] + 9 * row[x * parameter];
    sum += four.w - four.y + three.x * three.z + ((const unsigned char *)table)[3 * t.id + 1];
    if (t.id % 3)
        sum +=
            ((const ushort2 *)table)[t.id].y + unsigned(((const unsigned long long *)table)[t.id + 1] >> 20);
    return sum;
}

BODY(Wrapping) {
    unsigned char byte = t.x + parameter;
    short half = short(32767 - 9 + t.rank);
    unsigned word = t.rank - parameter;
    int clamped = min(max(t.id - parameter, 0), 200);
    return table[byte] + 3 * table[half + 32768] + 5 * (word < 500 ? table[word] : 1) + 7 * table[clamped] +
           9 * table[t.id / parameter * 300 + t.id % parameter] + 11 * table[t.id / parameter] +
           13 * table[(t.id + parameter) & 63] + 15 * table[(t.rank ^ 32) >> 4] +
           17 * table[(unsigned char)(~t.rank)];
}

struct Mixed {
    char tag;
    short small[3];
    double real[2];
};

__host__ __device__ unsigned depth_sum(const unsigned *values, int n) {
    return n ? depth_sum(values, n - 1) * 3 + values[n - 1] : 0;
}

// Arrays that interleave, that mix sizes, that are filled and moved in bulk, and whose address escapes.
BODY(LocalArrays) {
    unsigned plain[40] = {}, escaping[9];
    Mixed mixed[3] = {};
    for (int k = 0; k < parameter; k++) {
        plain[k] += table[t.id + k];
        plain[table[t.id * 2 + k] % 40] ^= k;
        mixed[(t.x + k) % 3].small[k % 3] += k;
        mixed[k % 3].real[t.x % 2] += t.id;
    }
    __builtin_memmove((char *)escaping, table + t.rank, sizeof escaping);
    __builtin_memmove(escaping + t.x % 3, escaping + 1, t.id % 6 * sizeof *escaping);
    unsigned sum = depth_sum(escaping, 9);
    for (const unsigned *p = plain + t.x % 4; p < plain + 40; p++) sum = sum * 7 + *p;
    for (const Mixed &m : mixed)
        sum = sum * 5 + m.tag + m.small[t.id % 3] + unsigned(m.real[0] + 2 * m.real[1]);
    return sum;
}

// At the edge of the data, a region's second version runs in smaller gangs than the first, and on its own
// values.
// The lanes of one vector differ in the sign bit.
BODY(SignedFields) {
    const unsigned *middle = table + parameter;
    return middle[int(t.x << 30) >> 30] + 3 * middle[int(t.x << 29) >> 29] + 5 * (int(t.x << 28) >> 28);
}

BODY(TwoVersions) {
    unsigned sum = 0;
    if (t.id < parameter)
        for (int k = 0; k < parameter % 16; k++)
            sum = 3 * sum + table[k * parameter + t.id] + table[(unsigned)k + t.id];
    return sum;
}

// Stores leave the fields and the lanes that they do not name alone.
__global__ void store_fields(int n, uint4 *whole, uint4 *gaps, unsigned short *reversed, unsigned *ring) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    whole[i] = make_uint4(i, i + 1, i + 2, i + 3);
    gaps[i].w = i;
    gaps[i].y = 2 * i;
    if (i % 5) reversed[n - 1 - i] = i;
    ring[(i + 7U) % n] = i;
}

static void check_stores() {
    const int n = 150;
    Mirrored<uint4> whole(n + 1), gaps(n + 1);
    Mirrored<unsigned short> reversed(n);
    Mirrored<unsigned> ring(n);
    for (int i = 0; i <= n; i++) whole[i] = gaps[i] = make_uint4(9, 9, 9, 9);
    store_fields<<<3, 64>>>(n, whole.upload(), gaps.upload(), reversed.device, ring.device);
    whole.download(), gaps.download(), reversed.download(), ring.download();
    for (unsigned i = 0; i < n; i++) {
        CHECK(whole[i].x == i && whole[i].y == i + 1 && whole[i].z == i + 2 && whole[i].w == i + 3);
        CHECK(gaps[i].x == 9 && gaps[i].y == 2 * i && gaps[i].z == 9 && gaps[i].w == i);
        CHECK_EQUAL(reversed[n - 1 - i], i % 5 ? i : 0);
        CHECK_EQUAL(ring[(i + 7) % n], i);
    }
    CHECK(whole[n].x == 9 && gaps[n].y == 9);
}

int main() {
    compare_in_all_shapes<Strides>("strides", 1, 6);
    compare_in_all_shapes<Wrapping>("wrapping", 5, 250);
    compare_in_all_shapes<LocalArrays>("local arrays", 0, 40);
    compare_with_host<TwoVersions>("two versions", dim3(128), 300);
    compare_with_host<SignedFields>("signed fields", dim3(128), 8);
    check_stores();
    return check_finish();
}
