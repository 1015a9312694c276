/* What a request brings. Each call fills in its part of the job. */
#ifndef ESF_R_INPUT_H
#define ESF_R_INPUT_H

#include "job.h"

/* given_model, from the bytes in "model" if there are any. */
void r_take_model(r_job *job);

/* options and plan, from "network" (or none) and the named texts in "settings". */
void r_take_options(r_job *job);

/* table and run. "data" is a matrix, a list of columns or paths. "known" is a list of one column,
 * or a column's name; it is the truth if "is_truth", else the target. */
void r_take_run(r_job *job);

/* All three. A model's scaling goes before the options'. */
void r_take_all(r_job *job);

#endif
