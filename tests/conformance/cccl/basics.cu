// Thrust runs on its CUDA back end, as SIMD code, and with -rdc too. The other tests here are slow to build.
// flags: --extended-lambda -rdc=true
#include "common.h"

#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

int main() { // NOLINT(bugprone-exception-escape): one that escapes fails the test
    std::vector<int> wanted = scrambled(1000);
    thrust::device_vector<int> numbers = wanted;
    thrust::transform(numbers.begin(), numbers.end(), numbers.begin(),
                      [] __device__(int x) { return x - 500; });
    int sum = thrust::reduce(numbers.begin(), numbers.end());
    thrust::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());

    for (int &x : wanted) x -= 500;
    std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
    CHECK_EQUAL(sum, wanted.back());
    CHECK(starts_with(numbers, wanted));
    return check_finish();
}
