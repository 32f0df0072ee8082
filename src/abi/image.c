#include "abi/image.h"

#include "abi/image_format.h"

#include <assert.h>
#include <string.h>

/* Copies the fields that this reader knows of a row, which may be unaligned. */
#define READ_ROW(type, row, table, index) \
    type row; \
    read_row(table, index, &row, sizeof row)

static void read_row(HdImageTable table, uint32_t index, void *out, size_t size) {
    assert(index < table.count && size <= table.row_bytes);
    memcpy(out, table.rows + (size_t)index * table.row_bytes, size);
}

static bool fits(uint64_t offset, uint64_t size, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
}

static const char *string_at(const HdImage *image, uint32_t offset) {
    return (const char *)image->strings.data + offset;
}

static HdBytes part_of(HdBytes whole, uint64_t offset, uint64_t size) {
    return (HdBytes){(const char *)whole.data + offset, size};
}

size_t hd_image_size(const void *data) {
    HdStoredHeader header;
    if (strncmp(data, HD_IMAGE_MAGIC, sizeof header.magic) != 0) return 0;
    memcpy(&header, data, offsetof(HdStoredHeader, hash));
    return header.size;
}

static bool take_table(HdImageTable *table, HdBytes content, uint32_t row_bytes, size_t known_bytes) {
    if (row_bytes < known_bytes || content.size / row_bytes > INT32_MAX) return false;
    *table = (HdImageTable){content.data, (uint32_t)(content.size / row_bytes), row_bytes};
    return true;
}

static bool take_section(HdImage *image, HdStoredSection section) {
    if (!fits(section.offset, section.size, image->bytes.size)) return false;
    HdBytes content = part_of(image->bytes, section.offset, section.size);
#define TABLE(member, type) return take_table(&image->member, content, section.row_bytes, sizeof(type))
    switch (section.kind) {
    case HD_SECTION_STRINGS:
        image->strings = content;
        return content.size == 0 || ((const char *)content.data)[content.size - 1] == '\0';
    case HD_SECTION_DATA: image->data = content; return true;
    case HD_SECTION_SOURCE_IR: image->source_ir = content; return true;
    case HD_SECTION_PORTABLE_IR: image->portable_ir = content; return true;
    case HD_SECTION_KERNELS: TABLE(kernels, HdStoredKernel);
    case HD_SECTION_PARAMETERS: TABLE(parameters, HdImageParameter);
    case HD_SECTION_VARIABLES: TABLE(variables, HdStoredVariable);
    case HD_SECTION_RELOCATIONS: TABLE(relocations, HdStoredRelocation);
    case HD_SECTION_FUNCTIONS: TABLE(functions, uint32_t);
    case HD_SECTION_PTX: TABLE(ptx, HdStoredCode);
    case HD_SECTION_UNITS: TABLE(units, HdStoredCode);
    case HD_SECTION_CPU_CODE: TABLE(cpu_code, HdStoredCpuCode);
    default: return true;
    }
#undef TABLE
}

static bool kernel_is_sound(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredKernel, kernel, image->kernels, index);
    if (kernel.name >= image->strings.size || kernel.source_name >= image->strings.size) return false;
    if (!fits(kernel.first_parameter, kernel.parameter_count, image->parameters.count)) return false;
    for (uint32_t i = 0; i < kernel.parameter_count; i++) {
        READ_ROW(HdImageParameter, parameter, image->parameters, kernel.first_parameter + i);
        if (!fits(parameter.offset, parameter.size, kernel.argument_bytes)) return false;
    }
    return true;
}

static bool relocation_is_sound(const HdImage *image, uint32_t index, uint64_t variable_size) {
    READ_ROW(HdStoredRelocation, relocation, image->relocations, index);
    if (!fits(relocation.offset, sizeof(uint64_t), variable_size)) return false;
    if (relocation.kind == HD_RELOCATE_VARIABLE) return relocation.target < image->variables.count;
    return relocation.kind == HD_RELOCATE_FUNCTION && relocation.target < image->functions.count;
}

