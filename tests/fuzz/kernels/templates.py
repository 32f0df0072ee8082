"""The pieces that random kernels are made of.

In a template, $e stands for an unsigned expression, $u for one that a whole block agrees on, $i for a signed index,
$c for a condition and $b for a body. Any piece can be cut out or made constant, and these rules still hold:

- A thread writes only its own variables and its own cells of global memory.
- What threads share changes only between two barriers, or by atomics that commute.
- Only unsigned arithmetic wraps. An index's leaves are under 2^15 and each of two levels at most triples them, so it
  stays inside the inputs, which reach both ways. Floats stay finite.
"""

# fmt: off
BLOCKS = [
    (1, 1, 1), (7, 1, 1), (16, 1, 1), (32, 1, 1), (33, 1, 1), (64, 1, 1), (100, 1, 1), (128, 1, 1), (256, 1, 1),
    (1024, 1, 1), (1, 37, 1), (8, 8, 1), (16, 16, 1), (5, 7, 1), (32, 3, 1), (32, 8, 1), (48, 2, 1), (2, 24, 1),
    (17, 3, 1), (3, 5, 7), (4, 4, 4), (16, 1, 3), (8, 4, 2), (1, 1, 5), (16, 4, 1), (64, 2, 1),
]
GRIDS = [
    (1, 1, 1), (2, 1, 1), (3, 1, 1), (8, 1, 1), (19, 1, 1), (64, 1, 1), (301, 1, 1), (2, 2, 1), (1, 5, 1), (4, 3, 1),
    (9, 7, 1), (16, 4, 1), (1, 2, 3), (4, 2, 2), (5, 3, 4), (31, 2, 1), (6, 3, 2),
]

# Each of these words stands for one row of its table throughout a kernel. The first rows are the plainest.
WORDS = ["FINISH", "OWN", "ID", "COLUMN", "INDEX", "ITEM", "FIELDS"]
FINISH = [
    *["results[own] = mix(results[own], RESULT)"] * 6, "atomicAdd(&results[own / 2], RESULT)",
    "atomicAdd(&results[0], RESULT)", "atomicXor(&results[y % 9], RESULT)", "atomicMax(&results[own], RESULT)",
    "atomicAdd(&sums[x / 64], RESULT)", "atomicAdd(&tallies[RESULT % plane], 1.0f)",
]
OWN = [  # the thread's cell, which is below `plane`
    "id", "id", "id", "2 * id", "threads - 1 - id", "id ^ 5", "id ^ small", "id + 3", "y * width + x", "x * height + y",
    "id / 256 * 256 + (unsigned char)(id + near_byte)", "id / 256 * 256 + (signed char)(id + 100) + 128",
    "t * blocks + block",
]
ID = ["(Index)block * n + t", "y * (gridDim.x * blockDim.x) + x"]
COLUMN = ["blockIdx.x * blockDim.x + threadIdx.x", "(Index)blockIdx.x * blockDim.x + threadIdx.x"]
INDEX = ["int", "int", "unsigned", "size_t", "long long"]
ITEM = ["unsigned", "unsigned char", "unsigned char", "short", "unsigned long long"]
FIELDS = ["2", "3", "3", "4", "5", "6", "8"]

