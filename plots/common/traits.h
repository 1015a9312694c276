/* What sets each class apart, in words. */
#ifndef ESF_PLOTS_COMMON_TRAITS_H
#define ESF_PLOTS_COMMON_TRAITS_H

#include "plots/run.h"

/* Each is "" where there is nothing to say. */
typedef struct plot_traits {
    const char *known;   /* its commonest known label */
    const char *mostly;  /* levels of the table's other columns of text that mark it out */
    const char *apart;   /* the columns in which it differs most from the other rows */
    const char *nearest; /* the most similar class, and how that differs */
    const char *typical; /* the sampled rows nearest to its mean */
} plot_traits;

/* For the first PLOT_MOST_CLASSES classes. It marks the columns that it mentions in `defining`,
 * unless that is NULL. NULL on failure. */
const plot_traits *plot_find_traits(plot_report *report, const plot_run *run, bool *defining);

#endif
