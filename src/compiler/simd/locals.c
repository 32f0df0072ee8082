/* Places local arrays in scratch memory.
 *
 * Where every use of an array is in sight, the threads of a vector interleave their elements, so that a[k]
 * with a uniform k is one contiguous access. Scaling each offset by the vector's width does that. An array
 * whose address escapes keeps its ordinary layout, one thread after another. */
#include "compiler/simd/passes.h"

/* Whether this use of a pointer into the array would still be right with all its offsets scaled. */
static bool tolerates_interleaving(HdNode *user, unsigned index, const HdNode *local) {
    if (user->op == HD_OP_ICMP) return hd_arg(user, !index)->shape.root == local;
    if (!hd_is_access(user)) return user->shape.root == local;
    unsigned bits = hd_type_bits(hd_access_type(user));
    return index == 0 && hd_is_power_of_two(bits) && bits >= 8;
}

/* The bytes that stay together when the array is interleaved, or 0 if it cannot be. */
static unsigned find_granule(HdKernelIr *kernel, const HdNode *local) {
    unsigned granule = HD_MIN(local->alignment, 8);
    HD_EACH_BELOW (user, kernel->root) {
        for (unsigned i = 0; i < user->arg_count; i++) {
            if (hd_arg(user, i)->shape.root != local) continue;
            if (!tolerates_interleaving(user, i, local)) return 0;
            if (hd_is_access(user))
                granule = HD_MIN(granule, HD_MIN(user->alignment, hd_type_bytes(hd_access_type(user))));
        }
    }
    return granule;
}

/* Turns an access of several granules into one for each. */
static void split_access(HdKernelIr *kernel, HdNode *access, unsigned granule) {
    HdCursor at = hd_before(kernel, access);
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    LLVMTypeRef type = hd_access_type(access), whole_type = LLVMIntTypeInContext(context, hd_type_bits(type));
    LLVMTypeRef piece_type = LLVMIntTypeInContext(context, 8 * granule);
    bool loads = access->op == HD_OP_LOAD;
    HdNode *whole =
        loads ? hd_integer(kernel, whole_type, 0) : hd_build_reinterpret(at, hd_arg(access, 1), whole_type);
    for (unsigned offset = 0; offset < hd_type_bytes(type); offset += granule) {
        HdNode *address = hd_build_byte_offset(at, hd_arg(access, 0), offset * kernel->layout.width), *piece;
        if (loads) {
            piece =
                hd_build_resize(at, HD_OP_ZEXT, hd_build_load(at, piece_type, address, granule), whole_type);
            whole = hd_build_binary(at, HD_OP_OR, whole, hd_build_with(at, HD_OP_SHL, piece, 8 * offset));
        } else {
            piece =
                hd_build_resize(at, HD_OP_ZEXT, hd_build_with(at, HD_OP_LSHR, whole, 8 * offset), piece_type);
            hd_build_store(at, address, piece, granule);
        }
    }
    if (loads) hd_replace(access, hd_build_reinterpret(at, whole, type));
    else hd_remove(access);
}

static void interleave(HdKernelIr *kernel, const HdNode *local, unsigned granule) {
    HD_VECTOR(HdNode *) wide = {0};
    HD_EACH_BELOW (node, kernel->root) {
        if (!node->arg_count || hd_arg(node, 0)->shape.root != local) continue;
        if (node->op == HD_OP_OFFSET) node->imm *= kernel->layout.width;
        if (!hd_is_access(node)) continue;
        node->alignment = granule;
        node->is_volatile = false; /* no other thread can see the array */
        if (hd_type_bytes(hd_access_type(node)) > granule) HD_PUSH(kernel->arena, &wide, node);
    }
    HD_EACH (access, &wide) split_access(kernel, *access, granule);
}

static bool divides_kernel(const HdNode *node) { return node->outer || hd_class(node) == HD_WAITS; }

/* How many threads hold their locals at one time: all, unless each gang runs from start to end. */
static unsigned resident_threads(HdKernelIr *kernel) {
    unsigned gang = kernel->layout.width * HD_MAX_PARTS;
    bool all = kernel->mode == HD_RUN_WARPS || hd_node_has(kernel->root, divides_kernel);
    return all ? kernel->layout.threads : HD_MIN(gang, kernel->layout.threads);
}

static HdNode *place(HdCursor at, const HdNode *local, unsigned granule, unsigned resident) {
    HdKernelIr *kernel = at.kernel;
    unsigned width = kernel->layout.width;
    int64_t bytes = (int64_t)hd_round_up(HD_MAX(local->imm, 1), local->alignment);
    if (!granule && bytes % 256 == 0)
        bytes += HD_MAX(local->alignment, HD_LINE_BYTES); /* spread threads over cache sets */
    HdNode *base = hd_build_byte_offset(
        at, kernel->scratch, (int64_t)hd_reserve_scratch(kernel, bytes * resident, local->alignment));
    HdNode *thread = kernel->thread;
    if (resident < kernel->layout.threads) thread = hd_build_with(at, HD_OP_UREM, thread, resident);
    if (!granule) return hd_build_offset(at, base, thread, bytes);
    base = hd_build_offset(at, base, hd_build_with(at, HD_OP_UDIV, thread, width), bytes * width);
    return hd_build_offset(at, base, hd_build_with(at, HD_OP_UREM, thread, width), granule);
}

void hd_place_locals(HdKernelIr *kernel) {
    unsigned resident = resident_threads(kernel);
    unsigned *granules = HD_NEW_ARRAY(kernel->arena, unsigned, kernel->locals.count);
    for (size_t i = 0; i < kernel->locals.count; i++)
        granules[i] = find_granule(kernel, kernel->locals.items[i]);
    for (size_t i = 0; i < kernel->locals.count; i++) {
        HdNode *local = kernel->locals.items[i];
        if (granules[i]) interleave(kernel, local, granules[i]);
        HdCursor start = {kernel, hd_body(kernel->root), hd_body(kernel->root)->first};
        hd_replace(local, place(start, local, granules[i], resident));
    }
    kernel->locals.count = 0;
}
