/* Matches instructions with the table of forms. */
#include "compiler/ptx/opcodes.h"

#include "compiler/ptx/instructions.h"

#include <string.h>

#define AS_FORM(opcodes, types, modifiers, operands, kind, function) \
    {opcodes, types, modifiers, operands, HD_PTX_##kind, hd_ptx_lift_##function},
const HdPtxForm hd_ptx_forms[] = {HD_PTX_FORMS(AS_FORM)};
const size_t hd_ptx_form_count = HD_COUNT(hd_ptx_forms);

#define AS_PAIR(first, words) {first, words},
static const struct {
    const char *why, *words;
} refusals[] = {HD_PTX_REFUSALS(AS_PAIR)};
static const struct {
    const char *opcodes, *words;
} newer_forms[] = {HD_PTX_NEWER_FORMS(AS_PAIR)};

const char *hd_ptx_next_item(const char *list) {
    list += strcspn(list, " ");
    return list + (*list == ' ');
}

static bool types_fit(const char *group, const HdPtxStatement *instruction) {
    HD_EACH (type, &instruction->types) {
        if (hd_ptx_find_word(group, hd_ptx_types[*type].name) < 0) return false;
        group = hd_ptx_next_item(group);
    }
    return !*group;
}

/* Each group takes the first modifier of its own that is still free, and none may be left over. */
static bool modifiers_fit(const char *group, const HdStrings *modifiers) {
    uint32_t untaken = (1u << modifiers->count) - 1;
    for (; *group; group = hd_ptx_next_item(group)) {
        size_t i = 0;
        while (i < modifiers->count &&
               (!(untaken >> i & 1) || hd_ptx_find_word(group, modifiers->items[i]) < 0))
            i++;
        if (i == modifiers->count && group[strcspn(group, " ") - 1] != '?') return false;
        untaken &= ~(1u << i);
    }
    return !untaken;
}

const HdPtxForm *hd_ptx_find_form(const HdPtxStatement *instruction) {
    for (const HdPtxForm *form = hd_ptx_forms; form < hd_ptx_forms + hd_ptx_form_count; form++)
        if (hd_ptx_find_word(form->opcodes, instruction->opcode) >= 0 &&
            types_fit(form->types, instruction) && modifiers_fit(form->modifiers, &instruction->modifiers))
            return form;
    return NULL;
}

static bool in_groups(const char *group, const char *word) {
    for (; *group; group = hd_ptx_next_item(group))
        if (hd_ptx_find_word(group, word) >= 0) return true;
    return false;
}

/* Whether the opcode has a form; with `word`, one that takes it. */
static bool is_known(const char *opcode, const char *word) {
    for (const HdPtxForm *form = hd_ptx_forms; form < hd_ptx_forms + hd_ptx_form_count; form++)
        if (hd_ptx_find_word(form->opcodes, opcode) >= 0 &&
            (!word || in_groups(form->types, word) || in_groups(form->modifiers, word)))
            return true;
    return false;
}

/* Why a word rules an instruction out, or NULL. */
static const char *refusal_of(const char *opcode, const char *word) {
    for (size_t i = 0; i < HD_COUNT(refusals); i++)
        if (hd_ptx_find_word(refusals[i].words, word) >= 0) return refusals[i].why;
    for (size_t i = 0; i < HD_COUNT(newer_forms); i++)
        if (hd_ptx_find_word(newer_forms[i].opcodes, opcode) >= 0 &&
            hd_ptx_find_word(newer_forms[i].words, word) >= 0)
            return refusals[0].why;
    return NULL;
}

void hd_ptx_explain_missing_form(HdPtxSource *source, HdPtxToken opcode, const HdPtxToken *words,
                                 unsigned count) {
    const char *spelling = opcode.text, *why = refusal_of(opcode.text, opcode.text);
    for (unsigned i = 0; i < count; i++) {
        spelling = hd_arena_format(source->arena, "%s.%s", spelling, words[i].text);
        if (!why) why = refusal_of(opcode.text, words[i].text);
    }
    if (why) hd_ptx_unsupported(source, opcode.at, "'%s' %s", spelling, why);
    if (!is_known(opcode.text, NULL))
        hd_ptx_malformed(source, opcode.at, "unknown instruction '%s'", opcode.text);
    for (unsigned i = 0; i < count; i++)
        if (!is_known(opcode.text, words[i].text))
            hd_ptx_malformed(source, words[i].at, "'%s' takes no '.%s'", opcode.text, words[i].text);
    hd_ptx_malformed(source, opcode.at,
                     "'%s' is not a form of '%s': a type or modifier is missing or does not fit", spelling,
                     opcode.text);
}