# Name: its declaration, and what it adds to the thread's result. A kernel has those that it mentions, in this order.
VARIABLES = {
    "n": ("const unsigned n = blockDim.x * blockDim.y * blockDim.z;", ""),
    "row": ("const unsigned row = threadIdx.z * blockDim.y + threadIdx.y;", ""),
    "t": ("const unsigned t = row * blockDim.x + threadIdx.x;", ""),
    "block": ("const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;", ""),
    "blocks": ("const unsigned blocks = gridDim.x * gridDim.y * gridDim.z;", ""),
    "threads": ("const Index threads = blocks * n;", ""),
    "x": ("const Index x = COLUMN;", ""),
    "z": ("const Index z = blockIdx.z * blockDim.z + threadIdx.z;", ""),
    "y": ("const Index y = (z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;", ""),
    "id": ("const Index id = ID;", ""),
    "own": ("const Index own = OWN;", ""),
    "cells": ("Item *cells = (Item *)packed + FIELDS * own;", ""),
    "lanes": ("const unsigned lanes = n % 32 && t / 32 == n / 32 ? (1u << n % 32) - 1 : ~0u;", ""),
    "shared": ("__shared__ unsigned shared[2 * N + 8];\n"
               "for (unsigned k = t; k < 2 * N + 8; k += n) shared[k] = k * k + block;\n__syncthreads();", ""),
    "tile": ("__shared__ float tile[ROWS][N / ROWS + 1];\n"
             "tile[row][threadIdx.x] = reals[id];\n__syncthreads();", ""),
    "dynamic": ("Item *dynamic = (Item *)dynamic_memory;\ndynamic[t] = in[id];\n__syncthreads();", ""),
    "counts": ("__shared__ unsigned counts[8];\n"
               "for (unsigned k = t; k < 8; k += n) counts[k] = 0;\n__syncthreads();", ""),
    "mine": ("__shared__ unsigned mine[N];\nmine[t] = t;", "mine[t]"),
    "posts": ("__shared__ unsigned posts[N];", ""),
    "v0": ("unsigned v0 = id;", "v0"),
    "v1": ("unsigned v1 = in[id];", "v1"),
    "v2": ("unsigned v2 = 0;", "v2"),
    "v3": ("unsigned v3 = small;", "v3"),
    "w0": ("unsigned w0 = block;", "w0"),
    "w1": ("unsigned w1 = 1;", "w1"),
    **{name: (f"Index {name} = 0;", name) for name in ("i0", "i1", "i2", "j0", "j1", "j2")},
    "at": ("int at = id;", "at"),
    "cursor": ("const unsigned *cursor = in + id;", "*cursor"),
    "flag": ("bool flag = t & 1;", "flag"),
    "byte": ("unsigned char byte = t;", "byte"),
    "half": ("short half = -1;", "half"),
    "wide": ("unsigned long long wide = id;", "fold(wide)"),
    "real": ("float real = 1;", "fold(real)"),
    "precise": ("double precise = id;", "fold(precise)"),
    "quad": ("float4 quad = {1, 2, 3, 4};", "fold(quad)"),
    "record": ("Record record = {t, 3, 1, 2};", "fold(record)"),
    "local": ("unsigned local[8] = {1, small, 3};", "local[id % 8] + 3 * local[3]"),
    "items": ("Item items[5] = {2, 7};", "items[t % 5]"),
    "stack": ("Record stack[3] = {};", "fold(stack[t % 3])"),
    "chosen": ("unsigned *chosen = out + own;", "*chosen"),
}

