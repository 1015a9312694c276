#include "tests/core/supervised_support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 2000,
    COLUMNS = 5,
    CLASSES = 3,
    BLANK_ROW = 7,
    THREADS = 4
};

typedef enum {
    MLP,
    ADALINE,
    PERCEPTRON,
    COUNTERPROP,
    SPHERE,
    COMPETE,
    NETWORKS
} network;

typedef struct {
    double *rows;
    problem given;
    esf_model *model;
    esf_predictor *predictor;
    esf_labels *whole; /* from esf_predict */
} trained;

static esf_labels *new_labels(const esf_model *model) {
    esf_labels *labels = NULL;
    REQUIRE_OK(esf_labels_create(esf_model_outputs(model), ROWS, &labels));
    labels->probability = TEST_NEW(float, (size_t)ROWS *CLASSES);
    return labels;
}

static esf_status learn(network kind, const problem *given, esf_model **model) {
    esf_mlp_options mlp = esf_mlp_defaults();
    esf_linear_options linear = esf_linear_defaults();
    esf_compete_options compete = esf_compete_defaults();
    const esf_counterprop_options counterprop = esf_counterprop_defaults();
    const esf_cluster_options cluster = esf_cluster_defaults();
    mlp.training.epochs = linear.training.epochs = 5;
    compete.units = 40;
    switch (kind) {
    case MLP:
        return esf_mlp(given->dataset, &given->target, &mlp, NULL, model);
    case ADALINE:
        return esf_adaline(given->dataset, &given->target, &linear, NULL, model);
    case PERCEPTRON:
        return esf_perceptron(given->dataset, &given->target, &linear, NULL, model);
    case COUNTERPROP:
        return esf_counterprop(given->dataset, &given->target, &counterprop, NULL, model);
    case SPHERE:
        return esf_cluster(given->dataset, &cluster, NULL, model);
    default:
        return esf_compete(given->dataset, &compete, NULL, model);
    }
}

static trained train(network kind, esf_scale scale) {
    float *cells = test_blobs(5, ROWS, COLUMNS, CLASSES, 1.5);
    int32_t *classes = TEST_NEW(int32_t, ROWS);
    trained made = {.rows = TEST_NEW(double, (size_t)ROWS *COLUMNS)};
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        made.rows[i] = cells[i] = i % 97 == 0 || i / COLUMNS == BLANK_ROW ? NAN : cells[i] + 30;
        classes[i / COLUMNS] = (int32_t)(i / COLUMNS % CLASSES);
    }
    made.given = (problem){test_dataset(cells, ROWS, COLUMNS, scale),
                           {.rows = ROWS, .class_of_row = classes, .classes = CLASSES},
                           ROWS,
                           COLUMNS};
    REQUIRE_OK(learn(kind, &made.given, &made.model));
    REQUIRE_OK(esf_predictor_create(made.model, 0, NULL, &made.predictor));
    made.whole = new_labels(made.model);
    REQUIRE_OK(esf_predict(made.model, made.given.dataset, 0, ROWS, NULL, made.whole));
    return made;
}

static void release(const trained *made) {
    esf_labels_free(made->whole);
    esf_predictor_free(made->predictor);
    esf_model_free(made->model);
    esf_dataset_free(made->given.dataset);
}

static void expect_same_and_free(const esf_labels *expected, esf_labels *labels) {
    const esf_output *outputs;
    for (size_t i = esf_outputs(&outputs); i-- > 0;) {
        const void *array = esf_labels_array(expected, &outputs[i]);
        CU_ASSERT(!array || memcmp(array, esf_labels_array(labels, &outputs[i]),
                                   ROWS * outputs[i].item_bytes) == 0);
    }
    CU_ASSERT(memcmp((const void *)expected->probability, (const void *)labels->probability,
                     sizeof(float) * ROWS * CLASSES) == 0);
    esf_labels_free(labels);
}

typedef struct {
    const trained *made;
    esf_labels *labels;
    size_t failures;
} reader;

static void *label_one_by_one(void *argument) {
    reader *own = argument;
    const size_t probabilities = esf_model_probabilities(own->made->model);
    for (size_t row = 0; row < ROWS; row++) {
        esf_labels one = esf_labels_view(own->labels, ~0U, row);
        one.probability = own->labels->probability + row * probabilities;
        own->failures +=
            esf_predictor_label_rows(own->made->predictor, own->made->rows + row * COLUMNS, 1, NULL,
                                     &one) != ESF_OK;
    }
    return NULL;
}

