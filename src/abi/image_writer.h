/* Builds an image. Rows are added in the order of their tables, which for named ones is that of strcmp. */
#pragma once

#include "abi/image.h"
#include "abi/image_format.h"
#include "base/text.h"

/* Zero is an empty image. Set the header's `flags`, `llvm_major` and `arch`; the rest is filled in. */
typedef struct {
    HdStoredHeader header;
    HdText sections[HD_SECTION_LIMIT];
    uint32_t row_bytes[HD_SECTION_LIMIT];
} HdImageWriter;

/* A writer that holds all that it knows of an image, to add to. */
HdImageWriter hd_image_reopen(const HdImage *image);

#define HD_IMAGE_ADD_ROW(writer, table, row) hd_image_add_row(writer, table, &(row), sizeof(row))

void hd_image_add_row(HdImageWriter *writer, HdSectionKind table, const void *row, uint32_t bytes);
uint32_t hd_image_row_count(const HdImageWriter *writer, HdSectionKind table);
/* Both return the offset that a row stores. A NUL follows the data. */
uint32_t hd_image_add_string(HdImageWriter *writer, const char *string);
uint64_t hd_image_add_data(HdImageWriter *writer, HdBytes data);
void hd_image_add_code(HdImageWriter *writer, HdSectionKind table, uint32_t arch, uint32_t flags,
                       HdBytes code);

/* Writes the image to `out`, which must be empty, and frees the writer. `out->failed` tells of a failure. */
void hd_image_finish(HdImageWriter *writer, HdText *out);
