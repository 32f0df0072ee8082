// The instruction forms that sweep.h tries, in groups of one kernel each.
//
// FORMn(result, operand kinds..., text) has the result in %0 and n operands. The kinds are those of
// operands.h. FORM6 has four of one kind and two of another, then a W and an R.
#pragma once

// clang-format off
#define UNARY(d, a, op) FORM1(d, a, op " %0, %1;")
#define BINARY(d, a, op) FORM2(d, a, a, op " %0, %1, %2;")
#define TERNARY(d, a, op) FORM3(d, a, a, a, op " %0, %1, %2, %3;")
#define WITH_P(text) "{.reg .pred p, q, r; " text "}"

#define UNSIGNED_OR_SIGNED(F, k, bits) F(k, ".u" bits) F(k, ".s" bits)
#define EACH_WORD(F) UNSIGNED_OR_SIGNED(F, R, "32") UNSIGNED_OR_SIGNED(F, L, "64")
#define EACH_INTEGER(F) UNSIGNED_OR_SIGNED(F, H, "16") EACH_WORD(F)

#define ARITHMETIC(k, t) \
    BINARY(k, k, "add" t) BINARY(k, k, "sub" t) BINARY(k, k, "mul.lo" t) BINARY(k, k, "mul.hi" t) \
    TERNARY(k, k, "mad.lo" t) TERNARY(k, k, "mad.hi" t) TERNARY(k, k, "sad" t) BINARY(k, k, "div" t) \
    BINARY(k, k, "rem" t) BINARY(k, k, "min" t) BINARY(k, k, "max" t) FORM2(k, k, N, "shr" t " %0, %1, %2;")
#define NARROW(s) \
    BINARY(R, H, "mul.wide." s "16") FORM3(R, H, H, R, "mad.wide." s "16 %0, %1, %2, %3;") \
    BINARY(L, R, "mul.wide." s "32") FORM3(L, R, R, L, "mad.wide." s "32 %0, %1, %2, %3;") \
    BINARY(R, R, "mul24.lo." s "32") BINARY(R, R, "mul24.hi." s "32") \
    TERNARY(R, R, "mad24.lo." s "32") TERNARY(R, R, "mad24.hi." s "32") \
    TERNARY(R, R, "dp4a." s "32.u32") TERNARY(R, R, "dp4a." s "32.s32") \
    TERNARY(R, R, "dp2a.lo." s "32.u32") TERNARY(R, R, "dp2a.hi." s "32.s32")
#define CARRIES(k, t) \
    FORM3(k, k, k, k, "add.cc" t " %0, %1, %2; addc.cc" t " %0, %0, %3; addc" t " %0, %0, %0;") \
    FORM3(k, k, k, k, "sub.cc" t " %0, %1, %2; subc.cc" t " %0, %0, %3; subc" t " %0, %0, 1;") \
    FORM3(k, k, k, k, "mad.lo.cc" t " %0, %1, %2, %3; madc.hi.cc" t " %0, %1, %2, %0; madc.lo" t " %0, %0, 2, 0;") \
    FORM3(k, k, k, k, "mad.hi.cc" t " %0, %1, %2, %3; madc.lo.cc" t " %0, %1, %2, %0; madc.hi" t " %0, %0, %3, %0;") \
    FORM2(k, k, k, "sub.cc" t " %0, %1, %2; addc" t " %0, 0, 0;") \
    FORM2(k, k, k, "add.cc" t " %0, %1, %2; subc" t " %0, 0, 0;")
#define INTEGER_FORMS \
    EACH_INTEGER(ARITHMETIC) NARROW("u") NARROW("s") EACH_WORD(CARRIES) \
    BINARY(R, R, "add.sat.s32") BINARY(R, R, "sub.sat.s32") TERNARY(R, R, "mad.hi.sat.s32") TERNARY(R, R, "mad24.hi.sat.s32") \
    UNARY(H, H, "abs.s16") UNARY(R, R, "abs.s32") UNARY(L, L, "abs.s64") \
    UNARY(H, H, "neg.s16") UNARY(R, R, "neg.s32") UNARY(L, L, "neg.s64") \
    FORM3(R, R, R, R, WITH_P("setp.lt.s32 p, %3, 0; add.cc.u32 %0, %1, %2; @p add.cc.u32 %0, %1, %3; addc.u32 %0, %0, %0;"))

#define LOGIC(k, t) \
    BINARY(k, k, "and" t) BINARY(k, k, "or" t) BINARY(k, k, "xor" t) UNARY(k, k, "not" t) UNARY(k, k, "cnot" t) \
    FORM2(k, k, N, "shl" t " %0, %1, %2;") FORM2(k, k, N, "shr" t " %0, %1, %2;")
#define COUNTS(k, t) \
    UNARY(R, k, "popc" t) UNARY(R, k, "clz" t) UNARY(k, k, "brev" t) FORM4(k, k, k, N, N, "bfi" t " %0, %1, %2, %3, %4;")
#define FIELDS(k, t) UNARY(R, k, "bfind" t) UNARY(R, k, "bfind.shiftamt" t) FORM3(k, k, N, N, "bfe" t " %0, %1, %2, %3;")
#define CLAMPED(m) \
    FORM3(R, R, R, N, "shf.l" m ".b32 %0, %1, %2, %3;") FORM3(R, R, R, N, "shf.r" m ".b32 %0, %1, %2, %3;") \
    FORM2(R, R, N, "szext" m ".u32 %0, %1, %2;") FORM2(R, R, N, "szext" m ".s32 %0, %1, %2;") BINARY(R, N, "bmsk" m ".b32")
