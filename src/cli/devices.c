/* heddle devices: asks libheddle what any program would be told. */
#include "base/diagnostic.h"
#include "cli/commands.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

int hd_cli_devices(HdArena *arena, const char *root, char **argv) {
    (void)arena, (void)root;
    if (argv[0]) return HD_CLI_MISUSED;
    int count;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return 1; /* the runtime has said why */
    for (int i = 0; i < count; i++) {
        struct cudaDeviceProp device;
        cudaError_t error = cudaGetDeviceProperties(&device, i);
        if (error != cudaSuccess) return hd_say("device %d: %s", i, cudaGetErrorString(error)), 1;
        printf("%d: %s\n   compute capability %d.%d, %d multiprocessors, %.1f GiB\n", i, device.name,
               device.major, device.minor, device.multiProcessorCount,
               (double)device.totalGlobalMem / (1 << 30));
    }
    return 0;
}
