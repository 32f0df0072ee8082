/* Chooses how each region runs.
 *
 * Width: a region that is mostly gathers and scatters is faster as a scalar loop over its threads.
 * Parts: a loop's recurrences are bound by latency, so several vectors go through it side by side, as many as
 *        the registers hold; they also share its uniform loads.
 * Bound: a region that is one `if (t < k)` visits only those threads.
 * Versions: an if that all lanes usually take, such as `if (i < n)`, gets a copy with no mask.
 *
 * Parts and versions multiply the code, and draw on one budget. */
#include "base/text.h"
#include "compiler/simd/passes.h"

enum { CODE_BUDGET = 6000, ASSUMED_TRIPS = 16 };

/* Estimated cycles: for one vector, and for one thread in scalar code. */
typedef struct {
    double vector, scalar;
} Cost;

static bool is_scattered(const HdNode *node) {
    bool access = node->op == HD_OP_LOAD || node->op == HD_OP_STORE;
    return access && !node->group &&
           !(node->args[0]->shape.kind <= HD_LIKELY && !node->args[0]->shape.stride);
}

static bool is_loop(const HdNode *node) { return node->op == HD_OP_LOOP; }
static bool is_call(const HdNode *node) { return node->op == HD_OP_CALL; }

static Cost own_cost(HdKernelIr *kernel, HdNode *node) {
    double lanes = kernel->layout.width;
    switch (node->op) {
    case HD_OP_LOAD: return (Cost){is_scattered(node) ? 1.5 * lanes : 1, 0.4};
    case HD_OP_STORE: return (Cost){is_scattered(node) ? 3 * lanes : 2, 0.6};
    case HD_OP_ATOMIC: return (Cost){hd_is_same_in_vector(hd_arg(node, 0)) ? 8 : 4 * lanes, 3.5};
    case HD_OP_CALL: return (Cost){40 * lanes, 36};
    case HD_OP_FDIV:
    case HD_OP_RSQRT: return (Cost){6, 4};
    case HD_OP_IF: return (Cost){1, hd_is_linear(hd_arg(node, 0)) ? 0.5 : 1.5};
    case HD_OP_OFFSET:
    case HD_OP_SEXT:
    case HD_OP_ZEXT:
    case HD_OP_FREEZE: return (Cost){0.1, 0.1};
    default: return hd_class(node) == HD_PHI ? (Cost){0.1, 0} : (Cost){hd_is_linear(node) ? 0.3 : 0.7, 0.35};
    }
}

/* The lanes of a divergent loop wait for the slowest. */
static Cost cost_of(HdKernelIr *kernel, HdNode *node) {
    Cost cost = own_cost(kernel, node);
    for (unsigned i = 0; node->lists && i < HD_LIST_COUNT; i++) {
        HD_EACH_NODE (child, &node->lists[i]) {
            Cost part = cost_of(kernel, child);
            cost = (Cost){cost.vector + part.vector, cost.scalar + part.scalar};
        }
    }
    if (!is_loop(node)) return cost;
    double idling = hd_is_linear(hd_arg(node, 0)) ? 1 : 1.5;
    return (Cost){cost.vector * ASSUMED_TRIPS * idling, cost.scalar * ASSUMED_TRIPS};
}

/* A slot with one value for each vector cannot be filled one thread at a time. */
static bool needs_vectors(const HdNode *node) {
    return hd_needs_lock_step(node) || (node->op == HD_OP_SET && node->slot->shape.kind == HD_LINEAR);
}

static bool is_better_scalar(HdKernelIr *kernel, HdNode *region) {
    if (hd_node_has(region, needs_vectors) || !hd_node_has(region, is_scattered)) return false;
    Cost cost = cost_of(kernel, region);
    return cost.scalar * kernel->layout.width < cost.vector;
}

/* ---- Parts ---- */

static unsigned count_nodes(HdNode *top) {
    unsigned count = 0;
    HD_EACH_BELOW(node, top) count += !hd_is_uniform(node);
    return count;
}

static unsigned registers_for(const HdKernelIr *kernel, const HdNode *value) {
    if (hd_is_linear(value)) return 0;
    return hd_divide_up(hd_type_bits(value->type) * kernel->layout.width, kernel->target->vector_bits);
}

/* The vector registers that one part keeps through the loop: what it carries, and what it reads from outside.
 */
static unsigned registers_held(HdKernelIr *kernel, HdNode *loop) {
    unsigned counted = hd_new_mark(kernel), registers = 0;
    bool divergent = !hd_is_linear(hd_arg(loop, 0));
    HD_EACH_BELOW(node, loop) {
        if (node->op == HD_OP_CARRY || (node->op == HD_OP_RESULT && divergent))
            registers += registers_for(kernel, node);
        for (unsigned i = node->op == HD_OP_CARRY; i < node->arg_count; i++) {
            HdNode *argument = hd_arg(node, i);
            if (argument->mark != counted && !hd_is_inside(argument, loop))
                registers += registers_for(kernel, argument);
            argument->mark = counted;
        }
    }
    return registers;
}

