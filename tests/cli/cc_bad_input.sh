# heddle-cc answers bad input with one clear message, and leaves nothing behind.
mkdir temporary
export TMPDIR=$PWD/temporary
echo 'int main() {}' >good.cu

one_line() {
    fails heddle-cc "${@:2}"
    prints "$1" 1
    prints '' 1
}

one_line 'no source files'
one_line "cannot read 'absent.cu': No such file" absent.cu
one_line "cannot read 'temporary': Is a directory" -x cu temporary
touch notes.txt other.cu
one_line "what kind of file 'notes.txt'" notes.txt
one_line "unknown option '--use_fast_mth'; did you mean '--use_fast_math'" --use_fast_mth good.cu
one_line "unknown option '-fPIC'.*-Xcompiler -fPIC" -fPIC good.cu
one_line "'-o' needs a value" good.cu -o
one_line "'-rdc' takes true\|false, not 'maybe'" -rdc=maybe good.cu
one_line "'pascal' is not a GPU architecture" -arch=pascal good.cu
one_line '-gencode needs arch=' -gencode code=sm_80 good.cu
one_line "'-ptx' and '-lib' ask for different results" -ptx -lib good.cu
one_line '-o names one file' -c good.cu other.cu -o both.o
one_line "'good.cu' is both an input and the output" good.cu -o good.cu
one_line "cannot write 'absent/good'" good.cu -o absent/good
one_line "'-cuda' is not supported" -cuda good.cu
one_line "cannot find the host compiler 'absent\+\+'" -ccbin absent++ good.cu
echo '--options-file loop' >loop
one_line "options file 'loop' includes itself" --options-file loop
HEDDLE_CLANG=$PWD/absent one_line 'cannot find clang' good.cu
TMPDIR=$PWD/absent one_line 'cannot make a temporary folder' good.cu

# Each mistake is shown once with its line and caret, whichever side finds it.
cat >wrong.cu <<'END'
__global__ void kernel() { both_sides(); }
#ifdef __CUDA_ARCH__
int device_side = missing_on_device;
#else
int host_side = missing_on_host;
#endif
#warning said once
END
fails heddle-cc wrong.cu -gencode arch=compute_60,code=sm_60 -gencode arch=compute_90,code=sm_90 -o wrong
prints "^wrong.cu:1:28: error: .*both_sides" 1
prints '^ +1 \| __global__ void kernel' 1
prints '^wrong.cu:3:.*missing_on_device' 1
prints '^wrong.cu:5:.*missing_on_host' 1
prints 'warning: said once' 1
prints '^ +\| +\^' 4
prints 'generated' 0
[[ ! -e wrong ]]

# A repair hides no real error, and moves no line.
cat >repaired.cu <<'END'
__global__ void kernel(int *out) {
#pragma unroll
    *out = 1;
    *out = unknown;
}
END
fails heddle-cc -c repaired.cu
prints '^repaired.cu:4:12: error: .*unknown' 1
prints 'error' 1

cat >one_sided.cu <<'END'
int on_host();
__host__ __device__ int on_both() { return on_host(); }
END
succeeds heddle-cc -c one_sided.cu
prints "^one_sided.cu:2:44: warning: 'on_host' is a __host__ function" 1

cat >undefined.cu <<'END'
__device__ int elsewhere();
__global__ void kernel(int *out) { *out = elsewhere(); }
END
fails heddle-cc -c undefined.cu
prints '^undefined.cu:2:.*error: .*elsewhere' 1
[[ ! -e undefined.o ]]

# A signal ends the steps that are running, removes their files, and then ends heddle-cc.
cat >slow-clang <<'END'
#!/bin/sh
echo $$ >>running
exec sleep 60
END
chmod +x slow-clang
set -m # or a command in the background would ignore SIGINT
for signal in INT TERM; do
    rm -f running
    HEDDLE_CLANG=./slow-clang heddle-cc good.cu &
    until [[ -s running ]]; do sleep 0.02; done
    kill -s $signal $!
    status=0
    wait $! || status=$?
    [[ $(kill -l "$status") == "$signal" ]]
    for step in $(<running); do [[ ! -e /proc/$step ]]; done
done
[[ -z $(ls -A temporary) ]]

fails heddle
prints 'heddle run'
fails heddle weave
prints "no command 'weave'"
fails heddle exec ./absent
((status == 127))