CONSTANTS = ["0u", "1u", "2u", "3u", "5u", "16u", "31u", "32u", "255u", "0x7fffffffu", "0xfffffff0u"]
UNIFORM_VALUES = [
    "w0", "w1", "(unsigned)j0", "(unsigned)j1", "small", "turn", "near_word", "(unsigned)shift", "(unsigned)count",
    "blockIdx.x", "blockIdx.y", "blockIdx.z", "gridDim.x", "block", "n", "blockDim.x", "passed[block * n]",
]
VARYING_VALUES = [
    "v0", "v0", "v1", "v1", "v2", "v3", "(unsigned)i0", "(unsigned)i1", "(unsigned)i2", "t", "t", "threadIdx.x",
    "threadIdx.x", "threadIdx.y", "threadIdx.z", "(t % 32)", "(t / 32)", "(unsigned)id", "(unsigned)id", "(unsigned)x",
    "(unsigned)y", "(unsigned)flag", "(unsigned)byte", "(unsigned)half", "(unsigned)(wide >> 24)", "record.word",
    "fold(real)", "fold(precise)", "(unsigned)(int)fminf(fabsf(real), 1e6f)", "*chosen", "*cursor", "in[id]", "in[i0]",
    "in[i1]", "in[own]", "out[own]", "out[plane + own]", "other[own]", "other[plane + own]", "(unsigned)bytes[own]",
    "(unsigned)halves[own]", "fold(floats[own])", "fold(quads[own].y)", "triples[own].z", "fold(records[own])",
    "local[3]", "mine[t]", "shared[t]", "shared[t + 1]", "shared[2 * t]", "shared[N - 1 - t]", "shared[(t + 1) % n]",
    "shared[t ^ 1]", "(shared[t] + shared[t + 1] * 3 + shared[t + 2])", "fold(tile[row][threadIdx.x])",
    "fold(tile[t % ROWS][t / ROWS])", "(unsigned)dynamic[t / 2]", "passed[block * n + (t + 1) % n]",
    "(t ? passed[block * n + t - 1] : 5u)", "fold_fields<FIELDS>(cells)", "(unsigned)cells[1]",
    "(x > 0 ? in[y * width + x - 1] : 0u)", "(x < width - 2 ? in[y * width + x + 1] : 9u)",
]
OPERATIONS = [
    "($e + $e)", "($e + $e)", "($e - $e)", "($e * $e)", "($e * 3 + $e)", "($e ^ $e)", "($e & $e)", "($e | $e)",
    "($e << ($e & 31))", "($e >> ($e & 31))", "(unsigned)((int)$e >> 3)", "($e / ($e | 1))", "($e % ($e | 1))",
    "($e / 4)", "($e / 24)", "($e % 16)", "($e % 48)", "($e % 7)", "($e & 31)", "($e & ~15u)", "($e | 64)", "($e ^ 32)",
    "($e >> 1)", "($e >> 5)", "($e << 2)", "($e << 28)", "(~$e)", "min($e, $e)", "(unsigned)max((int)$e, (int)$e)",
    "quotient($e, $e % 3)", "(unsigned)(unsigned char)($e + $e)", "(unsigned)(short)($e + 32760)",
    "(unsigned)((unsigned long long)$e * $e >> 29)", "(unsigned)__popc($e)", "(unsigned)__clz($e)", "($c ? $e : $e)",
    "(unsigned)$c", "(unsigned)$i", "first_multiple($e, $e)", "table[$e % 8]", "bundle.words[$e % 4]",
    "shared[$e % N]", "(unsigned)dynamic[$e % N]", "in[$i]", "in[$i]", "in[$i]", "in[$e % 999]", "in[$e & 1023]",
    "in[(unsigned char)($e + near_byte)]", "in[(signed char)($e + 120)]", "in[(unsigned short)($e + 65530)]",
    "in[(short)($e + 32760)]", "guarded(in, $e + near_word)", "guarded(in, $e - 3ull)", "guarded(in, $e * 2 + $e)",
    "guarded(in, (long long)(int)($e + 0x7ffffff8) + 0x80000000ll)", "guarded(in, 40 - $e)",
    "(unsigned)((const unsigned char *)in)[$i]", "(unsigned)((const short *)in)[$i]",
    "fold(((const unsigned long long *)in)[$i])", "fold(((const uint3 *)in)[$i])", "fold(((const Record *)in)[$i])",
    "((const Record *)in)[$i].word", "fold(((const float4 *)reals)[$i])", "fold(((const float4 *)reals)[$i].w)",
]
VARYING_OPERATIONS = [
    "local[$e % 8]", "(unsigned)items[$e % 5]", "stack[$e % 3].word", "out[$e % 2 * plane + own]", "shared[t ^ $u % 8]",
    "in[id ^ $u % 64]", "fold_fields<FIELDS>((const Item *)in + FIELDS * id)",
]

UNIFORM_INDICES = ["1", "(-3)", "16", "shift", "count", "width", "(int)j0", "(int)block", "(int)(block * n)"]
VARYING_INDICES = [
    "(int)id", "(int)id", "(int)t", "(int)threadIdx.x", "(int)threadIdx.y", "(int)x", "(int)y", "(int)i0", "(int)i1",
    "((int)y * width + (int)x)", "((int)x * height + (int)y)", "at",
]
INDEX_OPERATIONS = [
    "($i + $i)", "($i + $i)", "($i - $i)", "($i + 1)", "($i - 1)", "($i + shift)", "(-$i)", "($i * 2)", "($i * 3)",
    "($i * 2 + $i)", "($i / 2)", "($i >> 4)", "($i / width)", "($i % width)", "($i % 64)", "($i & 63)", "max($i, 0)",
    "min($i, count - 1)", "($c ? $i : $i)", "(int)($e % 512)",
]