static bool holds_up_the_rest(const HdNode *node) { return is_scattered(node) || node->op == HD_OP_ATOMIC; }

static unsigned latency_of(const HdNode *node) {
    if (hd_is_linear(node) || !node->type) return 0;
    if (node->op == HD_OP_FDIV || node->op == HD_OP_RSQRT ||
        (node->name && hd_equal(node->name, "llvm.sqrt")))
        return 16;
    LLVMTypeKind kind = LLVMGetTypeKind(node->type);
    bool real = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    return node->op == HD_OP_MUL || (real && node->op != HD_OP_SELECT && node->op != HD_OP_BITCAST) ? 4 : 1;
}

/* Straight code needs company only if it is one long chain, such as a polynomial, that fills the processor's
 * window of waiting instructions before the next vector's can enter it. */
static unsigned parts_for_chain(HdKernelIr *kernel, HdNode *code) {
    enum { HIDDEN_CYCLES = 48 };
    unsigned timed = hd_new_mark(kernel), longest = 0, work = 1;
    HD_EACH_BELOW(node, code) {
        node->finish = 0;
        for (unsigned i = 0; i < node->arg_count; i++)
            if (hd_arg(node, i)->mark == timed) node->finish = HD_MAX(node->finish, hd_arg(node, i)->finish);
        node->mark = timed;
        node->finish += latency_of(node);
        longest = HD_MAX(longest, node->finish);
        work += latency_of(node) > 0 && node->op != HD_OP_BITCAST;
    }
    if (longest <= HIDDEN_CYCLES || 2 * longest < work) return 1;
    return longest >= work && kernel->target->vector_bits == 512 ? 4 : 2;
}

static unsigned parts_for_loop(HdKernelIr *kernel, HdNode *loop) {
    enum { TEMPORARIES = 2, MAX_DIVERGENT_PARTS = 4, LONG_BODY = 100 };
    unsigned available = kernel->target->vector_bits == 512 ? 32 : 16;
    unsigned parts = available / (registers_held(kernel, loop) + TEMPORARIES);
    if (count_nodes(loop) > LONG_BODY) parts = HD_MIN(parts, parts_for_chain(kernel, loop));
    return HD_MAX(1, HD_MIN(parts, hd_is_linear(hd_arg(loop, 0)) ? HD_MAX_PARTS : MAX_DIVERGENT_PARTS));
}

/* What the innermost loops want; the most modest has its way. */
static unsigned wanted_parts(HdKernelIr *kernel, HdNode *region) {
    if (!hd_node_has(region, is_loop))
        return hd_node_has(region, holds_up_the_rest) ? 1 : parts_for_chain(kernel, region);
    unsigned parts = HD_MAX_PARTS;
    HD_EACH_BELOW(node, region) {
        if (!is_loop(node) || hd_list_has(hd_body(node), is_loop)) continue;
        unsigned wanted = hd_node_has(node, holds_up_the_rest) ? 1 : parts_for_loop(kernel, node);
        parts = HD_MIN(parts, wanted);
    }
    return parts;
}

static unsigned choose_parts(HdKernelIr *kernel, HdNode *region, int *budget) {
    unsigned vectors = kernel->layout.threads / region->width, size = count_nodes(region);
    unsigned least = hd_node_has(region, hd_needs_lock_step) ? HD_WARP_SIZE / region->width : 1,
             parts = least;
    unsigned wanted = wanted_parts(kernel, region);
    while (2 * parts <= wanted && vectors % (2 * parts) == 0 && (int)(4 * parts * size) <= *budget)
        parts *= 2;
    *budget -= (int)((parts - least) * size);
    return parts;
}

/* ---- Bound ---- */

static bool is_thread_number(HdKernelIr *kernel, HdNode *node) {
    return node == kernel->thread ||
           ((node->op == HD_OP_ZEXT || node->op == HD_OP_SEXT) && hd_arg(node, 0) == kernel->thread);
}

/* A value of the block that no thread meeting the condition reaches, or NULL. It is compared without sign. */
static HdNode *bound_from(HdKernelIr *kernel, HdNode *region, HdNode *condition) {
    if (condition->op == HD_OP_AND || (condition->op == HD_OP_SELECT && hd_equals(hd_arg(condition, 2), 0))) {
        HdNode *bound = bound_from(kernel, region, hd_arg(condition, 1));
        return bound ? bound : bound_from(kernel, region, hd_arg(condition, 0));
    }
    if (condition->op != HD_OP_ICMP) return NULL;
    unsigned side = is_thread_number(kernel, hd_arg(condition, 0));
    HdNode *limit = hd_arg(condition, side);
    if (!is_thread_number(kernel, hd_arg(condition, !side)) || !hd_is_uniform(limit) ||
        hd_is_inside(limit, region))
        return NULL;
    int64_t predicate = condition->imm, only;
    if (predicate == LLVMIntEQ && hd_is_integer(limit, &only))
        return hd_integer(kernel, limit->type, (int64_t)((uint64_t)only + 1));
    bool below = side ? predicate == LLVMIntULT || predicate == LLVMIntSLT
                      : predicate == LLVMIntUGT || predicate == LLVMIntSGT;
    return below ? limit : NULL;
}

