/* Model files. The checksum would stop nearly every change, so each input is also tried with its
 * checksum and header length repaired. A model that then loads must be safe to use. */
#include "tests/fuzz/checks.h"

#include "core/io/models/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 4
};

static void repair(char *bytes, size_t size) {
    static const char ending[] = "]}}";
    const char *header = bytes + ESF_MODEL_PREFIX_BYTES;
    const char *end = memmem(header, size - ESF_MODEL_PREFIX_BYTES, ending, strlen(ending));
    if (end) {
        for (end += strlen(ending); end < bytes + size && *end == ' ';)
            end++;
        const uint64_t header_bytes = (uint64_t)(end - header);
        memcpy(bytes, &header_bytes, sizeof header_bytes);
    }
    esf_model_file_seal(bytes, size);
}

static void label_rows(const esf_model *model, const esf_dataset *dataset, FILE *sink) {
    int32_t classes[ROWS];
    uint32_t units[ROWS];
    double distances[ROWS], values[ROWS];
    float confidences[ROWS];
    bool inside[ROWS], recognised[ROWS];
    const esf_labels labels = {.class_index = classes,
                               .unit = units,
                               .distance = distances,
                               .inside = inside,
                               .confidence = confidences,
                               .value = values,
                               .recognised = recognised};
    if (!accepted(esf_predict(model, dataset, 0, ROWS, &one_thread, &labels)))
        return;
    accepted(esf_labels_write_header(model, sink));
    accepted(esf_labels_write(model, &labels, 0, ROWS, &one_thread, sink));
    accepted(esf_som_write_bm(model, dataset, &one_thread, sink));
}

/* The last two rows lack one cell and all of them. */
static void use(const esf_model *model, FILE *sink) {
    const esf_scaling *scaling = esf_model_scaling(model);
    const size_t cells = ROWS * scaling->columns;
    float *rows = calloc(cells, sizeof *rows);
    CHECK(rows);
    for (size_t i = 0; i < cells; i++)
        rows[i] = i + 1 + scaling->columns < cells ? (float)i : NAN;
    esf_dataset *dataset = NULL;
    if (accepted(esf_dataset_from_floats_scaled(rows, ROWS, scaling, &one_thread, &dataset)))
        label_rows(model, dataset, sink);
    esf_dataset_free(dataset);
    free(rows);
    accepted(esf_codes_write(model, sink));
    accepted(esf_som_write_cod(model, sink));
    accepted(esf_som_write_umx(model, sink));
    CHECK(esf_model_write(model, sink) == ESF_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "w");
    esf_model *model = NULL;
    if (accepted(esf_model_from_bytes(bytes, size, &model)))
        CHECK(esf_model_file_is_intact(bytes, size));
    esf_model_free(model);
    if (size <= ESF_MODEL_PREFIX_BYTES)
        return 0;
    char *repaired = malloc(size);
    CHECK(repaired);
    repair(memcpy(repaired, bytes, size), size);
    if (accepted(esf_model_from_bytes(repaired, size, &model)))
        use(model, sink);
    esf_model_free(model);
    free(repaired);
    return 0;
}
