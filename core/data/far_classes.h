/* Telling a small far class from wild cells. */
#ifndef ESF_DATA_FAR_CLASSES_H
#define ESF_DATA_FAR_CLASSES_H

#include "core/data/tails.h"

enum {
    ESF_LEAST_FAR_CLASS = 4 /* rows, unless they are far in two columns */
};

/* A cell is far if it lies more than `far` from the centre. */
typedef struct esf_column_yardstick {
    double centre, far;
} esf_column_yardstick;

/* Whether cells that reach this far from their centre keep well clear of 0. If they do not, any far
 * cell is some power of ten times one of them. */
bool esf_range_shows_unit(double centre, double tame);

/* Whether the tail's cells are tame ones times one power of ten, as centimetres among metres are.
 */
bool esf_tail_is_in_another_unit(const esf_matrix *matrix, const esf_tail *tail, double tame);

/* How far from the centre the tail's farthest class reaches, or 0 if it has none. `tame` is how far
 * the cells short of the tail reach. There is a yardstick for each column. */
double esf_reach_of_far_classes(const esf_matrix *matrix, const esf_column_yardstick *yardsticks,
                                const esf_tail *tail, double tame);

#endif