static void threads_share_one_and_get_the_bits_of_a_dataset(void) {
    for (network kind = MLP; kind < NETWORKS; kind++) {
        const trained made = train(kind, (esf_scale)(ESF_SCALE_NONE + kind % 4));
        pthread_t threads[THREADS];
        reader readers[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            readers[i] = (reader){&made, new_labels(made.model), 0};
            REQUIRE(pthread_create(&threads[i], NULL, label_one_by_one, &readers[i]) == 0);
        }
        for (size_t i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
            CU_ASSERT_EQUAL(readers[i].failures, 0);
            expect_same_and_free(made.whole, readers[i].labels);
        }
        esf_labels *labels = new_labels(made.model);
        REQUIRE_OK(esf_predictor_label_rows(made.predictor, made.rows, ROWS, NULL, labels));
        expect_same_and_free(made.whole, labels);
        labels = new_labels(made.model);
        const float *scaled =
            esf_dataset_block(made.given.dataset, 0, ROWS, TEST_NEW(float, (size_t)ROWS *COLUMNS));
        REQUIRE_OK(esf_predictor_label_scaled(made.predictor, scaled, ROWS, NULL, labels));
        expect_same_and_free(made.whole, labels);
        release(&made);
    }
}

static void probabilities_add_up_and_favour_the_class(void) {
    for (network kind = MLP; kind <= COUNTERPROP; kind++) {
        const trained made = train(kind, ESF_SCALE_AUTO);
        REQUIRE(esf_model_probabilities(made.model) == CLASSES);
        const esf_labels *labels = made.whole;
        size_t wrong = 0;
        for (size_t row = 0; row < ROWS; row++) {
            const float *p = labels->probability + row * CLASSES;
            if (row == BLANK_ROW) {
                wrong += !isnan(p[0]) || !isnan(p[CLASSES - 1]);
                continue;
            }
            const float own = p[labels->class_index[row]];
            wrong += !(fabsf(p[0] + p[1] + p[2] - 1) < 1e-6F);
            wrong += fminf(p[0], fminf(p[1], p[2])) < 0;
            wrong += fmaxf(p[0], fmaxf(p[1], p[2])) > own + 1e-6F;
            wrong += labels->confidence && labels->confidence[row] != own;
        }
        CU_ASSERT_EQUAL(wrong, 0);
        release(&made);
    }
}

static void each_centre_is_won_by_its_unit(void) {
    for (network kind = COUNTERPROP; kind < NETWORKS; kind++) {
        const trained made = train(kind, ESF_SCALE_STANDARD);
        const size_t units = esf_model_units(made.model);
        double *centres = TEST_NEW(double, units *COLUMNS);
        REQUIRE_OK(esf_model_centres(made.model, centres));
        REQUIRE_OK(esf_predictor_label_rows(made.predictor, centres, units, NULL, made.whole));
        REQUIRE(units > 0 && centres[0] > 20);
        for (size_t unit = 0; unit < units; unit++)
            CU_ASSERT(made.whole->unit[unit] == unit && made.whole->distance[unit] == 0);
        release(&made);
    }
}

static bool refuse(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)phase, (void)done, (void)total;
    return false;
}

static void wild_cells_and_cancelling_give_a_status(void) {
    const trained made = train(COMPETE, ESF_SCALE_AUTO);
    const esf_context stop = {.threads = 1, .progress = refuse};
    const esf_dataset *dataset = made.given.dataset;
    double figure;
    EXPECT_ERROR(esf_predict(made.model, dataset, 0, ROWS, &stop, made.whole), ESF_ERROR_CANCELLED,
                 "");
    EXPECT_ERROR(esf_quantisation_error(made.model, dataset, &stop, &figure), ESF_ERROR_CANCELLED,
                 "");
    EXPECT_ERROR(esf_silhouette(dataset, made.given.target.class_of_row, 0, 1, &stop, &figure),
                 ESF_ERROR_CANCELLED, "");
    const trained plain = train(COMPETE, ESF_SCALE_STANDARD);
    static const double wild[] = {INFINITY, -1e300, 1e20};
    for (size_t i = 0; i < 3; i++) {
        made.rows[COLUMNS + 2] = wild[i];
        EXPECT_ERROR(esf_predictor_label_rows(plain.predictor, made.rows, 2, NULL, made.whole),
                     ESF_ERROR_INPUT, "row 1 (counting from 0), column 'x3'");
        CU_ASSERT_EQUAL(esf_predictor_label_rows(made.predictor, made.rows, 2, NULL, made.whole),
                        i == 0 ? ESF_ERROR_INPUT : ESF_OK);
    }
    CU_ASSERT(made.whole->distance[1] > 1e12);
    release(&plain);
    release(&made);
}

