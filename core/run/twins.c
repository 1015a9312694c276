/* Labels that look like one class or level, but count as two. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/run/notes.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>

enum {
    /* More are names of rows, not classes. */
    MOST_COMPARED = 1000,
    KEY_BYTES = 128
};

/* The label without case, variant forms of letters or a closing point. It is empty for a single
 * letter, whose case is what an alphabet's classes differ by. */
static void make_key(const char *label, char *key) {
    size_t length = KEY_BYTES - 1;
    uint8_t *folded = u8_casefold((const uint8_t *)label, strlen(label), NULL, UNINORM_NFKC,
                                  (uint8_t *)key, &length);
    if (folded != (uint8_t *)key) {
        free(folded);
        length = 0;
    }
    if (length > 0 && key[length - 1] == '.')
        length--;
    key[length > 1 ? length : 0] = 0;
}

static esf_status warn_of_first_pair(const esf_listener *listener, const char *column,
                                     const char *kind, const char *const *names, size_t count) {
    esf_arena arena = {0};
    char(*keys)[KEY_BYTES] = esf_arena_allocate(&arena, count, KEY_BYTES, 1);
    for (size_t i = 0; keys && i < count; i++) {
        make_key(names[i], keys[i]);
        for (size_t j = 0; keys[i][0] && j < i; j++) {
            if (strcmp(keys[i], keys[j]) == 0) {
                esf_note(listener, ESF_NOTE_WARNING,
                         "%s has both '%s' and '%s', which count as two %s: they differ only "
                         "in letter case, letter forms or a closing point",
                         column, names[j], names[i], kind);
                return esf_end_notes(&arena);
            }
        }
    }
    return esf_end_notes(&arena);
}

esf_status esf_warn_of_twin_labels(const esf_listener *listener, esf_known_column known) {
    if (!known.table || !esf_table_column_is_text(known.table, known.index))
        return ESF_OK;
    esf_categories labels;
    ESF_TRY(esf_table_categories(known.table, known.index, &labels));
    const esf_status status =
        labels.classes <= MOST_COMPARED
            ? warn_of_first_pair(listener, esf_known_name(known), "classes",
                                 (const char *const *)labels.names, labels.classes)
            : ESF_OK;
    esf_categories_free(&labels);
    return status;
}

esf_status esf_warn_of_twin_levels(const esf_listener *listener, const esf_scaling *scaling) {
    for (size_t j = 0, count; scaling->features && j < scaling->columns; j += esf_max(count, 1)) {
        const char *names[MOST_COMPARED];
        count = esf_scaling_levels(scaling, j);
        if (count < 2 || count > MOST_COMPARED)
            continue;
        for (size_t i = 0; i < count; i++)
            names[i] = scaling->features[j + i].level;
        ESF_TRY(warn_of_first_pair(listener, scaling->features[j].column, "levels", names, count));
    }
    return ESF_OK;
}
