/* Online training of a map: the winner and its neighbours move. */
#ifndef ESF_SOM_ONLINE_RULE_H
#define ESF_SOM_ONLINE_RULE_H

#include "core/esfera/maps.h"
#include "core/prototype/online.h"

esf_status esf_som_online(const esf_online_run *run, const esf_som_options *plan);

#endif
