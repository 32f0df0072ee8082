/* Shuffles between a run, which holds a group's fields lane after lane, and a vector for each field.
 *
 * LLVM makes good code of a shuffle of two whole vectors, and often very bad code of a larger one, so this
 * spells out the steps. Fields smaller than a word travel together in words, and are told apart by shifts. */
#include "compiler/simd/emit.h"

/* Vectors move as integers, but for the two floating-point types that have their own instructions. */
LLVMTypeRef hd_emit_moved_type(const HdGang *g, HdNode *access) {
    LLVMTypeRef type = hd_access_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool real = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    return real ? type : LLVMIntTypeInContext(g->context, hd_type_bits(type));
}

LLVMValueRef hd_emit_reinterpret(HdGang *g, LLVMValueRef vector, LLVMTypeRef element) {
    LLVMTypeRef from = LLVMGetElementType(LLVMTypeOf(vector)), pointer = g->kernel->pointer;
    LLVMTypeRef bits = hd_gang_vector_type(g, g->kernel->i64), to = hd_gang_vector_type(g, element);
    if (from == element) return vector;
    if (from == pointer) vector = LLVMBuildPtrToInt(g->builder, vector, bits, "");
    if (element != pointer) return LLVMBuildBitCast(g->builder, vector, to, "");
    return LLVMBuildIntToPtr(g->builder, LLVMBuildBitCast(g->builder, vector, bits, ""), to, "");
}

HdWords hd_emit_words_of(const HdGang *g, const HdGroup *group) {
    LLVMTypeRef field = hd_emit_moved_type(g, group->leader);
    unsigned fields = HD_MAX(4 / hd_type_bytes(field), 1);
    while (group->field_count % fields) fields /= 2;
    LLVMTypeRef type = fields == 1 ? field : LLVMIntTypeInContext(g->context, fields * hd_type_bits(field));
    return (HdWords){type, group->field_count / fields, fields};
}

static LLVMValueRef shuffle(HdGang *g, LLVMValueRef a, LLVMValueRef b, const unsigned *sources) {
    LLVMValueRef indices[HD_MAX_LANES];
    for (unsigned i = 0; i < g->width; i++) indices[i] = hd_gang_i32(g, sources[i]);
    return LLVMBuildShuffleVector(g->builder, a, b, LLVMConstVector(indices, g->width), "");
}

/* Element i of the result is element i of vectors[owners[i]]. */
static LLVMValueRef blend(HdGang *g, const LLVMValueRef *vectors, unsigned count, const unsigned *owners) {
    LLVMValueRef result = vectors[0];
    for (unsigned next = 1; next < count; next++) {
        unsigned sources[HD_MAX_LANES] = {0};
        for (unsigned i = 0; i < g->width; i++) sources[i] = owners[i] == next ? g->width + i : i;
        result = shuffle(g, result, vectors[next], sources);
    }
    return result;
}

/* With an odd count, the elements of one word all have different places in their vectors. */
static void deinterleave(HdGang *g, const LLVMValueRef *run, unsigned count, LLVMValueRef *words,
                         size_t step) {
    unsigned sources[HD_MAX_LANES] = {0}, owners[HD_MAX_LANES] = {0}, width = g->width;
    for (unsigned word = 0; count % 2 && word < count; word++) {
        for (unsigned lane = 0; lane < width; lane++) {
            sources[lane] = (lane * count + word) % width;
            owners[sources[lane]] = (lane * count + word) / width;
        }
        LLVMValueRef together = blend(g, run, count, owners);
        words[word * step] = shuffle(g, together, together, sources);
    }
    for (unsigned odd = 0; count % 2 == 0 && odd < 2; odd++) {
        LLVMValueRef half[HD_MAX_FIELDS / 2] = {0};
        for (unsigned lane = 0; lane < width; lane++) sources[lane] = 2 * lane + odd;
        for (size_t i = 0; i < count / 2; i++) half[i] = shuffle(g, run[2 * i], run[2 * i + 1], sources);
        deinterleave(g, half, count / 2, words + odd * step, 2 * step);
    }
}

