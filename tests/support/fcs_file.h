/* FCS files of a test's own making. */
#ifndef ESF_TESTS_FCS_FILE_H
#define ESF_TESTS_FCS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct test_fcs {
    const char *version;    /* NULL for 3.1 */
    const char *keywords;   /* as "$PAR/2/", without the offsets */
    const char *supplement; /* keywords that follow the events; or NULL */
    const void *events;
    size_t bytes;
    bool no_header_offsets, no_keyword_offsets;
    int header_start_error, keyword_start_error, end_error; /* are added to the offsets */
} test_fcs;

void test_write_fcs(const test_fcs *made, FILE *file);

#endif
