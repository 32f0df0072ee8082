#include "abi/image_writer.h"

#include <string.h>

HdImageWriter hd_image_reopen(const HdImage *image) {
    const char *bytes = image->bytes.data;
    HdImageWriter writer = {0};
    memcpy(&writer.header, bytes, sizeof writer.header);
    for (uint32_t i = 0; i < writer.header.section_count; i++) {
        HdStoredSection section;
        memcpy(&section, bytes + sizeof writer.header + i * sizeof section, sizeof section);
        if (section.kind >= HD_SECTION_LIMIT) continue;
        writer.row_bytes[section.kind] = section.row_bytes;
        hd_text_append(&writer.sections[section.kind], bytes + section.offset, section.size);
    }
    return writer;
}

void hd_image_add_row(HdImageWriter *writer, HdSectionKind table, const void *row, uint32_t bytes) {
    writer->row_bytes[table] = bytes;
    hd_text_append(&writer->sections[table], row, bytes);
}

uint32_t hd_image_row_count(const HdImageWriter *writer, HdSectionKind table) {
    return writer->row_bytes[table] ? writer->sections[table].size / writer->row_bytes[table] : 0;
}

static uint64_t append_with_nul(HdText *section, HdBytes bytes) {
    uint64_t offset = section->size;
    hd_text_append(section, bytes.data, bytes.size);
    hd_text_append(section, "", 1);
    return offset;
}

uint32_t hd_image_add_string(HdImageWriter *writer, const char *string) {
    return append_with_nul(&writer->sections[HD_SECTION_STRINGS], (HdBytes){string, strlen(string)});
}

uint64_t hd_image_add_data(HdImageWriter *writer, HdBytes data) {
    return append_with_nul(&writer->sections[HD_SECTION_DATA], data);
}

void hd_image_add_code(HdImageWriter *writer, HdSectionKind table, uint32_t arch, uint32_t flags,
                       HdBytes code) {
    HdStoredCode row = {arch, flags, hd_image_add_data(writer, code), code.size};
    HD_IMAGE_ADD_ROW(writer, table, row);
}

static void pad(HdText *out) {
    static const char zeros[HD_IMAGE_ALIGNMENT];
    hd_text_append(out, zeros, hd_round_up(out->size, HD_IMAGE_ALIGNMENT) - out->size);
}

void hd_image_finish(HdImageWriter *writer, HdText *out) {
    HdStoredHeader header = writer->header;
    memcpy(header.magic, HD_IMAGE_MAGIC, sizeof header.magic);
    header.version = HD_IMAGE_VERSION;
    header.section_count = 0;
    HdStoredSection table[HD_SECTION_LIMIT] = {0};
    for (uint32_t kind = 0; kind < HD_SECTION_LIMIT; kind++)
        if (writer->sections[kind].size) table[header.section_count++].kind = kind;
    size_t table_bytes = header.section_count * sizeof table[0];

    hd_text_append(out, &header, sizeof header);
    hd_text_append(out, table, table_bytes);
    for (HdStoredSection *section = table; section < table + header.section_count; section++) {
        const HdText *content = &writer->sections[section->kind];
        pad(out);
        *section =
            (HdStoredSection){section->kind, writer->row_bytes[section->kind], out->size, content->size};
        hd_text_append(out, content->data, content->size);
    }
    pad(out);
    for (uint32_t kind = 0; kind < HD_SECTION_LIMIT; kind++) {
        out->failed |= writer->sections[kind].failed;
        hd_text_free(&writer->sections[kind]);
    }
    if (out->failed) return;

    memcpy(out->data + sizeof header, table, table_bytes);
    header.size = out->size;
    header.hash = hd_hash(out->data + HD_IMAGE_HASHED_FROM, out->size - HD_IMAGE_HASHED_FROM);
    memcpy(out->data, &header, sizeof header);
}
