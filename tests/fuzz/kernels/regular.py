"""Rows that replace those of templates.py in a regular kernel, under the same rules.

Such a kernel is the kind that the SIMD compiler reasons most about: its indices are linear, its tests are about the
edges of the data, and its loops are counted.
"""

# fmt: off
OWN = ["id", "id + 3", "id ^ small", "y * width + x", "y * width + x", "y * width + x + 1"]

UNIFORM_VALUES = [
    "small", "near_word", "near_byte", "(unsigned)shift", "(unsigned)count", "(unsigned)width", "(unsigned)height",
    "(unsigned)(width - 1)", "(unsigned)j0", "blockIdx.x", "blockIdx.y", "100u", "5000u", "(near_word >> 1)",
]
VARYING_VALUES = [
    "(unsigned)id", "(unsigned)id", "(unsigned)x", "(unsigned)x", "(unsigned)y", "(unsigned)z", "t", "threadIdx.x",
    "(unsigned)i0", "(threadIdx.x % 16)", "(unsigned)i1", "in[own]", "in[id]", "in[y]", "in[x]", "v0", "v2",
]
OPERATIONS = [
    "($e + $u)", "($e + $u)", "($e - $u)", "($u - $e)", "($e + $e)", "($e - $e)", "($e * $u)", "($e * 3)", "($e * -5u)",
    "($e << 20)", "($e + near_word)", "($e + 0x7fffffc0)", "($e - 37)", "($e >> 3)", "(unsigned)((int)$e >> 2)",
    "($e / 24)", "(unsigned)((int)$e / 5)", "($e % 200)", "(unsigned)((int)$e % 100)", "($e & 255)", "($e / width)",
    "($e % width)", "($e / count)", "($e % (near_word | 1))", "min($e, $u)", "max($e, $u)",
    "(unsigned)min((int)$e, (int)$u)", "(unsigned)max((int)$e, (int)$u)", "(unsigned)(unsigned char)$e",
    "(unsigned)(signed char)$e", "(unsigned)(short)($e + 32700)", "(unsigned)(((size_t)$e + $u) >> 8)",
    "(unsigned)(((long long)(int)$e * (int)$u) >> 20)", "($c ? $e : $u)", "($c ? in[$i] : 0u)", "(unsigned)$i",
    "in[$i]", "in[$i]", "in[$i]", "in[$i]", "in[(unsigned short)$e]", "in[(signed char)$e]", "guarded(in, $e)",
    "guarded(in, (int)$e)", "in[(int)id * shift]", "fold(((const Record *)in)[id * small])",
    "(unsigned)((int)$e / (shift * 4 + 2))", "(unsigned)((int)$e % (shift * 4 + 2))", "in[id ^ $u % 64]",
    "(unsigned)((const Item *)in)[$i]", "fold_fields<FIELDS>((const Item *)in + FIELDS * id)",
    "fold(((const uint3 *)in)[$i])", "fold(((const float4 *)reals)[$i])",
]
VARYING_OPERATIONS = ["local[$e % 8]", "fold_fields<FIELDS>(cells)", "other[own]"]

UNIFORM_INDICES = ["1", "(-3)", "shift", "count", "width", "(int)j0"]
VARYING_INDICES = ["(int)id", "(int)x", "(int)y", "(int)own", "(int)i0", "((int)y * width + (int)x)"]

CONDITIONS = [
    "($e < $u)", "($e <= $u)", "($e > $u)", "($e == $u)", "($e != $u)", "((int)$e < (int)$u)", "((int)$e >= (int)$u)",
    "((int)$e >= 0)", "($e < $e)", "((size_t)$e + $u < (size_t)shift)", "((short)$e < (short)$u)", "($i < count)",
    "($i <= width)", "($i >= 0)", "($i < $i)", "($i == $i)", "((unsigned)$i < width)", "($c && $c)", "($c || $c)",
]
VARYING_CONDITIONS = [
    "(x > 0)", "(x == 0)", "(y > 0)", "(x < width - 4)", "(x == width - 4)", "(x != width - 1)", "(y < height - 1)",
    "((int)x >= shift)", "((int)x + shift < width)", "(x - 1 < width - 5u)", "(x <= y)", "(id < count)",
    "(id <= count)", "(id + 1 < count)", "(id % width > 0)", "(id / width < height - 1)", "(t < 200)", "(t >= 8)",
    "(x > 0 && x < width - 4 && y > 0 && y < height - 1)", "(x == 0 || y == 0 || x >= width - 5)",
]

