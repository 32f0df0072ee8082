/* Reads the template and constraints of an asm call back into PTX text.
 *
 * Clang has turned %0 into $0, %% into %, $ into $$ and %= into ${:uid}. It takes the register %p1 for
 * operand 1 with a modifier, ${1:p}; PTX has no such modifiers, so that becomes the register again. */
#include "compiler/ptx/asm.h"

#include <stdlib.h>
#include <string.h>

/* constraints = constraint ("," constraint)*, each "~{clobber}" or "="? ("&" | "*")* (letter+ | number) */
static void read_constraints(HdArena *arena, HdPtxAsm *statement) {
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(statement->call), &length);
    unsigned arguments = 0;
    for (const char *at = hd_arena_string(arena, text, length); *at;
         at += strcspn(at, ","), at += *at == ',') {
        if (strchr("~!", *at)) continue;
        size_t marks = strspn(at, "=&*%");
        bool is_tied = at[marks] >= '0' && at[marks] <= '9';
        HdPtxAsmOperand operand = {.letter = is_tied ? '\0' : at[marks],
                                   .tied_to = strtoul(at + marks, NULL, 10),
                                   .is_result = *at == '=' && !memchr(at, '*', marks)};
        if (!operand.is_result) operand.argument = LLVMGetOperand(statement->call, arguments++);
        HD_PUSH(arena, &statement->operands, operand);
    }
}

static void spell_operand(HdText *text, const HdPtxAsm *statement, unsigned number) {
    const HdPtxAsmOperand *operand =
        number < statement->operands.count ? &statement->operands.items[number] : NULL;
    LLVMValueRef constant = operand && strchr("ni", operand->letter) && operand->letter
                                ? LLVMIsAConstantInt(operand->argument)
                                : NULL;
    if (constant && LLVMGetIntTypeWidth(LLVMTypeOf(constant)) == 1)
        hd_text_format(text, "%d", !LLVMIsNull(constant));
    else if (constant) hd_text_format(text, "%lld", LLVMConstIntGetSExtValue(constant));
    else hd_text_format(text, operand && operand->letter == 'm' ? "[%%%u]" : "%%%u", number);
}

/* Spells what follows a '$', and returns its end. */
static const char *spell_escape(HdText *text, const HdPtxAsm *statement, const char *at) {
    if (hd_starts_with(at, "{:uid}")) {
        hd_text_format(text, "0"); /* a label is local to its statement anyway */
        return at + strlen("{:uid}");
    }
    bool braced = *at == '{';
    char *end;
    unsigned number =
        at[braced] >= '0' && at[braced] <= '9' ? strtoul(at + braced, &end, 10) : (end = NULL, 0);
    if (!end) {
        hd_text_format(text, "$");
        return at + (*at == '$');
    }
    if (braced && end[0] == ':' && end[1]) hd_text_format(text, "%%%c%u", end[1], number);
    else spell_operand(text, statement, number);
    if (!braced) return end;
    end += strcspn(end, "}");
    return end + (*end == '}');
}

HdPtxAsm *hd_ptx_read_asm(HdArena *arena, LLVMValueRef instruction) {
    HdBytes template = hd_llvm_asm_text(instruction);
    if (!template.data) return NULL;
    HdPtxAsm *statement = HD_NEW(arena, HdPtxAsm);
    statement->call = instruction;
    read_constraints(arena, statement);
    HdText text = {0};
    for (const char *at = hd_arena_string(arena, template.data, template.size); *at;) {
        size_t plain = strcspn(at, "$");
        hd_text_append(&text, at, plain);
        at = at[plain] ? spell_escape(&text, statement, at + plain + 1) : at + plain;
    }
    statement->source = (HdPtxSource){.arena = arena,
                                      .name = "<inline asm>",
                                      .text = hd_arena_string(arena, hd_text_string(&text), text.size)};
    if (text.failed || text.size > HD_PTX_MAX_TEXT_BYTES)
        hd_ptx_malformed(&statement->source, statement->source.text, "PTX text has at most %d bytes",
                         HD_PTX_MAX_TEXT_BYTES);
    hd_text_free(&text);
    return statement;
}
