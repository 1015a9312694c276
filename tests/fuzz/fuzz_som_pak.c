/* SOM_PAK's data files and codebooks, which start with a number or a comment. */
#include "tests/fuzz/checks.h"

#include <ctype.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0 || !(isdigit(bytes[0]) || bytes[0] == '#'))
        return 0;
    const char *path = as_file("", 0, bytes, size);
    check_table_file(path, NULL);
    check_codebook_file(path);
    return 0;
}
