/* The image's tables of kernels, variables and addressed functions. */
#pragma once

#include "abi/image_writer.h"
#include "base/map.h"
#include "compiler/link/link.h"

typedef struct {
    HdArena *arena;
    HdImageWriter *writer;
    LLVMModuleRef source, portable;
    HdValues variables, functions; /* of the source module, sorted by name */
} HdTables;

/* False after diagnosing a kernel that no device could launch, or a value that cannot be stored. */
bool hd_tables_write(HdArena *arena, HdImageWriter *writer, LLVMModuleRef source, LLVMModuleRef portable,
                     const HdLinkFacts *facts);

/* Adds the row of a variable, with its initial bytes and relocations. */
bool hd_tables_write_variable(const HdTables *tables, LLVMValueRef variable);
/* The place of a variable or function in its sorted list. */
uint32_t hd_tables_index(const HdValues *list, LLVMValueRef global);

unsigned hd_variable_alignment(LLVMValueRef variable);
/* The size of a kernel's argument buffer. Each parameter gets a row in `writer`, unless that is NULL. */
uint64_t hd_lay_out_parameters(LLVMValueRef kernel, HdImageWriter *writer);
