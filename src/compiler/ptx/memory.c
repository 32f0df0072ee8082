/* Moves, loads, stores and copies.
 *
 * A plain vector access is an access to each element. One that other threads may watch (ordered, volatile, or
 * past the first cache) is a single access, because code relies on that though PTX does not promise it: CUB's
 * scans keep a status and its value in one vector of up to 16 bytes. */
#include "compiler/ptx/instructions.h"

enum { MAX_LANES = 4, MAX_ACCESS_BYTES = 16 };

static unsigned lane_count(const HdPtxLifter *ptx) { return has(ptx, "v4") ? 4 : has(ptx, "v2") ? 2 : 1; }

static void read_lanes(HdPtxLifter *ptx, const HdPtxOperand *operand, unsigned count, HdPtxType type,
                       Value *values) {
    const HdPtxOperand *lanes = hd_ptx_expand(ptx, operand, count);
    for (unsigned i = 0; i < count; i++) values[i] = as_bits(ptx, hd_ptx_read(ptx, &lanes[i], type), type);
}

static Value write_lanes(HdPtxLifter *ptx, unsigned count, HdPtxType type, const Value *values) {
    const HdPtxOperand *lanes = hd_ptx_expand(ptx, ptx->destination, count);
    for (unsigned i = 0; i < count; i++) hd_ptx_write(ptx, &lanes[i], type, values[i]);
    return NULL;
}

/* How many parts a scalar mov packs from an operand, or unpacks to it. */
static unsigned part_count(HdPtxLifter *ptx, const HdPtxOperand *operand) {
    const HdPtxSymbol *symbol = hd_ptx_symbol_of(ptx, operand);
    size_t count = operand->kind == HD_PTX_OPERAND_VECTOR ? operand->items.count : 1;
    if (symbol && symbol->space == HD_PTX_REGISTER && !operand->selector) count = symbol->lanes;
    if (count == 1 || ((count == 2 || count == 4) && bits_of(ptx->type) >= 8 * count)) return count;
    hd_ptx_malformed(ptx->source, operand->at, "a .%s does not have %zu parts", hd_ptx_types[ptx->type].name,
                     count);
    return 1;
}

static HdPtxType part_type(const HdPtxLifter *ptx, unsigned count) {
    return count == 1 ? ptx->type : hd_ptx_type_of(HD_PTX_BITS, bits_of(ptx->type) / count);
}

Value hd_ptx_lift_mov(HdPtxLifter *ptx) {
    Value values[MAX_LANES];
    unsigned count = lane_count(ptx);
    if (count > 1) {
        read_lanes(ptx, ptx->sources[0], count, ptx->type, values);
        return write_lanes(ptx, count, ptx->type, values);
    }
    count = part_count(ptx, ptx->sources[0]);
    read_lanes(ptx, ptx->sources[0], count, part_type(ptx, count), values);
    Value whole = join(ptx, values, count);
    count = part_count(ptx, ptx->destination);
    for (unsigned i = 0; i < count; i++) values[i] = part_of(ptx, whole, i, width_of(whole) / count);
    return write_lanes(ptx, count, part_type(ptx, count), values);
}

static bool is_ordered(const HdPtxLifter *ptx) { return has(ptx, "relaxed|acquire|release"); }
static bool is_watched(const HdPtxLifter *ptx) {
    return is_ordered(ptx) || (has(ptx, "volatile|cg|cv|wt") && !has(ptx, "nc"));
}

/* The size of the whole access, or 0 after a fault. */
static unsigned access_bytes(HdPtxLifter *ptx) {
    unsigned bytes = lane_count(ptx) * bits_of(ptx->type) / 8;
    if (bytes > MAX_ACCESS_BYTES)
        hd_ptx_unsupported(ptx->source, ptx->statement->at, "an access of %u bytes is newer than sm_80",
                           bytes);
    return failed(ptx) ? 0 : bytes;
}

static Value annotate(HdPtxLifter *ptx, Value access, unsigned alignment) {
    LLVMSetAlignment(access, alignment);
    LLVMSetVolatile(access, is_watched(ptx));
    return access;
}

