/* Small problems for the supervised networks' tests. */
#ifndef ESF_TESTS_SUPERVISED_SUPPORT_H
#define ESF_TESTS_SUPERVISED_SUPPORT_H

#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <math.h>

typedef struct {
    esf_dataset *dataset;
    esf_target target;
    size_t rows, columns;
} problem;

static inline problem make_problem(const float *rows, size_t columns, esf_target target) {
    return (problem){test_dataset(rows, target.rows, columns, ESF_SCALE_AUTO), target, target.rows,
                     columns};
}

static inline problem blob_problem(uint64_t seed, size_t rows, size_t columns, size_t classes,
                                   double separation) {
    int32_t *class_of_row = TEST_NEW(int32_t, rows);
    for (size_t row = 0; row < rows; row++)
        class_of_row[row] = (int32_t)(row % classes);
    return make_problem(
        test_blobs(seed, rows, columns, classes, separation), columns,
        (esf_target){.rows = rows, .class_of_row = class_of_row, .classes = classes});
}

/* Bit i of `truth` is the answer for the inputs whose bits are i. */
static inline problem gate_problem(unsigned truth) {
    static const float inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
    int32_t *answers = TEST_NEW(int32_t, 4);
    for (unsigned row = 0; row < 4; row++)
        answers[row] = (int32_t)(truth >> row & 1);
    return make_problem(inputs, 2, (esf_target){.rows = 4, .class_of_row = answers, .classes = 2});
}

enum {
    GATE_AND = 8,
    GATE_XOR = 6,
    GATE_XNOR = 9
};

static inline esf_labels predict_all(const esf_model *model, const problem *given) {
    const esf_labels labels = {.class_index = TEST_NEW(int32_t, given->rows),
                               .confidence = TEST_NEW(float, given->rows),
                               .value = TEST_NEW(double, given->rows),
                               .recognised = TEST_NEW(bool, given->rows)};
    REQUIRE_OK(esf_predict(model, given->dataset, 0, given->rows, NULL, &labels));
    return labels;
}

#endif
