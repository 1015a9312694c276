/* What the suite's parts share. */
#ifndef ESF_VALIDATE_COMPARE_H
#define ESF_VALIDATE_COMPARE_H

#include "validate/suite/records.h"
#include "validate/suite/suite.h"

bool esf_suite_wants(const esf_suite *suite, const char *name);

/* How many threads are compared with one. */
size_t esf_suite_threads(const esf_suite *suite);

/* Trains in the suite's context, or else on one thread and on several, and on the reference. */
esf_status esf_compare_network(const esf_suite *suite, const esf_workload *workload,
                               const esf_problem *problem, bool with_reference, json_t **record);

typedef struct esf_labelled_set {
    const char *name;
    const esf_dataset *dataset;
    const esf_categories *labellings; /* `classes` counts only those that some row has */
    size_t labelling_count;
    const esf_classic_parameters *classic; /* NULL for automatic mode */
    bool with_reference;
} esf_labelled_set;

/* Adds a record for the sphere network against the labelling that it agrees with best. */
esf_status esf_score_set(const esf_suite *suite, const esf_labelled_set *set, json_t *records);

#endif
