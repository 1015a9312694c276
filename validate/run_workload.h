/* Running a workload: set-up, training and assessment are apart, so that each can be timed. */
#ifndef ESF_VALIDATE_RUN_WORKLOAD_H
#define ESF_VALIDATE_RUN_WORKLOAD_H

#include "core/base/arena.h"
#include "validate/workload.h"

/* A problem with the memory behind it. It must not be moved once it is made. */
typedef struct esf_generated {
    esf_problem problem;
    esf_arena arena;
    esf_dataset *dataset;
    esf_categories truth;
} esf_generated;

/* Free it even after a failure. Train with workload->train(&generated->problem, context, &model).
 */
esf_status esf_workload_generate(const esf_workload *workload, esf_size size, uint64_t seed,
                                 const esf_context *context, esf_generated *generated);
void esf_generated_free(esf_generated *generated);

/* Makes room in made->truth for the rows' classes, which are named by number. */
void esf_generated_classes(esf_generated *made, size_t rows, size_t classes);

/* A figure that does not apply is NaN. All repeat exactly. */
typedef struct esf_assessment {
    uint64_t digest; /* of the model, its labels for the problem's rows, and these figures */
    size_t classes;  /* among those labels */
    double adjusted_rand_index, normalised_mutual_information, quantisation_error, silhouette;
    /* The one figure to watch: "accuracy", "explained_variance", "adjusted_rand_index",
     * "quantisation_error" or, failing all those, "silhouette". */
    const char *quality_name;
    double quality;
    bool higher_is_better;
} esf_assessment;

esf_status esf_workload_assess(const esf_workload *workload, const esf_problem *problem,
                               const esf_model *model, const esf_context *context,
                               esf_assessment *assessment);

/* Trains and assesses. `seconds`, the time of training alone, may be NULL. */
esf_status esf_workload_run(const esf_workload *workload, const esf_problem *problem,
                            const esf_context *context, esf_assessment *assessment,
                            double *seconds);

/* The same on the workload's own data, which is scaled in this context too. */
esf_status esf_workload_run_own(const esf_workload *workload, esf_size size, uint64_t seed,
                                const esf_context *context, esf_assessment *assessment);

#endif
