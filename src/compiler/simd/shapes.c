/* How each value differs between threads (see HdShapeKind).
 *
 * Strides are exact in the value's own wrapping arithmetic. What breaks a stride is an operation that sees
 * the wrap (an extension, a shift, a division, a comparison), and those keep it only when the known zeros of
 * lane 0 show that no carry leaves the low bits. Where that cannot be shown the value is LIKELY, and a memory
 * access tests it at run time.
 *
 * Control enters only through phis: a MERGE varies as its condition does, and so does a loop's RESULT. Inside
 * a divergent loop a counter is still uniform among the lanes that remain. The analysis starts from a CARRY's
 * first value and repeats until no CARRY changes. */
#include "base/text.h"
#include "compiler/simd/passes.h"

static const HdShape varying = {.kind = HD_VARYING};

static unsigned trailing_zeros(uint64_t n) { return n ? (unsigned)__builtin_ctzll(n) : 64; }

static HdShape strided(HdShapeKind kind, uint64_t stride, unsigned zeros) {
    if (kind == HD_VARYING) return varying;
    return (HdShape){
        .kind = kind, .zeros = kind == HD_LIKELY ? 0 : HD_MIN(zeros, 64), .stride = (int64_t)stride};
}

static HdShape likely(int64_t stride) { return strided(HD_LIKELY, (uint64_t)stride, 0); }

/* If the lanes of a linear value differ only in some bits below its sign, how many; otherwise 64. */
static unsigned lane_bits(const HdNode *value, unsigned width) {
    HdShape shape = value->shape;
    if (shape.kind != HD_LINEAR || shape.stride < 0 || shape.stride > INT32_MAX) return 64;
    uint64_t span = (uint64_t)shape.stride * (width - 1);
    unsigned bits = span ? 64 - (unsigned)__builtin_clzll(span) : 0;
    return bits <= shape.zeros && bits < hd_type_bits(value->type) ? bits : 64;
}

static HdShape join(HdShape a, HdShape b) {
    if (a.kind == HD_SHAPE_UNKNOWN) return b;
    if (b.kind == HD_SHAPE_UNKNOWN) return a;
    HdShape joined = strided(HD_MAX(a.kind, b.kind), a.stride, HD_MIN(a.zeros, b.zeros));
    if (a.stride != b.stride && joined.kind != HD_VARYING)
        joined = a.stride && b.stride ? varying : likely(a.stride + b.stride);
    joined.root = a.root == b.root ? a.root : NULL;
    return joined;
}

/* The shape of a value that each lane picks, by a condition, from values of the given shape. */
static HdShape picked_by(const HdNode *condition, HdShape shape) {
    HdNode *root = shape.root;
    if (hd_is_same_in_vector(condition)) shape.kind = HD_MAX(shape.kind, condition->shape.kind);
    else shape = shape.stride ? likely(shape.stride) : varying;
    shape.root = root;
    return shape;
}

static HdShape phi_operand(HdNode *phi, unsigned index) {
    return hd_arg(phi, index)->op == HD_OP_UNDEF ? (HdShape){0} : hd_arg(phi, index)->shape;
}

static HdShape phi_shape(HdNode *phi) {
    HdNode *condition = hd_arg(hd_parent(phi), 0);
    if (phi->op == HD_OP_RESULT) return picked_by(condition, hd_arg(phi, 0)->shape);
    HdShape a = phi_operand(phi, 0), b = phi_operand(phi, 1), both = join(a, b);
    if (both.kind == HD_SHAPE_UNKNOWN) both.kind = HD_UNIFORM;
    if (phi->op == HD_OP_CARRY) return join(phi->shape, both);
    if (a.kind != HD_SHAPE_UNKNOWN && b.kind != HD_SHAPE_UNKNOWN) return picked_by(condition, both);
    /* Only one arm's lanes use it. It is not uniform: a vector without such lanes has no value. */
    if (!hd_is_uniform(condition)) both.kind = HD_MAX(both.kind, HD_LINEAR);
    return both;
}

/* For an operation that respects no stride: its lanes agree if its operands' do. */
static HdShape opaque_shape(HdNode *node) {
    HdShapeKind kind = HD_UNIFORM;
    for (unsigned i = 0; i < node->arg_count; i++) {
        if (hd_arg(node, i)->shape.stride) return varying;
        kind = HD_MAX(kind, hd_arg(node, i)->shape.kind);
    }
    return strided(kind, 0, 0);
}

static HdShape sum(HdShape a, HdShape b) {
    return strided(HD_MAX(a.kind, b.kind), (uint64_t)a.stride + (uint64_t)b.stride, HD_MIN(a.zeros, b.zeros));
}

