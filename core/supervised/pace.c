#include "core/supervised/pace.h"

#include <math.h>

/* Savings absorb a passing delay. Time lost beyond them is followed by a multiple of it alone. */
static const double MOST_SAVED = 0.05, ALONE_FOR_LOST = 16, LONGEST_ALONE = 1,
                    NEWEST_WEIGHT = 0.125;

bool esf_pace_shares(const esf_pace *pace, double now) {
    return pace->row_alone > 0 && now >= pace->alone_until;
}

void esf_pace_record(esf_pace *pace, size_t rows, double start, double end) {
    const double row = (end - start) / (double)rows;
    if (!esf_pace_shares(pace, start)) {
        pace->row_alone += (row - pace->row_alone) * (pace->row_alone > 0 ? NEWEST_WEIGHT : 1);
        return;
    }
    pace->saved = fmin(pace->saved + (pace->row_alone - row) * (double)rows, MOST_SAVED);
    if (pace->saved < 0) {
        pace->alone_until = end + fmin(-pace->saved * ALONE_FOR_LOST, LONGEST_ALONE);
        pace->saved = 0;
    }
}
