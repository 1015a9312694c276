#include "core/io/text/dialect.h"

#include "core/base/error.h"

static bool occurs(const esf_head *head, char c) {
    return memchr(head->text, c, (size_t)(head->end - head->text));
}

static bool worth_trying(const esf_head *head, char separator, const esf_text_sample *best) {
    /* "1,2" above "3" is more likely a row cut short than a decimal comma. */
    if (separator == ESF_NO_SEPARATOR)
        return !best->separator || 2 * best->usual_rows < best->count ||
               (best->separator == ',' && head->options.decimal == ',');
    if (separator == ESF_BLANKS)
        return (occurs(head, ' ') || occurs(head, '\t')) && (!head->labels || *head->text == '"');
    return occurs(head, separator);
}

static bool splits(const esf_text_sample *sample) {
    return sample->usual_fields > 1 &&
           (sample->digits > 0 ||
            (sample->separator != ESF_BLANKS && 2 * sample->usual_rows > sample->count));
}

static bool has_fewer_words(const esf_text_sample *sample, const esf_text_sample *other) {
    return sample->words * other->usual_rows < other->words * sample->usual_rows;
}

/* Blanks also find numbers within text, such as "plot 12", so they need more than digits to win. */
static bool blanks_are_credible(const esf_text_sample *blanks, const esf_text_sample *best) {
    if (blanks->usual_rows < best->usual_rows)
        return false;
    return best->digits == 0 || blanks->words == 0 ||
           (best->separator == ',' && 2 * blanks->words_with_commas < blanks->usual_rows);
}

/* The right separator leaves the most digits inside numbers; a tie goes to the one tried first. */
static bool beats(const esf_text_sample *sample, const esf_text_sample *best,
                  const esf_head *head) {
    if (sample->separator == ESF_NO_SEPARATOR) {
        if (best->separator == ',' && head->options.decimal == ',')
            return sample->digits >= best->digits && sample->digits > 0;
        return !best->separator || sample->digits > best->digits;
    }
    if (!splits(sample) || !best->separator)
        return splits(sample);
    return sample->digits > best->digits &&
           (sample->separator != ESF_BLANKS || blanks_are_credible(sample, best));
}

/* "plot 3,5": a word and 3.5, or "plot 3" and 5? */
static bool rivals_commas(const esf_text_sample *winner, const esf_text_sample *loser) {
    return winner->separator == ESF_BLANKS && loser->separator == ',' && loser->digits > 0 &&
           winner->usual_rows == loser->usual_rows && !has_fewer_words(winner, loser);
}

/* "3,5" right under "weight", or among others like "3,05": one column, or two? */
static bool may_be_one_column(const esf_text_sample *sample) {
    if (sample->separator != ',' || sample->usual_fields != 2)
        return false;
    const esf_sample_row *row = sample->rows, *end = row + sample->count;
    while (row < end && row->record.count == 1 && row->words == 1)
        row++;
    bool hinted = row > sample->rows && row < end && !row->after_gap;
    for (; row < end; row++) {
        if (row->words > 0 || row->record.count > 2 || *row->start == '"')
            return false;
        if (row->record.count < 2)
            continue;
        const esf_sample_cell *fraction = &row->cells[1];
        if (row->cells[0].has_point || fraction->has_point || fraction->first < '0' ||
            fraction->first > '9')
            return false;
        hinted |= fraction->first == '0' && fraction->digits > 1;
    }
    return hinted;
}

/* "1 200" right under "mass": one column, or two under a title? */
static bool may_be_thousands(const esf_text_sample *sample) {
    const size_t group_digits = 3;
    if (sample->separator != ESF_BLANKS || sample->usual_fields < 2 || sample->count < 2 ||
        sample->rows[0].record.count != 1 || sample->rows[0].words != 1 ||
        sample->rows[1].after_gap)
        return false;
    for (const esf_sample_row *row = sample->rows + 1; row < sample->rows + sample->count; row++)
        for (size_t j = 1; j < row->record.count; j++)
            if (!row->cells[j - 1].whole || row->cells[j - 1].digits > group_digits ||
                !row->cells[j].whole || row->cells[j].digits != group_digits)
                return false;
    return true;
}

