/* The names and descriptions of the error codes, from their table. */
#include "core/status.h"

#include "base/macros.h"

typedef struct {
    int number;
    const char *name, *text;
} Row;

#define RUNTIME(number, name, text) {number, "cudaError" #name, text},
#define BOTH(number, name, driver_name, text) RUNTIME(number, name, text)
#define DRIVER(number, name, text)
static const Row rows[] = {{cudaSuccess, "cudaSuccess", "no error"}, HEDDLE_ERRORS(BOTH, RUNTIME, DRIVER)};

static const Row *row_of(HdStatus status) {
    static const Row unknown = {-1, "unrecognized error code", "unrecognized error code"};
    for (size_t i = 0; i < HD_COUNT(rows); i++)
        if (rows[i].number == (int)status) return &rows[i];
    return &unknown;
}

const char *hd_status_name(HdStatus status) { return row_of(status)->name; }
const char *hd_status_text(HdStatus status) { return row_of(status)->text; }
