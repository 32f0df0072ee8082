# Relocatable device code through objects and libraries, with and without a device link of its own.
mkdir one two
echo '__device__ int square(int x) { return x * x; }' >one/part.cu
cat >two/part.cu <<'END'
#include <stdio.h>
__device__ int square(int);
__global__ void kernel() { printf("%d\n", square(7)); }
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
(cd one && heddle-cc -lib -rdc=true part.cu -o libsquare.a)
(cd two && heddle-cc -dc part.cu)

succeeds heddle-cc two/part.o -Lone -lsquare one/libsquare.a -run
prints '^49$'

succeeds heddle-cc -dlink two/part.o one/libsquare.a -o linked.o
prints . 0
succeeds heddle exec g++ two/part.o linked.o -lcudart_static -lcudadevrt -o by-gcc
succeeds ./by-gcc
prints '^49$'

succeeds heddle-cc two/part.o linked.o -v -run
prints 'heddle-compiler image' 0
prints '^49$'

fails heddle-cc two/part.o
prints 'part.cu:3:.*error: .*square' 1