CONDITIONS = [
    "($e < $e)", "($e >= $e)", "((int)$e < (int)$e)", "($e % 3 == $e % 3)", "($e != $e)", "(($e & 1) == 0)",
    "($e % 8 < 6)", "($e < 20)", "($e <= 31)", "($e == 0)", "($e < small)", "($i < $i)", "($i >= $i)", "($i < count)",
    "($i > 0)", "($c && $c)", "($c || $c)", "(!$c)",
]
VARYING_CONDITIONS = [
    "(t < 32)", "(t < $u % 70)", "(t == 0)", "(t == n - 1)", "(t > 15)", "((int)t < shift)", "((int)t <= shift)",
    "(threadIdx.x < $u % 20)", "(threadIdx.y == 1)", "(t / 32 == 1)", "(id < count)", "(id < count)", "(id >= count)",
    "(x < width - 3 && y < height - 1)", "(x > 0 && y > 0)", "flag", "(real < 20)",
]

STATEMENTS = [
    "v0 = $e;", "v0 ^= $e;", "v1 += $e;", "v2 += $e;", "v3 = v3 * 5 + $e;", "{ unsigned k = v0; v0 = v1; v1 = k; }",
    "flag = $c;", "byte += $e;", "half = $e;", "wide = wide * 9 + $e;", "wide += wide / ($e | 1);", "at = $i % 9999;",
    "at = (at + 32) % 9999;", "cursor = in + $i;", "real = fmaf(real, 0.5f, $e % 99);", "real += reals[$i];",
    "real = sqrtf(fabsf(real)) - (int)$e;", "real /= $e % 7 + 1;", "precise = precise / 3 + $e;", "precise -= real;",
    "quad = ((const float4 *)reals)[$i];", "quad.z += quad.x; quad.x = $e;",
    "record = $c ? ((const Record *)in)[$i] : changed(record, $e);",
    "local[$e % 8] = $e;", "local[3] += $e;", "((unsigned char *)local)[$e % 32] = $e;", "rotate(local, $e % 8);",
    "items[$e % 5] += $e;", "stack[$e % 3] = changed(stack[$e % 3], $e);", "mine[t] += $e;",
    "*chosen += $e;", "chosen = $c ? other + own : &local[$e % 8];", "chosen = $c ? chosen : &mine[t];",
    "out[own] += $e;", "out[own] = $e;", "out[plane + own] = $e;", "out[$e % 2 * plane + own] ^= $e;",
    "other[own] = $e;", "other[own] += out[own];", "{ unsigned k = other[own]; out[own] = $e; v2 += k ^ other[own]; }",
    "((unsigned char *)&out[own])[$e % 4] = $e;", "bytes[own] += $e;", "halves[own] = $e;", "wides[own] += wide + $e;",
    "floats[own] += reals[$i];", "doubles[own] = precise + $e;", "quads[own] = quad;", "quads[own].y += $e;",
    "quads[own] = ((const float4 *)reals)[$i];", "quads[own].w = $e; quads[own].x = $e;",
    "triples[own] = {$e, $e, triples[own].x};", "records[own] = changed(records[own], $e);", "records[own].half = $e;",
    "for (Index k = id; k < count; k += threads) stream[k] += in[k] * $e;",
    "for (int k = 0; k < 3; k++) chunks[3 * id + k] += $e + k;",
    "for (Index k = 0; k < small % 3; k++) out[k * plane + own] += other[own] + in[k * width + x];",
    "for (int k = 0; k < small; k++) real = fmaf(reals[y * width + k], reals[k * width + x], real);",
    "for (int k = 0; k < N / ROWS && k < 20; k++) real = fmaf(tile[row][k], tile[k % ROWS][threadIdx.x], real);",
    "for (unsigned k = $e % 99; k > 1; k = k % 2 ? k - 1 : k / 2) v3 = v3 * 3 + k;",
    "atomicAdd(&totals[$e % 8], $e);", "atomicMax((int *)&totals[8], (int)$e);", "atomicMin(&totals[9], $e);",
    "atomicXor(&totals[10 + block % 2], $e);", "atomicInc(&totals[12], 1000);", "multiply(&totals[13], $e | 1);",
    "{ unsigned k = atomicAdd(&totals[14], 1); atomicAdd(&totals[15], k * k); }", "atomicAdd(&tallies[$e % 3], 1.0f);",
    "atomicAdd(&totals[16 + id / 64], $e);", "v1 += atomicExch(&out[own], $e);", "atomicAdd(&counts[$e % 6], $e);",
    "{ unsigned k = atomicAdd(&counts[6], 1); atomicXor(&counts[7], k * k); }",
    "atomicAdd(&sums[$e % 2], wide);", "assert($e != 0x9e3779b9);", "memcpy(local, in + $i, $e % 33);",
    "memset(items, $e, $e % 5);", "for (unsigned k = 0; k < small % 9; k++) local[k] += local[7 - k] ^ $e;",
    "wide ^= (unsigned __int128)wide * (wide + $e) >> 61;", "v1 += (long long)wide / ((long long)$e + 2);",
    "v3 += (int)$e % (int)($e % 9 + 2);", "{ Record *k = $c ? &record : &records[own]; k->word += $e; }",
    "cells[1] = $e;", "cells[0] += $e; cells[FIELDS - 1] = $e;", "set_fields<FIELDS>(cells, $e);",
    "memmove(local + $e % 2, local + 1, $e % 28);", "flag ^= __builtin_mul_overflow($e, $e, &v2);", "__threadfence();",
    "{ const unsigned *k[3] = {in, in + id, cursor}; k[$e % 3] = out + own; v1 += *k[$e % 3]; }",
    "v0 += depth_of($e % 4);", "v2 += ($c ? first_multiple : quotient)($e, $e);",
]
UNIFORM_STATEMENTS = ["w0 = $u;", "w1 += $u;"]

