#include "tests/fuzz/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char magic[] = "\0\0";
    check_table_file(as_file(magic, sizeof magic - 1, bytes, size), NULL);
    return 0;
}