static void a_model_goes_through_memory(void) {
    const trained made = train(MLP, ESF_SCALE_AUTO);
    void *bytes = NULL;
    size_t size = 0;
    esf_model *copy = NULL;
    REQUIRE_OK(esf_model_to_bytes(made.model, &bytes, &size));
    REQUIRE_OK(esf_model_from_bytes(bytes, size, &copy));
    CU_ASSERT(test_same_models(made.model, copy));
    EXPECT_ERROR(esf_model_centres(copy, made.rows), ESF_ERROR_ARGUMENT, "no prototypes");
    free(bytes);
    esf_model_free(copy);
    release(&made);
}

static void null_gives_a_status(void) {
    const trained made = train(COMPETE, ESF_SCALE_AUTO);
    const esf_model *model = made.model;
    esf_model *loaded;
    void *bytes;
    size_t size;
    const esf_status statuses[] = {
        esf_predict(NULL, made.given.dataset, 0, 1, NULL, made.whole),
        esf_predict(model, NULL, 0, 1, NULL, made.whole),
        esf_predict(model, made.given.dataset, 0, 1, NULL, NULL),
        esf_predictor_create(model, 0, NULL, NULL),
        esf_predictor_label_rows(NULL, made.rows, 1, NULL, made.whole),
        esf_predictor_label_rows(made.predictor, NULL, 1, NULL, made.whole),
        esf_predictor_label_scaled(made.predictor, NULL, 1, NULL, made.whole),
        esf_labels_create(0, 1, NULL),
        esf_model_centres(NULL, made.rows),
        esf_model_centres(model, NULL),
        esf_model_save(NULL, "model"),
        esf_model_save(model, NULL),
        esf_model_write(NULL, stdout),
        esf_model_write(model, NULL),
        esf_model_to_bytes(model, NULL, &size),
        esf_model_to_bytes(model, &bytes, NULL),
        esf_model_load(NULL, &loaded),
        esf_model_load("model", NULL),
        esf_model_from_bytes(NULL, 99, &loaded),
        esf_model_from_bytes("", 0, NULL),
        esf_codes_write(NULL, stdout),
        esf_codes_write(model, NULL),
        esf_labels_write_header(NULL, stdout),
        esf_labels_write_header(model, NULL),
        esf_labels_write(NULL, made.whole, 0, 1, NULL, stdout),
        esf_labels_write(model, NULL, 0, 1, NULL, stdout),
        esf_labels_write(model, made.whole, 0, 1, NULL, NULL)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        CU_ASSERT_EQUAL(statuses[i], ESF_ERROR_ARGUMENT);
    CU_ASSERT(!esf_model_network(NULL) && !esf_model_scaling(NULL) && !esf_model_outputs(NULL));
    CU_ASSERT(!esf_model_classes(NULL) && !esf_model_units(NULL) && !esf_model_probabilities(NULL));
    CU_ASSERT(!esf_model_class_names(NULL, NULL) && !esf_model_tensors(NULL, NULL) &&
              !esf_model_facts(NULL, NULL));
    CU_ASSERT(!esf_model_tensor(NULL, "codes") && !esf_model_tensor(model, NULL));
    CU_ASSERT(!esf_model_fact(NULL, "seed") && !esf_model_fact_is(model, "seed", NULL));
    release(&made);
}

TEST_MAIN(TEST(threads_share_one_and_get_the_bits_of_a_dataset),
          TEST(probabilities_add_up_and_favour_the_class), TEST(each_centre_is_won_by_its_unit),
          TEST(wild_cells_and_cancelling_give_a_status), TEST(a_model_goes_through_memory),
          TEST(null_gives_a_status))
