# The ways to build with heddle-cc: mixed inputs, libraries, architectures, and the phases that stop early.
folder='odd $(name); "é'
mkdir "$folder"
cd "$folder"

echo '#define FACTOR 3' >'my factor.h'
printf '\xef\xbb\xbf// caf\xe9\r\n#include "my factor.h"\r\n' >scale.cu
cat >>scale.cu <<'END'
__global__ void scale(int *x) {
#pragma unroll
    *x *= FACTOR;
}
extern "C" int scaled(int x) {
    int *device;
    cudaMalloc(&device, sizeof x);
    cudaMemcpy(device, &x, sizeof x, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(device);
    cudaMemcpy(&x, device, sizeof x, cudaMemcpyDeviceToHost);
    return x;
}
END
cat >count.c <<'END'
#include <cuda_runtime.h>
#if defined __cplusplus || defined __CUDACC__
#error this is C
#endif
int devices(void) { int count = 0; cudaGetDeviceCount(&count); return count; }
END
cat >main.cpp <<'END'
#include <cstdio>
extern "C" int scaled(int), devices();
int main() { std::printf("%s %d %d\n", GREETING, scaled(SEED), devices()); }
END

# Flags as Makefiles give them, one that only GCC has among them.
succeeds heddle-cc -c scale.cu count.c -m64 -O3 -g -lineinfo -arch=sm_13 -std=c++11 -maxrregcount 32 -Xptxas -v \
    -Xcompiler '-fPIC -Wall,-fno-tree-loop-distribute-patterns' -MMD -MP
prints 'no-tree-loop-distribute-patterns.* is ignored' 1
prints '' 1
output=$(<scale.d)
prints '^scale.o : scale.cu'
prints '^my\\ factor.h:$'
prints '/usr/|cuda_runtime' 0

succeeds heddle-cc -lib count.o -o libcount.a
succeeds heddle-cc main.cpp scale.o libcount.a '-DGREETING="a, b",SEED=5' -lcudart -lm -o mixed
succeeds ./mixed
prints '^a, b 15 1$'

succeeds heddle-cc -shared scale.o -o libscale.so
succeeds heddle-cc main.cpp -DGREETING='""' -DSEED=7 -L. -lscale -lcount -Xlinker -rpath,. -run
prints '^ 21 1$'

# The static runtime and a library on the shared one meet in one libheddle.
succeeds heddle exec env -u LD_RUN_PATH g++ main.cpp count.o -DGREETING='""' -DSEED=8 ./libscale.so -lcudart_static
succeeds ./a.out
prints '^ 24 1$'

# A copied program finds libheddle beside itself.
succeeds readelf -d mixed
prints 'R(UN)?PATH.*\$ORIGIN'

# CUDA files and C++ files agree on the names of templates.
cat >halve.h <<'END'
#include <type_traits>
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0> T halve(T);
END
cat >halve.cu <<'END'
#include "halve.h"
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type> T halve(T x) { return x / 2; }
template int halve(int);
END
printf '#include "halve.h"\nint main() { return halve(1); }\n' >caller.cpp
succeeds heddle-cc halve.cu caller.cpp -o halve

# An MPI wrapper's headers reach CUDA files.
mkdir mpi && echo '#define RANKS 4' >mpi/ranks.h
printf '#!/bin/sh\n[ "$1" = -show ] && echo g++ -Impi -lmpi || exec g++ -Impi "$@"\n' >mpicxx
chmod +x mpicxx
printf '#include <ranks.h>\n[RANKS]\n' >ranks.cu
succeeds heddle-cc -ccbin ./mpicxx -E ranks.cu
prints '^\[4\]$'

succeeds heddle-cc -ptx scale.cu -arch=compute_70
grep -q '\.entry _Z5scalePi' scale.ptx
succeeds heddle-cc -M scale.cu -MT custom
prints '^custom : scale.cu'
prints 'cuda_runtime.h' 1

echo '[__CUDACC__ __CUDACC_VER_MAJOR__ __CUDA_ARCH__ __CUDA_ARCH_LIST__ __CUDACC_RDC__ __NVCC__]' >macros.cu
succeeds heddle-cc -E macros.cu -rdc=true -arch=sm_61
prints '^\[1 12 610 610 1 1\]$'
cp macros.cu macros.cpp
succeeds heddle-cc -E macros.cpp -arch=sm_61
prints '^\[__CUDACC__ 12 __CUDA_ARCH__ 610 '

# A library under -isystem is repaired as the program is.
mkdir vendor && printf '__host__ __device__ int one();\nint one() { return 1; }\n' >vendor/one.h
printf '#include <one.h>\n__global__ void store(int *x) { *x = one(); }\n' >vendored.cu
succeeds heddle-cc -ptx -isystem vendor vendored.cu

# A library's way for nvcc may need nvcc itself. Then its way for clang is taken.
printf '#if defined __NVCC__\n#error only nvcc can read this\n#elif defined __clang__\n#endif\n' >library.cu
succeeds heddle-cc -ptx library.cu

# Architectures share a compile unless the source can tell them apart. The CPU gets the code for 8.0.
cat >arch.cu <<'END'
#include <stdio.h>
__global__ void tell() {
#if __CUDA_ARCH__ >= 900
    printf("new\n");
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 750
    printf("middle\n");
#else
    printf("old\n");
#endif
}
int main() { tell<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
codes=()
for arch in 60 75 86 89 90 120; do codes+=(-gencode "arch=compute_$arch,code=sm_$arch"); done
succeeds heddle-cc arch.cu "${codes[@]}" -v -run
prints 'cuda-device-only' 3
prints '^middle$'

succeeds heddle-cc --version
prints Heddle
prints NVIDIA 0
succeeds heddle-cc --help
prints '^  -arch, --gpu-architecture'
