/* The parts of `esfera validate`. Each appends records to a JSON array, from which the verdict, the
 * printed tables and the report all follow. docs/validation.md lists the records' fields.
 *
 * A difference is recorded, and is no error: a status other than ESF_OK means that the run itself
 * could not go on. */
#ifndef ESF_VALIDATE_SUITE_H
#define ESF_VALIDATE_SUITE_H

#include "validate/run_kernel.h"
#include "validate/run_workload.h"

#include <jansson.h>

typedef struct esf_suite {
    esf_context context; /* resolved: what is compared with the reference */
    unsigned isas;       /* for kernels, as in esf_kernel_plan */
    uint64_t seed;
    double effort;
    const char *only; /* NULL, or a shell pattern for the start of checks' and workloads' names */

    /* For labelled sets and scenes. */
    esf_scale scale;
    bool classic, true_classes, quality_only;
} esf_suite;

/* A record for each check and instruction set. */
esf_status esf_suite_kernels(const esf_suite *suite, json_t *records);
esf_status esf_suite_case(const esf_suite *suite, const esf_case_id *id, json_t *records);

/* A record for each workload: on its own data, or on `given` unless that is NULL. */
esf_status esf_suite_networks(const esf_suite *suite, const esf_problem *given, json_t *records);

/* A record for each NAME.data under the folder, scored against NAME.labels0, NAME.labels1... */
esf_status esf_suite_folder(const esf_suite *suite, const char *folder, json_t *records);

/* A record for each random scene and mode of the sphere network. */
esf_status esf_suite_random_scenes(const esf_suite *suite, size_t count, json_t *records);

/* Both modes on a saved scene, then every workload on the same rows. */
esf_status esf_suite_scene_file(const esf_suite *suite, const char *path, json_t *scene_records,
                                json_t *network_records);

/* Of the records of sets or scenes in one mode. */
typedef struct esf_score_summary {
    size_t count;
    double adjusted_rand_index, normalised_mutual_information; /* means */
    double right_count; /* the share with as many classes as the truth */
    double seconds;
} esf_score_summary;

esf_score_summary esf_summarise_scores(const json_t *records, const char *mode);

#define ESF_MODE_AUTOMATIC "automatic"
#define ESF_MODE_CLASSIC "classic"

#endif
