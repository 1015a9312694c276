/* ESOM's data files and weights. */
#include "tests/fuzz/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = as_file("%", 1, bytes, size);
    check_table_file(path, NULL);
    check_codebook_file(path);
    return 0;
}
