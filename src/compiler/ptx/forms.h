/* The table of PTX's instructions. The parser, the lifter and the support table of docs/ptx.md all read it.
 *
 * X(opcodes, types, modifiers, operands, kind, function)
 *
 * Types and modifiers are groups of alternatives; a group that ends in '?' may be left out. An instruction
 * gives its types in order and its modifiers in any order, and takes the first form that fits.
 *
 * Operands are read for the function into `in`, and what it returns is written to the one marked '='.
 *   T U V  of the first, second, third type      W   twice as wide as T        u32  of that type
 *   []     an address, read as a pointer         #   a constant                *    left to the function
 *   ?      may be left out                       |   may be followed by |p     ...  any number, left too
 *
 * Kinds: under a predicate a PURE form is computed anyway and selected, and an EFFECT is branched around.
 * HALVES is PURE, and lifted once for each half of a packed type. */
#pragma once

// clang-format off
#define INTEGERS   "u16|u32|u64|s16|s32|s64"
#define WORDS      "u32|s32|u64|s64"
#define WORD       "u32|s32"
#define BITS       "b16|b32|b64"
#define CONVERTED  "u8|u16|u32|u64|s8|s16|s32|s64"
#define FLOATS     "f16|bf16|f32|f64"
#define HALF_TYPES "f16|f16x2|bf16|bf16x2"
#define SCALARS    BITS "|" INTEGERS "|f32|f64"
#define STORED     "b8|u8|s8|" SCALARS "|b128"
#define ROUNDING   "rn|rz|rm|rp"
#define TO_INTEGER "rni|rzi|rmi|rpi"
#define ORDERINGS  "eq|ne|lt|le|gt|ge"
#define INTEGER_TESTS ORDERINGS "|lo|ls|hi|hs"
#define FLOAT_TESTS   ORDERINGS "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define SPACES     "global|shared|shared::cta|const|local|param|param::entry|param::func"
#define SHARED     "shared|shared::cta"
#define SCOPES     "cta|gpu|sys"
#define ATOMIC     "relaxed|acquire|release|acq_rel? " SCOPES "? global|" SHARED "? L2::cache_hint?"
#define EVICTION   "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate? L2::cache_hint?"
#define PREFETCH   "L2::64B|L2::128B|L2::256B?"
#define PRIORITIES "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged"
#define MMA(shapes) "sync aligned " shapes " row col"
#define SPARSE     "sp|sp::ordered_metadata"
#define WMMA(shapes) "sync aligned " shapes " row|col"
#define WMMA_SHAPES "m16n16k16|m8n32k16|m32n8k16"
#define WMMA_LOAD(which, shapes) "load " which " " WMMA(shapes) " global|" SHARED "?"
#define WMMA_STORE(shapes) "store d " WMMA(shapes) " global|" SHARED "?"

