# The PTX has the instructions that make code fast and exact, and there is one text for each distinct need.

show() { succeeds "$HEDDLE_BUILD/libexec/heddle-compiler" show "$@"; }

cat >code.cu <<'END'
__device__ float times(float a, float b) { return a * b; }
extern "C" __global__ void __launch_bounds__(128, 2) k(float4 *v, float *f, int *p, char c, int n) {
    __shared__ int bins[64];
    v[0] = v[n];
    f[0] = times(f[1], f[2]) + f[3];
    f[4] = __fmul_rn(f[5], f[6]) + __ldg(f + 7);
    f[8] = f[9] / f[10] + __fdiv_rn(f[11], f[12]);
    p[0] = (int)f[13] << n;
    p[1] = p[2] / n >> p[3];
    p[4] = atomicAdd(bins + n, c);
    atomicMax_system(p + 5, n);
}
END
architectures=()
for n in 52 61 70 75 80 86 90; do architectures+=("-gencode=arch=compute_$n,code=sm_$n"); done

heddle-cc -c code.cu "${architectures[@]}"
show code.o
prints '^kernel k \(k\): shared 256, local 0, bounds 128 2, flags 0, parameters 0\+8 8\+8 16\+8 24\+1 28\+4$'
prints '^ptx sm_(52|70):' 2
prints '^ptx' 2

heddle-cc -c code.cu --use_fast_math
show --ptx code.o
prints '\.maxntid 128' 1
prints '(ld|st)\.global\.v4' 2
prints 'fma\.rn' 1
prints '(mul|add)(\.ftz)?\.f32' 0
prints 'ld\.global\.nc' 1
prints 'div\.approx' 1
prints 'div\.rn' 1
prints 'selp' 0
prints 'atom\.relaxed\.gpu\.shared\.add' 1
prints 'atom\.relaxed\.sys\.global\.max\.s32' 1

# A reduction is one instruction from sm_80 on, and a match raises the oldest target to sm_70.
cat >warp.cu <<'END'
__global__ void k(unsigned *p) { *p = __reduce_add_sync(~0u, __match_any_sync(~0u, *p)); }
END
heddle-cc -c warp.cu "${architectures[@]}"
show --ptx warp.o
prints '^\.target sm_(70|80)$' 2
prints '^\.target' 2
prints 'redux' 1
prints 'match\.any\.sync\.b32' 2

# An initial value keeps the padding that follows an address.
cat >padded.cu <<'END'
struct Padded { int *address; __int128 wide; };
__device__ int target;
__device__ Padded padded[2] = {{&target, 5}, {&target, 6}};
END
heddle-cc -c padded.cu
show --ptx padded.o
prints '= \{generic\(target\), 0, 5, 0, generic\(target\), 0, 6, 0\}' 1

# What LLVM would spell in a way that the driver refuses, or misreads.
cat >spelling.cu <<'END'
__global__ void k(unsigned *p) {
    volatile char *bytes = (char *)alloca(p[0]);
    p[1] = __vnegss2(p[2]) + bytes[p[3]];
    short *shorts = (short *)p;
    shorts[8] = -shorts[9], shorts[10] = abs(shorts[11]);
}
END
heddle-cc -c spelling.cu
show --ptx spelling.o
prints 'alloca.*, 16;' 1
prints '(neg|abs)\.s16' 0

# A narrow index wraps before it is widened, so its constant cannot move into the address.
cat >narrow.cu <<'END'
__global__ void k(const short *in, int *p) { p[0] = p[(short)(in[0] + 32760)]; }
END
heddle-cc -c narrow.cu
show --ptx narrow.o
prints 'add\.s16.*32760' 1
prints '131040' 0
