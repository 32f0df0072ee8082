/* Small facts about C that every folder uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HD_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define HD_MIN(a, b) ((a) < (b) ? (a) : (b))
#define HD_MAX(a, b) ((a) > (b) ? (a) : (b))
#define HD_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

/* Bytes that someone else owns. */
typedef struct {
    const void *data;
    size_t size;
} HdBytes;

static inline uint64_t hd_divide_up(uint64_t n, uint64_t step) { return (n + step - 1) / step; }
static inline uint64_t hd_round_up(uint64_t n, uint64_t step) { return hd_divide_up(n, step) * step; }
static inline bool hd_is_power_of_two(uint64_t n) { return n && !(n & (n - 1)); }
