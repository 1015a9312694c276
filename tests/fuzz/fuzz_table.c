/* Delimited text. The first byte picks the options; most values leave them to the reader. */
#include "tests/fuzz/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const names[] = {"a", "x2", "7"};
    static const esf_read_options choices[UINT8_MAX + 1] = {
        {.separator = ','},
        {.separator = ' '},
        {.decimal = ','},
        {.separator = ',', .decimal = ','},
        {.header = ESF_HEADER_YES},
        {.header = ESF_HEADER_NO},
        {.skip_lines = 2},
        {.missing = "-999"},
        {.encoding = "UTF-16"},
        {.encoding = "WINDOWS-1252"},
        {.verbatim = names, .verbatim_count = 3},
        {.more_missing = names, .more_missing_count = 3}};
    if (size > 0)
        check_table_file(as_file("", 0, bytes + 1, size - 1), &choices[bytes[0]]);
    return 0;
}
