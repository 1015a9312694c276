/* Clusters a table, saves the model, and prints each row's class. */
#include <esfera.h>

#include <stdio.h>
#include <stdlib.h>

static void check(esf_status status) {
    if (status != ESF_OK) {
        fprintf(stderr, "%s\n", esf_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s DATA MODEL\n", argv[0]);
        return EXIT_FAILURE;
    }
    /* NULL stands for the default options and the default context. */
    esf_table *table = NULL;
    check(esf_table_read(argv[1], NULL, NULL, &table));
    esf_dataset *dataset = NULL;
    check(esf_dataset_from_table(table, NULL, NULL, &dataset));

    esf_cluster_options options = esf_cluster_defaults();
    options.seed = 1;
    esf_model *model = NULL;
    check(esf_cluster(dataset, &options, NULL, &model));
    check(esf_model_save(model, argv[2]));

    const size_t rows = esf_dataset_rows(dataset);
    const esf_labels labels = {.class_index = calloc(rows, sizeof(int32_t))};
    if (!labels.class_index)
        return EXIT_FAILURE;
    check(esf_predict(model, dataset, 0, rows, NULL, &labels));
    for (size_t row = 0; row < rows; row++)
        printf("%d\n", labels.class_index[row]);

    free(labels.class_index);
    esf_model_free(model);
    esf_dataset_free(dataset);
    esf_table_free(table);
    return EXIT_SUCCESS;
}