# The host's compiler and emu round these differently, so kernels that have them are compared only with other runs of
# portable IR.
FUSED_STATEMENTS = [
    "real = real * 0.75f + reals[$i];", "real = reals[$i] * reals[$i] - real * 0.3f;", "precise = precise * 0.9 - $e;",
    "{ float k = reals[$i] * 1.1f; if ($c) real += k; else floats[own] -= k; }", "real = 3 * sinf(real) + $e % 5;",
    "real = expf(-fabsf(real)) * reals[$i] + logf($e + 2.0f);", "precise = cos(precise) * $e + sqrt(fabs(precise));",
    "quad.x = quad.y * 0.1f + quad.z * 0.2f + quad.w * reals[$i];", "real = powf(fabsf(real) + 1, 0.3f) + tanhf(real);",
]

# These stand where every thread of the block that has not returned arrives.
BLOCK_STATEMENTS = [
    "__syncthreads();", "v2 += __syncthreads_count($c);", "w1 += __syncthreads_or($c) != 0;",
    "v0 += __syncthreads_and($c) != 0;", "__syncthreads(); v1 += counts[t % 8]; __syncthreads();",
    "{ unsigned k = $e; __syncthreads(); shared[t] = k; __syncthreads(); }",
    "{ unsigned k = $e; bool c = $c; __syncthreads(); if (c) shared[2 * t + 1] = k; __syncthreads(); }",
    "{ unsigned k = $e; __syncthreads(); if (t == 0) shared[0] = k; __syncthreads(); w0 += shared[0]; }",
    "{ unsigned k = $e; __syncthreads(); dynamic[N - 1 - t] += k; __syncthreads(); }",
    "{ unsigned k = $e; __syncthreads(); passed[block * n + t] = k; __syncthreads(); }",
    "{ float k = reals[$i]; __syncthreads(); tile[row][threadIdx.x] = k; __syncthreads(); }",
    "{ unsigned k = $u % 70; __syncthreads(); if (t < k) shared[t] += shared[N + t]; __syncthreads(); }",
    "__syncthreads(); shared[t + 1] = in[id]; if (t == 0) shared[0] = in[(int)id - 1];\n"
    "if (t == n - 1) shared[n + 1] = in[id + 1]; __syncthreads();",
    "__syncthreads();\n"
    "for (unsigned k = n / 2; k > 0; k /= 2) { if (t < k) shared[t] += shared[t + k]; __syncthreads(); }",
    "for (unsigned k = 1; k < n; k *= 4) {\n"
    "unsigned c = t >= k ? shared[t - k] : 0; __syncthreads(); shared[t] += c; __syncthreads(); }",
    "__syncthreads(); for (int k = 1; k < 9; k *= 2) {\n"
    "int c = 2 * k * t; if (c + k < N) shared[c] ^= shared[c + k] * 3; __syncthreads(); }",
    "{ unsigned k = t ^ $u % 8; __syncthreads();\n"
    "if (k > t && shared[k] < shared[t]) { unsigned c = shared[k]; shared[k] = shared[t]; shared[t] = c; }\n"
    "__syncthreads(); }",
    "while (*(const volatile float *)reals == 0) {}",
]
# These stand where every thread of `lanes` that has not returned arrives.
WARP_STATEMENTS = [
    "v0 ^= __ballot_sync(lanes, $c);", "v1 += __all_sync(lanes, $c) != 0;", "flag = __any_sync(lanes, $c);",
    "v2 += shuffled(lanes, $e, $e);", "v2 += shuffled(lanes, $e, $u);", "v3 += shuffled_down(lanes, $e, $u % 32, 32);",
    "v3 += shuffled_down(lanes, $e, 3, 8);", "v0 += shuffled_up(lanes, $e, 1);", "wide += shuffled_up(lanes, wide, 5);",
    "for (int k = 16; k; k /= 2) v1 += shuffled_across(lanes, v1, k);", "real += shuffled_across(lanes, real, 1);",
    "v1 = __reduce_add_sync(lanes, $e);", "v2 ^= __reduce_max_sync(lanes, (int)$e);",
    "v3 += __match_any_sync(lanes, $e % 4);", "__syncwarp(lanes);",
    "posts[t] = $e; __syncwarp(lanes); v0 += is_present(lanes, t % 32 ^ 1) ? posts[t ^ 1] : 0; __syncwarp(lanes);",
]

