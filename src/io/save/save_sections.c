/* The container of a .islet file. A section's header holds its size and CRC-32, so writing runs
 * each section twice: once to measure it, and once into the file, which then need not seek. */
#include "io/save/save_format.h"

#include "base/error.h"
#include "io/save.h"
#include "io/writer.h"

#include <string.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, TAG_BYTES = 4 };

/* The high bit and the line end show a transfer that took the file for text. */
static const char signature[] = "\x89ISLET\r\n";

static const char *const tags[SECTION_COUNT] = {
    [SECTION_WORLD] = "WRLD",   [SECTION_PALETTE] = "PALT", [SECTION_VOXELS] = "VOXL",
    [SECTION_SURFACE] = "SURF", [SECTION_VIEW] = "VIEW",    [SECTION_ORIGIN] = "ORIG",
    [SECTION_END] = "DONE",
};

/* ---- Writing ---- */

void sink_bytes(section_sink *out, const void *bytes, size_t size) {
    if (out->stream)
        fwrite(bytes, 1, size, out->stream);
    else if (out->block)
        memcpy(out->block + out->size, bytes, size);
    else
        out->checksum = (uint32_t)crc32_z(out->checksum, bytes, size);
    out->size += size;
}

void sink_little_endian(section_sink *out, uint64_t value, int size) {
    char bytes[sizeof value];
    put_little_endian(bytes, value, size);
    sink_bytes(out, bytes, (size_t)size);
}

typedef struct section_header {
    const char *tag;
    section_sink contents;
} section_header;

static void put_file_header(const void *context, section_sink *out) {
    (void)context;
    sink_bytes(out, signature, SIGNATURE_BYTES);
    sink_little_endian(out, SAVE_VERSION, 4);
}

static void put_section_header(const void *context, section_sink *out) {
    const section_header *header = context;
    sink_bytes(out, header->tag, TAG_BYTES);
    sink_little_endian(out, header->contents.size, 8);
    sink_little_endian(out, header->contents.checksum, 4);
}

static void write_with_checksum(section_sink *out, section_writer *writer, const void *context) {
    section_sink measured = {0};
    writer(context, &measured);
    writer(context, out);
    sink_little_endian(out, measured.checksum, 4);
}

static void write_section(section_sink *out, int kind, section_writer *writer,
                          const void *context) {
    section_header header = {.tag = tags[kind]};
    writer(context, &header.contents);
    write_with_checksum(out, put_section_header, &header);
    writer(context, out);
}

void sections_write(section_sink *out, section_writer *const writers[SECTION_COUNT],
                    const void *context) {
    write_with_checksum(out, put_file_header, NULL);
    for (int kind = 0; kind < SECTION_END; kind++)
        if (writers[kind])
            write_section(out, kind, writers[kind], context);
    write_with_checksum(out, put_section_header, &(section_header){.tag = tags[SECTION_END]});
}

/* ---- Reading ---- */

bool save_is_ours(const uint8_t *bytes, size_t size) {
    return reader_starts_with(reader_of(bytes, size), signature);
}

static bool fail_truncated(islet_error *error, const reader *in, const char *where) {
    return fail(error, ISLET_ERROR_CORRUPT, "truncated: it ends at byte %zu, in %s", in->end,
                where);
}

/* Of the bytes from `start` to the last one read. */
static uint32_t checksum_since(const reader *in, size_t start) {
    return (uint32_t)crc32_z(0, in->bytes + start, in->at - start);
}

static bool check_sum(uint32_t found, uint32_t stated, const char *where, size_t start,
                      islet_error *error) {
    return found == stated || fail(error, ISLET_ERROR_CORRUPT,
                                   "damaged: %s at byte %zu fails its checksum", where, start);
}

/* A header has a checksum of its own, so that a damaged length is not taken for truncation, nor a
 * damaged tag or version for a newer one. */