static bool variable_is_sound(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredVariable, variable, image->variables, index);
    bool sound = variable.name < image->strings.size && hd_is_power_of_two(variable.alignment) &&
                 (variable.space == HD_SPACE_GLOBAL || variable.space == HD_SPACE_CONSTANT) &&
                 variable.initial_size <= variable.size &&
                 fits(variable.initial_offset, variable.initial_size, image->data.size) &&
                 fits(variable.first_relocation, variable.relocation_count, image->relocations.count);
    for (uint32_t i = 0; sound && i < variable.relocation_count; i++)
        sound = relocation_is_sound(image, variable.first_relocation + i, variable.size);
    return sound;
}

static bool code_is_sound(const HdImage *image, HdImageTable table) {
    for (uint32_t i = 0; i < table.count; i++) {
        READ_ROW(HdStoredCode, code, table, i);
        if (image->data.size == 0 || !fits(code.offset, code.size, image->data.size - 1)) return false;
        if (((const char *)image->data.data)[code.offset + code.size] != '\0') return false;
    }
    return true;
}

static bool tables_are_sound(const HdImage *image) {
    for (uint32_t i = 0; i < image->kernels.count; i++)
        if (!kernel_is_sound(image, i)) return false;
    for (uint32_t i = 0; i < image->variables.count; i++)
        if (!variable_is_sound(image, i)) return false;
    for (uint32_t i = 0; i < image->functions.count; i++) {
        READ_ROW(uint32_t, name, image->functions, i);
        if (name >= image->strings.size) return false;
    }
    for (uint32_t i = 0; i < image->cpu_code.count; i++) {
        READ_ROW(HdStoredCpuCode, code, image->cpu_code, i);
        if (code.kernel >= image->kernels.count || code.isa >= image->strings.size ||
            !fits(code.offset, code.size, image->data.size))
            return false;
    }
    return code_is_sound(image, image->ptx) && code_is_sound(image, image->units);
}

const char *hd_image_open(HdBytes bytes, HdImage *out) {
    *out = (HdImage){0};
    HdStoredHeader header;
    if (bytes.size < sizeof header.magic || memcmp(bytes.data, HD_IMAGE_MAGIC, sizeof header.magic) != 0)
        return "it was not built by Heddle";
    if (bytes.size < sizeof header) return "it is cut short";
    memcpy(&header, bytes.data, sizeof header);
    if (header.version > HD_IMAGE_VERSION) return "it was built by a newer Heddle";
    if (header.size > bytes.size) return "it is cut short";
    if (!fits(sizeof header, (uint64_t)header.section_count * sizeof(HdStoredSection), header.size))
        return "its header is damaged";

    HdImage image = {
        .bytes = {bytes.data, header.size},
        .hash = header.hash,
        .llvm_major = header.llvm_major,
        .arch = header.arch,
        .relocatable = header.flags & HD_IMAGE_RELOCATABLE,
        .data = {bytes.data, 0},
    };
    HdImageTable sections = {(const char *)bytes.data + sizeof header, header.section_count,
                             sizeof(HdStoredSection)};
    for (uint32_t i = 0; i < sections.count; i++) {
        READ_ROW(HdStoredSection, section, sections, i);
        if (!take_section(&image, section)) return "its sections are damaged";
    }
    if (!tables_are_sound(&image)) return "its tables are damaged";
    *out = image;
    return NULL;
}

bool hd_image_is_intact(const HdImage *image) {
    HdBytes hashed = part_of(image->bytes, HD_IMAGE_HASHED_FROM, image->bytes.size - HD_IMAGE_HASHED_FROM);
    return hd_hash_equal(image->hash, hd_hash(hashed.data, hashed.size));
}

bool hd_image_next(HdBytes *rest, HdImage *out) {
    const char *at = rest->data, *end = at + rest->size;
    for (; (at = memmem(at, (size_t)(end - at), HD_IMAGE_MAGIC, strlen(HD_IMAGE_MAGIC))); at++) {
        if (hd_image_open((HdBytes){at, (size_t)(end - at)}, out) || !hd_image_is_intact(out)) continue;
        *rest = (HdBytes){at + out->bytes.size, (size_t)(end - at) - out->bytes.size};
        return true;
    }
    return false;
}

