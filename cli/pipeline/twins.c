#include "cli/pipeline/twins.h"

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

static esf_status warn_of_first_pair(cli_job *job, const char *name, const esf_categories *labels) {
    char(*keys)[KEY_BYTES] = esf_arena_allocate(&job->arena, labels->classes, KEY_BYTES, 1);
    for (size_t i = 0; keys && i < labels->classes; i++) {
        make_key(labels->names[i], keys[i]);
        for (size_t j = 0; keys[i][0] && j < i; j++) {
            if (strcmp(keys[i], keys[j]) == 0) {
                cli_warn("%s has both '%s' and '%s', which count as two classes: they differ only "
                         "in letter case, letter forms or a closing point",
                         name, labels->names[j], labels->names[i]);
                return ESF_OK;
            }
        }
    }
    return esf_arena_status(&job->arena);
}

esf_status cli_warn_of_twin_labels(cli_job *job, const cli_column *column) {
    if (!column->table || !esf_table_column_is_text(column->table, column->index))
        return ESF_OK;
    esf_categories labels;
    ESF_TRY(esf_table_categories(column->table, column->index, &labels));
    const esf_status status =
        labels.classes <= MOST_COMPARED ? warn_of_first_pair(job, column->name, &labels) : ESF_OK;
    esf_categories_free(&labels);
    return status;
}
