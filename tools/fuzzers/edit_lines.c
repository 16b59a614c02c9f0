/* The edit-line parser. The edits are not applied, and no file that they name is opened. */
#include "fuzzer.h"

#include "io/edit_lines.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    allocator memory;
    allocator_init(&memory, 256 << 20);
    edit_list list = {0};
    islet_error error = {0};
    span text = {(const char *)bytes, (const char *)bytes + size};
    require(edit_list_parse(&list, &memory, text, "input", &error) || error.message[0]);
    edit_list_free(&list);
    require(memory.bytes == 0);
    return 0;
}
