/* What the reports of the competitive layer and the map share. */
#ifndef ESF_PLOTS_COMPETE_TRAINING_H
#define ESF_PLOTS_COMPETE_TRAINING_H

#include "plots/run.h"

/* The units, the empty ones, and the mean distance of the run's rows. */
void plot_add_unit_figures(plot_report *report, const plot_run *run);
void plot_add_training_curve(plot_report *report, const plot_run *run);

#endif
