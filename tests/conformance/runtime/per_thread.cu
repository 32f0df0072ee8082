// With --default-stream per-thread, each thread's default stream is an ordinary blocking stream.
// flags: --default-stream per-thread
// fibers: allowed
#include "gate.h"

#include <pthread.h>

__global__ void store(int *place, int value) { *place = value; }

static void *work_beside(void *place) {
    int result = 0;
    CHECK_CUDA(cudaMemset(place, 0, 4));
    store<<<1, 1>>>((int *)place, 2);
    CHECK_CUDA(cudaMemcpy(&result, place, 4, cudaMemcpyDeviceToHost));
    CHECK_EQUAL(result, 2);
    return nullptr;
}

int main() {
    Mirrored<int> number(1);
    store<<<1, 1>>>(number.device, 1);
    CHECK_LAUNCH();
    {
        Gate gate(0);
        pthread_t thread;
        pthread_create(&thread, nullptr, work_beside, number.device);
        pthread_join(thread, nullptr);
        CHECK_ERROR(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
        CHECK_ERROR(cudaStreamQuery(0), cudaErrorNotReady);
        store<<<1, 1, 0, cudaStreamLegacy>>>(number.device, 4);
        store<<<1, 1>>>(number.device, 3);
    }
    CHECK_EQUAL(*number.download(), 3);
    return check_finish();
}