#define LOP3(table) FORM3(R, R, R, R, "lop3.b32 %0, %1, %2, %3, " table ";")
#define PREDICATES(op) FORM2(R, R, R, WITH_P("setp.lt.s32 p, %1, 0; setp.lt.s32 q, %2, 0; " op " selp.u32 %0, 1, 0, r;"))
#define BIT_FORMS \
    LOGIC(H, ".b16") LOGIC(R, ".b32") LOGIC(L, ".b64") COUNTS(R, ".b32") COUNTS(L, ".b64") EACH_WORD(FIELDS) \
    CLAMPED(".clamp") CLAMPED(".wrap") \
    LOP3("0") LOP3("0xff") LOP3("0x96") LOP3("0xe8") LOP3("0x1b") LOP3("(0xF0 & ~0xCC | 0xAA) & 0xff") \
    FORM3(R, R, R, R, WITH_P("setp.lt.s32 q, %3, 0; lop3.and.b32 %0|p, %1, %2, %3, 0x80, q; @p not.b32 %0, %0;")) \
    FORM3(R, R, R, R, WITH_P("setp.lt.s32 q, %3, 0; lop3.or.b32 _|p, %1, %2, %3, 0x40, q; selp.u32 %0, 1, 0, p;")) \
    TERNARY(R, R, "prmt.b32") TERNARY(R, R, "prmt.b32.f4e") TERNARY(R, R, "prmt.b32.b4e") TERNARY(R, R, "prmt.b32.rc8") \
    TERNARY(R, R, "prmt.b32.ecl") TERNARY(R, R, "prmt.b32.ecr") TERNARY(R, R, "prmt.b32.rc16") \
    FORM3(R, R, R, R, "{.reg .b32 a, b; and.b32 a, %2, 31; rem.s32 b, %3, 20; fns.b32 %0, %1, a, b;}") \
    PREDICATES("and.pred r, p, q;") PREDICATES("or.pred r, p, q;") PREDICATES("xor.pred r, p, q;") \
    PREDICATES("not.pred r, p;") PREDICATES("mov.pred r, 1; @!p mov.pred r, q;") \
    FORM2(L, R, R, "mov.b64 %0, {%1, %2};") FORM4(L, H, H, H, H, "mov.b64 %0, {%1, %2, %3, %4};") \
    FORM1(R, L, "mov.b64 {_, %0}, %1;") \
    FORM1(R, R, "{.reg .b8 b<4>; mov.b32 {b0, b1, b2, b3}, %1; mov.b32 %0, {b2, b0, b3, b1};}") \
    FORM2(L, R, R, "{.reg .v2 .b32 v, w; mov.b32 v.x, %1; mov.b32 v.y, %2; mov.v2.b32 w, v; mov.b64 %0, {w.y, w.x};}")

#define EACH_ROUNDING(F) F(".rn") F(".rz") F(".rm") F(".rp")
#define ROUNDED(k, m) \
    BINARY(k, k, "add" m) BINARY(k, k, "sub" m) BINARY(k, k, "mul" m) TERNARY(k, k, "fma" m)
#define DIVIDED(k, m) BINARY(k, k, "div" m) UNARY(k, k, "rcp" m) UNARY(k, k, "sqrt" m)
#define ROUNDED_FLOATS(r) \
    ROUNDED(F, r ".f32") ROUNDED(F, r ".ftz.f32") ROUNDED(D, r ".f64") \
    DIVIDED(F, r ".f32") DIVIDED(F, r ".ftz.f32") DIVIDED(D, r ".f64")
#define TESTP(class) \
    FORM1(R, F, WITH_P("testp." class ".f32 p, %1; selp.u32 %0, 1, 0, p;")) \
    FORM1(R, D, WITH_P("testp." class ".f64 p, %1; selp.u32 %0, 1, 0, p;"))
#define SIGNS(k, m) UNARY(k, k, "abs" m) UNARY(k, k, "neg" m) BINARY(k, k, "min" m) BINARY(k, k, "max" m)
#define FLOAT_FORMS \
    EACH_ROUNDING(ROUNDED_FLOATS) ROUNDED(F, ".rn.sat.f32") ROUNDED(F, ".rm.ftz.sat.f32") \
    BINARY(F, F, "add.f32") BINARY(D, D, "mul.f64") TERNARY(F, F, "mad.rn.f32") TERNARY(D, D, "mad.rz.f64") \
    SIGNS(F, ".f32") SIGNS(F, ".ftz.f32") SIGNS(D, ".f64") BINARY(F, F, "min.NaN.f32") BINARY(F, F, "max.ftz.NaN.f32") \
    BINARY(F, F, "copysign.f32") BINARY(D, D, "copysign.f64") \
    TESTP("finite") TESTP("infinite") TESTP("number") TESTP("notanumber") TESTP("normal") TESTP("subnormal") \
    FORM1(F, F, "mul.rn.f32 %0, %1, 0f7E800000; rcp.rp.ftz.f32 %0, %0;") \
    FORM1(F, F, "fma.rn.f32 %0, %1, 0.1, 0fBF800001;") FORM1(D, D, "fma.rn.f64 %0, %1, -1.5e-3, 0d3FF0000000000001;")

#define HALVES(k, t) \
    ROUNDED(k, ".rn" t) ROUNDED(k, ".rn.ftz" t) ROUNDED(k, ".rn.sat" t) SIGNS(k, ".ftz" t) \
    TERNARY(k, k, "fma.rn.ftz.relu" t)
