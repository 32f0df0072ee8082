/* Tells the checker of the buffers that a program gives to MPI, and passes each call on.
 *
 * This serves every MPI without its header: whether handles are integers or pointers, each argument of these
 * calls fills one register or stack slot. So all are taken and passed on as words, more than any call has. */
#include "tools/check/loan.h"

#include <dlfcn.h>

typedef uintptr_t Word;
#define WORDS(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j), X(k), X(l)
#define AS_PARAMETER(name) Word name
#define AS_ARGUMENT(name) name
#define AS_TYPE(name) Word

/* A buffer, by the positions of its arguments. With PERHAPS, only the root or a part of it may be meant. */
typedef struct {
    enum { NONE, READ, WRITTEN, READ_OR_WRITTEN, WRITTEN_AND_MORE, PERHAPS_READ, PERHAPS_WRITTEN } use;
    int address, count, type;
} Buffer;

#define BUFFER(use, address, count, type) {use, address, count, type}
#define PERHAPS(use, address) {PERHAPS_##use, address, 0, 0}

/* X(the call, its non-blocking form, its buffers) */
// clang-format off
#define CALLS(X) \
    X(Send,           Isend,           BUFFER(READ, 0, 1, 2)) \
    X(Ssend,          Issend,          BUFFER(READ, 0, 1, 2)) \
    X(Bsend,          Ibsend,          BUFFER(READ, 0, 1, 2)) \
    X(Rsend,          Irsend,          BUFFER(READ, 0, 1, 2)) \
    X(Recv,           Irecv,           BUFFER(WRITTEN, 0, 1, 2)) \
    X(Sendrecv,       Isendrecv,       BUFFER(READ, 0, 1, 2), BUFFER(WRITTEN, 5, 6, 7)) \
    X(Sendrecv_replace, Isendrecv_replace, BUFFER(WRITTEN, 0, 1, 2)) \
    X(Bcast,          Ibcast,          BUFFER(READ_OR_WRITTEN, 0, 1, 2)) \
    X(Reduce,         Ireduce,         BUFFER(READ, 0, 2, 3), PERHAPS(WRITTEN, 1)) \
    X(Allreduce,      Iallreduce,      BUFFER(READ, 0, 2, 3), BUFFER(WRITTEN, 1, 2, 3)) \
    X(Scan,           Iscan,           BUFFER(READ, 0, 2, 3), BUFFER(WRITTEN, 1, 2, 3)) \
    X(Exscan,         Iexscan,         BUFFER(READ, 0, 2, 3), PERHAPS(WRITTEN, 1)) \
    X(Reduce_scatter, Ireduce_scatter, PERHAPS(READ, 0),      PERHAPS(WRITTEN, 1)) \
    X(Gather,         Igather,         BUFFER(READ, 0, 1, 2), PERHAPS(WRITTEN, 3)) \
    X(Gatherv,        Igatherv,        BUFFER(READ, 0, 1, 2), PERHAPS(WRITTEN, 3)) \
    X(Allgather,      Iallgather,      BUFFER(READ, 0, 1, 2), BUFFER(WRITTEN_AND_MORE, 3, 4, 5)) \
    X(Allgatherv,     Iallgatherv,     BUFFER(READ, 0, 1, 2), PERHAPS(WRITTEN, 3)) \
    X(Scatter,        Iscatter,        PERHAPS(READ, 0),      BUFFER(WRITTEN, 3, 4, 5)) \
    X(Scatterv,       Iscatterv,       PERHAPS(READ, 0),      BUFFER(WRITTEN, 4, 5, 6)) \
    X(Alltoall,       Ialltoall,       BUFFER(READ, 0, 1, 2), BUFFER(WRITTEN_AND_MORE, 3, 4, 5)) \
    X(Alltoallv,      Ialltoallv,      PERHAPS(READ, 0),      PERHAPS(WRITTEN, 4))
// clang-format on

