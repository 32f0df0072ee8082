/* min and max for host and device. Mixed signs compare as unsigned, and a NaN loses to a number. */
#ifndef HEDDLE_MIN_MAX_H
#define HEDDLE_MIN_MAX_H

#define __HEDDLE_INTEGER_MIN_MAX(prefix, R, A, B) \
    __HEDDLE_REPLACEABLE R prefix##min(A __a, B __b) { return __builtin_elementwise_min((R)__a, (R)__b); } \
    __HEDDLE_REPLACEABLE R prefix##max(A __a, B __b) { return __builtin_elementwise_max((R)__a, (R)__b); }

#define __HEDDLE_FLOAT_MIN_MAX(f, R, A, B) \
    __HEDDLE_REPLACEABLE R min(A __a, B __b) { return __builtin_fmin##f(__a, __b); } \
    __HEDDLE_REPLACEABLE R max(A __a, B __b) { return __builtin_fmax##f(__a, __b); }

#define __HEDDLE_ALL_SIGNS(T) \
    __HEDDLE_INTEGER_MIN_MAX(, T, T, T) \
    __HEDDLE_INTEGER_MIN_MAX(, unsigned T, unsigned T, unsigned T) \
    __HEDDLE_INTEGER_MIN_MAX(, unsigned T, T, unsigned T) \
    __HEDDLE_INTEGER_MIN_MAX(, unsigned T, unsigned T, T)

__HEDDLE_ALL_SIGNS(int)
__HEDDLE_ALL_SIGNS(long)
__HEDDLE_ALL_SIGNS(long long)
__HEDDLE_INTEGER_MIN_MAX(u, unsigned, unsigned, unsigned)
__HEDDLE_INTEGER_MIN_MAX(ll, long long, long long, long long)
__HEDDLE_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
__HEDDLE_FLOAT_MIN_MAX(f, float, float, float)
__HEDDLE_FLOAT_MIN_MAX(, double, double, double)
__HEDDLE_FLOAT_MIN_MAX(, double, float, double)
__HEDDLE_FLOAT_MIN_MAX(, double, double, float)

#undef __HEDDLE_ALL_SIGNS
#undef __HEDDLE_FLOAT_MIN_MAX
#undef __HEDDLE_INTEGER_MIN_MAX

#endif