#define HALVES_AND_BFLOATS(k, t) \
    TERNARY(k, k, "fma.rn.relu" t) SIGNS(k, t) BINARY(k, k, "min.NaN" t) BINARY(k, k, "max.NaN" t)
#define HALF_FORMS \
    HALVES(X, ".f16") HALVES(XX, ".f16x2") TERNARY(B, B, "fma.rn.bf16") TERNARY(BB, BB, "fma.rn.bf16x2") \
    HALVES_AND_BFLOATS(X, ".f16") HALVES_AND_BFLOATS(XX, ".f16x2") HALVES_AND_BFLOATS(B, ".bf16") HALVES_AND_BFLOATS(BB, ".bf16x2")

#define BOTH_PREDICATES " selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;"
#define SETP(k, m) FORM2(R, k, k, WITH_P("setp" m " p|q, %1, %2;" BOTH_PREDICATES))
#define SETP_WITH(k, m, c) FORM3(R, k, k, R, WITH_P("setp.lt.s32 r, %3, 0; setp" m " p|q, %1, %2, " c ";" BOTH_PREDICATES))
#define SET_WITH(d, k, m) FORM3(d, k, k, R, WITH_P("setp.lt.s32 r, %3, 0; set" m " %0, %1, %2, !r;"))
#define ORDERED(k, t) SETP(k, ".eq" t) SETP(k, ".ne" t) SETP(k, ".lt" t) SETP(k, ".le" t) SETP(k, ".gt" t) SETP(k, ".ge" t)
#define UNORDERED(k, t) \
    SETP(k, ".equ" t) SETP(k, ".neu" t) SETP(k, ".ltu" t) SETP(k, ".leu" t) SETP(k, ".gtu" t) SETP(k, ".geu" t) \
    SETP(k, ".num" t) SETP(k, ".nan" t)
#define COMPARISON_FORMS \
    ORDERED(R, ".u32") ORDERED(R, ".s32") ORDERED(F, ".f32") UNORDERED(F, ".f32") \
    SETP(R, ".lo.u32") SETP(H, ".ls.u16") SETP(L, ".hi.u64") SETP(R, ".hs.u32") SETP(H, ".lt.s16") SETP(L, ".ge.s64") \
    SETP(L, ".ne.b64") SETP(D, ".le.f64") SETP(D, ".gtu.f64") SETP(F, ".lt.ftz.f32") SETP(XX, ".le.f16x2") SETP(XX, ".neu.ftz.f16x2") \
    FORM2(R, X, X, WITH_P("setp.gt.f16 p, %1, %2; selp.u32 %0, 1, 0, p;")) \
    SETP_WITH(R, ".lt.and.s32", "r") SETP_WITH(F, ".ge.or.f32", "!r") SETP_WITH(L, ".eq.xor.u64", "r") SETP_WITH(XX, ".lt.and.f16x2", "!r") \
    BINARY(R, R, "set.lt.u32.s32") BINARY(R, L, "set.hi.s32.u64") BINARY(F, H, "set.ge.f32.s16") BINARY(F, D, "set.ltu.f32.f64") \
    BINARY(R, F, "set.eq.ftz.u32.f32") BINARY(X, F, "set.lt.f16.f32") BINARY(X, R, "set.lt.f16.s32") BINARY(X, X, "set.le.f16.f16") \
    BINARY(H, X, "set.gt.u16.f16") BINARY(R, X, "set.eq.ftz.s32.f16") BINARY(XX, XX, "set.lt.f16x2.f16x2") BINARY(R, XX, "set.geu.u32.f16x2") \
    SET_WITH(R, R, ".lt.and.u32.u32") SET_WITH(F, F, ".gt.or.f32.f32") SET_WITH(XX, XX, ".ne.xor.f16x2.f16x2") \
    FORM3(D, D, D, R, WITH_P("setp.lt.s32 p, %3, 0; selp.f64 %0, %1, %2, p;")) \
    FORM3(H, H, H, R, "slct.b16.s32 %0, %1, %2, %3;") FORM3(L, L, L, F, "slct.u64.f32 %0, %1, %2, %3;") \
    FORM3(R, R, R, F, "slct.ftz.s32.f32 %0, %1, %2, %3;")

#define TO_INTEGERS(m, k, t) \
    UNARY(R, k, "cvt" m ".u8" t) UNARY(R, k, "cvt" m ".s8" t) UNARY(H, k, "cvt" m ".u16" t) UNARY(H, k, "cvt" m ".s16" t) \
    UNARY(R, k, "cvt" m ".u32" t) UNARY(R, k, "cvt" m ".s32" t) UNARY(L, k, "cvt" m ".u64" t) UNARY(L, k, "cvt" m ".s64" t)
