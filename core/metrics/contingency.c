#include "core/metrics/contingency.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

enum {
    FIRST_SLOT_COUNT = 256
};

/* The pair's slot, or the free one where it belongs. */
static esf_contingency_cell *find_slot(const esf_contingency *table, int32_t first,
                                       int32_t second) {
    const uint64_t pair = (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
    for (size_t slot = XXH3_64bits(&pair, sizeof pair);; slot++) {
        esf_contingency_cell *cell = &table->slots[slot & (table->slot_count - 1)];
        if (cell->rows == 0 || (cell->first == first && cell->second == second))
            return cell;
    }
}

static esf_status resize(esf_contingency *table, size_t slot_count) {
    esf_contingency larger = {.slot_count = slot_count, .cells = table->cells};
    larger.slots = ESF_NEW(&larger.arena, esf_contingency_cell, slot_count, 1);
    if (!larger.slots)
        return ESF_ERROR_MEMORY;
    for (size_t slot = 0; slot < table->slot_count; slot++) {
        const esf_contingency_cell cell = table->slots[slot];
        if (cell.rows > 0)
            *find_slot(&larger, cell.first, cell.second) = cell;
    }
    esf_arena_free(&table->arena);
    *table = larger;
    return ESF_OK;
}

esf_status esf_contingency_create(esf_contingency **table) {
    if (!table)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the place for the contingency table is NULL");
    esf_contingency *made = calloc(1, sizeof *made);
    if (!made || resize(made, FIRST_SLOT_COUNT) != ESF_OK) {
        free(made);
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory for a contingency table");
    }
    *table = made;
    return ESF_OK;
}

esf_status esf_contingency_add(esf_contingency *table, const int32_t *first, const int32_t *second,
                               size_t n) {
    if (!table || (n > 0 && (!first || !second)))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the contingency table or an array of labels is NULL");
    for (size_t row = 0; row < n; row++) {
        if (first[row] < 0 || second[row] < 0)
            continue;
        if (table->cells * 2 >= table->slot_count)
            ESF_TRY(resize(table, table->slot_count * 2));
        esf_contingency_cell *cell = find_slot(table, first[row], second[row]);
        if (cell->rows++ == 0) {
            cell->first = first[row];
            cell->second = second[row];
            table->cells++;
        }
    }
    return ESF_OK;
}

esf_status esf_contingency_counts(const esf_contingency *table, size_t firsts, size_t seconds,
                                  uint64_t *counts) {
    ESF_REQUIRE(table, counts);
    memset(counts, 0, firsts * seconds * sizeof *counts);
    for (size_t slot = 0; slot < table->slot_count; slot++) {
        const esf_contingency_cell cell = table->slots[slot];
        if (cell.rows > 0 && (size_t)cell.first < firsts && (size_t)cell.second < seconds)
            counts[(size_t)cell.second * firsts + (size_t)cell.first] = cell.rows;
    }
    return ESF_OK;
}

void esf_contingency_free(esf_contingency *table) {
    if (table)
        esf_arena_free(&table->arena);
    free(table);
}