static void interleave(HdGang *g, const LLVMValueRef *words, size_t step, unsigned count, LLVMValueRef *run) {
    unsigned sources[HD_MAX_LANES] = {0}, width = g->width;
    LLVMValueRef placed[HD_MAX_FIELDS] = {0};
    if (count % 2) {
        for (unsigned word = 0; word < count; word++) {
            for (unsigned lane = 0; lane < width; lane++) sources[(lane * count + word) % width] = lane;
            placed[word] = shuffle(g, words[word * step], words[word * step], sources);
        }
        for (unsigned i = 0; i < count; i++) {
            for (unsigned place = 0; place < width; place++) sources[place] = (i * width + place) % count;
            run[i] = blend(g, placed, count, sources);
        }
        return;
    }
    interleave(g, words, 2 * step, count / 2, placed);
    interleave(g, words + step, 2 * step, count / 2, placed + count / 2);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned place = 0; place < width; place++)
            sources[place] = place % 2 * width + (i % 2 * width + place) / 2;
        run[i] = shuffle(g, placed[i / 2], placed[(count + i) / 2], sources);
    }
}

static LLVMValueRef shift_of(HdWords words, LLVMTypeRef vector, unsigned field) {
    return hd_gang_integer(vector, field % words.fields * (hd_type_bits(words.type) / words.fields));
}

void hd_emit_fields_of_run(HdGang *g, const HdGroup *group, unsigned part, LLVMValueRef run) {
    HdWords words = hd_emit_words_of(g, group);
    LLVMValueRef pieces[HD_MAX_FIELDS] = {0}, values[HD_MAX_FIELDS] = {0};
    run = LLVMBuildBitCast(g->builder, run, LLVMVectorType(words.type, words.count * g->width), "");
    for (unsigned i = 0; i < words.count; i++) pieces[i] = hd_gang_slice(g, run, run, i * g->width, g->width);
    deinterleave(g, pieces, words.count, values, 1);
    for (unsigned field = 0; field < group->field_count; field++) {
        HdNode *load = group->members[field];
        LLVMValueRef value = values[field / words.fields];
        if (!load) continue;
        if (words.fields > 1) {
            value = LLVMBuildLShr(g->builder, value, shift_of(words, LLVMTypeOf(value), field), "");
            value =
                LLVMBuildTrunc(g->builder, value, hd_gang_vector_type(g, hd_emit_moved_type(g, load)), "");
        }
        load->values[part] = hd_emit_reinterpret(g, value, load->type);
    }
}

LLVMValueRef hd_emit_run_of_fields(HdGang *g, const HdGroup *group, unsigned part) {
    HdWords words = hd_emit_words_of(g, group);
    LLVMTypeRef vector = hd_gang_vector_type(g, words.type), element = hd_emit_moved_type(g, group->leader);
    LLVMValueRef values[HD_MAX_FIELDS] = {0}, pieces[HD_MAX_FIELDS] = {0};
    for (unsigned i = 0; i < words.count; i++)
        values[i] = words.fields > 1 ? LLVMConstNull(vector) : LLVMGetPoison(vector);
    for (unsigned field = 0; field < group->field_count; field++) {
        if (!group->members[field]) continue;
        LLVMValueRef value =
            hd_emit_reinterpret(g, hd_gang_vector(g, hd_arg(group->members[field], 1), part), element);
        LLVMValueRef *word = &values[field / words.fields];
        if (words.fields > 1) {
            value = LLVMBuildZExt(g->builder, LLVMBuildFreeze(g->builder, value, ""), vector, "");
            value = LLVMBuildOr(g->builder, *word,
                                LLVMBuildShl(g->builder, value, shift_of(words, vector, field), ""), "");
        }
        *word = value;
    }
    interleave(g, values, 1, words.count, pieces);
    return hd_gang_concatenate(g, pieces, words.count);
}
