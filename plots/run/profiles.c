#include "plots/run/profiles.h"

#include "core/base/numbers.h"

#include <math.h>

enum {
    EXACT_ROWS = 1 << 20,
    EXACT_CELLS = 1 << 23,
    EXACT_ROWS_OF_A_CLASS = 500,
    WAITING_CELLS = 1 << 15
};

typedef struct plot_waiting_row {
    size_t class_index;
    double weight;
} plot_waiting_row;

void plot_profiles_start(plot_profiles *profiles, esf_arena *arena, const plot_run *run) {
    const size_t capacity = esf_divide_up(WAITING_CELLS, run->columns);
    *profiles = (plot_profiles){
        .columns = run->columns,
        .class_rows = run->class_rows,
        .next_halving = esf_min(EXACT_ROWS, esf_divide_up(EXACT_CELLS, run->columns)),
        .waiting_place = ESF_NEW(arena, size_t, capacity, 1),
        .waiting_labels = ESF_NEW(arena, plot_waiting_row, capacity, 1),
        .waiting_rows = ESF_NEW(arena, float, capacity, run->columns),
        .capacity = capacity,
        .first = ESF_NEW(arena, double, run->classes, run->columns),
        .weight = ESF_NEW(arena, double, run->classes, run->columns),
        .sum = ESF_NEW(arena, double, run->classes, run->columns),
        .sum_of_squares = ESF_NEW(arena, double, run->classes, run->columns)};
}

static void add_row(plot_profiles *profiles, const float *row, plot_waiting_row labels) {
    for (size_t j = 0; j < profiles->columns; j++) {
        const size_t cell = labels.class_index * profiles->columns + j;
        if (isnan(row[j]))
            continue;
        if (profiles->weight[cell] == 0)
            profiles->first[cell] = row[j];
        const double difference = row[j] - profiles->first[cell];
        profiles->weight[cell] += labels.weight;
        profiles->sum[cell] += labels.weight * difference;
        profiles->sum_of_squares[cell] += labels.weight * difference * difference;
    }
}

void plot_profiles_end_block(plot_profiles *profiles, const esf_dataset *dataset) {
    esf_dataset_gather(dataset, profiles->waiting_place, profiles->waiting, profiles->waiting_rows);
    for (size_t i = 0; i < profiles->waiting; i++)
        add_row(profiles, profiles->waiting_rows + i * profiles->columns,
                profiles->waiting_labels[i]);
    profiles->waiting = 0;
}

void plot_profiles_offer(plot_profiles *profiles, const plot_row_labels *row,
                         const esf_dataset *dataset, size_t place) {
    for (; row->index >= profiles->next_halving; profiles->next_halving *= 2)
        profiles->halvings++;
    const unsigned halvings =
        profiles->class_rows[row->class_index] <= EXACT_ROWS_OF_A_CLASS ? 0 : profiles->halvings;
    profiles->passed_over |= halvings > 0;
    if (plot_ticket(row->index) > UINT64_MAX >> halvings)
        return;
    profiles->waiting_place[profiles->waiting] = place;
    profiles->waiting_labels[profiles->waiting] =
        (plot_waiting_row){(size_t)row->class_index, (double)(UINT64_C(1) << halvings)};
    if (++profiles->waiting == profiles->capacity)
        plot_profiles_end_block(profiles, dataset);
}

void plot_profiles_finish(plot_profiles *profiles, plot_run *run) {
    double *mean = profiles->sum, *deviation = profiles->sum_of_squares;
    for (size_t cell = 0; cell < run->classes * run->columns; cell++) {
        const double rows = profiles->weight[cell];
        const double shift = rows > 0 ? profiles->sum[cell] / rows : NAN;
        const double scatter = fmax(0, profiles->sum_of_squares[cell] - rows * shift * shift);
        mean[cell] = profiles->first[cell] + shift;
        deviation[cell] = rows > 0 ? sqrt(scatter / fmax(1, rows - 1)) : NAN;
    }
    run->class_mean = mean;
    run->class_deviation = deviation;
    run->profiles_are_sampled = profiles->passed_over;
}
