#include "tests/support/harness.h"

#include "core/base/arena.h"
#include "core/base/random.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>

static esf_arena test_memory;

static void free_test_memory(void) {
    esf_arena_free(&test_memory);
}

int run_tests(const char *suite, const CU_TestInfo *tests) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite added =
        CU_add_suite_with_setup_and_teardown(suite, NULL, NULL, NULL, free_test_memory);
    for (const CU_TestInfo *test = tests; test->pName; test++)
        CU_add_test(added, test->pName, test->pTestFunc);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    const bool passed = CU_get_number_of_failures() == 0 && CU_get_number_of_asserts() > 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

void pass(const char *file, unsigned line) {
    CU_assertImplementation(CU_TRUE, line, "", file, "", CU_FALSE);
}

void stop(const char *file, unsigned line, const char *condition) {
    printf("\n    latest error: %s\n", esf_last_error());
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort(); /* not reached: a fatal assertion jumps to the next test */
}

void expect_error(esf_status got, esf_status expected, const char *text, const char *file,
                  unsigned line) {
    const bool right = got == expected && strstr(esf_last_error(), text);
    if (!right)
        printf("\n    got status %d and \"%s\"\n", (int)got, esf_last_error());
    CU_assertImplementation(right, line, text, file, "", CU_FALSE);
}

void *test_allocate(size_t count, size_t item_bytes) {
    void *memory = esf_arena_allocate(&test_memory, count, 1, item_bytes);
    if (!memory)
        stop(__FILE__, __LINE__, "memory for the test");
    return memory;
}

float *test_blobs(uint64_t seed, size_t n, size_t d, size_t blobs, double separation) {
    esf_random random = esf_random_stream(seed, "test blobs", 0);
    double *centres = test_allocate(blobs * d, sizeof *centres);
    for (size_t cell = 0; cell < blobs * d; cell++)
        centres[cell] = separation * esf_random_normal(&random);
    float *rows = test_allocate(n * d, sizeof *rows);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < d; j++)
            rows[i * d + j] = (float)(centres[i % blobs * d + j] + esf_random_normal(&random));
    return rows;
}
