/* Result files: models, labels and codes. */
#ifndef ESFERA_RESULTS_H
#define ESFERA_RESULTS_H

#include "model.h"

#endif