esf_status esf_take_best_sample(const esf_head *head, esf_text_sample *best) {
    static const char separators[] = {'\t', ';', ',', '|', ESF_BLANKS, ESF_NO_SEPARATOR};
    if (head->options.separator)
        return esf_take_sample(head, head->options.separator, best);
    *best = (esf_text_sample){0};
    bool doubtful = false;
    for (size_t i = 0; i < sizeof separators; i++) {
        if (!worth_trying(head, separators[i], best))
            continue;
        esf_text_sample sample;
        const esf_status status = esf_take_sample(head, separators[i], &sample);
        if (status == ESF_OK && beats(&sample, best, head)) {
            doubtful = rivals_commas(&sample, best);
            esf_arena_free(&best->arena);
            *best = sample;
        } else {
            esf_arena_free(&sample.arena);
        }
        ESF_TRY(status);
    }
    if (!head->options.decimal && (doubtful || may_be_one_column(best)))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s: the commas may be decimal marks or separators; settle it with "
                        "`decimal=,` or `separator=,`",
                        head->source);
    if (may_be_thousands(best))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s: the spaces may set thousands or columns apart; settle it with "
                        "`separator=tab` for one column, or `skip=%zu` to pass over the title",
                        head->source, best->rows[0].line);
    return ESF_OK;
}

/* Cells that only one mark makes a number, and the first line on which 1.234 or 1,234 is a number
 * under both. */
typedef struct {
    size_t for_point, for_comma;
    size_t doubtful_point_line, doubtful_comma_line;
} evidence;

static evidence weigh_marks(const esf_text_sample *sample, size_t first) {
    evidence found = {0};
    for (size_t i = sample->count; i-- > first;) {
        const esf_sample_row *row = &sample->rows[i];
        for (const esf_sample_cell *cell = row->cells; cell < row->cells + row->record.count;
             cell++) {
            if (!cell->has_point && !cell->has_comma)
                continue;
            found.for_point += cell->as_point && !cell->as_comma;
            found.for_comma += cell->as_comma && !cell->as_point;
            if (cell->as_point && cell->as_comma)
                *(cell->has_point ? &found.doubtful_point_line : &found.doubtful_comma_line) =
                    row->line;
        }
    }
    return found;
}

static esf_status doubt(const esf_head *head, size_t line, char mark) {
    return ESF_FAIL(ESF_ERROR_INPUT,
                    "%s, line %zu: a number like 1%c234 may have decimals or thousands; name the "
                    "decimal mark with `decimal=.` or `decimal=,`",
                    head->source, line, mark);
}

esf_status esf_choose_spelling(const esf_head *head, const esf_text_sample *sample, size_t first,
                               esf_spelling *spelling) {
    const evidence found = weigh_marks(sample, first);
    const bool semicolons = sample->separator == ';';
    char decimal = head->options.decimal;
    if (!decimal && found.for_point + found.for_comma > 0)
        decimal = found.for_comma > found.for_point ? ',' : '.';
    if (!decimal && found.doubtful_point_line && semicolons)
        return doubt(head, found.doubtful_point_line, '.');
    if (!decimal && found.doubtful_comma_line && !semicolons)
        return doubt(head, found.doubtful_comma_line, ',');
    if (!decimal && found.doubtful_comma_line)
        decimal = ',';
    *spelling = esf_spelling_with((char)(decimal ? decimal : '.'), &head->options);
    if (!decimal) {
        /* Whole numbers so far. Semicolons are what a decimal comma calls for. */
        spelling->group_mark = 0;
        spelling->other_decimal = semicolons ? ',' : 0;
    }
    return ESF_OK;
}
