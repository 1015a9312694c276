/* A map's options with nothing left open, and the schedule that follows from them. */
#ifndef ESF_SOM_PLAN_H
#define ESF_SOM_PLAN_H

#include "core/esfera/maps.h"

/* Checks the options, and fills in each that is 0. An untrained map gets 0 epochs. */
esf_status esf_som_plan(const esf_dataset *dataset, const esf_som_options *options,
                        esf_som_options *plan);

/* `time` runs from 0 to 1. */
double esf_som_radius(const esf_som_options *plan, double time);
double esf_som_rate(const esf_som_options *plan, double time);

/* How many rows an epoch needs. A code is the mean of all rows in its neighbourhood, so a wide one
 * is as sure from few rows as a narrow one from many. The last batch epoch leaves its noise in the
 * result, and takes more. */
size_t esf_som_epoch_rows(const esf_som_options *plan, double radius, bool last);

#endif
