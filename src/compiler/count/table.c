/* The table of probes: places in the source, the names of variables, and the table's bytes. */
#include "base/file.h"
#include "compiler/count/count.h"
#include "compiler/count/steps.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

void hd_count_begin(HdProbeDraft *draft, HdArena *arena) {
    *draft = (HdProbeDraft){.arena = arena};
    hd_text_append(&draft->strings, "", 1);
    hd_install_root(&draft->root);
    hd_text_format(&draft->root, "/include/");
}

static uint32_t intern(HdProbeDraft *draft, const char *string) {
    HdText *strings = &draft->strings;
    size_t offset = 0;
    while (offset < strings->size && !hd_equal(strings->data + offset, string))
        offset += strlen(strings->data + offset) + 1;
    if (offset == strings->size) hd_text_append(strings, string, strlen(string) + 1);
    return (uint32_t)offset;
}

static const char *path_of(HdArena *arena, LLVMMetadataRef location) {
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    if (!file) return "";
    unsigned name_length, folder_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length),
               *folder = LLVMDIFileGetDirectory(file, &folder_length);
    if (!folder_length || (name_length && *name == '/')) return hd_arena_string(arena, name, name_length);
    return hd_arena_format(arena, "%.*s/%.*s", (int)folder_length, folder, (int)name_length, name);
}

static bool is_library(const HdProbeDraft *draft, const char *path) {
    return hd_starts_with(path, hd_text_string(&draft->root)) || hd_starts_with(path, "/usr/include/") ||
           hd_starts_with(path, "/usr/lib/");
}

void hd_count_visit(HdProbeDraft *draft, LLVMValueRef instruction) {
    const char *path = NULL;
    unsigned line = 0;
    for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction); location;
         location = LLVMDILocationGetInlinedAt(location)) {
        const char *here = path_of(draft->arena, location);
        bool own = !is_library(draft, here);
        if (own || !line) path = here, line = LLVMDILocationGetLine(location);
        if (own) break;
    }
    if (line) draft->place = (HdProbePlace){intern(draft, path), line};
}

/* The identifier that a mangled name ends with, as in _ZZ9transposePKfPfE4tile or _ZZ1kvE4tile_0. */
static const char *identifier_of(HdArena *arena, const char *symbol) {
    if (!hd_starts_with(symbol, "_Z")) return symbol;
    for (const char *digit = symbol + 2; *digit; digit++) {
        if (!isdigit(*digit)) continue;
        char *start;
        size_t length = strtoul(digit, &start, 10);
        if (!length || length > strlen(start)) continue;
        const char *rest = start + length;
        if (!rest[strspn(rest, "E_.0123456789")] && (digit[-1] == 'E' || digit[-1] == 'L' || *rest == 'E'))
            return hd_arena_string(arena, start, length);
    }
    return "";
}

void hd_count_name_variable(HdProbeDraft *draft, LLVMValueRef variable, HdProbe *probe) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    const char *name = LLVMIsDeclaration(variable) ? "" : identifier_of(draft->arena, hd_llvm_name(variable));
    unsigned rank = 0;
    for (LLVMTypeRef type = LLVMGlobalGetValueType(variable);
         *name && LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type)) {
        name = hd_arena_format(draft->arena, "%s[%llu]", name, (unsigned long long)LLVMGetArrayLength2(type));
        if (++rank < 2) continue;
        probe->row_bytes = (uint32_t)LLVMABISizeOfType(layout, type);
        probe->element_bytes = (uint32_t)LLVMABISizeOfType(layout, LLVMGetElementType(type));
    }
    probe->variable = intern(draft, name);
}

void hd_count_add_work(HdProbeDraft *draft, size_t first, HdWorkKind kind, uint32_t amount) {
    size_t index = first;
    while (index < draft->work.count &&
           memcmp(&draft->work.items[index].place, &draft->place, sizeof draft->place) != 0)
        index++;
    if (index == draft->work.count) HD_PUSH(draft->arena, &draft->work, (HdProbeWork){.place = draft->place});
    draft->work.items[index].amounts[kind] += amount;
}

HdBytes hd_count_finish(HdProbeDraft *draft, uint32_t registers) {
    HdBytes parts[] = {{draft->probes.items, draft->probes.count * sizeof(HdProbe)},
                       {draft->work.items, draft->work.count * sizeof(HdProbeWork)},
                       hd_text_bytes(&draft->strings)};
    size_t bytes = sizeof(HdProbeTable) + parts[0].size + parts[1].size + parts[2].size;
    HdProbeTable *table = hd_arena_alloc(draft->arena, bytes);
    *table = (HdProbeTable){(uint32_t)bytes, (uint32_t)draft->probes.count, (uint32_t)draft->work.count,
                            registers};
    char *next = (char *)(table + 1);
    for (size_t i = 0; i < HD_COUNT(parts); i++)
        if (parts[i].size) next = mempcpy(next, parts[i].data, parts[i].size);
    hd_text_free(&draft->strings);
    hd_text_free(&draft->root);
    return (HdBytes){table, bytes};
}

void hd_count_export(LLVMModuleRef module, HdBytes table) {
    LLVMValueRef bytes =
        LLVMConstStringInContext2(LLVMGetModuleContext(module), table.data, table.size, true);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(bytes), HD_PROBE_TABLE_SYMBOL);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, _Alignof(HdProbeTable));
}
