/* Supervised networks: Perceptron, Adaline, multilayer perceptron and counterpropagation. */
#ifndef ESFERA_SUPERVISED_H
#define ESFERA_SUPERVISED_H

#include "model.h"

#endif