#define INTEGER_CONVERSION_FORMS \
    TO_INTEGERS("", R, ".s8") TO_INTEGERS("", H, ".u16") TO_INTEGERS("", R, ".s32") TO_INTEGERS("", L, ".u64") \
    TO_INTEGERS(".rzi", F, ".f32") TO_INTEGERS(".rni", D, ".f64") TO_INTEGERS(".rmi", X, ".f16") TO_INTEGERS(".rpi.ftz", F, ".f32") \
    UNARY(R, F, "cvt.rni.sat.s32.f32") UNARY(L, D, "cvt.rmi.s64.f64") UNARY(L, F, "cvt.rzi.s16.f32") \
    UNARY(R, R, "cvt.sat.u8.s8") UNARY(R, R, "cvt.sat.s8.u8") UNARY(L, R, "cvt.sat.u64.s8") UNARY(H, H, "cvt.sat.s16.u16") \
    UNARY(R, H, "cvt.sat.u32.s16") UNARY(R, R, "cvt.sat.s8.s32") UNARY(R, R, "cvt.sat.u8.u32") UNARY(H, R, "cvt.sat.u16.s32") \
    UNARY(R, R, "cvt.sat.s32.u32") UNARY(R, R, "cvt.sat.u32.s32") UNARY(R, L, "cvt.sat.s32.s64") UNARY(R, L, "cvt.sat.u32.s64") \
    UNARY(H, L, "cvt.sat.s16.u64") UNARY(L, L, "cvt.sat.s64.u64") UNARY(L, L, "cvt.sat.u64.s64") \
    BINARY(R, R, "cvt.pack.sat.u16.s32") BINARY(R, R, "cvt.pack.sat.s16.s32") TERNARY(R, R, "cvt.pack.sat.u8.s32.b32") \
    TERNARY(R, R, "cvt.pack.sat.s8.s32.b32") TERNARY(R, R, "cvt.pack.sat.u4.s32.b32") TERNARY(R, R, "cvt.pack.sat.s4.s32.b32") \
    TERNARY(R, R, "cvt.pack.sat.u2.s32.b32") TERNARY(R, R, "cvt.pack.sat.s2.s32.b32")

#define ROUNDED_CONVERSIONS(r) \
    UNARY(F, R, "cvt" r ".f32.s32") UNARY(F, R, "cvt" r ".f32.u32") UNARY(F, L, "cvt" r ".f32.s64") UNARY(F, L, "cvt" r ".f32.u64") \
    UNARY(D, L, "cvt" r ".f64.s64") UNARY(D, L, "cvt" r ".f64.u64") UNARY(X, H, "cvt" r ".f16.u16") UNARY(X, R, "cvt" r ".f16.s32") \
    UNARY(X, L, "cvt" r ".f16.s64") UNARY(F, D, "cvt" r ".f32.f64") UNARY(F, D, "cvt" r ".ftz.f32.f64") UNARY(X, F, "cvt" r ".f16.f32") \
    UNARY(X, D, "cvt" r ".f16.f64") UNARY(F, F, "cvt" r "i.f32.f32") UNARY(D, D, "cvt" r "i.f64.f64") UNARY(X, X, "cvt" r "i.f16.f16")
#define NARROWED(m) \
    UNARY(B, F, "cvt" m ".bf16.f32") BINARY(XX, F, "cvt" m ".f16x2.f32") BINARY(BB, F, "cvt" m ".bf16x2.f32")
#define FLOAT_CONVERSION_FORMS \
    EACH_ROUNDING(ROUNDED_CONVERSIONS) NARROWED(".rn") NARROWED(".rz") NARROWED(".rn.relu") NARROWED(".rn.satfinite") \
    UNARY(X, F, "cvt.rz.relu.f16.f32") UNARY(X, F, "cvt.rn.relu.satfinite.f16.f32") \
    UNARY(F, R, "cvt.rn.f32.s8") UNARY(D, R, "cvt.rz.f64.u32") UNARY(F, R, "cvt.rn.sat.f32.s32") \
    UNARY(D, F, "cvt.f64.f32") UNARY(D, F, "cvt.ftz.f64.f32") UNARY(F, X, "cvt.f32.f16") UNARY(D, X, "cvt.f64.f16") UNARY(F, B, "cvt.f32.bf16") \
    UNARY(F, F, "cvt.sat.f32.f32") UNARY(F, F, "cvt.ftz.f32.f32") UNARY(F, F, "cvt.rpi.ftz.f32.f32") UNARY(D, D, "cvt.sat.f64.f64") \
    UNARY(X, F, "cvt.rn.ftz.f16.f32") UNARY(X, F, "cvt.rn.sat.f16.f32") UNARY(F, X, "cvt.ftz.f32.f16") \
    FORM1(F, F, "{.reg .f64 d; cvt.f64.f32 d, %1; mul.f64 d, d, 0d3810000000000000; cvt.rn.ftz.f32.f64 %0, d;}") \
    UNARY(R, F, "cvt.rna.tf32.f32") UNARY(R, F, "cvt.rna.satfinite.tf32.f32")

#define VIDEO2(op, operands) FORM2(R, R, R, op " " operands ";")
#define VIDEO3(op, operands) FORM3(R, R, R, R, op " " operands ";")
// A GPU departs from the PTX ISA in some of the scalar forms (docs/ptx.md); statements.cu has those.
#define SCALAR_VIDEO(op) \
    VIDEO2(op ".u32.u32.u32.sat", "%0, %1.h0, %2.h1") VIDEO2(op ".s32.s32.s32.sat", "%0, %1, %2") VIDEO2(op ".s32.u32.s32.sat", "%0, %1, %2") \
    VIDEO2(op ".u32.s32.u32", "%0, %1.b1, %2.h1") VIDEO3(op ".s32.s32.u32", "%0.h0, %1.h0, %2, %3") \
    VIDEO3(op ".u32.u32.s32", "%0.b2, %1.b3, %2.b0, %3") VIDEO3(op ".s32.s32.s32", "%0.b0, %1, %2, %3") \
    VIDEO3(op ".u32.u32.u32.add", "%0, %1, %2, %3") VIDEO3(op ".s32.s32.s32.sat.min", "%0, %1, %2, %3") \
    VIDEO3(op ".s32.s32.u32.max", "%0, %1.h1, %2.b2, %3") VIDEO3(op ".s32.u32.u32.sat.max", "%0, %1, %2, %3")
