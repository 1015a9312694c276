/* Online training of the competitive layer: only the winner moves. */
#ifndef ESF_COMPETE_ONLINE_RULE_H
#define ESF_COMPETE_ONLINE_RULE_H

#include "core/prototype/online.h"

esf_status esf_compete_online(const esf_online_run *run, double first_rate);

#endif