static Value load_at(HdPtxLifter *ptx, LLVMTypeRef type, unsigned offset, unsigned alignment) {
    return annotate(ptx, LLVMBuildLoad2(ptx->builder, type, offset_by(ptx, ptx->in[0], offset), ""),
                    alignment);
}

static void store_at(HdPtxLifter *ptx, Value value, unsigned offset, unsigned alignment) {
    annotate(ptx, LLVMBuildStore(ptx->builder, value, offset_by(ptx, ptx->in[0], offset)), alignment);
}

/* Sixteen bytes are one access only as a vector. */
static LLVMTypeRef pair_type(const HdPtxLifter *ptx) { return LLVMVectorType(integer_type(ptx, 64), 2); }

/* Loads `bytes` at once, as one or two words of up to 64 bits. */
static void load_whole(HdPtxLifter *ptx, unsigned bytes, Value *words) {
    if (bytes <= 8) {
        words[0] = is_ordered(ptx) ? hd_ptx_atomic(ptx, HD_ATOMIC_LOAD, bytes, ptx->in[0], NULL, NULL)
                                   : load_at(ptx, integer_type(ptx, 8 * bytes), 0, bytes);
        return;
    }
    Value pair = load_at(ptx, pair_type(ptx), 0, bytes);
    for (unsigned i = 0; i < 2; i++) words[i] = LLVMBuildExtractElement(ptx->builder, pair, word(ptx, i), "");
    if (has(ptx, "acquire")) hd_ptx_fence(ptx, HD_ACQUIRE);
}

Value hd_ptx_lift_load(HdPtxLifter *ptx) {
    unsigned count = lane_count(ptx), bits = bits_of(ptx->type), bytes = access_bytes(ptx);
    if (!bytes) return NULL;
    Value values[MAX_LANES], words[2] = {0};
    if (is_watched(ptx)) load_whole(ptx, bytes, words);
    for (unsigned i = 0; i < count; i++) {
        if (!is_watched(ptx))
            values[i] = load_at(ptx, hd_ptx_llvm_type(ptx, ptx->type), i * bits / 8, i ? bits / 8 : bytes);
        else if (bits > 64) values[i] = join(ptx, words, 2);
        else values[i] = part_of(ptx, words[i * bits / 64], i % (64 / bits), bits);
    }
    return write_lanes(ptx, count, ptx->type, values);
}

static void store_whole(HdPtxLifter *ptx, unsigned bytes, const Value *values, unsigned count) {
    if (bytes <= 8) {
        Value whole = join(ptx, values, count);
        if (is_ordered(ptx)) hd_ptx_atomic(ptx, HD_ATOMIC_STORE, bytes, ptx->in[0], whole, NULL);
        else store_at(ptx, whole, 0, bytes);
        return;
    }
    Value pair = LLVMGetPoison(pair_type(ptx));
    for (unsigned i = 0; i < 2; i++) {
        Value half =
            count == 1 ? part_of(ptx, values[0], i, 64) : join(ptx, values + i * count / 2, count / 2);
        pair = LLVMBuildInsertElement(ptx->builder, pair, half, word(ptx, i), "");
    }
    if (has(ptx, "release")) hd_ptx_fence(ptx, HD_RELEASE);
    store_at(ptx, pair, 0, bytes);
}

Value hd_ptx_lift_store(HdPtxLifter *ptx) {
    Value values[MAX_LANES];
    unsigned count = lane_count(ptx), size = bits_of(ptx->type) / 8;
    read_lanes(ptx, ptx->sources[1], count, ptx->type, values);
    if (hd_ptx_space(ptx) == HD_PTX_CONSTANT)
        hd_ptx_malformed(ptx->source, ptx->statement->at, "constant memory cannot be written");
    unsigned bytes = access_bytes(ptx);
    if (!bytes) return NULL;
    if (is_watched(ptx)) store_whole(ptx, bytes, values, count);
    else
        for (unsigned i = 0; i < count; i++)
            store_at(ptx, as_type(ptx, values[i], ptx->type), i * size, i ? size : bytes);
    return NULL;
}

