#include "core/data/width.h"

#include "core/base/error.h"
#include "core/base/letters.h"

static bool is_ignored(const char *name, const esf_dataset_options *options) {
    for (size_t i = 0; options->ignore && i < options->ignore_count; i++)
        if (options->ignore[i] && esf_compare_caseless(name, options->ignore[i]) == 0)
            return true;
    return options->weight_column && esf_compare_caseless(name, options->weight_column) == 0;
}

size_t esf_columns_before_ignored(const esf_table *table, const esf_dataset_options *options) {
    size_t columns = table->cells.columns;
    while (columns > 0 && is_ignored(table->names[columns - 1], options))
        columns--;
    return columns;
}

esf_status esf_check_width(const esf_table *table, const esf_dataset_options *options) {
    const size_t most = options->scaling->unnamed_columns;
    const size_t fewest = options->scaling->fewest_unnamed_columns;
    const size_t all = table->cells.columns, heeded = esf_columns_before_ignored(table, options);
    if (table->by_name || most == 0 || all == most || all == fewest || heeded == most ||
        heeded == fewest)
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_INPUT,
                    "%s has %zu columns without names, but the model's data had %zu%s",
                    table->source, all, most,
                    table->cells.rows == most || table->cells.rows == fewest ? "; is it transposed?"
                    : all > most ? "; if the last are extra, name them in `ignore`"
                                 : "");
}
