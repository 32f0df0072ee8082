// A __managed__ variable is one object for both sides, however the host names it.
// flags: -O2
#include "check.h"

struct Pair {
    int first, second[3];
};

__managed__ int level = 5;
static __device__ __managed__ Pair pair = {1, {2, 3, 4}};
template <class T> __managed__ T typed = 9;

__global__ void add(int amount) {
    level += amount;
    pair.second[2] += amount;
    typed<double> += amount;
}
__global__ void is_level(const int *address, int *out) { *out = address == &level; }

static int *const all[] = {&level, &pair.second[2]};

static int before_main = [] {
    add<<<1, 1>>>(10);
    cudaDeviceSynchronize();
    return level;
}();

int main(int argc, char **) {
    CHECK_EQUAL(before_main, 15);
    level += 100;
    int &chosen = argc > 1 ? level : pair.second[2];
    chosen += 1000;
    add<<<1, 1>>>(1);
    CHECK_LAUNCH();
    CHECK_EQUAL(level, 116);
    CHECK_EQUAL(*all[1], 1015);
    CHECK_EQUAL(pair.first, 1);
    CHECK_EQUAL(typed<double>, 20);

    int copy = 0;
    CHECK_CUDA(cudaMemcpyFromSymbol(&copy, level, sizeof copy));
    CHECK_EQUAL(copy, 116);
    Mirrored<int> out(1);
    is_level<<<1, 1>>>(all[0], out.device);
    CHECK_EQUAL(out.download()[0], 1);
    return check_finish();
}