#define VIDEO_SHIFT(op) \
    FORM2(R, R, N, op ".u32.u32.u32.clamp %0, %1, %2;") FORM2(R, R, N, op ".s32.s32.u32.wrap %0, %1.h1, %2.b0;") \
    FORM3(R, R, N, R, op ".u32.u32.u32.wrap.add %0, %1.b1, %2, %3;") FORM3(R, R, N, R, op ".s32.s32.u32.clamp.min %0, %1, %2, %3;") \
    FORM3(R, R, N, R, op ".u32.s32.u32.clamp %0.h0, %1.b0, %2, %3;")
#define SCALAR_VIDEO_FORMS \
    SCALAR_VIDEO("vadd") SCALAR_VIDEO("vsub") SCALAR_VIDEO("vabsdiff") SCALAR_VIDEO("vmin") SCALAR_VIDEO("vmax") \
    VIDEO3("vmin.s32.s32.s32.min", "%0, %1, %2, %3") VIDEO3("vmax.u32.u32.u32.max", "%0, %1, %2, %3") VIDEO_SHIFT("vshl") VIDEO_SHIFT("vshr") \
    FORM2(R, R, N, "vshr.s32.s32.u32.sat.clamp %0, %1, %2;") FORM2(R, R, N, "vshr.u32.u32.u32.sat.wrap %0, %1, %2;") \
    VIDEO2("vset.s32.u32.lt", "%0, %1, %2") VIDEO2("vset.u32.u32.ne", "%0, %1.b0, %2.h1") VIDEO3("vset.s32.s32.ge.add", "%0, %1, %2, %3") \
    VIDEO3("vset.u32.s32.gt.max", "%0, %1, %2, %3") VIDEO3("vset.u32.u32.le.min", "%0, %1, %2, %3") VIDEO3("vset.s32.s32.eq", "%0.b1, %1.h0, %2.h0, %3") \
    VIDEO3("vmad.u32.u32.u32", "%0, %1, %2, %3") VIDEO3("vmad.s32.s32.s32.sat", "%0, %1, %2, %3") VIDEO3("vmad.s32.s32.u32.sat", "%0, %1, %2.h1, %3") \
    VIDEO3("vmad.s32.s32.s32.sat.shr7", "%0, -%1.h0, %2.h1, %3") VIDEO3("vmad.s32.u32.u32.sat", "%0, %1.h0, %2.b1, -%3") \
    VIDEO3("vmad.s32.s32.s32.po.shr15", "%0, %1, %2, %3") VIDEO3("vmad.s32.s32.s32.shr15", "%0, -%1, -%2, -%3")

#define LANE_VIDEO(op) \
    VIDEO3(op "2.u32.u32.u32", "%0, %1, %2, %3") VIDEO3(op "2.s32.s32.u32.sat", "%0.h1, %1.h03, %2.h21, %3") \
    VIDEO3(op "2.u32.s32.s32.sat", "%0, %1, %2, %3") VIDEO3(op "2.s32.s32.s32.add", "%0, %1, %2, %3") \
    VIDEO3(op "4.s32.s32.s32", "%0, %1, %2, %3") VIDEO3(op "4.u32.u32.s32.sat", "%0.b310, %1.b0527, %2.b3344, %3") \
    VIDEO3(op "4.s32.u32.u32.sat", "%0, %1, %2, %3") VIDEO3(op "4.u32.u32.u32.add", "%0.b20, %1, %2, %3")
#define LANE_VIDEO_FORMS \
    LANE_VIDEO("vadd") LANE_VIDEO("vsub") LANE_VIDEO("vavrg") LANE_VIDEO("vabsdiff") LANE_VIDEO("vmin") LANE_VIDEO("vmax") \
    VIDEO3("vset2.s32.u32.lt", "%0, %1, %2, %3") VIDEO3("vset2.u32.u32.ge.add", "%0.h0, %1.h23, %2, %3") \
    VIDEO3("vset4.s32.s32.gt", "%0.b31, %1, %2.b0123, %3") VIDEO3("vset4.u32.u32.ne.add", "%0, %1, %2, %3")

// %1 is the thread's own cell of 16 bytes.
#define ROUND_TRIP(d, k, cell, store, load) FORM2(d, cell, k, store " [%1], %2; " load " %0, [%1];")
#define FOLD4(r) " mad.lo.u32 " r "0, " r "0, 31, " r "1; mad.lo.u32 " r "0, " r "0, 31, " r "2; mad.lo.u32 %0, " r "0, 31, " r "3;"
#define VECTORS(cell, store, load) \
    FORM3(R, cell, L, L, "{.reg .b32 d<4>; " store ".v2.u64 [%1], {%2, %3}; " load ".v4.u32 {d0, d1, d2, d3}, [%1];" FOLD4("d") "}") \
    FORM3(R, cell, R, R, "{.reg .b32 d<4>; " store ".v2.u32 [%1+8], {%2, %3}; " load ".v4.s16 {d0, d1, d2, d3}, [%1+8];" FOLD4("d") "}") \
    FORM3(L, cell, R, R, "{.reg .b64 d; " store ".v4.b32 [%1], {%2, %3, 7, %2}; " load ".v2.b64 {d, %0}, [%1]; add.u64 %0, %0, d;}") \
    FORM3(R, cell, H, H, store ".v4.u8 [%1+4], {%2, %3, %3, %2}; " load ".u32 %0, [%1+4];")
#define UPDATE(d, k, t, cell, space, op) FORM3(d, cell, k, k, "st" space t " [%1], %2; red" space op " [%1], %3; ld" space t " %0, [%1];")
#define EXCHANGE(k, t, cell, space, op) \
    FORM3(k, cell, k, k, "{.reg " t " d; st" space t " [%1], %2; atom" space op "; ld" space t " %0, [%1]; xor" t " d, d, %2; or" t " %0, %0, d;}")
