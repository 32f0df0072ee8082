# gdb stops inside a kernel on emu: by line in any build, and with variables in a build for debugging.
command -v gdb >/dev/null || skip "gdb is not installed"
cat >scale.cu <<'END'
__device__ int tripled(int value) {
    int result = 3 * value;
    return result;
}
__global__ void scale(int *out, int offset) {
    int i = threadIdx.x;
    out[i] = tripled(i + offset);
}
int main() {
    int *out;
    cudaMalloc(&out, 256);
    scale<<<1, 64>>>(out, 100);
    return cudaDeviceSynchronize();
}
END

debug() {
    succeeds env HEDDLE_DEVICE=emu HEDDLE_THREADS=1 timeout 120 gdb -nx -batch -ex 'set debuginfod enabled off' \
        -ex 'set breakpoint pending on' "$@" ./scale
    if grep -q 'ptrace: Operation not permitted' <<<"$output"; then skip "processes cannot be traced here"; fi
}

heddle-cc -O2 scale.cu -o scale
debug -ex 'break scale.cu:7' -ex run -ex backtrace
prints '^#0 .*scale.* at .*scale.cu:7$'

heddle-cc -G scale.cu -o scale
debug -ex 'break scale.cu:3 -force-condition if value == 105' -ex run -ex 'print result' -ex up -ex 'print i' -ex backtrace
prints '^[$]1 = 315$'
prints '^[$]2 = 5$'
prints '^#1 .* scale \(out=0x[0-9a-f]+, offset=100\) at .*scale.cu:7$'
