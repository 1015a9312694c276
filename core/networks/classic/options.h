/* The options of classic mode. */
#ifndef ESF_CLASSIC_OPTIONS_H
#define ESF_CLASSIC_OPTIONS_H

#include "core/esfera/classic.h"
#include "core/options/method.h"

extern const esf_option esf_classic_table[], esf_parameter_table[];

#endif