#define ATOMS(k, bits) \
    EXCHANGE(k, ".b" bits, G, ".global", ".add.u" bits " d, [%1], %3") EXCHANGE(k, ".b" bits, G, "", ".acq_rel.gpu.min.s" bits " d, [%1], %3") \
    EXCHANGE(k, ".b" bits, S, ".shared", ".max.s" bits " d, [%1], %3") EXCHANGE(k, ".b" bits, G, "", ".min.acquire.cta.u" bits " d, [%1], %3") \
    EXCHANGE(k, ".b" bits, G, "", ".exch.b" bits " d, [%1], %3") EXCHANGE(k, ".b" bits, S, ".shared", ".cas.b" bits " d, [%1], %3, 5") \
    EXCHANGE(k, ".b" bits, G, ".global", ".sys.and.b" bits " d, [%1], %3") UPDATE(k, k, ".b" bits, G, "", ".max.u" bits) \
    UPDATE(k, k, ".b" bits, S, ".shared", ".or.b" bits) UPDATE(k, k, ".b" bits, G, ".global", ".release.gpu.xor.b" bits)
#define COPY(text) \
    FORM4(R, S, G, L, R, "{.reg .b32 n, d<4>; .reg .pred p; st.v2.u64 [%2], {%3, 0x0123456789abcdef}; st.shared.v4.u32 [%1], {1, 2, 3, 4};" \
          " rem.u32 n, %4, 17; setp.lt.s32 p, %4, 0; " text " ld.shared.v4.u32 {d0, d1, d2, d3}, [%1];" FOLD4("d") "}")
#define MEMORY_FORMS \
    ROUND_TRIP(R, R, G, "st.u8", "ld.s8") ROUND_TRIP(L, R, S, "st.shared.b16", "ld.shared.s16") ROUND_TRIP(L, L, G, "st.global.cs.u32", "ld.global.lu.u32") \
    ROUND_TRIP(D, D, G, "st.volatile.f64", "ld.volatile.f64") ROUND_TRIP(H, H, G, "st.release.gpu.b8", "ld.acquire.sys.s8") \
    ROUND_TRIP(F, F, S, "st.relaxed.cta.shared::cta.f32", "ld.relaxed.cta.shared::cta.f32") \
    ROUND_TRIP(R, R, G, "st.global.L1::evict_last.b32", "ld.global.L1::no_allocate.L2::128B.b32") \
    VECTORS(G, "st.global", "ld.global") VECTORS(S, "st.volatile.shared", "ld.volatile.shared") \
    VECTORS(G, "st.release.gpu", "ld.acquire.gpu") VECTORS(G, "st.cg", "ld.cg") ATOMS(R, "32") ATOMS(L, "64") \
    EXCHANGE(R, ".b32", G, "", ".inc.u32 d, [%1], %3") EXCHANGE(R, ".b32", S, ".shared", ".dec.u32 d, [%1], %3") \
    EXCHANGE(H, ".b16", G, "", ".cas.b16 d, [%1], %3, %2") UPDATE(F, F, ".f32", S, ".shared", ".add.f32") UPDATE(D, D, ".f64", G, "", ".add.f64") \
    FORM2(R, R, R, "{.reg .u64 top, a; stacksave.u64 top; alloca.u64 a, 16, 8; st.local.v2.u32 [a], {%1, %2}; ld.local.u32 %0, [a+4]; stackrestore.u64 top;}") \
    UPDATE(X, X, ".b16", G, ".global", ".add.noftz.f16") UPDATE(XX, XX, ".b32", G, "", ".add.noftz.f16x2") \
    COPY("cp.async.ca.shared.global [%1+4], [%2], 4; cp.async.wait_all;") COPY("cp.async.ca.shared.global [%1], [%2], 8, p; cp.async.wait_all;") \
    COPY("cp.async.cg.shared.global.L2::128B [%1], [%2], 16, n; cp.async.commit_group; cp.async.wait_group 0;")

#define SHUFFLE(mode) FORM3(R, R, N, R, WITH_P("shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1; @p not.b32 %0, %0;"))
#define RARELY "and.b32 %0, %1, 31; setp.eq.u32 p, %0, 9; "
#define VOTE(text) FORM1(R, R, WITH_P(RARELY text " selp.u32 %0, 1, 0, q;"))
#define REDUX(op) FORM1(R, R, "redux.sync." op " %0, %1, 0xffffffff;")
#define SPECIAL(name) FORM1(R, R, "mov.u32 %0, %%" name ";")
#define WARP_FORMS \
    SHUFFLE("idx") SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") \
    VOTE("vote.sync.any.pred q, p, -1;") VOTE("vote.sync.all.pred q, !p, -1;") VOTE("vote.sync.uni.pred q, p, -1;") \
    FORM1(R, R, WITH_P(RARELY "vote.sync.ballot.b32 %0, !p, -1;")) \
    FORM1(R, R, WITH_P("setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; @p redux.sync.add.u32 %0, %1, %0;")) \
    FORM1(R, R, "bar.warp.sync -1; activemask.b32 %0;") \
    FORM1(R, R, "match.any.sync.b32 %0, %1, -1;") FORM1(R, L, "match.any.sync.b64 %0, %1, -1;") \
    FORM1(R, R, WITH_P("match.all.sync.b32 %0|p, %1, -1; @p add.u32 %0, %0, 5;")) FORM1(R, L, "match.all.sync.b64 %0, %1, -1;") \
    REDUX("add.s32") REDUX("min.u32") REDUX("min.s32") REDUX("max.u32") REDUX("max.s32") REDUX("and.b32") REDUX("or.b32") REDUX("xor.b32") \
    FORM1(R, R, WITH_P(RARELY "bar.red.popc.u32 %0, 0, p;")) VOTE("barrier.red.or.aligned.pred q, 0, p;") VOTE("bar.red.and.pred q, 1, !p;") \
    SPECIAL("tid.x") SPECIAL("ntid.x") SPECIAL("ctaid.x") SPECIAL("nctaid.x") SPECIAL("nctaid.z") SPECIAL("laneid") SPECIAL("dynamic_smem_size") \
    SPECIAL("lanemask_eq") SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt") SPECIAL("lanemask_ge") \
    UNARY(R, R, "movmatrix.sync.aligned.m8n8.trans.b16") LDMATRIX(".x1", "{d0}") LDMATRIX(".x2.trans", "{d0, d1}") \
    LDMATRIX(".x4", "{d0, d1, d2, d3}") LDMATRIX(".x4.trans", "{d0, d1, d2, d3}")
