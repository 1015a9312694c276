/* The options of the four supervised networks. */
#ifndef ESF_SUPERVISED_OPTIONS_H
#define ESF_SUPERVISED_OPTIONS_H

#include "core/options/method.h"

/* The part of esf_training_options that all four take. */
extern const esf_option esf_training_table[];
extern const esf_option esf_linear_table[], esf_mlp_table[], esf_counterprop_table[];

#endif