Value hd_ptx_lift_cvta(HdPtxLifter *ptx) {
    if (ptx->type == HD_PTX_U32)
        hd_ptx_unsupported(ptx->source, ptx->statement->at, "generic addresses have 64 bits");
    Value address = hd_ptx_read(ptx, ptx->sources[0], HD_PTX_U64);
    if (!has(ptx, "to")) return hd_ptx_from_space(ptx, address, hd_ptx_space(ptx));
    return hd_ptx_to_space(ptx, hd_ptx_from_space(ptx, address, HD_PTX_GENERIC), hd_ptx_space(ptx));
}

/* A kernel's parameters are reached as ordinary memory, so no pointer is in their space. */
Value hd_ptx_lift_isspacep(HdPtxLifter *ptx) {
    HdPtxSpace space = hd_ptx_space(ptx);
    if (space == HD_PTX_PARAMETER) return word(ptx, 0);
    Value pointer = hd_ptx_from_space(ptx, ptx->in[0], HD_PTX_GENERIC);
    return test_number(ptx, LLVMIntNE, INTRINSIC(ptx, IN_SPACE, word(ptx, space), pointer), 0);
}

Value hd_ptx_lift_alloca(HdPtxLifter *ptx) {
    enum { DEFAULT_ALIGNMENT = 8, MAX_ALIGNMENT = 1 << 23 };
    uint64_t alignment = ptx->in[1] ? LLVMConstIntGetZExtValue(ptx->in[1]) : DEFAULT_ALIGNMENT;
    if (!hd_is_power_of_two(alignment) || alignment > MAX_ALIGNMENT) {
        hd_ptx_malformed(ptx->source, ptx->sources[1]->at, "an alignment is a power of two, at most %d",
                         MAX_ALIGNMENT);
        return NULL;
    }
    Value memory = LLVMBuildArrayAlloca(ptx->builder, integer_type(ptx, 8), ptx->in[0], "");
    LLVMSetAlignment(memory, HD_MAX(alignment, DEFAULT_ALIGNMENT));
    return memory;
}

Value hd_ptx_lift_stacksave(HdPtxLifter *ptx) {
    LLVMTypeRef type = pointer_type(ptx);
    return hd_llvm_call_builtin(ptx->builder, "llvm.stacksave", &type, 1, NULL);
}

Value hd_ptx_lift_stackrestore(HdPtxLifter *ptx) {
    return BUILTIN(ptx, "llvm.stackrestore", hd_ptx_from_space(ptx, ptx->in[0], HD_PTX_LOCAL));
}

/* The bytes of a cp.async that come from memory: the operand is their number, or a predicate that says none.
 */
static Value bytes_present(HdPtxLifter *ptx) {
    const HdPtxOperand *operand = ptx->sources[has(ptx, "L2::cache_hint") ? 4 : 3] ? ptx->sources[3] : NULL;
    if (!operand) return ptx->in[2];
    const HdPtxSymbol *symbol = hd_ptx_symbol_of(ptx, operand);
    if (!symbol || symbol->type != HD_PTX_PRED) return hd_ptx_read(ptx, operand, HD_PTX_U32);
    return pick(ptx, hd_ptx_read(ptx, operand, HD_PTX_PRED), word(ptx, 0), ptx->in[2]);
}

/* The copy is done at once, so there is never anything to wait for. */
Value hd_ptx_lift_copy(HdPtxLifter *ptx) {
    uint64_t bytes = LLVMConstIntGetZExtValue(ptx->in[2]);
    if (bytes != 4 && bytes != 8 && bytes != 16)
        hd_ptx_malformed(ptx->source, ptx->sources[2]->at, "a copy has 4, 8 or 16 bytes");
    Value to = hd_ptx_address(ptx, ptx->sources[0], HD_PTX_SHARED),
          from = hd_ptx_address(ptx, ptx->sources[1], HD_PTX_GLOBAL);
    Value present = bytes_present(ptx);
    if (failed(ptx)) return NULL;
    for (unsigned at = 0; at < bytes; at += 4)
        DEVLIB(ptx, "ptx_copy_word", LLVMVoidTypeInContext(ptx->context), offset_by(ptx, to, at),
               offset_by(ptx, from, at), minus(ptx, present, word(ptx, at)));
    return NULL;
}

/* Hints, and waits that are already over. A cache policy is zero. */
Value hd_ptx_lift_nothing(HdPtxLifter *ptx) { return long_word(ptx, 0); }