#define ZEROS "mov.b32 d1, 0; mov.b32 d2, 0; mov.b32 d3, 0; "
#define LDMATRIX(m, d) \
    FORM3(R, S, L, L, "{.reg .b32 d<4>; " ZEROS "st.shared.v2.u64 [%1], {%2, %3}; bar.warp.sync -1; " \
          "ldmatrix.sync.aligned.m8n8" m ".shared.b16 " d ", [%1]; bar.warp.sync -1;" FOLD4("d") "}")

// The operands are small integers, whose sums are exact on any hardware. A and B share %1 to %4.
#define ONE_A "{%1}, {%2}, "
#define TWO_A "{%1, %2}, {%3}, "
#define FOUR_A "{%1, %2, %3, %4}, {%3, %1}, "
#define MMA(k, c, m, d, operands) \
    FORM6(R, k, c, "{.reg .b32 d<8>; " ZEROS "mma.sync.aligned." m " " d ", " operands ";" FOLD4("d") "}")
#define MMA2(k, c, m, ab) MMA(k, c, m, "{d0, d1}", ab "{%5, %6}")
#define MMA4(k, c, m, ab) MMA(k, c, m, "{d0, d1, d2, d3}", ab "{%5, %6, %6, %5}")
#define QUAD_PAIRS(layout) \
    MMA4(IX, IX, "m8n8k4." layout ".f16.f16.f16.f16", "{%1, %2}, {%3, %4}, ") \
    FORM6(R, IX, IF, "{.reg .b32 d<4>, e<4>; mma.sync.aligned.m8n8k4." layout ".f32.f16.f16.f32 {d0, d1, d2, d3, e0, e1, e2, e3}, " \
          "{%1, %2}, {%3, %4}, {%5, %6, %6, %5, %5, %5, %6, %6};" FOLD4("e") " add.u32 d0, d0, %0;" FOLD4("d") "}")
#define MATRIX_FORMS \
    MMA2(IX, IX, "m16n8k8.row.col.f16.f16.f16.f16", TWO_A) MMA4(IX, IF, "m16n8k16.row.col.f32.f16.f16.f32", FOUR_A) \
    MMA4(IB, IF, "m16n8k8.row.col.f32.bf16.bf16.f32", TWO_A) MMA4(IF, IF, "m16n8k8.row.col.f32.tf32.tf32.f32", FOUR_A) \
    MMA2(R, R, "m8n8k16.row.col.satfinite.s32.s8.u8.s32", ONE_A) MMA4(R, R, "m16n8k32.row.col.s32.u8.s8.s32", FOUR_A) \
    MMA2(R, R, "m8n8k32.row.col.s32.s4.u4.s32", ONE_A) MMA2(R, R, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", ONE_A) \
    MMA4(R, R, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", FOUR_A) \
    FORM4(D, D, D, D, D, "{.reg .f64 e; mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, e}, {%1}, {%2}, {%3, %4};}") \
    FORM4(D, D, D, D, D, "{.reg .f64 e; mma.sync.aligned.m8n8k4.row.col.rz.f64.f64.f64.f64 {e, %0}, {%1}, {%2}, {%3, %4};}")
#define MORE_MATRIX_FORMS \
    MMA2(IX, IX, "m16n8k16.row.col.f16.f16.f16.f16", FOUR_A) MMA4(IX, IF, "m16n8k8.row.col.f32.f16.f16.f32", TWO_A) \
    MMA4(IB, IF, "m16n8k16.row.col.f32.bf16.bf16.f32", FOUR_A) MMA4(IF, IF, "m16n8k4.row.col.f32.tf32.tf32.f32", TWO_A) \
    MMA4(R, R, "m16n8k16.row.col.s32.s8.s8.s32", TWO_A) MMA4(R, R, "m16n8k32.row.col.s32.u4.u4.s32", TWO_A) \
    MMA4(R, R, "m16n8k64.row.col.satfinite.s32.s4.s4.s32", FOUR_A) MMA4(R, R, "m16n8k128.row.col.s32.b1.b1.s32.xor.popc", TWO_A) \
    QUAD_PAIRS("row.col") QUAD_PAIRS("col.row") QUAD_PAIRS("row.row") QUAD_PAIRS("col.col")

