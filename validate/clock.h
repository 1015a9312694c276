#ifndef ESF_VALIDATE_CLOCK_H
#define ESF_VALIDATE_CLOCK_H

#include <time.h>

/* For timing work on so many threads. A lone thread's clock stops while other programs have its
 * core; the wall clock would count that against long calls alone, and inflate every speed-up. */
static inline double esf_clock_seconds(size_t threads) {
    struct timespec now;
    clock_gettime(threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
