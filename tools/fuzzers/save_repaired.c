/* The .islet reader, with each CRC put right so that changes reach what lies behind them. */
#include "fuzzer.h"

#include "io/reader.h"
#include "io/save.h"

#include <string.h>
#include <zlib.h>

enum { FILE_HEADER = 16, SECTION_HEADER = 20 };

static void put_checksum(uint8_t *to, const uint8_t *of, size_t size) {
    uLong checksum = crc32_z(0, of, size);
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(checksum >> 8 * i);
}

static void repair(uint8_t *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    if (reader_skip(&in, FILE_HEADER))
        put_checksum(bytes + 12, bytes, 12);
    while (reader_remaining(&in) >= SECTION_HEADER) {
        uint8_t *header = bytes + in.at;
        reader fields = read_slice(&in, SECTION_HEADER);
        reader_skip(&fields, 4);
        reader contents = read_slice(&in, read_u64le(&fields));
        put_checksum(header + 12, reader_rest(&contents), reader_remaining(&contents));
        put_checksum(header + 16, header, 16);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy)
        return 0;
    repair(memcpy(copy, bytes, size), size);
    try_parser(save_parse, copy, size);
    free(copy);
    return 0;
}
