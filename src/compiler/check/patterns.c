/* What an access is for shows in what depends on it. A slice is all that a value is computed from, back to
 * the loads and atomics that brought it from memory which other threads can see. */
#include "compiler/check/steps.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_MERGED_POINTERS = 64, ATOMIC_EXPECTED = 6 };

static LLVMValueRef without_offsets(LLVMValueRef pointer) {
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer)  ? LLVMGetConstOpcode(pointer)
                            : LLVMIsAInstruction(pointer) ? LLVMGetInstructionOpcode(pointer)
                                                          : LLVMRet;
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast) return pointer;
        /* A shared variable is a constant offset into the block's memory. */
        bool is_shared_variable = hd_llvm_intrinsic_of(LLVMGetOperand(pointer, 0)) == HD_INTRINSIC_SHARED &&
                                  opcode == LLVMGetElementPtr &&
                                  LLVMIsAConstantInt(LLVMGetOperand(pointer, 1));
        if (is_shared_variable) return pointer;
    }
}

LLVMValueRef hd_check_base(LLVMValueRef pointer) {
    LLVMValueRef seen[MOST_MERGED_POINTERS] = {without_offsets(pointer)}, only = NULL;
    for (size_t next = 0, count = 1; next < count; next++) {
        LLVMValueRef value = seen[next];
        if (!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value)) {
            if (only) return seen[0];
            only = value;
            continue;
        }
        for (int i = LLVMIsASelectInst(value) != NULL; i < LLVMGetNumOperands(value); i++) {
            LLVMValueRef source = without_offsets(LLVMGetOperand(value, i));
            size_t at = 0;
            while (at < count && seen[at] != source) at++;
            if (at == MOST_MERGED_POINTERS) return seen[0];
            if (at == count) seen[count++] = source;
        }
    }
    return only ? only : seen[0];
}

static LLVMValueRef local_behind(LLVMValueRef pointer) { return LLVMIsAAllocaInst(hd_check_base(pointer)); }

void hd_check_open_function(HdChecks *checks, LLVMValueRef function) {
    checks->order = hd_order_blocks(checks->arena, function);
    checks->traits = checks->stores = checks->shadows = checks->computed = checks->loop_numbers =
        (HdMap){.arena = checks->arena};
    checks->replacements.count = 0;
    checks->frame = NULL;
    HD_EACH_IN_ORDER(store, checks) {
        LLVMValueRef local = LLVMIsAStoreInst(store) ? local_behind(LLVMGetOperand(store, 1)) : NULL;
        if (!local) continue;
        HdValues *stored = hd_map_get(&checks->stores, local);
        if (!stored) hd_map_put(&checks->stores, local, stored = HD_NEW(checks->arena, HdValues));
        HD_PUSH(checks->arena, stored, LLVMGetOperand(store, 0));
    }
}

typedef struct {
    HdMap has;
    HdValues members;
} Slice;

static void add_member(HdChecks *checks, Slice *slice, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || hd_map_get(&slice->has, value)) return;
    hd_map_put(&slice->has, value, value);
    HD_PUSH(checks->arena, &slice->members, value);
}

static void extend(HdChecks *checks, Slice *slice, LLVMValueRef value) {
    size_t next = slice->members.count;
    slice->has.arena = checks->arena;
    add_member(checks, slice, value);
    while (next < slice->members.count) {
        LLVMValueRef member = slice->members.items[next++];
        if (LLVMIsAAllocaInst(member)) {
            const HdValues *stored = hd_map_get(&checks->stores, member);
            for (size_t i = 0; stored && i < stored->count; i++) add_member(checks, slice, stored->items[i]);
        } else if (LLVMIsALoadInst(member)) {
            LLVMValueRef local = local_behind(LLVMGetOperand(member, 0));
            if (local) add_member(checks, slice, local);
        } else if (hd_llvm_intrinsic_of(member) != HD_INTRINSIC_ATOMIC) {
            for (int i = 0; i < LLVMGetNumOperands(member); i++)
                add_member(checks, slice, LLVMGetOperand(member, i));
        }
    }
}

static LLVMValueRef condition_of(LLVMValueRef instruction) {
    bool chooses =
        LLVMIsASwitchInst(instruction) || (LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction));
    return chooses ? LLVMGetOperand(instruction, 0) : NULL;
}

