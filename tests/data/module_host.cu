// Registers the image in the file that is its argument, as a compiled program registers its own, and checks
// the kernel of module.ptx.
#include "check.h"

struct Wrapper {
    int magic, version;
    const void *image, *unused;
};

extern "C" void *__cudaRegisterFatBinary(const Wrapper *wrapper);
extern "C" int __cudaRegisterFunction(void *program, const void *stub, const char *name);
extern "C" void __cudaRegisterVar(void *program, const void *shadow, const char *name);

static void everything() {}
static int bias;

static void load(const char *path) {
    alignas(16) static char image[1 << 20];
    static const Wrapper wrapper = {0, 1, image, nullptr};
    FILE *file = fopen(path, "rb");
    CHECK(file && fread(image, 1, sizeof image, file) > 0 && fclose(file) == 0);
    void *program = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(program, (const void *)everything, "everything");
    __cudaRegisterVar(program, &bias, "bias");
}

static int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

int main(int, char **argv) {
    load(argv[1]);
    Mirrored<int[8]> out(64);
    signed char small = -3;
    struct {
        double unused;
        int a, b;
    } bundle = {0, 6, 7};
    int hundred = 100;
    void *arguments[] = {&small, &bundle, &out.device};
    CHECK_CUDA(cudaMemcpyToSymbol(bias, &hundred, sizeof hundred));
    CHECK_CUDA(cudaLaunchKernel((const void *)everything, 1, 64, arguments, 64 * sizeof(int)));
    out.download();
    for (int t = 0; t < 64; t++) {
        const int wanted[8] = {
            139, t % 2 ? factorial(t % 8) : t % 8 * 2, (int)(-3.5 * t), 7, t - 1, 105, t % 2 == 0, 0};
        for (int i = 0; i < 8; i++)
            CHECK_THAT(out[t][i] == wanted[i], "thread %d, result %d: %d, not %d", t, i, out[t][i],
                       wanted[i]);
    }
    return check_finish();
}
