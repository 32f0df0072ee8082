# suite: full
# The other ways in which projects find CUDA: CMake's old module, a link to nvcc without heddle exec, and make.
mkdir old linked
cat >main.cu <<'END'
#include <stdio.h>
__device__ int square(int);
__global__ void kernel() { printf("%d\n", square(7)); }
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
echo '__device__ int square(int x) { return x * x; }' >square.cu
runs() {
    succeeds "$1"
    prints '^49$'
}

cp ./*.cu old
cat >old/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
project(Old CXX)
find_package(CUDA 9 REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_select_nvcc_arch_flags(architectures Auto)
cuda_add_executable(old main.cu square.cu OPTIONS ${architectures})
END
succeeds heddle exec cmake -S old -B old/build
prints "Found CUDA: $HEDDLE_BUILD/"
succeeds heddle exec make -C old/build
runs old/build/old

cp ./*.cu linked
touch linked/empty.cpp
cat >linked/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
project(Linked CXX CUDA)
add_executable(linked main.cu square.cu empty.cpp)
END
ln -s "$HEDDLE_BUILD/bin/heddle-cc" nvcc
succeeds cmake -S linked -B linked/build -DCMAKE_CUDA_COMPILER="$PWD/nvcc"
succeeds make -C linked/build
runs linked/build/linked

cat >Makefile <<'END'
made: main.o square.o
	nvcc -dlink $^ -o link.o
	$(CXX) $^ link.o -L$(CUDA_HOME)/lib64 -lcudart -o $@
%.o: %.cu
	$(CUDA_PATH)/bin/nvcc -dc -arch=native $< -o $@
END
succeeds heddle exec make
runs ./made
