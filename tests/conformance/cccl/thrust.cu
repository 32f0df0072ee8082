// Thrust's algorithms that have kernels of their own, and its sequential ones inside a kernel.
// suite: full
// tidy: skip
#include "common.h"
#include "expect.h"

#include <future>
#include <iterator>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#define ALL(vector) (vector).begin(), (vector).end()

static void sorts_and_searches() {
    std::vector<int> wanted = scrambled(5000);
    thrust::device_vector<int> numbers = wanted;
    CHECK_EQUAL(thrust::max_element(ALL(numbers)) - numbers.begin(),
                std::max_element(ALL(wanted)) - wanted.begin());
    thrust::stable_partition(ALL(numbers), IsOdd());
    CHECK(starts_with(numbers, odd_ones(wanted)));
    thrust::sort(ALL(numbers));
    wanted = sorted(wanted);
    CHECK(starts_with(numbers, wanted));
    CHECK_EQUAL(thrust::lower_bound(ALL(numbers), 777) - numbers.begin(),
                std::lower_bound(ALL(wanted), 777) - wanted.begin());
    CHECK_EQUAL(thrust::unique(ALL(numbers)) - numbers.begin(), 5000);
}

static void sets() {
    std::vector<int> a = sorted(scrambled(9000)), b = sorted(scrambled(700)), merged, difference;
    std::merge(ALL(a), ALL(b), std::back_inserter(merged));
    std::set_difference(ALL(a), ALL(b), std::back_inserter(difference));
    thrust::device_vector<int> left = a, right = b, out(2 * COUNT);
    thrust::merge(ALL(left), ALL(right), out.begin());
    CHECK(starts_with(out, merged));
    CHECK_EQUAL(thrust::set_difference(ALL(left), ALL(right), out.begin()) - out.begin(), difference.size());
    CHECK(starts_with(out, difference));
}

__global__ void sequential() {
    int t = threadIdx.x, numbers[] = {t, 70, -1, 2 * t + 100};
    thrust::sort(thrust::device, numbers, numbers + 4, [](int a, int b) { return a > b; });
    EXPECT(numbers[2], t);
    EXPECT(thrust::reduce(thrust::device, numbers, numbers + 3), 3 * t + 170);
    EXPECT(*thrust::min_element(thrust::seq, numbers, numbers + 4), -1);
}

int main() {
    sorts_and_searches();
    std::async(sets).get(); // host code with thread-local variables, which the device side sees too
    EXPECT_OF(sequential<<<1, 40>>>());
    return check_finish();
}