// The random bits of %8 choose valid metadata: in each four bits, the first index is 0 or 1 and the second 2 or 3.
#define ANY_UNITS "and.b32 e, %8, 0x55555555; or.b32 e, e, 0x88888888; "
#define WHOLE_WORDS "and.b32 e, %8, 0x11111111; mad.lo.u32 e, e, 10, 0x44444444; "
#define SHORT_SPARSE "{%1, %2}, {%3, %4}, "
#define LONG_SPARSE "{%1, %2, %3, %4}, {%3, %1, %4, %2}, "
#define SPARSE(k, c, metadata, m, ab, selector) \
    FORM6(R, k, c, "{.reg .b32 e, d<4>; " metadata "mma.sp.sync.aligned." m " {d0, d1, d2, d3}, " ab "{%5, %6, %6, %5}, e, " selector ";" FOLD4("d") "}")
#define SPARSE_FORMS SPARSE(IX, IF, ANY_UNITS, "m16n8k16.row.col.f32.f16.f16.f32", SHORT_SPARSE, "2")
#define MORE_SPARSE_FORMS \
    SPARSE(IB, IF, ANY_UNITS, "m16n8k32.row.col.f32.bf16.bf16.f32", LONG_SPARSE, "1") \
    SPARSE(IF, IF, WHOLE_WORDS, "m16n8k8.row.col.f32.tf32.tf32.f32", SHORT_SPARSE, "3") \
    SPARSE(IF, IF, WHOLE_WORDS, "m16n8k16.row.col.f32.tf32.tf32.f32", LONG_SPARSE, "0") \
    SPARSE(R, R, ANY_UNITS, "m16n8k32.row.col.satfinite.s32.s8.u8.s32", SHORT_SPARSE, "1") \
    SPARSE(R, R, ANY_UNITS, "m16n8k64.row.col.s32.u8.s8.s32", LONG_SPARSE, "0") \
    SPARSE(R, R, ANY_UNITS, "m16n8k64.row.col.s32.s4.u4.s32", SHORT_SPARSE, "1")

// A and B come from the first half of the warp's memory, and D replaces C in the second.
#define ONE(r) " {" r "0}"
#define TWO(r) " {" r "0, " r "1}"
#define FOUR(r) " {" r "0, " r "1, " r "2, " r "3}"
#define EIGHT(r) " {" r "0, " r "1, " r "2, " r "3, " r "4, " r "5, " r "6, " r "7}"
#define MOVE(what, layout, shape, type) "wmma." what ".sync.aligned" layout shape ".shared" type
#define WMMA(k, c, bits, op, shape, types, a_layout, b_layout, c_layout, ab_type, c_type, A, B, C, stride) \
    FORM6(R, k, c, "{.reg .b" bits " a<8>, b<8>, c<8>; .reg .b32 at, d<4>, e<4>; mov.u32 at, %%laneid; mad.lo.u32 at, at, 32, %7; " \
          "st.shared.v4.b32 [at], {%1, %2, %3, %4}; st.shared.v4.b32 [at+16], {%3, %1, %4, %2}; " \
          "st.shared.v4.b32 [at+1024], {%5, %6, %6, %5}; st.shared.v4.b32 [at+1040], {%6, %5, %5, %5}; bar.warp.sync -1; " \
          MOVE("load.a", a_layout, shape, ab_type) A("a") ", [%7]" stride "; " MOVE("load.b", b_layout, shape, ab_type) B("b") ", [%7]; " \
          MOVE("load.c", ".row", shape, c_type) C("c") ", [%7+1024]; " \
          "wmma.mma" op ".sync.aligned" a_layout b_layout shape types C("c") "," A("a") "," B("b") "," C("c") "; bar.warp.sync -1; " \
          MOVE("store.d", c_layout, shape, c_type) " [%7+1024]," C("c") "; bar.warp.sync -1; " \
          "ld.shared.v4.b32" FOUR("d") ", [at+1024]; ld.shared.v4.b32" FOUR("e") ", [at+1040];" FOLD4("e") " add.u32 d0, d0, %0;" FOLD4("d") "}")
#define WMMA_FORMS WMMA(IX, IF, "32", "", ".m16n16k16", ".f32.f32", ".row", ".row", ".row", ".f16", ".f32", EIGHT, EIGHT, EIGHT, ", 32")
#define MORE_WMMA_FORMS \
    WMMA(IX, IX, "32", "", ".m8n32k16", ".f16.f16", ".col", ".col", ".col", ".f16", ".f16", EIGHT, EIGHT, FOUR, "") \
    WMMA(IB, IF, "32", "", ".m32n8k16", ".f32.bf16.bf16.f32", ".col", ".row", ".col", ".bf16", ".f32", EIGHT, TWO, EIGHT, "") \
    WMMA(IF, IF, "32", "", ".m16n16k8", ".f32.tf32.tf32.f32", ".row", ".col", ".row", ".tf32", ".f32", FOUR, FOUR, EIGHT, ", 16") \
    WMMA(IF, IF, "64", "", ".m8n8k4", ".f64.f64.f64.f64", ".col", ".row", ".col", ".f64", ".f64", ONE, ONE, TWO, "") \
    WMMA(R, R, "32", "", ".m16n16k16", ".s32.s8.s8.s32", ".col", ".col", ".row", ".s8", ".s32", TWO, TWO, EIGHT, ", 32") \
    WMMA(R, R, "32", "", ".m8n8k32", ".s32.u4.u4.s32", ".row", ".col", ".col", ".u4", ".s32", ONE, ONE, TWO, ", 64") \
    WMMA(R, R, "32", ".xor.popc", ".m8n8k128", ".s32.b1.b1.s32", ".row", ".col", ".row", ".b1", ".s32", ONE, ONE, TWO, "")
// clang-format on
