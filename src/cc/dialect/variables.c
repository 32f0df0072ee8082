/* Declarations of variables that nvcc takes and clang does not. */
#include "cc/dialect/repairs.h"

/* What comes before a declaration. */
#define BOUNDARY "; { }"

/* The specifier in the declaration of a name, or a token that is not that specifier. */
static HdToken find_specifier(HdToken name, const char *specifier) {
    while (hd_token_exists(name) && !hd_token_is(name, BOUNDARY) && !hd_token_is(name, specifier))
        name.index--;
    return name;
}

static bool remove_specifier(HdToken name, const char *specifier) {
    HdToken token = find_specifier(name, specifier);
    return hd_token_is(token, specifier) && (hd_token_replace(token, ""), true);
}

/* The name of the next declarator, from a token of this one; or the `;` after the last. */
static HdToken next_declarator(HdToken token) {
    token = hd_token_seek(token, 1, ", ;");
    return hd_token_is(token, ",") ? hd_token_step(token, 1) : token;
}

static bool is_plain_declarator(HdToken name) {
    return hd_token_is_word(name) && hd_token_is(hd_token_seek(name, 1, ", ; ="), ", ;") &&
           !hd_token_is(hd_token_step(name, 1), "( {");
}

/* nvcc runs no constructor for a shared object. `__shared__ T a[8], b;` becomes a typedef of each type,
 * storage that constructs nothing, and a reference to it under the old name. The first declarator's
 * diagnostic does the whole declaration. */
bool hd_repair_shared_object(const HdFault *fault) {
    HdArena *arena = fault->dialect->arena;
    HdToken shared = find_specifier(fault->at, "__shared__"), name = fault->at;
    if (!hd_token_is(shared, "__shared__")) return false;
    for (; !hd_token_is(name, ";"); name = next_declarator(name))
        if (!is_plain_declarator(name)) return false;
    if (!hd_token_replace(shared, "typedef")) return true;
    remove_specifier(fault->at, "static");
    remove_specifier(fault->at, "__device__");
    for (HdToken each = fault->at; each.index < name.index; each = next_declarator(each)) {
        hd_token_insert_before(each, "__heddle_type_");
        hd_token_insert_before(name,
                               hd_arena_format(arena, "; __heddle_shared_object(%s)", hd_token_text(each)));
    }
    return true;
}

/* With a size of its own it is not the dynamic memory, and nvcc takes it for a definition. */
bool hd_repair_extern_shared(const HdFault *fault) {
    HdToken last = hd_token_seek(fault->at, 1, ";");
    return remove_specifier(hd_token_step(last, -1), "extern");
}

bool hd_repair_device_shared(const HdFault *fault) {
    HdToken last = hd_token_seek(fault->at, 1, ";");
    return hd_token_is(find_specifier(hd_token_step(last, -1), "__shared__"), "__shared__") &&
           remove_specifier(hd_token_step(last, -1), "__device__");
}

/* `__shared__ alignas(16) float a[4]`. C's spelling may stand anywhere among the specifiers. */
bool hd_repair_late_alignas(const HdFault *fault) {
    return hd_token_is(fault->at, "alignas") && (hd_token_replace(fault->at, "_Alignas"), true);
}

/* `case 0: int x = f(); ... case 1:`. A jump may pass a declaration and an assignment: `int x; x = f();`. */
bool hd_repair_bypassed_initializer(const HdFault *fault) {
    HdToken name;
    if (!hd_fault_note(fault, "jump bypasses variable initialization", &name)) return false;
    HdToken before = hd_token_step(name, -1), equals = hd_token_step(name, 1);
    HdToken start = hd_token_step(hd_token_seek(name, -1, BOUNDARY " :"), 1);
    HdToken end = hd_token_seek(equals, 1, ", ;");
    bool is_pointer = hd_token_is(hd_token_seek(start, 1, "* ="), "*");
    if (!hd_token_is(equals, "=") || hd_token_is(before, "&") || hd_token_is(start, "auto") ||
        (is_pointer && hd_token_is(end, ",")))
        return false;
    HdArena *arena = fault->dialect->arena;
    if (hd_token_is(before, "const")) hd_token_replace(before, "");
    else if (hd_token_is(start, "const") && !is_pointer) hd_token_replace(start, "");
    hd_token_insert_before(equals, hd_arena_format(arena, "; %s ", hd_token_text(name)));
    if (hd_token_is(end, ","))
        hd_token_replace(end, hd_arena_format(arena, "; decltype(%s) ", hd_token_text(name)));
    return true;
}

/* `const int warpSize = 32;` says nothing new, so it can go under another name. */
bool hd_repair_own_warp_size(const HdFault *fault) {
    return hd_token_is(fault->at, "warpSize") && hd_token_is(hd_token_step(fault->at, 2), "32") &&
           (hd_token_insert_before(fault->at, "__attribute__((unused)) __heddle_own_"), true);
}

static bool holds_only_zeros(HdToken open, HdToken close) {
    while (++open.index < close.index)
        if (!hd_token_is(open, "{ } , 0 0. 0.0 0.f 0.0f 0u 0U 0l 0L false NULL nullptr '\\0'")) return false;
    return true;
}

/* `T a[n] = {...}` becomes `T a[n], *unused = (fill a, nullptr)`, which suits any place in a declaration. */
bool hd_repair_variable_array(const HdFault *fault) {
    HdToken open = hd_token_seek(fault->at, 1, "{ ; ,"), close = hd_token_partner(open);
    HdToken equals = hd_token_step(open, -1),
            name = hd_token_is(equals, "=") ? hd_token_step(equals, -1) : equals;
    while (hd_token_is(name, "]")) name = hd_token_step(hd_token_partner(name), -1);
    if (!hd_token_is(open, "{") || !hd_token_exists(close) || !hd_token_is_word(name)) return false;
    if (hd_token_is(equals, "=")) hd_token_replace(equals, "");
    hd_token_insert_before(open, hd_arena_format(fault->dialect->arena, ", __heddle_%s_array(%s, ",
                                                 holds_only_zeros(open, close) ? "zeroed" : "filled",
                                                 hd_token_text(name)));
    hd_token_insert_after(close, ")");
    return true;
}