static HdShape scaled(HdShape a, uint64_t factor) {
    return strided(a.kind, (uint64_t)a.stride * factor, a.zeros + trailing_zeros(factor));
}

/* A linear value that is not constant in its vector, combined with the constant `c`. */
static HdShape against_constant(HdOp op, const HdNode *value, int64_t c, unsigned width) {
    HdShape a = value->shape;
    unsigned low = lane_bits(value, width);
    bool contained = low < 64, above_lanes = contained && trailing_zeros(c) >= low;
    switch (op) {
    case HD_OP_AND:
        if (above_lanes) return strided(HD_LINEAR, 0, HD_MAX(a.zeros, trailing_zeros(c)));
        if (contained && trailing_zeros(~c) >= low) return a;
        if (trailing_zeros(c) > trailing_zeros(width * a.stride) - 1) return likely(0);
        return trailing_zeros(~c) >= trailing_zeros(width * a.stride) ? likely(a.stride) : varying;
    case HD_OP_XOR:
        if (c == -1) return strided(a.kind, -(uint64_t)a.stride, 0);
        /* fall through */
    case HD_OP_OR:
        return above_lanes ? strided(HD_LINEAR, a.stride, HD_MIN(a.zeros, trailing_zeros(c))) : varying;
    case HD_OP_LSHR:
    case HD_OP_ASHR:
        if (c < 0 || c > 63) return varying;
        if (contained && c >= low) return strided(HD_LINEAR, 0, 0);
        if (c > trailing_zeros(a.stride)) return c >= trailing_zeros(width * a.stride) ? likely(0) : varying;
        return contained ? strided(HD_LINEAR, a.stride >> c, a.zeros - c) : likely(a.stride >> c);
    case HD_OP_UDIV:
        if (above_lanes) return strided(HD_LINEAR, 0, 0);
        /* fall through */
    case HD_OP_SDIV: return c / a.stride >= width ? likely(0) : varying;
    case HD_OP_UREM:
        if (above_lanes && c) return strided(HD_LINEAR, a.stride, HD_MIN(a.zeros, trailing_zeros(c)));
        /* fall through */
    case HD_OP_SREM: return c / a.stride >= width ? likely(a.stride) : varying;
    default: return varying;
    }
}

static HdShape bitwise_shape(HdNode *node, unsigned width) {
    HdShape a = hd_arg(node, 0)->shape, b = hd_arg(node, 1)->shape;
    int64_t c;
    if (!a.stride || b.stride || b.kind == HD_VARYING) {
        HdShape shape = opaque_shape(node);
        return node->op == HD_OP_AND ? strided(shape.kind, 0, HD_MAX(a.zeros, b.zeros)) : shape;
    }
    if (hd_is_integer(hd_arg(node, 1), &c) && c != INT64_MIN)
        return against_constant(node->op, hd_arg(node, 0), c, width);
    /* Splitting a flat index by a row length: most vectors lie within one row. */
    if (node->op == HD_OP_UDIV || node->op == HD_OP_SDIV) return likely(0);
    return node->op == HD_OP_UREM || node->op == HD_OP_SREM || node->op == HD_OP_AND ? likely(a.stride)
                                                                                     : varying;
}

static HdShape product_shape(HdNode *node) {
    HdShape a = hd_arg(node, 0)->shape, b = hd_arg(node, 1)->shape;
    int64_t c;
    bool constant = hd_is_integer(hd_arg(node, 1), &c);
    if (node->op == HD_OP_MUL && constant) return scaled(a, (uint64_t)c);
    if (node->op == HD_OP_SHL && constant && c >= 0 && c < 64) return scaled(a, UINT64_C(1) << c);
    return strided(opaque_shape(node).kind, 0, a.zeros + (node->op == HD_OP_MUL ? b.zeros : 0));
}

/* `t < 64` is the same for a whole vector: the bound does not cut through one. */
static HdShape comparison_shape(HdNode *node, unsigned width) {
    HdNode *value = hd_arg(node, 0), *bound = hd_arg(node, 1);
    unsigned low = lane_bits(value, width), zeros = bound->shape.zeros;
    if (!value->shape.stride || low == 64 || !hd_is_same_in_vector(bound)) return opaque_shape(node);
    int64_t c;
    switch (node->imm) {
    case LLVMIntEQ:
    case LLVMIntNE: return varying;
    case LLVMIntULT:
    case LLVMIntSLT:
    case LLVMIntUGE:
    case LLVMIntSGE: break;
    default: zeros = hd_is_integer(bound, &c) ? trailing_zeros(~c) : 0;
    }
    return zeros >= low ? strided(HD_LINEAR, 0, 0) : varying;
}

