/* Labels the rows of a table one at a time, as a server would, and then reports on them all. */
#include <esfera.h>

#include <stdio.h>
#include <stdlib.h>

static void check(esf_status status) {
    if (status != ESF_OK) {
        fprintf(stderr, "%s\n", esf_last_error());
        exit(EXIT_FAILURE);
    }
}

/* A row's cells, in the data's own units and the model's order. */
static void fetch_row(const esf_table *table, const esf_scaling *scaling, size_t row,
                      double *cells) {
    for (size_t j = 0; j < scaling->columns; j++) {
        size_t column;
        check(esf_table_find_column(table, scaling->names[j], &column));
        check(esf_table_numbers(table, column, row, 1, &cells[j]));
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s MODEL DATA REPORT\n", argv[0]);
        return EXIT_FAILURE;
    }
    esf_model *model = NULL;
    check(esf_model_load(argv[1], &model));
    const esf_scaling *scaling = esf_model_scaling(model);
    esf_table *table = NULL;
    check(esf_table_read(argv[2], NULL, NULL, &table));

    /* Prepared once, and any number of threads may then share it. */
    esf_predictor *predictor = NULL;
    check(esf_predictor_create(model, 0, NULL, &predictor));
    double *cells = calloc(scaling->columns, sizeof *cells);
    if (!cells)
        return EXIT_FAILURE;
    for (size_t row = 0; row < esf_table_rows(table); row++) {
        fetch_row(table, scaling, row, cells);
        int32_t class_index = ESF_NO_CLASS;
        const esf_labels labels = {.class_index = &class_index};
        check(esf_predictor_label_rows(predictor, cells, 1, NULL, &labels));
        printf("%d\n", class_index);
    }

    esf_dataset *dataset = NULL;
    check(esf_dataset_from_table_scaled(table, scaling, NULL, &dataset));
    check(esf_report(model, dataset, &(esf_report_options){.title = argv[2]}, NULL, argv[3]));

    free(cells);
    esf_dataset_free(dataset);
    esf_predictor_free(predictor);
    esf_table_free(table);
    esf_model_free(model);
    return EXIT_SUCCESS;
}
