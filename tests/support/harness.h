/* A test program is a list of functions: TEST_MAIN(TEST(first), TEST(second)) */
#ifndef ESF_TESTS_HARNESS_H
#define ESF_TESTS_HARNESS_H

#include <CUnit/CUnit.h>
#include <esfera.h>

#define TEST(function)                                                                             \
    { #function, function }
#define TEST_MAIN(...)                                                                             \
    int main(void) {                                                                               \
        const CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL};                              \
        return run_tests(__FILE__, tests);                                                         \
    }

int run_tests(const char *suite, const CU_TestInfo *tests);

/* Both end the test if they fail, showing the library's message. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? pass(__FILE__, __LINE__) : stop(__FILE__, __LINE__, #condition))
#define REQUIRE_OK(call) REQUIRE((call) == ESF_OK)

/* The call fails with this status, and its message holds this text. */
#define EXPECT_ERROR(call, status, text) expect_error((call), (status), (text), __FILE__, __LINE__)

void pass(const char *file, unsigned line);
_Noreturn void stop(const char *file, unsigned line, const char *condition);
void expect_error(esf_status got, esf_status expected, const char *text, const char *file,
                  unsigned line);

/* Zeroed memory that is freed when the test ends. */
void *test_allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
#define TEST_NEW(type, count) ((type *)test_allocate((count), sizeof(type)))

/* n rows in `blobs` Gaussian blobs of unit spread, whose centres have spread `separation`. Row i
 * belongs to blob i % blobs. Freed when the test ends. */
float *test_blobs(uint64_t seed, size_t n, size_t d, size_t blobs, double separation);

#endif