HdImageKernel hd_image_kernel(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredKernel, stored, image->kernels, index);
    return (HdImageKernel){
        .name = string_at(image, stored.name),
        .source_name = string_at(image, stored.source_name),
        .flags = stored.flags,
        .first_parameter = stored.first_parameter,
        .parameter_count = stored.parameter_count,
        .argument_bytes = stored.argument_bytes,
        .shared_bytes = stored.shared_bytes,
        .local_bytes = stored.local_bytes,
        .max_threads = stored.max_threads,
        .min_blocks = stored.min_blocks,
    };
}

HdImageParameter hd_image_parameter(const HdImage *image, const HdImageKernel *kernel, uint32_t index) {
    assert(index < kernel->parameter_count);
    READ_ROW(HdImageParameter, parameter, image->parameters, kernel->first_parameter + index);
    return parameter;
}

HdImageVariable hd_image_variable(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredVariable, stored, image->variables, index);
    return (HdImageVariable){
        .name = string_at(image, stored.name),
        .space = stored.space,
        .flags = stored.flags,
        .size = stored.size,
        .alignment = stored.alignment,
        .initial = part_of(image->data, stored.initial_offset, stored.initial_size),
        .first_relocation = stored.first_relocation,
        .relocation_count = stored.relocation_count,
    };
}

static const char *name_of_row(const HdImage *image, HdImageTable table, uint32_t index) {
    READ_ROW(uint32_t, name, table, index);
    return string_at(image, name);
}

const char *hd_image_function(const HdImage *image, uint32_t index) {
    return name_of_row(image, image->functions, index);
}

HdImagePtx hd_image_ptx(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredCode, code, image->ptx, index);
    return (HdImagePtx){code.arch, code.flags & HD_CODE_EXACT, part_of(image->data, code.offset, code.size)};
}

HdImageCpuCode hd_image_cpu_code(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredCpuCode, row, image->cpu_code, index);
    return (HdImageCpuCode){row.kernel, row.launch_version, string_at(image, row.isa),
                            part_of(image->data, row.offset, row.size)};
}

HdImageUnit hd_image_unit(const HdImage *image, uint32_t index) {
    READ_ROW(HdStoredCode, code, image->units, index);
    return (HdImageUnit){code.arch, code.flags, part_of(image->data, code.offset, code.size)};
}

static int find_row(const HdImage *image, HdImageTable table, const char *name) {
    for (uint32_t low = 0, high = table.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(name, name_of_row(image, table, middle));
        if (order == 0) return (int)middle;
        if (order < 0) high = middle;
        else low = middle + 1;
    }
    return HD_NOT_FOUND;
}

int hd_image_find_kernel(const HdImage *image, const char *name) {
    return find_row(image, image->kernels, name);
}

int hd_image_find_variable(const HdImage *image, const char *name) {
    return find_row(image, image->variables, name);
}

int hd_image_find_function(const HdImage *image, const char *name) {
    return find_row(image, image->functions, name);
}

HdImagePtx hd_image_ptx_for(const HdImage *image, uint32_t arch) {
    for (uint32_t i = image->ptx.count; i-- > 0;) {
        HdImagePtx ptx = hd_image_ptx(image, i);
        if (ptx.exact ? ptx.arch == arch : ptx.arch <= arch) return ptx;
    }
    return (HdImagePtx){0};
}

void hd_image_initialize_variable(const HdImage *image, uint32_t index, void *const *addresses) {
    HdImageVariable variable = hd_image_variable(image, index);
    char *memory = addresses[index];
    if (variable.initial.size) memcpy(memory, variable.initial.data, variable.initial.size);
    for (uint32_t i = 0; i < variable.relocation_count; i++) {
        READ_ROW(HdStoredRelocation, relocation, image->relocations, variable.first_relocation + i);
        uint64_t value;
        memcpy(&value, memory + relocation.offset, sizeof value);
        value += relocation.kind == HD_RELOCATE_FUNCTION ? hd_image_function_pointer(relocation.target)
                                                         : (uintptr_t)addresses[relocation.target];
        memcpy(memory + relocation.offset, &value, sizeof value);
    }
}
