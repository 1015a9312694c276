/* The charts of the supervised networks. Each adds nothing if the run lacks what it shows. */
#ifndef ESF_PLOTS_SUPERVISED_H
#define ESF_PLOTS_SUPERVISED_H

#include "core/esfera/supervised.h"
#include "plots/run.h"

void plot_add_learning_curves(plot_report *report, const esf_model *model);

esf_status plot_label_scaled(const esf_model *model, const float *rows, size_t count,
                             const esf_context *context, const esf_labels *labels);

/* What the model answers everywhere, for two columns, or for one if it predicts numbers. */
bool plot_has_regions(const plot_run *run);
esf_status plot_add_regions(plot_report *report, const plot_run *run);

/* The confusion matrix or predicted against actual, for rows that training never saw. */
esf_status plot_add_held_out(plot_report *report, const esf_model *model,
                             const esf_dataset *dataset, const esf_target *target,
                             const esf_row_use *uses, const esf_context *context);
/* The same for all the rows of a run. */
void plot_add_answers(plot_report *report, const plot_run *run);

/* The report that the four networks share. */
plot_network_fn plot_add_supervised_charts;

#endif
