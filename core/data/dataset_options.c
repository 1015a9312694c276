/* The options that make a dataset of a table. Zeroed ones are the defaults. */
#include "core/esfera/options.h"

#define AT(member) ESF_FIELD(esf_dataset_options, member)
#define NAMES(list, count) ESF_FIELDS(ESF_OPTION_NAMES, esf_dataset_options, list, count)

static const esf_option table[] = {
    {"columns", "A,B", "Use only these columns; unnamed ones are x1, x2...",
     NAMES(columns, column_count)},
    {"ignore", "A,B", "Leave these columns out", NAMES(ignore, ignore_count)},
    {"scale", NULL, "How to scale the columns", AT(scale),
     ESF_CHOICES("auto", "none", "standard", "minmax", "unit")},
    {0}};

const esf_option *esf_dataset_option_table(void) {
    return table;
}
