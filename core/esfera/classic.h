/* The sphere network in classic mode, which learns one row at a time. */
#ifndef ESFERA_CLASSIC_H
#define ESFERA_CLASSIC_H

#include "model.h"

#endif
