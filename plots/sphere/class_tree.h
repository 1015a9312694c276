#ifndef ESF_PLOTS_SPHERE_CLASS_TREE_H
#define ESF_PLOTS_SPHERE_CLASS_TREE_H

#include "plots/report.h"
#include "plots/run.h"

/* Adds nothing for a model with fewer than three classes. */
void plot_add_class_tree(plot_report *report, const plot_run *run);

#endif
