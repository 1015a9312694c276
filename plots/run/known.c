#include "plots/run/known.h"

#include "core/base/numbers.h"

#include <string.h>

enum {
    MOST_COUNTS = 1 << 22
};

void plot_known_start(plot_known *known, const plot_run *run) {
    *known = (plot_known){.classes = run->classes, .units = run->units};
}

static size_t find_name(const plot_known *known, const char *name, size_t guess) {
    if (guess < known->count && strcmp(known->names[guess], name) == 0)
        return guess;
    size_t place = 0;
    while (place < known->count && strcmp(known->names[place], name) != 0)
        place++;
    return place;
}

static uint64_t *grown(esf_arena *arena, const uint64_t *counts, size_t rows, size_t new_rows,
                       size_t columns) {
    uint64_t *larger = ESF_NEW(arena, uint64_t, new_rows, columns);
    if (larger && counts)
        memcpy(larger, counts, rows * columns * sizeof *counts);
    return larger;
}

esf_status plot_known_meet(plot_known *known, esf_arena *arena, const plot_block *block) {
    if (block->known_name && !known->name)
        known->name = esf_arena_copy_text(arena, block->known_name);
    const esf_categories *categories = block->known_classes;
    const size_t most =
        esf_min(PLOT_MOST_KNOWN_CLASSES, MOST_COUNTS / (known->classes + known->units + 1));
    for (size_t i = 0; categories && i < categories->classes && !arena->failed; i++) {
        const size_t place = known->too_many ? most : find_name(known, categories->names[i], i);
        known->too_many = place == most || i == most;
        if (known->too_many)
            return ESF_OK;
        if (place == known->count)
            known->names[known->count++] = esf_arena_copy_text(arena, categories->names[i]);
        known->of_block_class[i] = (int32_t)place;
    }
    if (known->count > known->capacity) {
        const size_t old = known->capacity;
        known->capacity = esf_max(known->count, esf_min(2 * old, most));
        known->class_rows = grown(arena, known->class_rows, old, known->capacity, known->classes);
        known->unit_rows = grown(arena, known->unit_rows, old, known->capacity, known->units);
    }
    return esf_arena_status(arena);
}

void plot_known_finish(const plot_known *known, plot_run *run) {
    run->known_name = known->name ? known->name : "known label";
    run->known_classes = known->too_many ? 0 : known->count;
    run->known_names = known->names;
    run->confusion = run->known_classes && run->classes ? known->class_rows : NULL;
    run->known_unit_rows = run->known_classes && run->units ? known->unit_rows : NULL;
}
