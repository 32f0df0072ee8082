/* Checks for test programs, in C and C++. A failed check is reported and the program goes on;
 * main ends with `return check_finish();`. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { CHECK_SKIP = 77, CHECK_REPORTS_SHOWN = 20 };

static int check_failures;

/* Counts a failure, and gives false. Only the first few are shown, so a check may sit in a long loop. */
__attribute__((format(printf, 3, 4))) static inline bool check_fail(const char *file, int line,
                                                                    const char *format, ...) {
    if (__atomic_fetch_add(&check_failures, 1, __ATOMIC_RELAXED) >= CHECK_REPORTS_SHOWN) return false;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static inline bool check_true(bool holds, const char *text, const char *file, int line) {
    return holds || check_fail(file, line, "failed: %s", text);
}

static inline bool check_integer(long long got, long long wanted, const char *text, const char *file,
                                 int line) {
    return got == wanted ||
           check_fail(file, line, "%s is %lld (%#llx), not %lld (%#llx)", text, got, got, wanted, wanted);
}

static inline bool check_near(double got, double wanted, double tolerance, const char *text, const char *file,
                              int line) {
    return got == wanted || (__builtin_isnan(got) && __builtin_isnan(wanted)) ||
           __builtin_fabs(got - wanted) <= tolerance ||
           check_fail(file, line, "%s is %.17g, not %.17g", text, got, wanted);
}

static inline bool check_string(const char *got, const char *wanted, const char *text, const char *file,
                                int line) {
    return (got && strcmp(got, wanted) == 0) ||
           check_fail(file, line, "%s is \"%s\", not \"%s\"", text, got ? got : "(null)", wanted);
}

/* Each gives whether the check held. */
#define CHECK(...) check_true(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_THAT(holds, ...) ((holds) ? true : check_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_NEAR(got, wanted, tolerance) check_near(got, wanted, tolerance, #got, __FILE__, __LINE__)
#define CHECK_STRING(got, wanted) check_string(got, wanted, #got, __FILE__, __LINE__)
#ifdef __cplusplus
/* Floating-point values are compared as such, with NaN equal to NaN; all else as 64-bit integers. */
template <class Got, class Wanted>
bool check_equal(Got got, Wanted wanted, const char *text, const char *file, int line) {
    if (__builtin_classify_type(got) == __builtin_classify_type(0.0) ||
        __builtin_classify_type(wanted) == __builtin_classify_type(0.0))
        return check_near((double)got, (double)wanted, 0, text, file, line);
    return check_integer((long long)got, (long long)wanted, text, file, line);
}
template <class Got, class Wanted>
bool check_equal(Got *got, Wanted wanted, const char *text, const char *file, int line) {
    return check_integer((long long)got, (long long)wanted, text, file, line);
}
#define CHECK_EQUAL(got, wanted) check_equal(got, wanted, #got, __FILE__, __LINE__)
#else
/* For integers and pointers. */
#define CHECK_EQUAL(got, wanted) \
    check_integer((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
#endif

static inline int check_finish(void) {
    if (check_failures) fprintf(stderr, "%d checks failed\n", check_failures);
    return check_failures != 0;
}
