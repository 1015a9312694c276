#include "tests/support/fcs_file.h"

#include <string.h>

#define DATA_OFFSETS "$BEGINDATA/%08ld/$ENDDATA/%08ld/"
#define SUPPLEMENT_OFFSETS "$BEGINSTEXT/%08ld/$ENDSTEXT/%08ld/"

enum {
    HEADER_BYTES = 58
};

void test_write_fcs(const test_fcs *made, FILE *file) {
    const long text_bytes =
        1 + (long)strlen(made->keywords) + snprintf(NULL, 0, SUPPLEMENT_OFFSETS, 0L, 0L) +
        (made->no_keyword_offsets ? 0 : snprintf(NULL, 0, DATA_OFFSETS, 0L, 0L));
    const long first = HEADER_BYTES + text_bytes, after = first + (long)made->bytes,
               last = after - 1 + made->end_error;
    const char *more = made->supplement;
    fprintf(file, "FCS%s    %8d%8ld%8ld%8ld%8d%8d/", made->version ? made->version : "3.1",
            HEADER_BYTES, first - 1, made->no_header_offsets ? 0 : first + made->header_start_error,
            made->no_header_offsets ? 0 : last, 0, 0);
    if (!made->no_keyword_offsets)
        fprintf(file, DATA_OFFSETS, first + made->keyword_start_error, last);
    fprintf(file, SUPPLEMENT_OFFSETS, more ? after : 0, more ? after + (long)strlen(more) : 0);
    fputs(made->keywords, file);
    fwrite(made->events, 1, made->bytes, file);
    if (more)
        fprintf(file, "/%s", more);
}
