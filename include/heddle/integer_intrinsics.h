/* Integer intrinsics. Most are idioms that both LLVM back ends know; the others name the GPU's instruction.
 */
#ifndef HEDDLE_INTEGER_INTRINSICS_H
#define HEDDLE_INTEGER_INTRINSICS_H

#include "builtins.h"

/* On a GPU of that architecture or later, returns what a 32-bit PTX instruction makes of the operands. */
#define __HEDDLE_RETURN_ON_GPU(architecture, instruction, ...) \
    if (__heddle_on_gpu() >= architecture) { \
        unsigned __result; \
        __asm__(instruction : "=r"(__result) : __VA_ARGS__); \
        return __result; \
    }

__heddle_device int __popc(unsigned __x) { return __builtin_popcount(__x); }
__heddle_device int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__heddle_device int __clz(int __x) { return __builtin_clzg((unsigned)__x, 32); }
__heddle_device int __clzll(long long __x) { return __builtin_clzg((unsigned long long)__x, 64); }
__heddle_device int __ffs(int __x) { return 32 - __clz(__x & (0u - __x)); }
__heddle_device int __ffsll(long long __x) { return 64 - __clzll(__x & (0ull - __x)); }
__heddle_device unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__heddle_device unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }

__heddle_both unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__heddle_both unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__heddle_both unsigned long long __nv_bswap64(unsigned long long __x) { return __builtin_bswap64(__x); }

__HEDDLE_INTEGER_INTRINSICS(__HEDDLE_INTRINSIC)

/* Byte `selector` (its low three bits) of high:low. */
__heddle_device unsigned __heddle_pick_byte(unsigned __low, unsigned __high, unsigned __selector) {
    return (__selector & 4 ? __high : __low) >> (__selector & 3) * 8 & 0xff;
}

__heddle_device unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __s) {
    __HEDDLE_RETURN_ON_GPU(1, "prmt.b32 %0, %1, %2, %3;", "r"(__x), "r"(__y), "r"(__s & 0x7777))
    return __heddle_pick_byte(__x, __y, __s) | __heddle_pick_byte(__x, __y, __s >> 4) << 8 |
           __heddle_pick_byte(__x, __y, __s >> 8) << 16 | __heddle_pick_byte(__x, __y, __s >> 12) << 24;
}

__heddle_device unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
    __HEDDLE_RETURN_ON_GPU(1, "shf.l.wrap.b32 %0, %1, %2, %3;", "r"(__low), "r"(__high), "r"(__shift))
    return __high << (__shift & 31) | __low >> 1 >> (~__shift & 31);
}

__heddle_device unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
    __HEDDLE_RETURN_ON_GPU(1, "shf.r.wrap.b32 %0, %1, %2, %3;", "r"(__low), "r"(__high), "r"(__shift))
    return __low >> (__shift & 31) | __high << 1 << (~__shift & 31);
}

__heddle_device unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
    return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}

__heddle_device unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
    return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

__heddle_device int __mul24(int __x, int __y) {
    return (unsigned)((int)((unsigned)__x << 8) >> 8) * (unsigned)((int)((unsigned)__y << 8) >> 8);
}
__heddle_device unsigned __umul24(unsigned __x, unsigned __y) { return (__x & 0xffffff) * (__y & 0xffffff); }
__heddle_device int __mulhi(int __x, int __y) { return (int)((long long)__x * __y >> 32); }
__heddle_device unsigned __umulhi(unsigned __x, unsigned __y) {
    return (unsigned)((unsigned long long)__x * __y >> 32);
}

/* Averages that cannot overflow, rounded down and up. */
__heddle_device int __hadd(int __x, int __y) { return (__x & __y) + ((__x ^ __y) >> 1); }
__heddle_device int __rhadd(int __x, int __y) { return (__x | __y) - ((__x ^ __y) >> 1); }
__heddle_device unsigned __uhadd(unsigned __x, unsigned __y) { return (__x & __y) + ((__x ^ __y) >> 1); }
__heddle_device unsigned __urhadd(unsigned __x, unsigned __y) { return (__x | __y) - ((__x ^ __y) >> 1); }

__heddle_device unsigned __sad(int __x, int __y, unsigned __sum) {
    return __sum + max(__x, __y) - min(__x, __y);
}
__heddle_device unsigned __usad(unsigned __x, unsigned __y, unsigned __sum) {
    return __sum + max(__x, __y) - min(__x, __y);
}

#endif
