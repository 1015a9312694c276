/* Every public call is made with each of its pointers NULL in turn and the rest valid, in a child
 * process. The calls are listed from the headers, so a new one needs nothing here but a sample of
 * any new handle. */
#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROWS = 12,
    BLANK_BYTES = 4096
};

static const char *const PATH = "rows.csv";
static const char *const NAMES[] = {"x1"};
static const int32_t CLASS_OF_ROW[ROWS] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
static const esf_target TARGET = {.rows = ROWS, .class_of_row = CLASS_OF_ROW, .classes = 2};

static struct {
    esf_table *table;
    esf_reader *reader;
    esf_dataset *dataset;
    esf_model *model;
    esf_codebook *codebook;
    esf_classic *classic;
    esf_predictor *predictor;
    esf_evaluation *evaluation;
    esf_contingency *contingency;
    esf_options *options;
    esf_file_counts *file_counts;
    FILE *stream;
} sample;

static esf_status ignore_labels(void *user, const esf_labels *labels, size_t first, size_t count) {
    (void)user, (void)labels, (void)first, (void)count;
    return ESF_OK;
}

#define HANDLE(type, value) type * : (value), const type * : (value)
#define SAMPLE(pointer)                                                                            \
    _Generic((pointer), HANDLE(esf_table, sample.table), HANDLE(esf_reader, sample.reader),        \
             HANDLE(esf_dataset, sample.dataset), HANDLE(esf_model, sample.model),                 \
             HANDLE(esf_codebook, sample.codebook), HANDLE(esf_classic, sample.classic),           \
             FILE * : sample.stream, const char * : PATH, const char *const * : NAMES,             \
             const esf_scaling * : esf_model_scaling(sample.model), const esf_target * : &TARGET,  \
             HANDLE(esf_predictor, sample.predictor), HANDLE(esf_evaluation, sample.evaluation), HANDLE(esf_contingency, sample.contingency), HANDLE(esf_options, sample.options), HANDLE(esf_file_counts, sample.file_counts), esf_labels_fn * : ignore_labels, const esf_option * : esf_read_option_table(), default : test_allocate(BLANK_BYTES, 1))

/* NOLINTBEGIN(bugprone-macro-parentheses): these hold declarations */
#define POINTER(declaration, name) declaration = place++ == null_place ? NULL : SAMPLE(name);
#define NUMBER(declaration, name)                                                                  \
    declaration = _Generic((name), size_t : 1, default : 0);                                       \
    if (place++ == null_place)                                                                     \
        return;
#define CALL(function, count, arguments, statements)                                               \
    static void call_##function(int null_place) {                                                  \
        int place = 0;                                                                             \
        statements(void) function arguments;                                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#include "public_calls.h"
#undef CALL

static const struct {
    const char *name;
    int parameters;
    void (*call)(int null_place);
} CALLS[] = {
#define CALL(function, count, arguments, statements) {#function, count, call_##function},
#include "public_calls.h"
};

static void make_samples(void) {
    const float *rows = test_blobs(1, ROWS, 1, 2, 10);
    FILE *file = fopen(PATH, "we");
    REQUIRE(file);
    for (size_t row = 0; row < ROWS; row++)
        fprintf(file, "%f\n", rows[row]);
    REQUIRE(fclose(file) == 0);
    REQUIRE_OK(esf_table_read(PATH, NULL, NULL, &sample.table));
    REQUIRE_OK(esf_reader_open(PATH, NULL, NULL, &sample.reader));
    REQUIRE_OK(esf_dataset_from_table(sample.table, NULL, NULL, &sample.dataset));
    const esf_som_options options = esf_som_defaults();
    REQUIRE_OK(esf_som(sample.dataset, &options, NULL, &sample.model));
    REQUIRE_OK(esf_codebook_prepare(rows, 2, 1, ESF_METRIC_EUCLIDEAN, 0, NULL, &sample.codebook));
    REQUIRE_OK(esf_classic_start(sample.dataset, NULL, 1, NULL, &sample.classic));
    REQUIRE_OK(esf_predictor_create(sample.model, 0, NULL, &sample.predictor));
    REQUIRE_OK(esf_evaluate(sample.model, sample.dataset, &TARGET, NULL, &sample.evaluation));
    REQUIRE_OK(esf_contingency_create(&sample.contingency));
    REQUIRE_OK(esf_options_create("som", &sample.options));
    REQUIRE_OK(esf_file_counts_create(sample.model, 1, &sample.file_counts));
    REQUIRE((sample.stream = fopen("/dev/null", "r+e")));
}

static void no_public_call_crashes_on_null(void) {
    make_samples();
    CU_ASSERT(sizeof CALLS / sizeof *CALLS > 80);
    for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++) {
        for (int place = 0; place < CALLS[i].parameters; place++) {
            const pid_t child = fork();
            if (child == 0) {
                CALLS[i].call(place);
                _exit(0);
            }
            int status = 1;
            REQUIRE(waitpid(child, &status, 0) == child);
            if (status != 0)
                fprintf(stderr, "%s fails with NULL for argument %d\n", CALLS[i].name, place + 1);
            CU_ASSERT_EQUAL(status, 0);
        }
    }
}

TEST_MAIN(TEST(no_public_call_crashes_on_null))
