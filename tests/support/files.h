/* Small files in a test's scratch folder. Each call replaces the last one's file. */
#ifndef ESF_TESTS_FILES_H
#define ESF_TESTS_FILES_H

#include <stddef.h>

/* These return the path. */
const char *test_file(const char *text);
const char *test_binary_file(const void *bytes, size_t size);
const char *test_gzip_file(const void *bytes, size_t size);

#endif
