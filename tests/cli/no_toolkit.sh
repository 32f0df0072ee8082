# Building and running opens no file of an NVIDIA toolkit. A decoy, placed wherever a real one would be looked
# for, gives that a meaning on every machine; a real one is watched for too.
decoy=$PWD/decoy
mkdir -p decoy/{bin,include/crt,lib64/stubs,nvvm/libdevice}
for file in bin/{nvcc,ptxas,fatbinary,nvlink} include/{cuda.h,cuda_runtime.h,crt/host_runtime.h} version.txt \
    lib64/{libcudart.so,libcudart_static.a,libcudadevrt.a,stubs/libcuda.so} nvvm/libdevice/libdevice.10.bc; do
    echo '#error this is the decoy' >"decoy/$file"
done
chmod +x decoy/bin/*
export PATH=$decoy/bin:$PATH CUDA_HOME=$decoy CUDA_PATH=$decoy CPATH=$decoy/include
export LIBRARY_PATH=$decoy/lib64/stubs${LIBRARY_PATH:+:$LIBRARY_PATH} HEDDLE_CACHE=$PWD/cache

cat >program.cu <<'END'
#include <cuda.h>
#include <cuda_runtime.h>
#include <stdio.h>
__global__ void kernel(float x) { printf("%.3f\n", sinf(x)); }
int main() { kernel<<<1, 1>>>(1); return cudaDeviceSynchronize(); }
END
echo '#include <cuda_runtime.h>' >host.cpp

tracer=(strace -f -qq -y -A -o trace -e 'trace=open,openat,openat2,execve' -e status=successful)
traced() { succeeds "${tracer[@]}" "$@"; }

# A header that Heddle lacks is not taken from a toolkit either, even one that has put it among the system's.
echo '#include <cupti.h>' | tee lacking.cu lacking.cpp >decoy/include/cupti.h
fails "${tracer[@]}" heddle-cc -c lacking.cu lacking.cpp -I"$decoy/include"
prints 'error: .*cupti\.h' 2

traced heddle-cc -rdc=true program.cu host.cpp -o program -lcudart -lcuda -lcudadevrt \
    -I"$decoy/include" -L"$decoy/lib64" -I/usr/local/cuda/include -L/usr/local/cuda/lib64
for device in cpu emu; do
    HEDDLE_DEVICE=$device traced ./program
    prints '^0.841$'
done

# What was run, and the real path of what was opened.
output=$(sed -nE 's/^[0-9]+ +execve\("([^"]*)".*/\1/p; s/.* = [0-9]+<(.*)>$/\1/p' trace | sort -u)
prints "^$HEDDLE_BUILD/include/cuda_runtime.h$"
prints '/heddle-compiler$'
prints "^$HEDDLE_CACHE/"
prints "^$decoy|^/usr/local/cuda|^/opt/cuda|^/usr/lib/cuda|nvidia-cuda-toolkit|libdevice|__clang_cuda_" 0
prints '/(ptxas|nvcc|nvlink|fatbinary)$|^/usr/include/cuda|^/usr/lib.*/libcudart' 0

# Thrust includes any header of a narrow type that it finds, also under the host's compiler.
echo '#error the decoy was read' >"$decoy/include/cuda_fp6.h"
echo '#include <cuda/std/type_traits>' >narrow.cpp
[[ ! -e $HEDDLE_BUILD/include/thrust ]] || succeeds heddle exec g++ -fsyntax-only narrow.cpp