static HdShape extension_shape(HdNode *node, unsigned width) {
    HdShape a = hd_arg(node, 0)->shape;
    return !a.stride || lane_bits(hd_arg(node, 0), width) < 64 ? a : likely(a.stride);
}

/* An index that is clamped to a range mostly lies inside it. */
static HdShape builtin_shape(HdNode *node) {
    HdShape shape = opaque_shape(node);
    bool clamps = hd_ends_with(node->name, "min") || hd_ends_with(node->name, "max");
    if (!clamps || shape.kind != HD_VARYING) return shape;
    shape = join(hd_arg(node, 0)->shape, hd_arg(node, 1)->shape);
    return shape.stride ? likely(shape.stride) : varying;
}

static HdShape select_shape(HdNode *node) {
    HdShape shape = picked_by(hd_arg(node, 0), join(hd_arg(node, 1)->shape, hd_arg(node, 2)->shape));
    HdNode *division = hd_guarded_division(node);
    return division && shape.kind > HD_LINEAR && division->shape.kind <= HD_LIKELY
               ? likely(division->shape.stride)
               : shape;
}

static HdShape same_in_vector_if(bool condition) { return condition ? strided(HD_LINEAR, 0, 0) : varying; }

/* A shuffle from one lane gives a whole segment one value; bits 8 to 12 of its clamp set the segments. */
static HdShape shuffle_shape(HdNode *node, unsigned width) {
    int64_t clamp;
    return same_in_vector_if(node->imm == HD_SHUFFLE_INDEX && hd_is_same_in_vector(hd_arg(node, 2)) &&
                             hd_is_integer(hd_arg(node, 3), &clamp) && (clamp >> 8 & (width - 1)) == 0 &&
                             ((clamp | clamp >> 8) & 31) == 31);
}

static HdShape compute_shape(HdNode *node, unsigned width) {
    HdShape a = node->arg_count > 0 ? hd_arg(node, 0)->shape : varying;
    HdShape b = node->arg_count > 1 ? hd_arg(node, 1)->shape : varying;
    switch (node->op) {
    case HD_OP_ADD: return sum(a, b);
    case HD_OP_SUB: return sum(a, scaled(b, UINT64_MAX));
    case HD_OP_MUL:
    case HD_OP_SHL: return product_shape(node);
    case HD_OP_AND:
    case HD_OP_OR:
    case HD_OP_XOR:
    case HD_OP_LSHR:
    case HD_OP_ASHR:
    case HD_OP_UDIV:
    case HD_OP_SDIV:
    case HD_OP_UREM:
    case HD_OP_SREM: return bitwise_shape(node, width);
    case HD_OP_ZEXT:
    case HD_OP_SEXT: return extension_shape(node, width);
    case HD_OP_FREEZE: return a;
    case HD_OP_TRUNC:
    case HD_OP_PTRTOINT:
    case HD_OP_INTTOPTR: return strided(a.kind, a.stride, a.zeros);
    case HD_OP_ICMP: return comparison_shape(node, width);
    case HD_OP_SELECT: return select_shape(node);
    case HD_OP_BUILTIN: return builtin_shape(node);
    case HD_OP_OFFSET: {
        HdShape shape = sum(a, scaled(b, node->imm));
        shape.root = a.root;
        return shape;
    }
    case HD_OP_MERGE:
    case HD_OP_CARRY:
    case HD_OP_RESULT: return phi_shape(node);
    case HD_OP_OUTPUT:
    case HD_OP_ATOMIC:
    case HD_OP_MATCH: return varying;
    case HD_OP_GET: return node->slot->shape;
    case HD_OP_ACTIVEMASK: return same_in_vector_if(true);
    case HD_OP_BALLOT:
    case HD_OP_REDUCE: return same_in_vector_if(hd_is_same_in_vector(hd_arg(node, 0)));
    case HD_OP_SHUFFLE: return shuffle_shape(node, width);
    case HD_OP_BARRIER: return strided(HD_UNIFORM, 0, 0);
    default: return opaque_shape(node);
    }
}

/* Strides are kept sign-extended from the value's own size. Booleans and very wide integers have none. */
static HdShape fit_to_type(HdShape shape, LLVMTypeRef type) {
    unsigned bits = hd_type_bits(type);
    if (bits > 64) return shape.stride ? varying : strided(shape.kind, 0, 0);
    if (bits == 1 && shape.stride % 2) return varying;
    if (bits < 64) shape.stride = (int64_t)((uint64_t)shape.stride << (64 - bits)) >> (64 - bits);
    return shape;
}

