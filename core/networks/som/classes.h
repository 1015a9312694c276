/* A map's classes. By default the sphere network finds classes in a sample of the rows, and each
 * unit takes that of most of its own. Codes alone have lost the gaps between classes, which the
 * rows still show. If too few classes win a unit, average linkage parts them further. */
#ifndef ESF_SOM_CLASSES_H
#define ESF_SOM_CLASSES_H

#include "core/esfera/maps.h"
#include "core/prototype/tally.h"

/* The tally is that of the codes. Classes are numbered from 0 by falling size. */
esf_status esf_som_classes(const esf_tally *tally, const esf_som_options *plan, const float *codes,
                           int32_t *unit_class, size_t *classes);

#endif
