// Runs the GROUPS of forms.h on the operands of operands.h, and compares a hash of each form's results with
// the one that a GPU gave. To record them, build the program with nvcc and run it there with the argument
// "record". With the argument "list" it prints every result, for comparing two devices.
#pragma once

#include "check.h"
#include "forms.h"
#include "operands.h"

enum { THREADS = 64 };

struct Form {
    Kind result;
    const char *text;
};

static const struct {
    uint32_t hash;
    const char *text;
} answers[] = {
#include "answers.h"
};

// Each kind's C++ type and constraint. G and S are the addresses of a cell in global and in shared memory,
// and W that of 2 KiB that the warp shares.
// clang-format off
#define AS_H(F) F(uint16_t, "h")
#define AS_R(F) F(uint32_t, "r")
#define AS_L(F) F(uint64_t, "l")
#define AS_F(F) F(float, "f")
#define AS_D(F) F(double, "d")
#define AS_X AS_H
#define AS_B AS_H
#define AS_N AS_R
#define AS_XX AS_R
#define AS_BB AS_R
#define AS_IF AS_R
#define AS_IX AS_R
#define AS_IB AS_R
#define AS_G AS_L
#define AS_S AS_R
#define AS_W AS_R
// clang-format on
#define CONSTRAINT_OF(type, constraint) constraint

enum { G = KINDS, S, W };

// Room for an operand or a result of any kind.
union Cell {
    uint16_t as_uint16_t;
    uint32_t as_uint32_t;
    uint64_t as_uint64_t;
    float as_float;
    double as_double;
};
#define MEMBER_OF(type, constraint) as_##type

#define CELL(kind, slot) ((int)kind >= G ? addresses[kind % G] : operands[(kind * SLOTS + slot) * CASES])
#define OPERAND(kind, slot) AS_##kind(CONSTRAINT_OF)(CELL(kind, slot).AS_##kind(MEMBER_OF))
#define FORM1(d, a, text) FORM(d, text, OPERAND(a, 0))
#define FORM2(d, a, b, text) FORM(d, text, OPERAND(a, 0), OPERAND(b, 1))
#define FORM3(d, a, b, c, text) FORM(d, text, OPERAND(a, 0), OPERAND(b, 1), OPERAND(c, 2))
#define FORM4(d, a, b, c, e, text) FORM(d, text, OPERAND(a, 0), OPERAND(b, 1), OPERAND(c, 2), OPERAND(e, 3))
#define FORM6(d, a, c, text) \
    FORM(d, text, OPERAND(a, 0), OPERAND(a, 1), OPERAND(a, 2), OPERAND(a, 3), OPERAND(c, 4), OPERAND(c, 5), \
         OPERAND(W, 0), OPERAND(R, 5))

#define FORM(d, text, ...) \
    asm volatile(text : "=" AS_##d(CONSTRAINT_OF)(results->AS_##d(MEMBER_OF)) : __VA_ARGS__ : "memory"); \
    results += CASES;
#define DEFINE_KERNEL(name, forms) \
    __global__ void name(const Cell *operands, Cell *results, uint4 *global_cells) { \
        __shared__ uint4 shared_cells[THREADS]; \
        __shared__ __align__(128) char of_warps[THREADS / 32][2048]; \
        unsigned index = blockIdx.x * THREADS + threadIdx.x; \
        Cell addresses[3]; \
        addresses[0].as_uint64_t = (uint64_t)&global_cells[index]; \
        addresses[1].as_uint64_t = __cvta_generic_to_shared(&shared_cells[threadIdx.x]); \
        addresses[2].as_uint64_t = __cvta_generic_to_shared(of_warps[threadIdx.x / 32]); \
        operands += index; \
        results += index; \
        forms \
    }
GROUPS(DEFINE_KERNEL)
#undef FORM

static void judge(const Form &form, const Cell *results, const char *mode) {
    uint64_t state = 0;
    for (unsigned i = 0; i < CASES; i++) {
        uint64_t result = without_payload(form.result, results[i].as_uint64_t);
        if (!strcmp(mode, "list")) printf("%llx%c", (unsigned long long)result, i + 1 < CASES ? ' ' : '\t');
        state ^= result;
        state = next_random(state);
    }
    uint32_t hash = (uint32_t)state;
    if (*mode) printf("{0x%08x, \"%s\"},\n", hash, form.text);
    bool agrees = *mode;
    for (auto &answer : answers) agrees |= answer.hash == hash && !strcmp(answer.text, form.text);
    CHECK_THAT(agrees, "results differ from the GPU's: %s", form.text);
}

template <size_t count>
static void sweep(void (*kernel)(const Cell *, Cell *, uint4 *), const Form (&forms)[count],
                  const Cell *operands, const char *mode) {
    Mirrored<Cell> results(count * CASES);
    Mirrored<uint4> cells(CASES);
    kernel<<<CASES / THREADS, THREADS, 48>>>(operands, results.device, cells.device);
    results.download();
    for (size_t i = 0; i < count; i++) judge(forms[i], &results[i * CASES], mode);
}

int main(int argc, char **argv) {
    Mirrored<Cell> operands(KINDS * SLOTS * CASES);
    uint64_t state = 0;
    for (unsigned i = 0; i < operands.count; i++)
        operands[i].as_uint64_t = operand_value(Kind(i / CASES / SLOTS), i / CASES % SLOTS, i % CASES, state);
    operands.upload();
#define FORM(d, text, ...) {d, text},
#define SWEEP(name, forms) \
    static const Form name##_forms[] = {forms}; \
    sweep(name, name##_forms, operands.device, argc > 1 ? argv[1] : "");
    GROUPS(SWEEP)
    return check_finish();
}