#define HD_PTX_FORMS(X) \
    /* integer.c */ \
    X("add|sub",     INTEGERS,          "",                  "=T T T",       PURE,   add) \
    X("add|sub",     "s32",             "sat",               "=T T T",       PURE,   add) \
    X("add|sub",     WORDS,             "cc",                "=T T T",       PURE,   add_with_carry) \
    X("addc|subc",   WORDS,             "cc?",               "=T T T",       PURE,   add_with_carry) \
    X("mul",         INTEGERS,          "lo|hi",             "=T T T",       PURE,   multiply) \
    X("mul",         "u16|u32|s16|s32", "wide",              "=W T T",       PURE,   multiply) \
    X("mad",         INTEGERS,          "lo|hi",             "=T T T T",     PURE,   multiply) \
    X("mad",         "u16|u32|s16|s32", "wide",              "=W T T W",     PURE,   multiply) \
    X("mad|mad24",   "s32",             "hi sat",            "=T T T T",     PURE,   multiply) \
    X("mad",         WORDS,             "lo|hi cc",          "=T T T T",     PURE,   multiply_with_carry) \
    X("madc",        WORDS,             "lo|hi cc?",         "=T T T T",     PURE,   multiply_with_carry) \
    X("mul24",       WORD,              "lo|hi",             "=T T T",       PURE,   multiply) \
    X("mad24",       WORD,              "lo|hi",             "=T T T T",     PURE,   multiply) \
    X("sad",         INTEGERS,          "",                  "=T T T T",     PURE,   sad) \
    X("div|rem",     INTEGERS,          "",                  "=T T T",       PURE,   divide) \
    X("abs|neg",     "s16|s32|s64",     "",                  "=T T",         PURE,   negate) \
    X("min|max",     INTEGERS,          "",                  "=T T T",       PURE,   extreme) \
    X("dp4a",        WORD " " WORD,     "",                  "=T T U T",     PURE,   dot_product) \
    X("dp2a",        WORD " " WORD,     "lo|hi",             "=T T U T",     PURE,   dot_product) \
    /* bits.c */ \
    X("and|or|xor",  "pred|" BITS,      "",                  "=T T T",       PURE,   logic) \
    X("not",         "pred|" BITS,      "",                  "=T T",         PURE,   invert) \
    X("cnot",        BITS,              "",                  "=T T",         PURE,   is_zero) \
    X("lop3",        "b32",             "",                  "=T T T T #",   PURE,   lop3) \
    X("lop3",        "b32",             "and|or",            "=T| T T T # pred", PURE, lop3) \
    X("shl",         BITS,              "",                  "=T T u32",     PURE,   shift) \
    X("shr",         BITS "|" INTEGERS, "",                  "=T T u32",     PURE,   shift) \
    X("shf",         "b32",             "l|r clamp|wrap",    "=T T T u32",   PURE,   funnel_shift) \
    X("popc|clz",    "b32|b64",         "",                  "=u32 T",       PURE,   count_bits) \
    X("bfind",       WORDS,             "shiftamt?",         "=u32 T",       PURE,   bfind) \
    X("fns",         "b32",             "",                  "=T T T T",     PURE,   fns) \
    X("brev",        "b32|b64",         "",                  "=T T",         PURE,   brev) \
    X("bfe",         WORDS,             "",                  "=T T u32 u32", PURE,   bfe) \
    X("bfi",         "b32|b64",         "",                  "=T T T u32 u32", PURE, bfi) \
    X("szext",       WORD,              "clamp|wrap",        "=T T u32",     PURE,   szext) \
    X("bmsk",        "b32",             "clamp|wrap",        "=T u32 u32",   PURE,   bmsk) \
    X("prmt",        "b32",             "f4e|b4e|rc8|ecl|ecr|rc16?", "=T T T T", PURE, prmt) \
    /* floating.c */ \
    X("add|sub|mul", "f32",             ROUNDING "? ftz? sat?", "=T T T",    PURE,   arithmetic) \
    X("add|sub|mul", "f64",             ROUNDING "?",        "=T T T",       PURE,   arithmetic) \
    X("add|sub|mul", HALF_TYPES,        "rn? ftz? sat?",     "=T T T",       HALVES, arithmetic) \
    X("fma|mad",     "f32",             ROUNDING " ftz? sat?", "=T T T T",   PURE,   arithmetic) \
    X("fma|mad",     "f64",             ROUNDING,            "=T T T T",     PURE,   arithmetic) \
    X("fma",         HALF_TYPES,        "rn ftz? sat|relu?", "=T T T T",     HALVES, half_fma) \
    X("div",         "f32|f64",         ROUNDING " ftz?",    "=T T T",       PURE,   arithmetic) \
    X("div",         "f32",             "full ftz?",         "=T T T",       PURE,   arithmetic) \
    X("div",         "f32",             "approx ftz?",       "=T T T",       PURE,   approximate) \
    X("rcp|sqrt",    "f32|f64",         ROUNDING "|approx ftz?", "=T T",     PURE,   arithmetic) \
    X("rsqrt",       "f32|f64",         "approx ftz?",       "=T T",         PURE,   approximate) \
    X("sin|cos|lg2", "f32",             "approx ftz?",       "=T T",         PURE,   approximate) \
    X("ex2|tanh",    "f32|" HALF_TYPES, "approx ftz?",       "=T T",         HALVES, approximate) \
    X("abs|neg",     "f32|f64|" HALF_TYPES, "ftz?",          "=T T",         HALVES, change_sign) \
    X("copysign",    "f32|f64",         "",                  "=T T T",       PURE,   copysign) \
    X("min|max",     "f32|f64|" HALF_TYPES, "ftz? NaN?",     "=T T T",       HALVES, float_extreme) \
    X("testp",       "f32|f64",         "finite|infinite|number|notanumber|normal|subnormal", "=pred T", PURE, testp) \
    /* compare.c */ \
    X("setp",        BITS "|" INTEGERS, INTEGER_TESTS,       "=pred| T T",   PURE,   setp) \
    X("setp",        BITS "|" INTEGERS, INTEGER_TESTS " and|or|xor", "=pred| T T pred", PURE, setp) \
    X("setp",        "f32|f64|" HALF_TYPES, FLOAT_TESTS " ftz?", "=pred| T T", PURE, setp) \
    X("setp",        "f32|f64|" HALF_TYPES, FLOAT_TESTS " ftz? and|or|xor", "=pred| T T pred", PURE, setp) \
    X("set",         WORD "|f32|f16|bf16 " BITS "|" INTEGERS, INTEGER_TESTS " and|or|xor?", "=T U U pred?", PURE, set) \
    X("set",         WORD "|u16|s16|f32|f16|bf16 " FLOATS, FLOAT_TESTS " ftz? and|or|xor?", "=T U U pred?", PURE, set) \
    X("set",         WORD "|f16x2|bf16x2 f16x2|bf16x2", FLOAT_TESTS " ftz? and|or|xor?", "=T U U pred?", PURE, set) \
    X("selp",        SCALARS,           "",                  "=T T T pred",  PURE,   selp) \
    X("slct",        SCALARS " s32|f32", "ftz?",             "=T T T U",     PURE,   slct) \
    /* convert.c */ \
    X("cvt",         CONVERTED " " CONVERTED, "sat?",        "=T U",         PURE,   resize) \
    X("cvt",         CONVERTED " " FLOATS, TO_INTEGER " ftz? sat?", "=T U",  PURE,   to_integer) \
    X("cvt",         FLOATS " " CONVERTED, ROUNDING " ftz? sat?", "=T U",    PURE,   from_integer) \
    X("cvt",         FLOATS " " FLOATS, ROUNDING "|" TO_INTEGER "? ftz? sat|relu? satfinite?", "=T U", PURE, between_floats) \
    X("cvt",         "f16x2|bf16x2 f32", "rn|rz relu? satfinite?", "=T U U", PURE,   to_halves) \
    X("cvt",         "tf32 f32",        "rna satfinite?",    "=T U",         PURE,   to_tf32) \
    X("cvt",         "u16|s16 s32",     "pack sat",          "=u32 U U",     PURE,   pack) \
    X("cvt",         "u2|s2|u4|s4|u8|s8 s32 b32", "pack sat", "=V U U V",    PURE,   pack) \
    /* video.c */ \
    X("vadd|vsub|vabsdiff|vmin|vmax", WORD " " WORD " " WORD, "sat? add|min|max?", "=* * * *?", PURE, video) \
    X("vshl|vshr",   WORD " " WORD " u32", "sat? clamp|wrap add|min|max?", "=* * * *?", PURE, video) \
    X("vset",        WORD " " WORD,     ORDERINGS " add|min|max?", "=* * * *?", PURE, video) \
    X("vmad",        WORD " " WORD " " WORD, "po? sat? shr7|shr15?", "=* * * *", PURE, vmad) \
    X("vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2", WORD " " WORD " " WORD, "sat|add?", "=* * * b32", PURE, video_lanes) \
    X("vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4", WORD " " WORD " " WORD, "sat|add?", "=* * * b32", PURE, video_lanes) \
    X("vset2|vset4", WORD " " WORD,     ORDERINGS " add?",   "=* * * b32",   PURE,   video_lanes) \
    /* memory.c */ \
    X("mov",         "pred|" SCALARS "|b128", "v2|v4?",      "=* *",         PURE,   mov) \
    X("ld",          STORED,            "weak|volatile? " SPACES "? ca|cg|cs|lu|cv? nc? v2|v4? " EVICTION " " PREFETCH, "=* [] b64?", EFFECT, load) \
    X("ld",          STORED,            "relaxed|acquire " SCOPES " mmio? global|" SHARED "? v2|v4? " EVICTION " " PREFETCH, "=* [] b64?", EFFECT, load) \
    X("ldu",         STORED,            "global? v2|v4?",    "=* []",        EFFECT, load) \
    X("st",          STORED,            "weak|volatile? " SPACES "? wb|cg|cs|wt? v2|v4? " EVICTION, "[] * b64?", EFFECT, store) \
    X("st",          STORED,            "relaxed|release " SCOPES " mmio? global|" SHARED "? v2|v4? " EVICTION, "[] * b64?", EFFECT, store) \
    X("cvta",        "u32|u64",         "to? " SPACES,       "=T *",         PURE,   cvta) \
    X("isspacep",    "",                SPACES,              "=pred u64",    PURE,   isspacep) \
    X("alloca",      "u64",             "local?",            "=T T #?",      EFFECT, alloca) \
    X("stacksave",   "u64",             "",                  "=T",           EFFECT, stacksave) \
    X("stackrestore", "u64",            "",                  "T",            EFFECT, stackrestore) \
    X("cp",          "",                "async ca|cg " SHARED " global L2::cache_hint? " PREFETCH, "* * # *? *?", EFFECT, copy) \
    X("cp",          "",                "async commit_group|wait_all", "",   PURE,   nothing) \
    X("cp",          "",                "async wait_group",  "#",            PURE,   nothing) \
    X("prefetch|prefetchu", "",         "global|local? L1|L2|" PRIORITIES, "[]", PURE, nothing) \
    X("applypriority|discard", "",      "global? L2|L2::evict_normal", "[] #", PURE, nothing) \
    X("createpolicy", "b64",            "range|fractional|cvt global? L2|" PRIORITIES " " PRIORITIES "?", "=T ...", PURE, nothing) \
    /* synchronize.c */ \
    X("atom",        WORDS,             "add|min|max " ATOMIC, "=T [] T b64?", EFFECT, atomic) \
    X("atom",        "u32",             "inc|dec " ATOMIC,   "=T [] T b64?", EFFECT, atomic) \
    X("atom",        "b32|b64",         "and|or|xor|exch " ATOMIC, "=T [] T b64?", EFFECT, atomic) \
    X("atom",        BITS,              "cas " ATOMIC,       "=T [] T T",    EFFECT, atomic) \
    X("atom",        "f16|f16x2|f32|f64", "add noftz? " ATOMIC, "=T [] T b64?", EFFECT, atomic) \
    X("red",         WORDS,             "add|min|max " ATOMIC, "[] T b64?",  EFFECT, atomic) \
    X("red",         "u32",             "inc|dec " ATOMIC,   "[] T b64?",    EFFECT, atomic) \
    X("red",         "b32|b64",         "and|or|xor " ATOMIC, "[] T b64?",   EFFECT, atomic) \
    X("red",         "f16|f16x2|f32|f64", "add noftz? " ATOMIC, "[] T b64?", EFFECT, atomic) \
    X("membar",      "",                "cta|gl|sys",        "",             EFFECT, fence) \
    X("fence",       "",                "sc|acq_rel|acquire|release? " SCOPES, "", EFFECT, fence) \
    X("membar|fence", "",               "proxy alias",       "",             EFFECT, fence) \
    X("bar|barrier", "",                "cta? sync aligned?", "u32 u32?",    EFFECT, barrier) \
    X("bar|barrier", "",                "cta? arrive aligned?", "u32 u32",   EFFECT, barrier) \
    X("bar|barrier", "u32",             "cta? red popc aligned?", "=T u32 * *?", EFFECT, barrier_reduce) \
    X("bar|barrier", "pred",            "cta? red and|or aligned?", "=T u32 * *?", EFFECT, barrier_reduce) \
    X("mbarrier",    "b64",             "init " SHARED "?",  "[] u32",       EFFECT, mbarrier_init) \
    X("mbarrier",    "b64",             "inval " SHARED "?", "[]",           PURE,   nothing) \
    X("mbarrier",    "b64",             "arrive|arrive_drop noComplete? release? cta? " SHARED "?", "=T [] u32?", EFFECT, mbarrier_arrive) \
    X("mbarrier",    "b64",             "test_wait acquire? cta? " SHARED "?", "=pred [] T", EFFECT, mbarrier_test) \
    X("mbarrier",    "b64",             "test_wait parity acquire? cta? " SHARED "?", "=pred [] u32", EFFECT, mbarrier_test) \
    X("mbarrier",    "b64",             "pending_count",     "=u32 T",       PURE,   mbarrier_pending) \
    X("cp",          "b64",             "async mbarrier arrive noinc? " SHARED "?", "[]", EFFECT, mbarrier_after_copies) \
    /* warp.c */ \
    X("bar",         "",                "warp sync",         "b32",          EFFECT, syncwarp) \
    X("activemask",  "b32",             "",                  "=T",           EFFECT, activemask) \
    X("shfl",        "b32",             "sync idx|up|down|bfly", "=T| T T T T", EFFECT, shuffle) \
    X("shfl",        "b32",             "idx|up|down|bfly",  "=T| T T T",    EFFECT, shuffle) \
    X("vote",        "pred",            "sync all|any|uni",  "=T pred b32",  EFFECT, vote) \
    X("vote",        "pred",            "all|any|uni",       "=T pred",      EFFECT, vote) \
    X("vote",        "b32",             "sync ballot",       "=T pred b32",  EFFECT, vote) \
    X("vote",        "b32",             "ballot",            "=T pred",      EFFECT, vote) \
    X("match",       "b32|b64",         "any sync",          "=b32 T b32",   EFFECT, match) \
    X("match",       "b32|b64",         "all sync",          "=b32| T b32",  EFFECT, match) \
    X("redux",       WORD,              "sync add|min|max",  "=T T b32",     EFFECT, redux) \
    X("redux",       "b32",             "sync and|or|xor",   "=T T b32",     EFFECT, redux) \
    /* matrix.c */ \
    X("ldmatrix",    "b16",             "sync aligned m8n8 x1|x2|x4 trans? " SHARED "?", "=* []", EFFECT, ldmatrix) \
    X("movmatrix",   "b16",             "sync aligned m8n8 trans", "=b32 b32", EFFECT, movmatrix) \
    X("mma",         "f16|f32 f16 f16 f16|f32", MMA("m16n8k8|m16n8k16"),    "=* * * *", EFFECT, mma) \
    X("mma",         "f16|f32 f16 f16 f16|f32", "sync aligned m8n8k4 row|col row|col", "=* * * *", EFFECT, quad_pair_mma) \
    X("mma",         "f32 bf16 bf16 f32",       MMA("m16n8k8|m16n8k16"),    "=* * * *", EFFECT, mma) \
    X("mma",         "f32 tf32 tf32 f32",       MMA("m16n8k4|m16n8k8"),     "=* * * *", EFFECT, mma) \
    X("mma",         "f64 f64 f64 f64",         MMA("m8n8k4") " " ROUNDING "?", "=* * * *", EFFECT, mma) \
    X("mma",         "s32 u8|s8 u8|s8 s32",     MMA("m8n8k16|m16n8k16|m16n8k32") " satfinite?", "=* * * *", EFFECT, mma) \
    X("mma",         "s32 u4|s4 u4|s4 s32",     MMA("m8n8k32|m16n8k32|m16n8k64") " satfinite?", "=* * * *", EFFECT, mma) \
    X("mma",         "s32 b1 b1 s32",           MMA("m8n8k128|m16n8k128|m16n8k256") " xor|and popc", "=* * * *", EFFECT, mma) \
    X("mma",         "f16|f32 f16 f16 f16|f32", SPARSE " " MMA("m16n8k16|m16n8k32"), "=* * * * b32 #", EFFECT, mma) \
    X("mma",         "f32 bf16 bf16 f32",       SPARSE " " MMA("m16n8k16|m16n8k32"), "=* * * * b32 #", EFFECT, mma) \
    X("mma",         "f32 tf32 tf32 f32",       SPARSE " " MMA("m16n8k8|m16n8k16"),  "=* * * * b32 #", EFFECT, mma) \
    X("mma",         "s32 u8|s8 u8|s8 s32",     SPARSE " " MMA("m16n8k32|m16n8k64") " satfinite?", "=* * * * b32 #", EFFECT, mma) \
    X("mma",         "s32 u4|s4 u4|s4 s32",     SPARSE " " MMA("m16n8k64|m16n8k128") " satfinite?", "=* * * * b32 #", EFFECT, mma) \
    X("wmma",        "f16|bf16|u8|s8",  WMMA_LOAD("a|b", WMMA_SHAPES),   "=* [] u32?", EFFECT, wmma_load) \
    X("wmma",        "tf32",            WMMA_LOAD("a|b", "m16n16k8"),    "=* [] u32?", EFFECT, wmma_load) \
    X("wmma",        "u4|s4",           WMMA_LOAD("a|b", "m8n8k32"),     "=* [] u32?", EFFECT, wmma_load) \
    X("wmma",        "b1",              WMMA_LOAD("a|b", "m8n8k128"),    "=* [] u32?", EFFECT, wmma_load) \
    X("wmma",        "f64",             WMMA_LOAD("a|b|c", "m8n8k4"),    "=* [] u32?", EFFECT, wmma_load) \
    X("wmma",        "f16|f32|s32",     WMMA_LOAD("c", WMMA_SHAPES "|m16n16k8|m8n8k32|m8n8k128"), "=* [] u32?", EFFECT, wmma_load) \
    X("wmma",        "f16|f32|s32",     WMMA_STORE(WMMA_SHAPES "|m16n16k8|m8n8k32|m8n8k128"), "[] * u32?", EFFECT, wmma_store) \
    X("wmma",        "f64",             WMMA_STORE("m8n8k4"),            "[] * u32?", EFFECT, wmma_store) \
    X("wmma",        "f16|f32 f16|f32",         "mma " WMMA(WMMA_SHAPES) " row|col", "=* * * *", EFFECT, mma) \
    X("wmma",        "f32 bf16 bf16 f32",       "mma " WMMA(WMMA_SHAPES) " row|col", "=* * * *", EFFECT, mma) \
    X("wmma",        "f32 tf32 tf32 f32",       "mma " WMMA("m16n16k8") " row|col", "=* * * *", EFFECT, mma) \
    X("wmma",        "f64 f64 f64 f64",         "mma " WMMA("m8n8k4") " row|col " ROUNDING "?", "=* * * *", EFFECT, mma) \
    X("wmma",        "s32 u8|s8 u8|s8 s32",     "mma " WMMA(WMMA_SHAPES) " row|col satfinite?", "=* * * *", EFFECT, mma) \
    X("wmma",        "s32 u4|s4 u4|s4 s32",     "mma " MMA("m8n8k32") " satfinite?", "=* * * *", EFFECT, mma) \
    X("wmma",        "s32 b1 b1 s32",           "mma " MMA("m8n8k128") " xor|and popc", "=* * * *", EFFECT, mma) \
    /* control.c */ \
    X("bra",         "",                "uni?",              "*",            EFFECT, branch) \
    X("brx",         "",                "idx uni?",          "u32 *",        EFFECT, branch_by_index) \
    X("call",        "",                "uni?",              "* ...",        EFFECT, call) \
    X("ret",         "",                "uni?",              "",             EFFECT, ret) \
    X("exit",        "",                "",                  "",             EFFECT, exit) \
    X("trap|brkpt",  "",                "",                  "",             EFFECT, trap) \
    X("nanosleep",   "u32",             "",                  "T",            EFFECT, nanosleep) \
    X("pmevent",     "",                "mask?",             "#",            PURE,   nothing)

/* Opcodes, modifiers and types that are refused by name. X(why, words) */
#define HD_PTX_REFUSALS(X) \
    X("is newer than sm_80", \
      "wgmma|tcgen05|stmatrix|elect|multimem|mapa|getctarank|griddepcontrol|setmaxnreg|tensormap|" \
      "clusterlaunchcontrol|bulk|cluster|shared::cluster|try_wait|expect_tx|complete_tx|mbarrier_init|" \
      "xorsign|oob|block_scale|v8|u16x2|s16x2|u8x4|s8x4|f32x2|e4m3|e5m2|e4m3x2|e5m2x2|e2m1x2|e2m3x2|e3m2x2|ue8m0x2") \
    X("is not supported", "tex|tld4|txq|istypep|suld|sust|sured|suq")

/* Instructions that later GPUs have with more types or modifiers. X(opcodes, words) */
#define HD_PTX_NEWER_FORMS(X) \
    X("atom|red", "bf16|bf16x2|b128|v2|v4|async") \
    X("fence|membar", "proxy") \
    X("st", "async") \
    X("mbarrier", "relaxed") \
    X("min|max", "relu|abs") \
    X("cvt", "tf32|rs") \
    X("redux", "f32") \
    X("mma", "f64")
// clang-format on