# In control statements K stands for a counter and LABEL for a new label. $b is a body that stays where it is; in $l,
# `break` and `continue` are allowed, in $s `break`, and in $g `goto LABEL`.
BRANCHES = [
    "if ($c) {\n$b}", "if ($c) {\n$b}", "if ($c) {\n$b} else {\n$b}", "{\n$g}\nLABEL:;",
    "switch ($e % 5) {\ncase 0: {\n$s} break;\ncase 1: case 3: {\n$s}\ncase 2: {\n$s}\n}",
    "for (K = 0; K < $e % 5; K++) {\n$l}", "for (K = 0; K < 3; K++) {\n$l}", "for (K = $e % 4; K > 0; K--) {\n$l}",
    "{ Index end = $e % 6; for (K = $e % 3; K < end; K++) {\n$l} }", "K = 0; do {\n$l} while (++K < 4 && $c);",
    "for (K = 1; K < small; K *= 3) {\n$l}",
    "K = 0; if ($c) goto LABEL;\ndo { K++; LABEL: {\n$l} } while (++K < $e % 5);",
]
BLOCK_BRANCHES = ["for (K = block * n; K < count; K += threads) {\nif (K + t < count) tiled[K + t] ^= in[K + t];\n$l}"]
DIVERGENT_BRANCHES = [
    "for (K = t; K < n + n / 2; K += n) {\n$l}",
    "for (K = id; K < count; K += threads) {\nstream[K] += $e;\n$l}",
]
# These narrow `lanes` to the threads that take the same way.
WARP_BRANCHES = [
    "{ bool c = $c; unsigned part = __ballot_sync(lanes, c); if (c) { const unsigned lanes = part;\n$b} }",
    "{ bool c = $c; unsigned part = __ballot_sync(lanes, c), rest = __ballot_sync(lanes, !c);\n"
    "if (c) { const unsigned lanes = part;\n$b} else { const unsigned lanes = rest;\n$b} }",
    "{ unsigned part = __match_any_sync(lanes, $e % 3); { const unsigned lanes = part;\n$b} }",
    "{ unsigned part = lanes, end = $e % 4;\n"
    "for (K = 0; part = __ballot_sync(part, K < end), K < end; K++) { const unsigned lanes = part;\n$b} }",
]
RETURNS = ["if ($c) { FINISH; return; }", "if ($c) return;", "if (id >= count) return;"]
# fmt: on
