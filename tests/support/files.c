#include "tests/support/files.h"

#include "tests/support/harness.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

static const char *write_file(const void *bytes, size_t size, const char *mode) {
    static const char path[] = "input";
    unlink(path); /* a table may still map it */
    gzFile file = gzopen(path, mode);
    REQUIRE(file && gzfwrite(bytes, 1, size, file) == size && gzclose(file) == Z_OK);
    return path;
}

const char *test_binary_file(const void *bytes, size_t size) {
    return write_file(bytes, size, "wT"); /* T: as they are */
}

const char *test_gzip_file(const void *bytes, size_t size) {
    return write_file(bytes, size, "w1");
}

const char *test_file(const char *text) {
    return test_binary_file(text, strlen(text));
}
