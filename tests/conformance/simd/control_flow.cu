// Divergent control flow of every form gives what each thread would get alone.
#include "shapes.h"

// The counter is uniform inside the loop, and differs between threads after it.
BODY(ManyExits) {
    unsigned sum = 0;
    int k = 0;
    for (; k < parameter; k++) {
        unsigned v = table[k] + t.id;
        if (v % 29 == 0) break;
        if (v % 3 == 0) continue;
        for (unsigned j = 0; j < t.y + 2; j++) {
            if (table[j + t.z] % 41 == v % 41) return ~sum;
            if (j > t.x) goto done;
            sum += table[8 * t.y + j];
        }
    }
done:
    return sum * 64 + k;
}

// A loop with two entries, and a switch whose cases fall through and leave it.
BODY(Irreducible) {
    unsigned v = table[t.id];
    int left = parameter;
    if (v & 1) goto middle;
    while (left > 0) {
        v = v * 5 + table[left];
    middle:
        switch (v % 7) {
        case 0: v += 11; [[fallthrough]];
        case 1: v ^= table[v % 100]; break;
        case 4: left -= t.y; break;
        case 5: return v + left;
        default: v >>= 1;
        }
        left--;
    }
    return v;
}

// Rows leave at different times, so vectors side by side finish apart, and an idle one has a wild address.
BODY(RaggedRows) {
    unsigned a = t.x, b = 1, row = t.rank / 32 + t.y;
    size_t wild = row % 2 ? size_t(1) << 44 : 0;
    for (unsigned k = 0; !wild && k < row * parameter; k++) {
        unsigned next = a + b * table[wild + row * 50 + k];
        a = b;
        b = next;
    }
    return a ^ b;
}

__host__ __device__ unsigned ackermann(unsigned m, unsigned n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

// Idle lanes would divide by zero, and the operands reach the ends of their types.
BODY(CallsAndDivision) {
    unsigned v = table[t.id] * 16 + t.x, divisor = t.rank % 5 * parameter,
             sum = t.id % 3 ? ackermann(2, t.x % 4) : 0;
    if (divisor) {
        unsigned long long wide = (unsigned long long)v << (t.id > 100 ? 31 : 0) >> 1;
        sum +=
            v / divisor + 3 * (v % divisor) + 5 * (int(v) / -int(divisor + 1)) + 7 * (int(v) % int(divisor));
        sum += unsigned(wide / divisor) + unsigned(-(long long)wide % (long long)divisor) +
               short(v) / short(divisor % 99 + 1);
    }
    return sum;
}

// The vectors of a row share what does not change along it, even when the first of them is idle.
BODY(SharedByRow) {
    unsigned sum = 0;
    for (int k = 0; k < parameter; k++)
        if (t.x > k) sum = sum * 3 + table[t.y + k] * 5;
    if (t.x < parameter) return sum;
    unsigned steps = 0;
    for (unsigned n = t.y + parameter; n > 1; n /= 2) steps += n;
    return sum + steps * steps;
}

// A streaming loop takes the control around it outside the loop over threads. There each arm tests the flag
// again.
BODY(FlippedFlag) {
    unsigned sum = 0;
    bool flag = table[t.id] % 2;
    for (int turn = 0; turn < parameter % 5; turn++) {
        flag = !flag;
        if (flag)
            for (int k = t.id; k < 4 * parameter; k += parameter) sum += table[k + turn];
        else sum = sum * 3 + table[turn];
    }
    return sum;
}

int main() {
    compare_in_all_shapes<ManyExits>("many exits", 0, 40);
    compare_in_all_shapes<Irreducible>("irreducible", 0, 25);
    compare_in_all_shapes<RaggedRows>("ragged rows", 0, 3);
    compare_in_all_shapes<CallsAndDivision>("calls and division", 1, 400000007);
    compare_with_host<SharedByRow>("shared by a row", dim3(32, 2), 20);
    compare_with_host<FlippedFlag>("flipped flag", dim3(128), 384);
    return check_finish();
}
