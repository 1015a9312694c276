/* Scoring a network's answers against the target. */
#ifndef ESF_SUPERVISED_SCORE_H
#define ESF_SUPERVISED_SCORE_H

#include "core/networks/supervised/examples.h"

/* How a network did on one row. */
typedef struct esf_outcome {
    float loss;
    float error; /* 1 for a wrong class, or the squared error of the standardised value */
} esf_outcome;

/* The means of the outcomes. */
typedef struct esf_score {
    double loss, error;
} esf_score;

esf_score esf_score_of(const esf_outcome *outcomes, size_t count);

/* The same for one outcome a listed row, by the rows' weights. */
esf_score esf_weighted_score(const esf_examples *examples, esf_row_list rows,
                             const esf_outcome *outcomes);

/* The accuracy, or the root mean squared error in the target's units. */
double esf_score_for_users(const esf_examples *examples, esf_score score);

enum {
    ESF_RECALL_ROWS,
    ESF_RECALL_SHARE,
    ESF_RECALL_COLUMNS
};

/* Stores the figures and recalls that esfera/supervised.h lists, unless there are no rows. */
esf_status esf_store_scores(esf_model *model, const char *set, const esf_examples *examples,
                            esf_row_list rows, const esf_outcome *outcomes);

/* The scores as training goes on. */
typedef struct esf_curves {
    double *training, *held_out;
    size_t points;
} esf_curves;

esf_curves esf_curves_create(size_t most_points, esf_arena *arena);
void esf_curves_add(esf_curves *curves, const esf_examples *examples, esf_score training,
                    esf_score held_out);
void esf_curves_store(const esf_curves *curves, const esf_examples *examples, esf_model *model);

#endif
