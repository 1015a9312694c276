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
    {"categorical", "A,B", "Take these columns, of text or of numbers, as categories",
     NAMES(categorical, categorical_count)},
    {"weights", "COLUMN", "A weight for each row: 3 counts as three copies of it",
     AT(weight_column)},
    {"transform", NULL, "What to make of the numbers before they are scaled", AT(transform),
     ESF_CHOICES("auto", "none", "log", "asinh")},
    {"transform_columns", "A,B", "Transform only these columns",
     NAMES(transformed, transformed_count)},
    {"cofactor", "C", "The C of asinh(x / C), by default 1; A=150,B=5 gives columns their own",
     NAMES(cofactors, cofactor_count)},
    {0}};

const esf_option *esf_dataset_option_table(void) {
    return table;
}
