#include "core/networks/supervised/pace.h"

#include <math.h>

enum {
    FIRST_ALONE = 4 /* steps, of which the quickest counts, since the first ones find memory cold */
};

/* Savings absorb a passing delay. Time lost beyond them is followed by a multiple of it alone. */
static const double MOST_SAVED = 0.05, ALONE_FOR_LOST = 16, LONGEST_ALONE = 1,
                    NEWEST_WEIGHT = 0.125;

bool esf_pace_shares(const esf_pace *pace, double now) {
    return pace->steps >= FIRST_ALONE && now >= pace->alone_until;
}

void esf_pace_record(esf_pace *pace, size_t rows, double start, double end) {
    const double row = (end - start) / (double)rows;
    if (pace->steps < FIRST_ALONE) {
        pace->row_alone = pace->steps++ == 0 ? row : fmin(row, pace->row_alone);
        return;
    }
    if (!esf_pace_shares(pace, start)) {
        pace->row_alone += (row - pace->row_alone) * NEWEST_WEIGHT;
        return;
    }
    pace->saved = fmin(pace->saved + (pace->row_alone - row) * (double)rows, MOST_SAVED);
    if (pace->saved < 0) {
        pace->alone_until = end + fmin(-pace->saved * ALONE_FOR_LOST, LONGEST_ALONE);
        pace->saved = 0;
    }
}