STATEMENTS = [
    "v0 = $e;", "v0 += $e;", "v2 = v2 * 3 + $e;", "v2 += $c;", "real += reals[$i];", "out[own] = $e;",
    "out[own] += $e;", "other[own] = $e;", "floats[own] = reals[$i] + reals[$i];", "doubles[own] = $e;",
    "bytes[own] = $e;", "quads[own] = ((const float4 *)reals)[$i];", "triples[own] = {$e, 1, $e};",
    "records[own].word = $e;", "local[$e % 8] += $e;", "atomicAdd(&totals[y % 4], $e);",
    "cells[1] = $e;", "cells[0] += $e; cells[FIELDS - 1] = $e;", "set_fields<FIELDS>(cells, $e);", "halves[own] = $e;",
    "v2 += in[(int)y * width + min(max((int)x + shift % 3, 0), width - 4)];",
    "v0 += in[max((int)y - 1, 0) * width + ((int)x + 1) % width];",
    "{ Index k = id / width, c = id % width; v2 += k > 0 && c < width - 1 ? in[(k - 1) * width + c + 1] : c; }",
    "{ int c = (int)id + shift; v0 += in[c / count * 7 + c % count]; }",
    "for (int c = small % 4, k = -c; k <= c; k++) if ((int)x + k >= 0 && (int)x + k < width) v2 += in[(int)own + k];",
    "for (int k = 0; k < small; k++) v0 += in[min((int)x + k - 3, width - 1)] * k;",
    "for (int k = shift; k < (int)small; k += 7) if (k < (int)x) v2 += in[(int)id - k];",
    "for (unsigned k = near_word; k != 3; k++) v0 += guarded(in, k + (unsigned)id);",
    "for (unsigned char k = near_byte; k != 2; k++) v2 += in[k + id];",
    "for (unsigned k = 0; k <= small; k += 3) v2 += k + $e < count ? in[k + id] : 1;",
    "for (int k = 0; k < small; k++) real = fmaf(reals[y * width + k], reals[k * width + x], real);",
    "for (Index k = id; k < count; k += threads) v0 += in[k];",
    "for (Index k = id; k < count; k += threads) { stream[k] = in[k] + $e; at = k; }",
    "for (int k = (int)id + shift; k <= count; k += threads) { if (k > 0) real += reals[k - 1]; v2 ^= k; }",
    "for (unsigned k = id + near_word; k < count; k += threads) v2 = v2 * 3 + in[k];",
    "for (int k = count - 1 - (int)id; k >= 0; k -= threads) v0 += in[k];",
    "for (cursor = in + id; cursor < in + count; cursor += threads) v2 += *cursor;",
    "for (Index k = id; k + threads < count; k += 2 * threads) { if (in[k] % 16 == 0) break; v0 += in[k + threads]; }",
    "for (unsigned k = y + small; k > 1; k /= 2) v2 += k;", "cursor = in + in[y] % 999; v0 += cursor[x];",
    "for (int k = t; k < count / 8; k += n) v0 += in[block + k];",
]

BRANCHES = [
    "if ($c) {\n$b}", "if ($c) {\n$b}", "if ($c) {\n$b}", "if ($c) {\n$b} else {\n$b}",
    "for (K = 0; K < small % 6; K++) {\n$l}", "for (K = 1; K <= small / 3; K += 2) {\n$l}",
    "for (K = small; K != small + turn % 4; K++) {\n$l}", "K = near_byte; do {\n$l} while (K++ < small + 228);",
]
RETURNS = ["if ($c) return;", "if (id >= count) return;", "if (x >= width - 3 || y >= height) return;"]
# fmt: on
