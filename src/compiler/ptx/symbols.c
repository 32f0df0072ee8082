/* Names and the storage behind them: allocas for registers, .local and .param, and globals for the rest.
 *
 * A range such as %r<100> is one symbol, filed under "%r<"; each of its members is made when first named. */
#include "base/hash.h"
#include "compiler/ptx/build.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RANGE_DIGITS = 18 };

LLVMTypeRef hd_ptx_llvm_type(const HdPtxLifter *ptx, HdPtxType type) {
    if (type == HD_PTX_F32) return LLVMFloatTypeInContext(ptx->context);
    if (type == HD_PTX_F64) return LLVMDoubleTypeInContext(ptx->context);
    return integer_type(ptx, bits_of(type));
}

const char *hd_ptx_llvm_name(HdPtxLifter *ptx, const char *name) {
    return hd_starts_with(name, HD_INTRINSIC_PREFIX) ? hd_arena_format(ptx->arena, "$%s", name) : name;
}

LLVMLinkage hd_ptx_llvm_linkage(HdPtxLinkage linkage) {
    if (linkage == HD_PTX_PRIVATE) return LLVMInternalLinkage;
    return linkage >= HD_PTX_WEAK ? LLVMWeakODRLinkage : LLVMExternalLinkage;
}

/* Allocates at the start of the function, and clears `cleared` elements there. */
static Value allocate(HdPtxLifter *ptx, LLVMTypeRef element, uint64_t count, unsigned cleared) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ptx->function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ptx->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    Value storage = LLVMBuildAlloca(builder, count == 1 ? element : LLVMArrayType2(element, count), "");
    for (unsigned i = 0; i < cleared; i++) {
        Value index = word(ptx, i);
        LLVMBuildStore(builder, LLVMConstNull(element),
                       i ? LLVMBuildGEP2(builder, element, storage, &index, 1, "") : storage);
    }
    LLVMDisposeBuilder(builder);
    return storage;
}

static HdPtxSymbol *new_symbol(HdPtxLifter *ptx, HdPtxSymbol symbol) {
    return hd_arena_copy(ptx->arena, &symbol, sizeof symbol);
}

HdPtxSymbol *hd_ptx_new_register(HdPtxLifter *ptx, HdPtxType type, unsigned lanes) {
    Value storage = allocate(ptx, hd_ptx_llvm_type(ptx, type), lanes, lanes);
    return new_symbol(
        ptx, (HdPtxSymbol){.space = HD_PTX_REGISTER, .type = type, .lanes = lanes, .storage = storage});
}

static bool names_an_address(const HdPtxVariable *variable) {
    HD_EACH (value, &variable->initial)
        if (value->name) return true;
    return false;
}

/* A variable is its initial values and then bytes of zero. Where some are addresses, each is a field. */
static LLVMTypeRef global_type(HdPtxLifter *ptx, const HdPtxVariable *variable) {
    size_t count = variable->initial.count;
    LLVMTypeRef element = hd_ptx_llvm_type(ptx, variable->type);
    LLVMTypeRef parts[] = {
        LLVMArrayType2(element, count),
        LLVMArrayType2(integer_type(ptx, 8), variable->bytes - count * bits_of(variable->type) / 8)};
    if (!count) return parts[1];
    if (names_an_address(variable)) {
        LLVMTypeRef *fields = HD_NEW_ARRAY(ptx->arena, LLVMTypeRef, count);
        for (size_t i = 0; i < count; i++)
            fields[i] = variable->initial.items[i].name ? pointer_type(ptx) : element;
        parts[0] = LLVMStructTypeInContext(ptx->context, fields, count, true);
    }
    return LLVMStructTypeInContext(ptx->context, parts, 2, true);
}

/* A variable of inline asm is made once, by expose.c, and found again by its place in that text. */
static const char *global_name(HdPtxLifter *ptx, const HdPtxVariable *variable) {
    const char *text = ptx->source->text;
    if (!ptx->function || variable->linkage == HD_PTX_EXTERN) return hd_ptx_llvm_name(ptx, variable->name);
    return hd_arena_format(ptx->arena, "%s$%zx$%td", variable->name,
                           is_inline(ptx) ? (size_t)hd_hash(text, strlen(text)).low : 0, variable->at - text);
}

/* The host can name the variables that are declared outside functions. */
static Value new_global(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxVariable *variable) {
    const char *name = global_name(ptx, variable);
    Value global = ptx->function ? LLVMGetNamedGlobal(ptx->module, name) : NULL;
    if (global) return global;
    global = LLVMAddGlobalInAddressSpace(ptx->module, global_type(ptx, variable), name, variable->space);
    LLVMSetAlignment(global, variable->alignment);
    if (variable->linkage == HD_PTX_EXTERN) return global;
    LLVMSetLinkage(global, hd_ptx_llvm_linkage(variable->linkage));
    if (ptx->function) hd_ptx_initialize(ptx, scope, variable, global);
    else LLVMSetExternallyInitialized(global, variable->space != HD_PTX_SHARED);
    return global;
}

static Value new_storage(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxVariable *variable) {
    if (variable->space < HD_PTX_LOCAL) return new_global(ptx, scope, variable);
    if (variable->space == HD_PTX_REGISTER)
        return hd_ptx_new_register(ptx, variable->type, variable->lanes)->storage;
    Value storage = allocate(ptx, integer_type(ptx, 8), variable->bytes, 0);
    LLVMSetAlignment(storage, variable->alignment);
    return storage;
}