static bool loop_has(const HdChecks *checks, const HdOrderedBlock *header, LLVMValueRef value) {
    return LLVMIsAInstruction(value) &&
           hd_order_loop_has(&checks->order, header, LLVMGetInstructionParent(value));
}

static bool leaves_loop(const HdChecks *checks, const HdOrderedBlock *header, LLVMValueRef branch) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (!hd_order_loop_has(&checks->order, header, LLVMGetSuccessor(branch, i))) return true;
    return false;
}

static Slice slice_of_loop(HdChecks *checks, const HdOrderedBlock *header, bool exits_only) {
    Slice slice = {0};
    for (unsigned i = 0; i < header->loop_size; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(checks->order.blocks[header->position + i]->block);
        if (condition_of(branch) && (!exits_only || leaves_loop(checks, header, branch)))
            extend(checks, &slice, condition_of(branch));
    }
    return slice;
}

static bool is_invariant(HdChecks *checks, const HdOrderedBlock *header, LLVMValueRef value) {
    if (!loop_has(checks, header, value)) return true;
    if (LLVMIsAPHINode(value)) return false;
    if (LLVMIsALoadInst(value)) {
        const HdValues *stored = hd_map_get(&checks->stores, LLVMGetOperand(value, 0));
        return stored && stored->count <= 2; /* a variable that was not made a value: unset, then set once */
    }
    if (LLVMIsACallInst(value)) return hd_llvm_intrinsic_of(value) == HD_INTRINSIC_SREG;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_invariant(checks, header, LLVMGetOperand(value, i))) return false;
    return true;
}

/* The load of a loop that can end only when another thread changes one place in memory, or NULL. */
static LLVMValueRef awaited_load(HdChecks *checks, const HdOrderedBlock *header) {
    Slice slice = slice_of_loop(checks, header, true);
    LLVMValueRef found = NULL;
    HD_EACH (member, &slice.members) {
        if (!loop_has(checks, header, *member)) continue;
        if (LLVMIsAPHINode(*member) && LLVMGetInstructionParent(*member) == header->block) return NULL;
        if (!LLVMIsALoadInst(*member)) continue;
        LLVMValueRef address = LLVMGetOperand(*member, 0);
        if (local_behind(address) || !is_invariant(checks, header, address)) return NULL;
        found = *member;
    }
    return found;
}

void hd_check_expose_waits(HdChecks *checks) {
    for (unsigned i = 0; i < checks->order.count; i++) {
        const HdOrderedBlock *header = checks->order.blocks[i];
        LLVMValueRef load = header->loop_size ? awaited_load(checks, header) : NULL;
        if (!load) continue;
        LLVMValueRef no_time = LLVMConstNull(checks->i32);
        LLVMPositionBuilderBefore(checks->builder, load);
        hd_llvm_call_intrinsic(checks->builder, HD_INTRINSIC_SLEEP, &no_time);
    }
}

HdTrait hd_check_traits(const HdChecks *checks, LLVMValueRef instruction) {
    return (HdTrait)(uintptr_t)hd_map_get(&checks->traits, instruction);
}

static void add_trait(HdChecks *checks, LLVMValueRef instruction, HdTrait trait) {
    hd_map_put(&checks->traits, instruction,
               (void *)(uintptr_t)(hd_check_traits(checks, instruction) | trait));
}

/* A wide access of PTX has become several loads at one place in the source, which share their purpose. */
static void add_trait_to_slice(HdChecks *checks, const Slice *slice, HdTrait trait) {
    HD_EACH (member, &slice->members) {
        add_trait(checks, *member, trait);
        if (!LLVMIsALoadInst(*member) || !LLVMGetVolatile(*member)) continue;
        HD_EACH_INSTRUCTION (other, LLVMGetInstructionParent(*member))
            if (LLVMInstructionGetDebugLoc(other) == LLVMInstructionGetDebugLoc(*member))
                add_trait(checks, other, trait);
    }
}

static const HdOrderedBlock *loop_of_poll(const HdChecks *checks, LLVMValueRef poll) {
    return hd_map_get(&checks->order.by_block, LLVMGetInstructionParent(poll));
}

