/* Reading a map's settings back from its model. */
#ifndef ESF_SOM_SAVED_MAP_H
#define ESF_SOM_SAVED_MAP_H

#include "core/networks/som/grid.h"

/* Fills in all but `values`. Fails if the model is not a map's. */
esf_status esf_saved_map(const esf_model *model, esf_map_codes *map);

#endif
