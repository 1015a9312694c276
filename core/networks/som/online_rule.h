/* Kohonen's online rule (1982): the winner and its neighbours on the grid move towards each row, by
 * a rate and within a radius that both fall with time. */
#ifndef ESF_SOM_ONLINE_RULE_H
#define ESF_SOM_ONLINE_RULE_H

#include "core/esfera/maps.h"
#include "core/prototype/online.h"

esf_status esf_som_online(const esf_online_run *run, const esf_som_options *plan);

#endif
