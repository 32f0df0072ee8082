/* An image reads back as it was written, and no damage makes its reader leave it. */
#include "abi/image.h"
#include "abi/image_writer.h"
#include "check.h"

#include <stdlib.h>

static HdBytes bytes_of(const char *text) { return (HdBytes){text, strlen(text)}; }

/* The kernel's row is one from the future, with a field more. */
static void add_kernel(HdImageWriter *writer, const char *name) {
    struct {
        HdStoredKernel known;
        uint32_t unknown;
    } row = {{.parameter_count = 2, .argument_bytes = 16, .shared_bytes = 100}, 7};
    row.known.name = row.known.source_name = hd_image_add_string(writer, name);
    row.known.first_parameter = hd_image_row_count(writer, HD_SECTION_PARAMETERS);
    HdImageParameter parameters[] = {{0, 1}, {8, 8}};
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_PARAMETERS, parameters[0]);
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_PARAMETERS, parameters[1]);
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_KERNELS, row);
}

/* {(char *)&table + 4, function, 0} */
static void add_variable(HdImageWriter *writer) {
    HdStoredRelocation relocations[] = {{0, HD_RELOCATE_VARIABLE, 0}, {8, HD_RELOCATE_FUNCTION, 0}};
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_RELOCATIONS, relocations[0]);
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_RELOCATIONS, relocations[1]);
    HdStoredVariable row = {.name = hd_image_add_string(writer, "table"),
                            .space = HD_SPACE_GLOBAL,
                            .alignment = 8,
                            .size = 24,
                            .initial_offset = hd_image_add_data(writer, bytes_of("\4")),
                            .initial_size = 1,
                            .relocation_count = 2};
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_VARIABLES, row);
    uint32_t function = hd_image_add_string(writer, "function");
    HD_IMAGE_ADD_ROW(writer, HD_SECTION_FUNCTIONS, function);
}

static HdText build(void) {
    HdImageWriter writer = {.header = {.arch = 80, .llvm_major = 19}};
    add_kernel(&writer, "alpha");
    add_kernel(&writer, "beta");
    add_kernel(&writer, "gamma");
    add_variable(&writer);
    hd_text_format(&writer.sections[HD_SECTION_PORTABLE_IR], "bitcode");
    hd_image_add_code(&writer, HD_SECTION_PTX, 60, 0, bytes_of("sixty"));
    hd_image_add_code(&writer, HD_SECTION_PTX, 80, 0, bytes_of("eighty"));
    hd_image_add_code(&writer, HD_SECTION_PTX, 90, HD_CODE_EXACT, bytes_of("ninety alone"));
    HdText text = {0};
    hd_image_finish(&writer, &text);
    return text;
}

static void test_content(const HdText *text) {
    HdImage image;
    if (!CHECK(hd_image_open(hd_text_bytes(text), &image) == NULL)) return;
    CHECK(hd_image_is_intact(&image));
    CHECK_EQUAL(hd_image_size(text->data), text->size);
    CHECK_EQUAL(hd_image_size(".version 8.0"), 0);
    CHECK_EQUAL(image.portable_ir.size, strlen("bitcode"));
    CHECK_EQUAL(hd_image_find_kernel(&image, "alpha"), 0);
    CHECK_EQUAL(hd_image_find_kernel(&image, "delta"), HD_NOT_FOUND);
    HdImageKernel kernel = hd_image_kernel(&image, hd_image_find_kernel(&image, "gamma"));
    CHECK_STRING(kernel.name, "gamma");
    CHECK_EQUAL(kernel.shared_bytes, 100);
    CHECK_EQUAL(hd_image_parameter(&image, &kernel, 1).offset, 8);

    CHECK(hd_image_ptx_for(&image, 52).text.data == NULL);
    CHECK_STRING(hd_image_ptx_for(&image, 75).text.data, "sixty");
    CHECK_STRING(hd_image_ptx_for(&image, 90).text.data, "ninety alone");
    CHECK_STRING(hd_image_ptx_for(&image, 100).text.data, "eighty");

    uint64_t table[3] = {0};
    hd_image_initialize_variable(&image, hd_image_find_variable(&image, "table"), (void *[]){table});
    CHECK_EQUAL(table[0], (char *)table + 4);
    CHECK_EQUAL(table[1], hd_image_function_pointer(hd_image_find_function(&image, "function")));
    CHECK_EQUAL(table[2], 0);
}

static void check_inside(const HdImage *image, const void *data, size_t size) {
    const char *start = image->bytes.data, *at = data;
    CHECK(at >= start && at + size <= start + image->bytes.size);
}

static void check_string_inside(const HdImage *image, const char *string) {
    check_inside(image, string, strlen(string) + 1);
}

static void read_everything(const HdImage *image) {
    for (uint32_t i = 0; i < image->kernels.count; i++) {
        HdImageKernel kernel = hd_image_kernel(image, i);
        check_string_inside(image, kernel.name);
        check_string_inside(image, kernel.source_name);
        for (uint32_t j = 0; j < kernel.parameter_count; j++)
            CHECK(hd_image_parameter(image, &kernel, j).offset <= kernel.argument_bytes);
    }
    for (uint32_t i = 0; i < image->variables.count; i++) {
        HdImageVariable variable = hd_image_variable(image, i);
        check_string_inside(image, variable.name);
        check_inside(image, variable.initial.data, variable.initial.size);
        if (image->variables.count > 1 || variable.size > 1 << 16) continue;
        void *memory = calloc(variable.size, 1);
        hd_image_initialize_variable(image, i, &memory);
        free(memory);
    }
    for (uint32_t i = 0; i < image->functions.count; i++)
        check_string_inside(image, hd_image_function(image, i));
    for (uint32_t i = 0; i < image->ptx.count; i++)
        check_string_inside(image, hd_image_ptx(image, i).text.data);
}

/* Each copy is unaligned, and ends where its allocation does. */
static void test_damage(const HdText *text) {
    HdImage image;
    for (size_t at = 0; at < text->size; at++) {
        char *cut = malloc(at + 1), *whole = malloc(text->size + 1);
        memcpy(cut + 1, text->data, at);
        CHECK(hd_image_open((HdBytes){cut + 1, at}, &image) != NULL);
        for (unsigned bit = 0; bit < 8; bit++) {
            memcpy(whole + 1, text->data, text->size);
            whole[1 + at] ^= 1 << bit;
            if (hd_image_open((HdBytes){whole + 1, text->size}, &image)) continue;
            CHECK(!hd_image_is_intact(&image));
            read_everything(&image);
        }
        free(cut);
        free(whole);
    }
    text->data[offsetof(HdStoredHeader, version)]++;
    CHECK_STRING(hd_image_open(hd_text_bytes(text), &image), "it was built by a newer Heddle");
}

int main(void) {
    HdText text = build();
    test_content(&text);
    test_damage(&text);
    hd_text_free(&text);
    return check_finish();
}