static bool tests_equality(LLVMValueRef instruction) {
    if (!LLVMIsAICmpInst(instruction)) return false;
    return LLVMGetICmpPredicate(instruction) == LLVMIntEQ || LLVMGetICmpPredicate(instruction) == LLVMIntNE;
}

static bool is_swap(LLVMValueRef instruction) {
    return hd_llvm_intrinsic_of(instruction) == HD_INTRINSIC_ATOMIC &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)) == HD_ATOMIC_CAS;
}

const HdOrderedBlock *hd_check_innermost_loop(const HdChecks *checks, LLVMValueRef instruction) {
    const HdOrderedBlock *node = hd_map_get(&checks->order.by_block, LLVMGetInstructionParent(instruction));
    for (unsigned position = node->position + 1; position-- > 0;)
        if (loop_has(checks, checks->order.blocks[position], instruction))
            return checks->order.blocks[position];
    return NULL;
}

/* In the function itself, whatever was inlined there. */
static unsigned line_of(LLVMValueRef instruction) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    while (location && LLVMDILocationGetInlinedAt(location)) location = LLVMDILocationGetInlinedAt(location);
    return location ? LLVMDILocationGetLine(location) : 0;
}

/* Code that returns from inside a loop is not in that loop, but lies on its lines. */
static void find_loops(HdChecks *checks) {
    unsigned loops_end = 0, last_line = 0;
    HD_EACH_IN_ORDER(instruction, checks) {
        loops_end = HD_MAX(loops_end, position + checks->order.blocks[position]->loop_size);
        if (position >= loops_end) continue;
        last_line = HD_MAX(last_line, line_of(instruction));
        if (LLVMIsACallInst(instruction)) add_trait(checks, instruction, HD_IN_LOOP);
    }
    HD_EACH_IN_ORDER(instruction, checks)
    if (line_of(instruction) > last_line) add_trait(checks, instruction, HD_PAST_LOOPS);
}

void hd_check_find_traits(HdChecks *checks) {
    Slice deciding = {0}, compared = {0}, guessed = {0};
    find_loops(checks);
    HD_EACH_IN_ORDER(instruction, checks) {
        if (condition_of(instruction)) extend(checks, &deciding, condition_of(instruction));
        if (tests_equality(instruction)) extend(checks, &compared, instruction);
        if (is_swap(instruction)) extend(checks, &guessed, LLVMGetOperand(instruction, ATOMIC_EXPECTED));
        if (hd_llvm_intrinsic_of(instruction) != HD_INTRINSIC_POLL) continue;
        Slice polled = slice_of_loop(checks, loop_of_poll(checks, instruction), false);
        add_trait_to_slice(checks, &polled, HD_POLLED);
    }
    add_trait_to_slice(checks, &deciding, HD_DECIDES);
    add_trait_to_slice(checks, &compared, HD_COMPARED);
    add_trait_to_slice(checks, &guessed, HD_GUESSED);
}

HdValues hd_check_loop_state(HdChecks *checks, LLVMValueRef poll) {
    const HdOrderedBlock *header = loop_of_poll(checks, poll);
    Slice slice = slice_of_loop(checks, header, false);
    HdValues phis = {0};
    HD_EACH (member, &slice.members)
        if (LLVMIsAPHINode(*member) && LLVMGetInstructionParent(*member) == header->block)
            HD_PUSH(checks->arena, &phis, *member);
    return phis;
}

LLVMValueRef hd_check_awaited(HdChecks *checks, LLVMValueRef poll) {
    const HdOrderedBlock *header = loop_of_poll(checks, poll);
    Slice slice = slice_of_loop(checks, header, false);
    HD_EACH (member, &slice.members) {
        bool reads = LLVMIsALoadInst(*member) ? !local_behind(LLVMGetOperand(*member, 0))
                                              : hd_llvm_intrinsic_of(*member) == HD_INTRINSIC_ATOMIC;
        if (reads && loop_has(checks, header, *member)) return *member;
    }
    return LLVMGetBasicBlockTerminator(header->block);
}

bool hd_check_is_needed(LLVMValueRef value) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if ((!LLVMIsACastInst(user) && !hd_llvm_is(user, LLVMMul)) || hd_check_is_needed(user)) return true;
    }
    return false;
}
