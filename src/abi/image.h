/* The image: all the device code of one module, as it lies inside a program. This is its reader.
 *
 * An image holds three forms of the same code, and tables that describe them:
 *   source IR    as clang wrote it, with line tables, linked with devlib; only tiny wrappers are inlined
 *   portable IR  inlined, in SSA form and optimised, but neither unrolled nor jump-threaded
 *   PTX          one text for each group of GPU architectures that needs its own
 * A kernel, variable or addressed function has the same name in all three. Every variable of the IR is in the
 * table, except shared ones and constant tables that hold no address and that no user code can name.
 *
 * hd_image_open checks every offset once, so nothing after it can fail. Nothing is allocated or copied:
 * strings and bytes point into the image, which may lie at any alignment. image_format.h has the layout. */
#pragma once

#include "abi/intrinsics.h"
#include "base/hash.h"

enum { HD_NOT_FOUND = -1 };

/* Rows of one size, inside an image. */
typedef struct {
    const char *rows;
    uint32_t count, row_bytes;
} HdImageTable;

typedef struct {
    HdBytes bytes;       /* the whole image */
    HdHash hash;         /* of its content, computed when it was built */
    uint32_t llvm_major; /* the release of LLVM that wrote the IR */
    uint32_t arch;       /* the architecture that the IR was compiled for: 80 for sm_80 */
    /* One object's share of a program built with -rdc. It holds only units, and runs once linked. */
    bool relocatable;
    HdBytes source_ir, portable_ir;                         /* bitcode */
    HdImageTable kernels, variables, functions, ptx, units; /* the functions below read their rows */
    HdImageTable parameters, relocations, cpu_code;
    HdBytes strings, data;
} HdImage;

typedef enum {
    HD_KERNEL_GRID_SYNC = 1, /* it may wait for the whole grid */
} HdKernelFlag;

typedef struct {
    const char *name;        /* its symbol */
    const char *source_name; /* for people: "scale<float>" */
    uint32_t flags;          /* of HdKernelFlag */
    uint32_t first_parameter, parameter_count;
    uint32_t argument_bytes; /* of all the parameters, each at its alignment */
    /* Of the static shared variables that its source IR reaches, laid out in the module's order. */
    uint32_t shared_bytes;
    uint32_t local_bytes;             /* of the arrays that stay in each thread's memory */
    uint32_t max_threads, min_blocks; /* from __launch_bounds__, or 0 */
} HdImageKernel;

typedef struct {
    uint32_t offset, size; /* in the argument buffer */
} HdImageParameter;

typedef enum {
    HD_VARIABLE_READ_ONLY = 1, /* it keeps its initial value for ever */
    HD_VARIABLE_MANAGED = 2,   /* __managed__: the host reads and writes it too */
    HD_VARIABLE_HIDDEN = 4,    /* the host cannot name it, and PTX may leave it out */
} HdVariableFlag;

typedef struct {
    const char *name;
    HdSpace space;  /* global or constant */
    uint32_t flags; /* of HdVariableFlag */
    uint64_t size;
    uint32_t alignment;
    HdBytes initial; /* its first bytes, before relocation; the rest are zero */
    uint32_t first_relocation, relocation_count;
} HdImageVariable;

typedef struct {
    uint32_t arch; /* its .target: 90 for sm_90 */
    bool exact;    /* as sm_90a: it runs on that architecture alone */
    HdBytes text;  /* followed by a NUL; `data` is NULL where there is none */
} HdImagePtx;

/* What clang made of one file for one architecture, in a relocatable image. */
typedef struct {
    uint32_t arch, flags; /* as in HdStoredCode */
    HdBytes bitcode;
} HdImageUnit;

/* Machine code that --embed-cpu added. */
typedef struct {
    uint32_t kernel, launch_version;
    const char *isa;
    HdBytes shared_object;
} HdImageCpuCode;

/* The size that the image at `data` claims, or 0 if no image starts there. Reads no further than the first
 * byte that differs from an image's, so `data` may be a C string. */
size_t hd_image_size(const void *data);
/* Returns NULL, or a phrase that says what is wrong ("it is cut short"). `bytes` may run on past the image.
 * Takes time in proportion to the tables, not to the code. */
const char *hd_image_open(HdBytes bytes, HdImage *out);
/* Whether the content still has its hash. Reads all of it: ask before giving the IR to LLVM. */
bool hd_image_is_intact(const HdImage *image);
/* Opens the next intact image that lies anywhere in `rest`, and moves `rest` past it. False if there is none.
 */
bool hd_image_next(HdBytes *rest, HdImage *out);

HdImageKernel hd_image_kernel(const HdImage *image, uint32_t index);
HdImageParameter hd_image_parameter(const HdImage *image, const HdImageKernel *kernel, uint32_t index);
HdImageVariable hd_image_variable(const HdImage *image, uint32_t index);
/* The name of a function whose address is taken. */
const char *hd_image_function(const HdImage *image, uint32_t index);
HdImagePtx hd_image_ptx(const HdImage *image, uint32_t index);
HdImageUnit hd_image_unit(const HdImage *image, uint32_t index);
HdImageCpuCode hd_image_cpu_code(const HdImage *image, uint32_t index);

/* Each returns an index, or HD_NOT_FOUND. The tables are sorted by name. */
int hd_image_find_kernel(const HdImage *image, const char *name);
int hd_image_find_variable(const HdImage *image, const char *name);
int hd_image_find_function(const HdImage *image, const char *name);
/* The newest PTX that a GPU of this architecture runs. */
HdImagePtx hd_image_ptx_for(const HdImage *image, uint32_t arch);

/* What a pointer to a function holds on the CPU. Never null, and even: an odd pointer to a member function
 * means a virtual one. */
static inline uint64_t hd_image_function_pointer(uint32_t index) { return 16 * ((uint64_t)index + 1); }

/* Writes a variable's first value for the CPU at addresses[index], which must hold zeros. `addresses` has
 * the place of every variable. */
void hd_image_initialize_variable(const HdImage *image, uint32_t index, void *const *addresses);
