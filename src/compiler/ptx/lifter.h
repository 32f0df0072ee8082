/* The state of the lifter, and how it reaches names and operands.
 *
 * A register is an alloca. A value of type .f32 or .f64 is a float or a double, and one of any other type is
 * an integer of its size, halves included. An address in a register is generic, except that one in shared
 * memory is the 32-bit offset of HD_INTRINSIC_TO_SPACE. */
#pragma once

#include "base/text.h"
#include "compiler/llvm/ir.h"
#include "compiler/ptx/opcodes.h"

typedef LLVMValueRef Value;

typedef struct {
    HdPtxSpace space; /* HD_PTX_GENERIC for a function */
    HdPtxType type;
    unsigned lanes;
    bool is_array;
    uint64_t range;
    Value storage; /* a pointer, in the address space of a global */
} HdPtxSymbol;

enum { HD_PTX_MAX_SOURCES = 6 };

typedef struct HdPtxLifter {
    HdArena *arena;
    HdPtxSource *source;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder; /* always at the end of a block that is still open */

    /* The function */
    Value function;
    bool is_kernel;
    Value carry;                       /* made when first used */
    LLVMBasicBlockRef return_block;    /* NULL in inline asm */
    LLVMMetadataRef subprogram;        /* when statements have lines of their own */
    HD_VECTOR(HdPtxSymbol *) numbered; /* %0, %1 and so on of inline asm */
    HdMap blocks;                      /* from a label's statement */

    /* The instruction */
    const HdPtxStatement *statement;
    HdPtxType type; /* its first type, or that of the half that is being lifted */
    Value guard;    /* of a pure instruction, or NULL */
    const HdPtxOperand *destination, *sources[HD_PTX_MAX_SOURCES];
    Value in[HD_PTX_MAX_SOURCES]; /* NULL where a source is absent or not read */
} HdPtxLifter;

/* lifter.c */
HdPtxLifter hd_ptx_new_lifter(HdArena *arena, LLVMModuleRef module);
void hd_ptx_start_function(HdPtxLifter *ptx, Value function, bool is_kernel);
void hd_ptx_lift_body(HdPtxLifter *ptx, const HdPtxBody *body);
LLVMBasicBlockRef hd_ptx_new_block(HdPtxLifter *ptx);
/* The place in `list` of the instruction's first modifier that is there, or -1. */
int hd_ptx_choice(const HdPtxLifter *ptx, const char *list);
/* The first space among the modifiers. */
HdPtxSpace hd_ptx_space(const HdPtxLifter *ptx);
/* Calls __heddle_NAME of devlib. `arguments` ends with NULL. */
Value hd_ptx_call_devlib(HdPtxLifter *ptx, const char *name, LLVMTypeRef result, const Value *arguments);

static inline bool has(const HdPtxLifter *ptx, const char *list) { return hd_ptx_choice(ptx, list) >= 0; }
static inline int opcode_among(const HdPtxLifter *ptx, const char *list) {
    return hd_ptx_find_word(list, ptx->statement->opcode);
}
static inline bool is_opcode(const HdPtxLifter *ptx, const char *list) {
    return opcode_among(ptx, list) >= 0;
}
static inline HdPtxType type_at(const HdPtxLifter *ptx, unsigned index) {
    return ptx->statement->types.items[index];
}
static inline bool is_inline(const HdPtxLifter *ptx) { return ptx->function && !ptx->return_block; }
static inline bool failed(const HdPtxLifter *ptx) { return ptx->source->verdict != HD_PTX_SOUND; }

/* symbols.c */
LLVMTypeRef hd_ptx_llvm_type(const HdPtxLifter *ptx, HdPtxType type);
/* A register of no name, which starts as zero. */
HdPtxSymbol *hd_ptx_new_register(HdPtxLifter *ptx, HdPtxType type, unsigned lanes);
/* `storage` is NULL to have it made. One outside a function has no initial value until hd_ptx_initialize. */
HdPtxSymbol *hd_ptx_declare(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxVariable *variable,
                            Value storage);
void hd_ptx_initialize(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxVariable *variable, Value global);
/* NULL when the name is not declared. */
HdPtxSymbol *hd_ptx_find_symbol(HdPtxLifter *ptx, HdPtxScope *scope, const char *name);
/* The name in IR of a name in a module, which must not be taken for devlib's. */
const char *hd_ptx_llvm_name(HdPtxLifter *ptx, const char *name);
LLVMLinkage hd_ptx_llvm_linkage(HdPtxLinkage linkage);

/* operands.c */
/* The same bits as another type, cut or extended with zeros. */
Value hd_ptx_reinterpret(HdPtxLifter *ptx, Value value, LLVMTypeRef type);
Value hd_ptx_constant(HdPtxLifter *ptx, const HdPtxOperand *operand, HdPtxType type);
Value hd_ptx_read(HdPtxLifter *ptx, const HdPtxOperand *operand, HdPtxType type);
/* Under the guard, if there is one. */
void hd_ptx_write(HdPtxLifter *ptx, const HdPtxOperand *operand, HdPtxType type, Value value);
/* Writes the p of d|p, if there is one. */
void hd_ptx_write_partner(HdPtxLifter *ptx, Value predicate);
/* The `count` scalars of {a, b}, of a vector register or of a lone scalar. */
const HdPtxOperand *hd_ptx_expand(HdPtxLifter *ptx, const HdPtxOperand *operand, unsigned count);
/* The symbol that an operand names, or NULL. */
const HdPtxSymbol *hd_ptx_symbol_of(HdPtxLifter *ptx, const HdPtxOperand *operand);
/* The generic pointer for [address] in a space. */
Value hd_ptx_address(HdPtxLifter *ptx, const HdPtxOperand *operand, HdPtxSpace space);
/* Between generic pointers and the addresses of a space. */
Value hd_ptx_to_space(HdPtxLifter *ptx, Value pointer, HdPtxSpace space);
Value hd_ptx_from_space(HdPtxLifter *ptx, Value address, HdPtxSpace space);

/* special.c: the value of a special register, or NULL when the operand names none. */
Value hd_ptx_read_special(HdPtxLifter *ptx, const HdPtxOperand *operand);
