/* The best and second-best code seen so far, in each lane. */
#ifndef ESF_SIMD_SEARCH_LEADERS_H
#define ESF_SIMD_SEARCH_LEADERS_H

#include "simd/search/wide.h"

typedef struct {
    vf32 best, second;
    vi32 winner, runner_up;
} leaders;

/* Where every cost is infinite nothing is ever better, and codes 0 and 1 are the right answer. */
VEC_INLINE leaders no_leaders(void) {
    return (leaders){vf32_splat(INFINITY), vf32_splat(INFINITY), vi32_splat(0), vi32_splat(0)};
}

/* Codes must come in rising order, so that the lowest index keeps a tie. */
VEC_INLINE void offer(leaders *lead, vf32 cost, vi32 code, bool want_runner_up) {
    const vmask better = vf32_less(cost, lead->best);
    if (want_runner_up) {
        const vi32 beaten = vi32_select(vf32_less(cost, lead->second), code, lead->runner_up);
        lead->runner_up = vi32_select(better, lead->winner, beaten);
        lead->second = vf32_min(vf32_max(cost, lead->best), lead->second);
    }
    lead->winner = vi32_select(better, code, lead->winner);
    lead->best = vf32_min(cost, lead->best);
}

VEC_INLINE void store_lanes(void *to, vf32 v, size_t count) {
    if (count >= VEC_LANES)
        memcpy(to, &v, sizeof v);
    else
        memcpy(to, &v, count * sizeof(float));
}

/* If all other costs are infinite, the runner-up is the lowest code that is not the winner. */
VEC_INLINE vi32 runner_up_or_lowest(const esf_pairing *pairing, vi32 winner, vi32 runner_up,
                                    vf32 second) {
    const vi32 lowest_other = vi32_select(vi32_equal(winner, vi32_splat(0)),
                                          vi32_splat(pairing->k > 1 ? 1 : -1), vi32_splat(0));
    return vi32_select(vf32_less(second, vf32_splat(INFINITY)), runner_up, lowest_other);
}

/* Writes the lanes that stand for the rows from `first` to pairing->n. */
VEC_INLINE void store_leaders(const leaders *lead, const esf_pairing *pairing, size_t first,
                              const esf_ranking *ranking, bool want_runner_up) {
    const size_t count = pairing->n - first;
    store_lanes(ranking->winner + first, (vf32)lead->winner, count);
    store_lanes(ranking->score + first, score_of_cost(lead->best, pairing->dot), count);
    if (!want_runner_up)
        return;
    const vi32 runner_up =
        runner_up_or_lowest(pairing, lead->winner, lead->runner_up, lead->second);
    store_lanes(ranking->runner_up + first, (vf32)runner_up, count);
    store_lanes(ranking->runner_up_score + first, score_of_cost(lead->second, pairing->dot), count);
}

/* The lowest code among the lanes whose best is `least`, in every lane. */
VEC_INLINE vi32 lowest_code_at(const leaders *lead, vf32 least) {
    return vi32_spread_min(
        vi32_select(vf32_equal(lead->best, least), lead->winner, vi32_splat(INT32_MAX)));
}

/* Where all lanes hold the same row, against different codes: writes the best of the lanes. */
VEC_INLINE void store_best_lane(leaders lead, const esf_pairing *pairing, size_t row,
                                const esf_ranking *ranking, bool want_runner_up) {
    const vf32 best = vf32_spread_min(lead.best);
    const vi32 winner = lowest_code_at(&lead, best);
    ranking->winner[row] = (uint32_t)winner[0];
    ranking->score[row] = score_of_cost(best, pairing->dot)[0];
    if (!want_runner_up)
        return;
    const vmask won = vi32_equal(lead.winner, winner);
    lead.best = vf32_select(won, lead.second, lead.best);
    lead.winner = vi32_select(won, lead.runner_up, lead.winner);
    const vf32 second = vf32_spread_min(lead.best);
    ranking->runner_up[row] =
        (uint32_t)runner_up_or_lowest(pairing, winner, lowest_code_at(&lead, second), second)[0];
    ranking->runner_up_score[row] = score_of_cost(second, pairing->dot)[0];
}

#endif