static const void *range_key(HdPtxLifter *ptx, const char *stem, size_t length) {
    return hd_ptx_key(hd_arena_format(ptx->arena, "%.*s<", (int)length, stem), length + 1);
}

HdPtxSymbol *hd_ptx_declare(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxVariable *variable,
                            Value storage) {
    size_t length = strlen(variable->name);
    const void *key =
        variable->range ? range_key(ptx, variable->name, length) : hd_ptx_key(variable->name, length);
    /* Inlining copies asm statements, and with them their declarations. */
    if (hd_map_get(&scope->symbols, key) && !is_inline(ptx))
        hd_ptx_malformed(ptx->source, variable->at, "'%s' is declared twice", variable->name);
    if (variable->space >= HD_PTX_LOCAL && !ptx->function)
        hd_ptx_unsupported(ptx->source, variable->at, "'%s' can only be declared in a function",
                           variable->name);
    if (variable->range && variable->space != HD_PTX_REGISTER)
        hd_ptx_unsupported(ptx->source, variable->at, "only registers can be declared as a range");
    if (!storage && !variable->range && !failed(ptx)) storage = new_storage(ptx, scope, variable);
    bool is_array = variable->is_array || (variable->lanes > 1 && variable->space != HD_PTX_REGISTER);
    HdPtxSymbol *symbol = new_symbol(ptx, (HdPtxSymbol){variable->space, variable->type, variable->lanes,
                                                        is_array, variable->range, storage});
    hd_map_put(&scope->symbols, key, symbol);
    return symbol;
}

static Value initial_value(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxOperand *value, HdPtxType type) {
    if (value->kind == HD_PTX_OPERAND_SINK) return LLVMConstNull(hd_ptx_llvm_type(ptx, type));
    if (!value->name) return hd_ptx_constant(ptx, value, type);
    const HdPtxSymbol *symbol = hd_ptx_find_symbol(ptx, scope, value->name);
    if (!symbol || symbol->space >= HD_PTX_LOCAL || symbol->space == HD_PTX_SHARED || bits_of(type) != 64) {
        hd_ptx_malformed(
            ptx->source, value->at,
            "expected a constant, or in 64 bits the address of a function or of a .global or .const variable");
        return LLVMConstNull(pointer_type(ptx));
    }
    Value pointer = LLVMConstPointerCast(symbol->storage, pointer_type(ptx));
    Value offset =
        long_word(ptx, value->number.bits * (value->indexed ? symbol->lanes * bits_of(symbol->type) / 8 : 1));
    return LLVMConstGEP2(integer_type(ptx, 8), pointer, &offset, 1);
}

void hd_ptx_initialize(HdPtxLifter *ptx, HdPtxScope *scope, const HdPtxVariable *variable, Value global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    size_t count = variable->initial.count;
    if (!count) {
        LLVMSetInitializer(global,
                           variable->space == HD_PTX_SHARED ? LLVMGetUndef(type) : LLVMConstNull(type));
        return;
    }
    Value *values = HD_NEW_ARRAY(ptx->arena, Value, count);
    for (size_t i = 0; i < count; i++)
        values[i] = initial_value(ptx, scope, &variable->initial.items[i], variable->type);
    Value parts[] = {names_an_address(variable) ? LLVMConstStructInContext(ptx->context, values, count, true)
                                                : LLVMConstArray2(LLVMTypeOf(values[0]), values, count),
                     LLVMConstNull(LLVMStructGetTypeAtIndex(type, 1))};
    LLVMSetInitializer(global, LLVMConstStructInContext(ptx->context, parts, 2, true));
}

/* The number that ends a name and starts at `digits`, or UINT64_MAX. */
static uint64_t member_number(const char *digits) {
    size_t count = strspn(digits, "0123456789");
    return count && !digits[count] && count <= MAX_RANGE_DIGITS ? strtoull(digits, NULL, 10) : UINT64_MAX;
}

static HdPtxSymbol *find_in_scope(HdPtxLifter *ptx, HdPtxScope *scope, const char *name) {
    if (!scope->symbols.count) return NULL;
    size_t length = strlen(name);
    const void *key = hd_ptx_key(name, length);
    HdPtxSymbol *symbol = hd_map_get(&scope->symbols, key);
    for (size_t stem = length - 1; !symbol && member_number(name + stem) != UINT64_MAX && stem; stem--) {
        const HdPtxSymbol *range = hd_map_get(&scope->symbols, range_key(ptx, name, stem));
        if (!range || member_number(name + stem) >= range->range) continue;
        symbol = hd_ptx_new_register(ptx, range->type, range->lanes);
        hd_map_put(&scope->symbols, key, symbol);
    }
    return symbol;
}

/* Inline asm may name its operands, and the variables and functions of the program around it. */
static HdPtxSymbol *find_around_asm(HdPtxLifter *ptx, const char *name) {
    if (*name == '%' && member_number(name + 1) < ptx->numbered.count)
        return ptx->numbered.items[member_number(name + 1)];
    Value global = LLVMGetNamedGlobal(ptx->module, name);
    if (!global) global = LLVMGetNamedFunction(ptx->module, name);
    if (!global) return NULL;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    return new_symbol(ptx, (HdPtxSymbol){.space = space, .type = HD_PTX_B8, .lanes = 1, .storage = global});
}

HdPtxSymbol *hd_ptx_find_symbol(HdPtxLifter *ptx, HdPtxScope *scope, const char *name) {
    for (; scope; scope = scope->parent) {
        HdPtxSymbol *symbol = find_in_scope(ptx, scope, name);
        if (symbol) return symbol;
    }
    return is_inline(ptx) ? find_around_asm(ptx, name) : NULL;
}
