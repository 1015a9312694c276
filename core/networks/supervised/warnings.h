/* What a user should know before trusting a supervised model. */
#ifndef ESF_SUPERVISED_WARNINGS_H
#define ESF_SUPERVISED_WARNINGS_H

#include "core/networks/supervised/examples.h"

/* Adds the warnings that esfera/supervised.h lists to a model that has its scores. */
esf_status esf_add_warnings(const esf_examples *examples, esf_model *model);

#endif
