/* A scene that loads must pass the check and give rows inside the unit disc. */
#include "tests/fuzz/checks.h"

#include <math.h>

enum {
    ROWS = 16
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    esf_scene scene;
    esf_classic_parameters parameters;
    if (!accepted(esf_scene_parse((const char *)bytes, size, &scene, &parameters)))
        return 0;
    CHECK(esf_scene_check(&scene) == ESF_OK);
    float rows[2 * ROWS];
    int32_t classes[ROWS];
    CHECK(esf_scene_sample(&scene, 1, 0, ROWS, rows, classes) == ESF_OK);
    for (size_t i = 0; i < ROWS; i++) {
        CHECK(hypotf(rows[2 * i], rows[2 * i + 1]) < 1.0001F);
        CHECK(classes[i] >= 0 && (size_t)classes[i] < scene.class_count);
    }
    esf_dataset *dataset = NULL;
    esf_classic *network = NULL;
    CHECK(esf_dataset_from_floats(rows, ROWS, 2, ESF_SCALE_NONE, &one_thread, &dataset) == ESF_OK);
    if (accepted(esf_classic_start(dataset, &parameters, 1, &one_thread, &network)))
        accepted(esf_classic_advance(network, ROWS));
    esf_classic_free(network);
    esf_dataset_free(dataset);
    return 0;
}
