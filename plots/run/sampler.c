#include "plots/run/sampler.h"

#include "core/base/numbers.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 6000,
    FEWEST_ROWS = 200,
    MOST_CELLS = 1 << 23,
    ROWS_TO_SHOW_A_CLASS = 20
};

typedef struct plot_kept_row {
    plot_row_labels labels;
    double known_value;
    plot_row_texts texts;
} plot_kept_row;

typedef struct plot_reserve {
    size_t count, last_slot; /* the slot with the highest ticket, which is `last_ticket` */
    uint64_t last_ticket;
} plot_reserve;

/* What a supervised network finds far from its prototypes says little about the rows. */
static bool ranks_rows(const esf_model *model) {
    const unsigned outputs = esf_model_outputs(model);
    return outputs & ESF_OUTPUT_DISTANCE && !(outputs & ESF_OUTPUT_VALUE) &&
           esf_model_class_names(model, NULL) == 0;
}

void plot_sampler_start(plot_sampler *sampler, esf_arena *arena, const plot_run *run,
                        const plot_source *source) {
    const size_t even = esf_clamp(MOST_CELLS / run->columns, FEWEST_ROWS, MOST_ROWS);
    const size_t reserve =
        esf_min(ROWS_TO_SHOW_A_CLASS, esf_divide_up(even, esf_max(run->classes, 1)));
    const size_t slots = even + run->classes * reserve + PLOT_MOST_ODD_ROWS;
    *sampler = (plot_sampler){.columns = run->columns,
                              .kept = ESF_NEW(arena, plot_kept_row, slots, 1),
                              .rows = ESF_NEW(arena, float, slots, run->columns),
                              .even_capacity = even,
                              .last_ticket = UINT64_MAX,
                              .reserves = ESF_NEW(arena, plot_reserve, run->classes, 1),
                              .reserve_capacity = reserve,
                              .first_odd_slot = slots - PLOT_MOST_ODD_ROWS,
                              .odd_capacity = ranks_rows(run->model) ? PLOT_MOST_ODD_ROWS : 0,
                              .source = source,
                              .index = ESF_NEW(arena, size_t, slots, 1),
                              .known_class = ESF_NEW(arena, int32_t, slots, 1),
                              .known_value = ESF_NEW(arena, double, slots, 1),
                              .row_names = ESF_NEW(arena, const char *, slots, 1),
                              .texts = ESF_NEW(arena, const char *, slots, PLOT_MOST_TEXT_COLUMNS),
                              .wild_cells = ESF_NEW(arena, const char *, slots, 1)};
    const esf_output *outputs;
    for (size_t i = esf_outputs(&outputs); i-- > 0;)
        esf_labels_set_array(&sampler->labels, &outputs[i],
                             esf_arena_allocate(arena, slots, 1, outputs[i].item_bytes));
}

static void keep(plot_sampler *sampler, size_t slot, const plot_row_labels *row,
                 const plot_block *block, size_t place) {
    plot_kept_row *kept = &sampler->kept[slot];
    const double *known_values = block->known ? block->known->values : NULL;
    kept->labels = *row;
    kept->known_value = known_values ? known_values[place] : NAN;
    plot_source_read(sampler->source, block, place, &kept->texts);
    esf_dataset_gather(block->dataset, &place, 1, sampler->rows + slot * sampler->columns);
    sampler->has_known_values |= known_values != NULL;
    sampler->has_row_names |= block->row_names || sampler->source->name_column;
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

static bool is_odder(const plot_row_labels *row, const plot_row_labels *other) {
    const bool scored = !isnan(row->outlier);
    const double own = scored ? row->outlier : row->distance;
    const double others = scored ? other->outlier : other->distance;
    return row->wild != other->wild ? row->wild
           : own != others          ? own > others
                                    : row->index < other->index;
}

static void offer_as_odd(plot_sampler *sampler, const plot_row_labels *row, const plot_block *block,
                         size_t place) {
    const plot_kept_row *kept = sampler->kept;
    const size_t first = sampler->first_odd_slot;
    const bool full = sampler->odd_count == sampler->odd_capacity;
    if (full && !is_odder(row, &kept[sampler->least_odd_slot].labels))
        return;
    keep(sampler, full ? sampler->least_odd_slot : first + sampler->odd_count++, row, block, place);
    sampler->least_odd_slot = first;
    for (size_t slot = first; slot < first + sampler->odd_count; slot++)
        if (is_odder(&kept[sampler->least_odd_slot].labels, &kept[slot].labels))
            sampler->least_odd_slot = slot;
}

void plot_sampler_offer(plot_sampler *sampler, const plot_row_labels *row, const plot_block *block,
                        size_t place) {
    if (sampler->odd_capacity > 0)
        offer_as_odd(sampler, row, block, place);
    if (row->wild)
        return;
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

/* Likewise for the oddest rows, and lists where they then lie. */
static size_t add_odd_rows(plot_sampler *sampler, size_t count, size_t *oddest) {
    const plot_kept_row *kept = sampler->kept;
    for (size_t i = 0; i < sampler->odd_count; i++) {
        const size_t slot = sampler->first_odd_slot + i;
        size_t found = 0, rank = i;
        while (found < count && kept[found].labels.index != kept[slot].labels.index)
            found++;
        if (found == count)
            move_slot(sampler, slot, count++);
        for (; rank > 0 && is_odder(&kept[found].labels, &kept[oddest[rank - 1]].labels); rank--)
            oddest[rank] = oddest[rank - 1];
        oddest[rank] = found;
    }
    return count;
}

void plot_sampler_finish(plot_sampler *sampler, plot_run *run) {
    size_t oddest[PLOT_MOST_ODD_ROWS] = {0};
    const size_t count = add_odd_rows(sampler, add_rare_classes(sampler, run->classes), oddest);
    const esf_labels *labels = &sampler->labels;
    for (size_t i = 0; i < count; i++) {
        const plot_row_labels *row = &sampler->kept[i].labels;
        sampler->index[i] = row->index;
        labels->class_index[i] = row->class_index;
        labels->unit[i] = row->unit;
        labels->distance[i] = row->distance;
        labels->inside[i] = row->inside;
        labels->confidence[i] = row->confidence;
        labels->outlier[i] = row->outlier;
        labels->value[i] = row->value;
        labels->recognised[i] = row->recognised;
        sampler->known_class[i] = row->known_class;
        sampler->known_value[i] = sampler->kept[i].known_value;
        sampler->row_names[i] = sampler->kept[i].texts.name;
        sampler->wild_cells[i] = sampler->kept[i].texts.wild_cell;
        for (size_t j = 0; j < run->text_columns; j++)
            sampler->texts[i * run->text_columns + j] = sampler->kept[i].texts.cells[j];
    }
    run->sample =
        (plot_sample){.count = count,
                      .even_count = sampler->even_count,
                      .index = sampler->index,
                      .rows = sampler->rows,
                      .labels = esf_labels_view(labels, esf_model_outputs(run->model), 0),
                      .known_class = run->known_classes ? sampler->known_class : NULL,
                      .known_value = sampler->has_known_values ? sampler->known_value : NULL,
                      .row_names = sampler->has_row_names ? sampler->row_names : NULL,
                      .texts = sampler->texts,
                      .wild_cells = sampler->wild_cells,
                      .odd_count = sampler->odd_count};
    memcpy(run->sample.oddest, oddest, sizeof oddest);
}