/* A slot's value is stale in the vectors that were idle, so it counts as changing everywhere. */
static unsigned axes_of(HdNode *node, HdShape shape) {
    if (shape.kind == HD_UNIFORM) return 0;
    bool follows = hd_class(node) == HD_PURE || hd_class(node) == HD_PHI || node->op == HD_OP_LOAD;
    if (!follows || node->op == HD_OP_OUTPUT) return HD_ALL_AXES;
    unsigned axes = node->shape.axes;
    if (node->op == HD_OP_MERGE || node->op == HD_OP_RESULT) axes |= hd_arg(hd_parent(node), 0)->shape.axes;
    for (unsigned i = 0; i < node->arg_count; i++) axes |= hd_arg(node, i)->shape.axes;
    return axes;
}

/* Wrapping arithmetic keeps steps even, as long as it multiplies only by what the lanes agree on. */
static bool is_even(HdNode *node) {
    switch (node->op) {
    case HD_OP_TRUNC: return hd_arg(node, 0)->shape.even;
    case HD_OP_ADD:
    case HD_OP_SUB:
    case HD_OP_OFFSET: return hd_arg(node, 0)->shape.even && hd_arg(node, 1)->shape.even;
    case HD_OP_MUL:
        if (hd_is_same_in_vector(hd_arg(node, 0))) return hd_arg(node, 1)->shape.even;
        /* fall through */
    case HD_OP_SHL: return hd_arg(node, 0)->shape.even && hd_is_same_in_vector(hd_arg(node, 1));
    default: return false;
    }
}

static bool is_straight(HdNode *node, HdShape shape) {
    if (shape.kind > HD_LINEAR) return false;
    if (!(shape.axes & 1 << HD_AXIS_X)) return true;
    switch (node->op) {
    case HD_OP_SEXT:
    case HD_OP_ZEXT: return hd_class(hd_arg(node, 0)) == HD_LEAF;
    case HD_OP_MUL:
    case HD_OP_SHL: return hd_arg(node, 0)->shape.straight && hd_arg(node, 1)->op == HD_OP_CONSTANT;
    case HD_OP_ADD:
    case HD_OP_SUB:
    case HD_OP_OFFSET: return hd_arg(node, 0)->shape.straight && hd_arg(node, 1)->shape.straight;
    case HD_OP_CARRY:
        return hd_arg(node, 0)->shape.straight && hd_carry_step(node) && hd_is_uniform(hd_carry_step(node));
    default: return false;
    }
}

static bool same_shape(HdShape a, HdShape b) {
    return a.kind == b.kind && a.stride == b.stride && a.zeros == b.zeros && a.root == b.root &&
           a.axes == b.axes;
}

static void set_position_shapes(HdKernelIr *kernel, unsigned width) {
    HdShape along = strided(HD_LINEAR, width > 1, trailing_zeros(width)), across = strided(HD_LINEAR, 0, 0);
    along.even = across.even = across.straight = true;
    along.straight = width > 1;
    unsigned below = 1;
    for (unsigned axis = 0; axis < HD_AXIS_COUNT; below *= kernel->layout.extents[axis++]) {
        HdShape *shape = &kernel->position[axis]->shape;
        if (axis == HD_AXIS_X) *shape = kernel->layout.extents[axis] % width ? varying : along;
        else *shape = below % width ? varying : across;
        shape->axes = 1U << axis;
    }
    kernel->thread->shape = along;
    for (unsigned axis = 0; axis < HD_AXIS_COUNT; axis++)
        if (axis == HD_AXIS_X || kernel->layout.extents[axis] > 1) kernel->thread->shape.axes |= 1U << axis;
}

void hd_find_shapes_at_width(HdKernelIr *kernel, unsigned width) {
    set_position_shapes(kernel, width);
    HD_EACH_BELOW (node, kernel->root) node->shape = (HdShape){0};
    for (bool changed = true; changed;) {
        changed = false;
        HD_EACH_BELOW (node, kernel->root) {
            if (!node->type) continue;
            HdShape shape = fit_to_type(compute_shape(node, width), node->type);
            shape.axes = axes_of(node, shape);
            shape.even = shape.kind <= HD_LINEAR || is_even(node);
            shape.straight = is_straight(node, shape);
            changed |= node->op == HD_OP_CARRY && !same_shape(shape, node->shape);
            node->shape = shape;
        }
    }
}

void hd_find_shapes(HdKernelIr *kernel) { hd_find_shapes_at_width(kernel, kernel->layout.width); }
