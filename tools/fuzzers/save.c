/* The .islet reader, on the bytes as they come. */
#include "fuzzer.h"

#include "io/save.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_parser(save_parse, bytes, size);
    return 0;
}
