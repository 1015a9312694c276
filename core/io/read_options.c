/* The options of reading. Zeroed ones are the defaults. */
#include "core/esfera/options.h"

#define AT(member) ESF_FIELD(esf_read_options, member)

static const esf_option table[] = {
    {"encoding", "NAME", "The text's encoding, as iconv names it (default: UTF-8)", AT(encoding)},
    {"separator", "C", "What parts the cells: a character, tab or space (default: found out)",
     AT(separator)},
    {"decimal", "C", "The decimal mark, . or , (default: found out)", AT(decimal)},
    {"header", NULL, "Whether the first row names the columns", AT(header),
     ESF_CHOICES("auto", "yes", "no")},
    {"skip", "N", "Lines to pass over at the top", AT(skip_lines)},
    {"missing", "TEXT", "A spelling of a missing cell, such as ? or -999; may be repeated",
     ESF_FIELDS(ESF_OPTION_TEXTS, esf_read_options, more_missing, more_missing_count)},
    {"no_compensate", NULL, "Do not apply an FCS file's spillover matrix", AT(no_compensate)},
    {"train_rows", "N", "Of several files, the most rows to learn from (default: 500000)",
     AT(training_rows), .least = 1},
    {0}};

const esf_option *esf_read_option_table(void) {
    return table;
}
