#include "tests/fuzz/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_table_file(as_file("", 0, bytes, size),
                     &(esf_read_options){.no_compensate = size % 8 == 0});
    return 0;
}