static bool end_header(reader *in, size_t start, const char *where, islet_error *error) {
    uint32_t found = checksum_since(in, start), stated = read_u32le(in);
    return in->overrun ? fail_truncated(error, in, where)
                       : check_sum(found, stated, where, start, error);
}

static bool read_file_header(reader *in, uint32_t *version, islet_error *error) {
    size_t size = reader_remaining(in);
    if (size == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the file is empty");
    if (memcmp(reader_rest(in), signature, size < SIGNATURE_BYTES ? size : SIGNATURE_BYTES) != 0)
        return fail(error, ISLET_ERROR_CORRUPT, "not a .islet file: it lacks the signature");
    reader_skip(in, SIGNATURE_BYTES);
    *version = read_u32le(in);
    if (!end_header(in, 0, "the header", error))
        return false;
    if (*version > SAVE_VERSION)
        return fail(error, ISLET_ERROR_LIMIT,
                    "saved by a newer Islet: the format is version %u, and this one reads %d",
                    *version, SAVE_VERSION);
    return *version > 0 || fail(error, ISLET_ERROR_CORRUPT, "damaged: the header has version 0");
}

static bool fail_unknown(islet_error *error, const uint8_t *tag, size_t start) {
    char name[TAG_BYTES + 1] = "";
    for (int i = 0; i < TAG_BYTES; i++)
        name[i] = (char)(tag[i] >= ' ' && tag[i] <= '~' ? tag[i] : '?');
    return fail(error, ISLET_ERROR_LIMIT,
                "saved by a newer Islet: section %s at byte %zu is unknown to this one", name,
                start);
}

/* SECTION_COUNT for a tag that is not ours. */
static int kind_of(const uint8_t *tag) {
    int kind = 0;
    while (kind < SECTION_COUNT && memcmp(tag, tags[kind], TAG_BYTES) != 0)
        kind++;
    return kind;
}

static bool read_section(reader *in, reader sections[SECTION_COUNT], islet_error *error) {
    size_t start = in->at;
    const uint8_t *tag = read_bytes(in, TAG_BYTES);
    uint64_t size = read_u64le(in);
    uint32_t checksum = read_u32le(in);
    if (!end_header(in, start, "a section's header", error))
        return false;
    int kind = kind_of(tag);
    if (kind == SECTION_COUNT)
        return fail_unknown(error, tag, start);
    char where[16];
    snprintf(where, sizeof where, "section %s", tags[kind]);
    if (sections[kind].bytes)
        return fail(error, ISLET_ERROR_CORRUPT, "damaged: %s comes again at byte %zu", where,
                    start);
    sections[kind] = read_slice(in, size);
    if (in->overrun)
        return fail_truncated(error, in, where);
    return check_sum(checksum_since(in, sections[kind].at), checksum, where, start, error);
}

bool sections_read_first(reader file, uint32_t *version, reader sections[SECTION_COUNT]) {
    memset(sections, 0, SECTION_COUNT * sizeof *sections);
    return read_file_header(&file, version, NULL) && read_section(&file, sections, NULL);
}

bool sections_read(reader file, uint32_t *version, reader sections[SECTION_COUNT],
                   islet_error *error) {
    memset(sections, 0, SECTION_COUNT * sizeof *sections);
    if (!read_file_header(&file, version, error))
        return false;
    while (!sections[SECTION_END].bytes)
        if (!read_section(&file, sections, error))
            return false;
    if (sections[SECTION_END].at < file.end)
        return fail(error, ISLET_ERROR_CORRUPT, "damaged: it goes on past its end, at byte %zu",
                    sections[SECTION_END].at);
    for (int kind = 0; kind < SECTION_COUNT; kind++)
        if (!sections[kind].bytes && (kind < SECTION_SURFACE || kind == SECTION_END))
            return fail(error, ISLET_ERROR_CORRUPT, "damaged: section %s is missing", tags[kind]);
    return true;
}