/* A library that was loaded by dlopen, as Python does it, is found only from its caller. */
static void *find_in_mpi(const char *name, const void *caller) {
    void *function = dlsym(RTLD_DEFAULT, name), *library;
    Dl_info info;
    if (function || !dladdr(caller, &info) || !(library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)))
        return function;
    function = dlsym(library, name);
    dlclose(library);
    return function;
}

/* Asks the size of the type only for a buffer that is an address: MPI_IN_PLACE comes with any type. */
static HdLoan loan_of(const char *call, Buffer buffer, const Word *words, const void *caller) {
    enum { LOWEST_ADDRESS = 4096 };
    HdLoan loan = {.call = call,
                   .address = (const void *)words[buffer.address],
                   .writes = buffer.use == WRITTEN || buffer.use == WRITTEN_AND_MORE,
                   .may_write = buffer.use == READ_OR_WRITTEN || buffer.use == WRITTEN_AND_MORE ||
                                buffer.use == PERHAPS_WRITTEN};
    int (*size_of)(Word, int *), (*extent_of)(Word, intptr_t *, intptr_t *), size,
        count = (int)words[buffer.count];
    *(void **)&size_of = find_in_mpi("PMPI_Type_size", caller);
    *(void **)&extent_of = find_in_mpi("PMPI_Type_get_extent", caller);
    intptr_t start, extent;
    if (buffer.use >= PERHAPS_READ || (intptr_t)loan.address < LOWEST_ADDRESS || count <= 0 || !size_of ||
        !extent_of || size_of(words[buffer.type], &size) || extent_of(words[buffer.type], &start, &extent) ||
        start < 0 || size < 0)
        return loan;
    loan.bytes = (size_t)count * (size_t)size;
    loan.is_contiguous = !start && extent == size;
    return loan;
}

static void *find_in_heddle(const char *name) {
    static void *_Atomic heddle;
    if (!heddle) heddle = dlopen("libheddle.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return heddle ? dlsym(heddle, name) : NULL;
}

/* When a non-blocking call ends cannot be told in general, so what it borrows is never returned. */
static int pass_on(const char *profiling_name, const void *caller, bool blocks, const Buffer buffers[2],
                   WORDS(AS_PARAMETER)) {
    enum { MPI_ERROR = 1 };
    const Word words[] = {WORDS(AS_ARGUMENT)};
    int (*real)(WORDS(AS_TYPE)), loans = 0;
    bool (*lend)(const HdLoan *);
    void (*give_back)(void);
    *(void **)&real = find_in_mpi(profiling_name, caller);
    *(void **)&lend = find_in_heddle("__heddle_check_lend");
    *(void **)&give_back = find_in_heddle("__heddle_check_return");
    for (int which = 0; lend && which < 2 && buffers[which].use; which++) {
        HdLoan loan = loan_of(profiling_name + 1, buffers[which], words, caller);
        loans += lend(&loan);
    }
    int status = real ? real(WORDS(AS_ARGUMENT)) : MPI_ERROR;
    while (blocks && loans--) give_back();
    return status;
}

#define HOOK(name, blocks, ...) \
    __attribute__((visibility("default"))) int MPI_##name(WORDS(AS_PARAMETER)); \
    int MPI_##name(WORDS(AS_PARAMETER)) { \
        return pass_on("PMPI_" #name, __builtin_return_address(0), blocks, (const Buffer[2]){__VA_ARGS__}, \
                       WORDS(AS_ARGUMENT)); \
    }
#define AS_HOOKS(blocking, non_blocking, ...) \
    HOOK(blocking, true, __VA_ARGS__) HOOK(non_blocking, false, __VA_ARGS__)
CALLS(AS_HOOKS)
HOOK(Send_init, false, PERHAPS(READ, 0))
HOOK(Recv_init, false, PERHAPS(WRITTEN, 0))
HOOK(Win_create, false, PERHAPS(WRITTEN, 0))
HOOK(Put, false, BUFFER(READ, 0, 1, 2))
HOOK(Get, false, BUFFER(WRITTEN, 0, 1, 2))
