/* What must hold of a reader, whatever it is given. A broken promise aborts. */
#ifndef ESF_TESTS_FUZZ_CHECKS_H
#define ESF_TESTS_FUZZ_CHECKS_H

#include <esfera.h>

#define CHECK(condition) ((condition) ? (void)0 : broken(__FILE__, __LINE__, #condition))
_Noreturn void broken(const char *file, int line, const char *condition);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

extern const esf_context one_thread;

/* Whether the call succeeded. If not, it must have blamed its input, and said why. */
bool accepted(esf_status status);

/* The path of a file in memory that holds `start` and then the bytes, until the next call. */
const char *as_file(const void *start, size_t start_size, const void *bytes, size_t size);

/* Reads the file as a table, in batches and as labels, and scales what it holds. */
void check_table_file(const char *path, const esf_read_options *options);

void check_codebook_file(const char *path);

#endif
