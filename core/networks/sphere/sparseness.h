/* The statistic behind valleys and gaps. */
#ifndef ESF_SPHERE_SPARSENESS_H
#define ESF_SPHERE_SPARSENESS_H

/* The evidence, as a log-likelihood ratio, that a place with `count` rows in `room` is sparser than
 * one with `reference` rows in `reference_room`. Each Poisson term is replaced by its rational
 * lower bound, which needs no logarithm. */
static inline double esf_sparseness(double count, double room, double reference,
                                    double reference_room) {
    const double expected = (count + reference) * room / (room + reference_room);
    const double lack = expected - count;
    if (lack <= 0)
        return 0;
    return 1.5 * lack * lack * (1 / (count + 2 * expected) + 1 / (3 * reference - 2 * lack));
}

#endif
