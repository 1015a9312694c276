#ifndef ESF_R_MODELS_H
#define ESF_R_MODELS_H

#include "job.h"

/* A list of the model's bytes and of all that they hold. */
SEXP r_describe_model(r_job *job, const esf_model *model);

#endif
