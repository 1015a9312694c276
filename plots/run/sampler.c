#include "plots/run/sampler.h"

#include "core/base/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_ROWS = 4000,
    FEWEST_ROWS = 200,
    MOST_CELLS = 1 << 20,
    ROWS_TO_SHOW_A_CLASS = 20,
    NAME_BYTES = 96
};

typedef struct plot_kept_row {
    plot_row_labels labels;
    double known_value;
    char name[NAME_BYTES];
} plot_kept_row;

typedef struct plot_reserve {
    size_t count, last_slot; /* the slot with the highest ticket, which is `last_ticket` */
    uint64_t last_ticket;
} plot_reserve;

void plot_sampler_start(plot_sampler *sampler, esf_arena *arena, const plot_run *run) {
    const size_t even = esf_clamp(MOST_CELLS / run->columns, FEWEST_ROWS, MOST_ROWS);
    const size_t reserve =
        esf_min(ROWS_TO_SHOW_A_CLASS, esf_divide_up(even, esf_max(run->classes, 1)));
    const size_t slots = even + run->classes * reserve;
    *sampler = (plot_sampler){.columns = run->columns,
                              .kept = ESF_NEW(arena, plot_kept_row, slots, 1),
                              .rows = ESF_NEW(arena, float, slots, run->columns),
                              .even_capacity = even,
                              .last_ticket = UINT64_MAX,
                              .reserves = ESF_NEW(arena, plot_reserve, run->classes, 1),
                              .reserve_capacity = reserve,
                              .index = ESF_NEW(arena, size_t, slots, 1),
                              .known_class = ESF_NEW(arena, int32_t, slots, 1),
                              .known_value = ESF_NEW(arena, double, slots, 1),
                              .row_names = ESF_NEW(arena, const char *, slots, 1)};
    const esf_output *outputs;
    for (size_t i = esf_outputs(&outputs); i-- > 0;)
        esf_labels_set_array(&sampler->labels, &outputs[i],
                             esf_arena_allocate(arena, slots, 1, outputs[i].item_bytes));
}

static void keep(plot_sampler *sampler, size_t slot, const plot_row_labels *row,
                 const plot_block *block, size_t place) {
    plot_kept_row *kept = &sampler->kept[slot];
    const int32_t name = block->row_names ? block->row_names->class_of_row[place] : ESF_NO_CLASS;
    const double *known_values = block->known ? block->known->values : NULL;
    kept->labels = *row;
    kept->known_value = known_values ? known_values[place] : NAN;
    snprintf(kept->name, sizeof kept->name, "%s",
             name == ESF_NO_CLASS ? "" : block->row_names->names[name]);
    esf_dataset_gather(block->dataset, &place, 1, sampler->rows + slot * sampler->columns);
    sampler->has_known_values |= known_values != NULL;
    sampler->has_row_names |= block->row_names != NULL;
}

static uint64_t ticket_in(const plot_sampler *sampler, size_t slot) {
    return plot_ticket(sampler->kept[slot].labels.index);
}

static void move_slot(plot_sampler *sampler, size_t from, size_t to) {
    const size_t columns = sampler->columns;
    memmove(&sampler->kept[to], &sampler->kept[from], sizeof *sampler->kept);
    memmove(sampler->rows + to * columns, sampler->rows + from * columns, columns * sizeof(float));
}

static void thin_by_a_quarter(plot_sampler *sampler) {
    sampler->last_ticket -= sampler->last_ticket / 4;
    size_t staying = 0;
    for (size_t slot = 0; slot < sampler->even_count; slot++)
        if (ticket_in(sampler, slot) <= sampler->last_ticket)
            move_slot(sampler, slot, staying++);
    sampler->even_count = staying;
}

static size_t first_reserve_slot(const plot_sampler *sampler, size_t class_index) {
    return sampler->even_capacity + class_index * sampler->reserve_capacity;
}

static void offer_to_reserve(plot_sampler *sampler, const plot_row_labels *row,
                             const plot_block *block, size_t place) {
    plot_reserve *reserve = &sampler->reserves[row->class_index];
    const bool full = reserve->count == sampler->reserve_capacity;
    if (full && plot_ticket(row->index) > reserve->last_ticket)
        return;
    const size_t first = first_reserve_slot(sampler, (size_t)row->class_index);
    keep(sampler, full ? reserve->last_slot : first + reserve->count++, row, block, place);
    reserve->last_slot = first;
    for (size_t slot = first; slot < first + reserve->count; slot++)
        if (ticket_in(sampler, slot) > ticket_in(sampler, reserve->last_slot))
            reserve->last_slot = slot;
    reserve->last_ticket = ticket_in(sampler, reserve->last_slot);
}

void plot_sampler_offer(plot_sampler *sampler, const plot_row_labels *row, const plot_block *block,
                        size_t place) {
    const uint64_t ticket = plot_ticket(row->index);
    while (ticket <= sampler->last_ticket && sampler->even_count == sampler->even_capacity)
        thin_by_a_quarter(sampler);
    if (ticket <= sampler->last_ticket)
        keep(sampler, sampler->even_count++, row, block, place);
    if (row->class_index != ESF_NO_CLASS)
        offer_to_reserve(sampler, row, block, place);
}

/* Moves the reserves' rows that the even sample lacks to its end, and returns the new count. */
static size_t add_rare_classes(plot_sampler *sampler, size_t classes) {
    size_t count = sampler->even_count;
    for (size_t class_index = 0; class_index < classes; class_index++) {
        const size_t first = first_reserve_slot(sampler, class_index);
        for (size_t slot = first; slot < first + sampler->reserves[class_index].count; slot++)
            if (ticket_in(sampler, slot) > sampler->last_ticket)
                move_slot(sampler, slot, count++);
    }
    return count;
}

void plot_sampler_finish(plot_sampler *sampler, plot_run *run) {
    const size_t count = add_rare_classes(sampler, run->classes);
    const esf_labels *labels = &sampler->labels;
    for (size_t i = 0; i < count; i++) {
        const plot_row_labels *row = &sampler->kept[i].labels;
        sampler->index[i] = row->index;
        labels->class_index[i] = row->class_index;
        labels->unit[i] = row->unit;
        labels->distance[i] = row->distance;
        labels->inside[i] = row->inside;
        labels->confidence[i] = row->confidence;
        labels->value[i] = row->value;
        labels->recognised[i] = row->recognised;
        sampler->known_class[i] = row->known_class;
        sampler->known_value[i] = sampler->kept[i].known_value;
        sampler->row_names[i] = sampler->kept[i].name;
    }
    run->sample =
        (plot_sample){.count = count,
                      .even_count = sampler->even_count,
                      .index = sampler->index,
                      .rows = sampler->rows,
                      .labels = esf_labels_view(labels, esf_model_outputs(run->model), 0),
                      .known_class = run->known_classes ? sampler->known_class : NULL,
                      .known_value = sampler->has_known_values ? sampler->known_value : NULL,
                      .row_names = sampler->has_row_names ? sampler->row_names : NULL};
}
