// What the runtime itself costs. The argument names one probe, which prints one number.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <thread>

__global__ void nothing() {}

__global__ void touch(unsigned *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, value = i;
    for (int round = 0; round < 8; round++) value = (value ^ value >> 13) * 0x9e3779b1;
    if (value == 1) *out = i;
}

// The microseconds that one run takes, in the fastest of some batches.
template <class Work> static double microseconds(int runs, Work work) {
    using Clock = std::chrono::steady_clock;
    double best = 1e30;
    for (int batch = 0; batch < 10; batch++) {
        Clock::time_point start = Clock::now();
        for (int run = 0; run < runs; run++) work();
        best = fmin(best, std::chrono::duration<double, std::micro>(Clock::now() - start).count() / runs);
    }
    return best;
}

int main(int argc, char **argv) {
    std::string probe = argc > 1 ? argv[1] : "start";
    unsigned *out = nullptr;
    auto run_grid = [&](unsigned blocks) {
        if (!out) cudaMalloc(&out, sizeof *out);
        touch<<<blocks, 256>>>(out);
        cudaDeviceSynchronize();
    };
    if (probe == "start") {
        run_grid(1);
    } else if (probe == "launch") {
        printf("%.3f\n", microseconds(10000, [] { nothing<<<1, 32>>>(), cudaDeviceSynchronize(); }));
    } else if (probe == "idle") { // milliseconds of processor time in a second without work
        run_grid(100000);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        clock_t before = clock();
        std::this_thread::sleep_for(std::chrono::seconds(1));
        printf("%.3f\n", 1000.0 * double(clock() - before) / CLOCKS_PER_SEC);
    } else {
        printf("%.3f\n", microseconds(1, [&] { run_grid(unsigned(std::stoul(probe))); }));
    }
    return cudaGetLastError() != cudaSuccess;
}