/* The only node of the list that has effects, if it is an if that has them in its then arm alone. */
static HdNode *sole_guard(const HdList *list) {
    HdNode *guard = NULL;
    HD_EACH_NODE (node, list) {
        if (!hd_node_has(node, hd_has_effect)) continue;
        if (guard || node->op != HD_OP_IF || hd_list_has(&node->lists[HD_ELSE], hd_has_effect)) return NULL;
        guard = node;
    }
    return guard;
}

/* The innermost condition is taken to be the tightest. */
static void find_bound(HdKernelIr *kernel, HdNode *region) {
    for (HdNode *guard = sole_guard(hd_body(region)); guard; guard = sole_guard(&guard->lists[HD_THEN])) {
        HdNode *bound = bound_from(kernel, region, hd_arg(guard, 0));
        if (!bound) continue;
        region->args = hd_arena_copy(kernel->arena, &bound, sizeof bound);
        region->arg_count = 1;
    }
}

/* ---- Versions ---- */

static bool suffers_from_mask(const HdNode *node) {
    return is_loop(node) || is_scattered(node) || node->op == HD_OP_ATOMIC ||
           (node->group && node->group->field_count > 1) ||
           (node->op == HD_OP_SET && node->slot->keeps_idle_lanes);
}

static bool touches_memory(const HdNode *node) {
    return hd_class(node) == HD_READS || hd_class(node) == HD_WRITES;
}

/* Whether the condition compares indices, and so mostly holds for a whole gang or for none of it. */
static bool is_coherent(HdNode *condition) {
    if (hd_is_linear(condition) || condition->op == HD_OP_GET) return true;
    if (condition->op == HD_OP_ICMP)
        return condition->imm != LLVMIntEQ && hd_arg(condition, 0)->shape.kind <= HD_LIKELY &&
               hd_arg(condition, 1)->shape.kind <= HD_LIKELY;
    bool logical = hd_class(condition) == HD_PURE && hd_arg(condition, 0)->type == condition->type;
    for (unsigned i = 0; logical && i < condition->arg_count; i++)
        logical = is_coherent(hd_arg(condition, i));
    return logical;
}

static bool gains_from_version(HdKernelIr *kernel, const HdNode *region, HdNode *branch) {
    const HdList *arm = &branch->lists[HD_THEN];
    if (!is_coherent(hd_arg(branch, 0))) return false;
    if (hd_list_has(arm, is_call) && !hd_list_has(arm, is_loop)) return false;
    bool masks_are_cheap = kernel->target->vector_bits == 512 && region->parts == 1;
    return hd_list_has(arm, suffers_from_mask) || (!masks_are_cheap && hd_list_has(arm, touches_memory));
}

/* Goes through the code that can run with no mask. */
static void choose_versions(HdKernelIr *kernel, HdNode *region, HdList *list, int *budget) {
    HD_EACH_NODE (node, list) {
        if (hd_class(node) != HD_CONTROL) continue;
        HdNode *condition = hd_arg(node, 0);
        if (hd_is_uniform(condition) || (region->parts == 1 && hd_is_linear(condition))) {
            for (unsigned i = 0; i < 2; i++) choose_versions(kernel, region, &node->lists[i], budget);
            continue;
        }
        int size = (int)(region->parts * count_nodes(node));
        node->versioned = node->op == HD_OP_IF && size <= *budget && gains_from_version(kernel, region, node);
        if (!node->versioned) continue;
        *budget -= size;
        choose_versions(kernel, region, &node->lists[HD_THEN], budget);
    }
}

static void plan_region(HdKernelIr *kernel, HdNode *region, int *budget) {
    region->width = kernel->layout.width;
    if (kernel->mode == HD_RUN_WARPS) {
        region->parts = HD_WARP_SIZE / region->width;
    } else {
        find_bound(kernel, region);
        if (is_better_scalar(kernel, region)) region->width = 1;
        region->parts = region->width == 1 ? 1 : choose_parts(kernel, region, budget);
    }
    if (region->width > 1) choose_versions(kernel, region, hd_body(region), budget);
}

void hd_plan_regions(HdKernelIr *kernel) {
    int budget = CODE_BUDGET;
    HD_EACH_BELOW(node, kernel->root)
    if (node->op == HD_OP_REGION) plan_region(kernel, node, &budget);
}
