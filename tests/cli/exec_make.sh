# Under heddle exec, a Makefile that spells out the place of NVIDIA's toolkit gets Heddle's.
cat >Makefile <<'END'
CUDA := /usr/local/cuda-5.5/
RELEASE := $(shell /opt/cuda/bin/nvcc --version | grep -c Heddle)
all: count
	@echo "$(RELEASE) $(MAKEFILE_LIST)." $(CUDA)samples /home$(CUDA)include /usr/local/cuda/library
	@$(MAKE) -s nested
nested:
	test -e /usr/local/cuda/targets/x86_64-linux/include/heddle/dialect.h
count: count.c
	env -u CPATH -u LIBRARY_PATH $(CC) -I$(CUDA)/include $< -L$(CUDA)lib64 -lcudart -o $@
failing:
	$(CUDA)bin/nvcc absent.cu
END
cat >count.c <<'END'
#include <cuda_runtime.h>
int main(void) { int count = 0; return cudaGetDeviceCount(&count) || count != 1; }
END

succeeds heddle exec make
prints '^1 Makefile\. /usr/local/cuda-5.5/samples /home/usr/local/cuda-5.5/include /usr/local/cuda/library$'
succeeds ./count
fails heddle exec make failing
prints "cannot read 'absent.cu'"
