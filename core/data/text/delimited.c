/* The layout of delimited text: its columns, and which of its first lines are titles or a header.
 */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data/text/sample.h"

#define NO_ROW SIZE_MAX

enum {
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
    /* A row of data seldom rises evenly over so many columns, and never over that many. */
    SUSPECT_STEPS = 5,
    CONVINCING_STEPS = 8
};

typedef struct {
    const esf_head *head;
    const esf_text_sample *sample;
    const esf_sample_row *rows;
    size_t columns;
    bool *numeric;
    size_t numeric_count;
} survey;

/* A separator at the end of every line makes no column. */
static size_t count_columns(const esf_text_sample *sample) {
    size_t columns = 1;
    for (const esf_sample_row *row = sample->rows; row < sample->rows + sample->count; row++)
        if (row->record.count == sample->usual_fields)
            columns = esf_max(columns, row->record.filled);
    return columns;
}

static void find_numeric_columns(survey *s) {
    size_t first = 0;
    while (first < s->sample->count &&
           !(esf_row_fits(&s->rows[first], s->columns) && s->rows[first].numbers > 0))
        first++;
    for (size_t j = 0; j < s->columns; j++) {
        size_t kinds[ESF_WORD + 1] = {0};
        for (size_t i = first; i < s->sample->count; i++)
            if (esf_row_fits(&s->rows[i], s->columns))
                kinds[s->rows[i].cells[j].kind]++;
        s->numeric[j] = kinds[ESF_NUMBER] > 0 && kinds[ESF_NUMBER] >= kinds[ESF_WORD];
        s->numeric_count += s->numeric[j];
    }
}

static size_t in_numeric_columns(const survey *s, const esf_sample_row *row, esf_cell_kind kind) {
    size_t count = 0;
    for (size_t j = 0; j < s->columns; j++)
        count += s->numeric[j] && row->cells[j].kind == kind;
    return count;
}

/* Whether a row can only be data, however many fields it has. */
static bool is_data(const survey *s, const esf_sample_row *row) {
    if (!esf_row_fits(row, s->columns))
        return row->numbers > row->words;
    const size_t numbers = in_numeric_columns(s, row, ESF_NUMBER);
    return 2 * numbers > s->numeric_count || (numbers > 0 && row->words == 0);
}

typedef struct {
    size_t count;
    double start, step;
} series;

/* The row's numbers, if they are whole and rise in equal steps; else none. */
static series even_series(const esf_sample_row *row) {
    series found = {0};
    for (const esf_sample_cell *cell = row->cells; cell < row->cells + row->record.count; cell++) {
        if (cell->kind != ESF_NUMBER)
            continue;
        if (found.count == 0)
            found.start = cell->number;
        if (found.count == 1)
            found.step = cell->number - found.start;
        if (!cell->whole || (found.count > 0 && found.step <= 0) ||
            cell->number != found.start + found.step * (double)found.count)
            return (series){0};
        found.count++;
    }
    return found;
}

/* Whether most of the row's numbers are whole, above columns that have no whole number. */
static bool unlike_rows_below(const survey *s, size_t index) {
    size_t unlike = 0;
    for (size_t j = 0; j < s->columns; j++) {
        bool differs = s->rows[index].cells[j].whole;
        for (size_t i = index + 1; i < s->sample->count && differs; i++)
            differs = !(esf_row_fits(&s->rows[i], s->columns) && s->rows[i].cells[j].whole);
        unlike += differs;
    }
    return 2 * unlike > s->rows[index].numbers;
}

typedef enum {
    NOT_NAMES,
    MAYBE_NAMES,
    NAMES
} naming;

/* Columns called 0, 1, 2... by pandas, or after years or wavelengths. */
static naming judge_numbers_as_names(const survey *s, size_t index) {
    const esf_sample_row *row = &s->rows[index], *next = row + 1;
    if (index + 1 >= s->sample->count || !esf_row_fits(row, s->columns) ||
        !esf_row_fits(next, s->columns))
        return NOT_NAMES;
    const series found = even_series(row);
    const bool from_zero = found.count > 0 && found.start == 0 && found.step <= 1;
    if (from_zero && !row->cells[0].first && next->cells[0].whole)
        return NAMES;
    if (found.count < 2)
        return NOT_NAMES;
    const bool years = found.start >= FIRST_YEAR && found.start <= LAST_YEAR;
    const bool long_series = found.count >= SUSPECT_STEPS;
    if (!(from_zero || years || long_series) ||
        (found.count == 2 && s->sample->separator == ESF_BLANKS))
        return NOT_NAMES;
    if (unlike_rows_below(s, index))
        return NAMES;
    if (found.count == 2 || even_series(next).count == found.count)
        return NOT_NAMES;
    return years || (from_zero && long_series) || found.count >= CONVINCING_STEPS ? NAMES
                                                                                  : MAYBE_NAMES;
}

static bool could_be_header(const survey *s, const esf_sample_row *row) {
    if (!esf_row_fits(row, s->columns))
        return false;
    /* Row names have no name, and may be the only numbers. */
    const bool above_row_names =
        s->numeric_count == 1 && s->numeric[0] && !row->cells[0].first && row->record.filled > 1;
    return s->numeric_count == 0 || above_row_names ||
           in_numeric_columns(s, row, ESF_WORD) > in_numeric_columns(s, row, ESF_NUMBER);
}

/* A spreadsheet pads a title with separators. With two columns it may be a row that lacks a cell.
 */
static bool is_padded_title(const survey *s, size_t index) {
    const esf_sample_row *row = &s->rows[index];
    const bool set_apart = index + 1 < s->sample->count && row[1].after_gap;
    return row->record.filled == 1 && row->words == 1 &&
           (s->columns > 2 || (s->columns == 2 && (s->numeric[0] || set_apart)));
}

/* Of the lines above the data, the one that names the most columns. */
static size_t find_header(const survey *s, size_t data) {
    size_t best = NO_ROW;
    for (size_t i = 0; i < data; i++) {
        const esf_sample_row *row = &s->rows[i];
        if (could_be_header(s, row) && (best == NO_ROW || row->words > s->rows[best].words ||
                                        (row->words == s->rows[best].words && row->after_gap)))
            best = i;
        if (best != NO_ROW && s->numeric_count == 0)
            break;
    }
    return best != NO_ROW && is_padded_title(s, best) ? NO_ROW : best;
}

/* R leaves the column of row names out of the header. Unquoted, such a line may be a title. */
static naming judge_short_header(const survey *s, size_t index) {
    const esf_sample_row *row = &s->rows[index];
    const bool blanks = s->sample->separator == ESF_BLANKS;
    if (row->record.count + 1 != s->columns || row->words != row->record.count)
        return NOT_NAMES;
    if (*row->start == '"' && *row[1].start == '"')
        return NAMES;
    if (s->columns == 2 || row[1].after_gap || (blanks && !s->numeric[0]))
        return NOT_NAMES;
    bool counts = true;
    for (size_t i = index + 1; s->numeric[0] && i < s->sample->count; i++) {
        if (s->rows[i].record.count == 0 || !s->rows[i].cells[0].whole)
            return NOT_NAMES;
        const double name = s->rows[i].cells[0].number;
        for (size_t above = index + 1; above < i; above++)
            if (s->rows[above].cells[0].number == name)
                return NOT_NAMES;
        counts &= i > index + 1 ? name == s->rows[i - 1].cells[0].number + 1 : name <= 1;
    }
    return counts ? NAMES : MAYBE_NAMES;
}

static esf_status take_names(const survey *s, const char *at, size_t line, size_t first,
                             esf_layout *layout) {
    esf_splitter splitter;
    esf_splitter_start(&splitter, s->sample->separator);
    esf_record record;
    esf_status status = esf_split_record(&splitter, at, s->head->end, &record);
    if (status == ESF_OK)
        status = esf_layout_set_names(layout, s->head, line, &record, first);
    esf_splitter_free(&splitter);
    return status;
}

static esf_status take_header(const survey *s, size_t index, esf_layout *layout) {
    const esf_sample_row *row = &s->rows[index];
    layout->title_lines = index;
    layout->body = row->record.next;
    layout->body_line = row->line + row->record.lines;
    return take_names(s, row->start, row->line, row->record.count < s->columns, layout);
}

/* NumPy writes its header as a comment. With blanks between the fields any remark might fit, so it
 * then has to be asked for. */
static esf_status take_commented_header(const survey *s, const esf_sample_row *first,
                                        esf_layout *layout) {
    const bool asked = s->head->options.header == ESF_HEADER_YES;
    if (!first->comment || *first->comment != '#' ||
        (!asked && (s->columns == 1 || s->sample->separator == ESF_BLANKS)))
        return ESF_OK;
    esf_head comment = *s->head;
    comment.text = first->comment + 1;
    comment.end = first->start;
    esf_text_sample names;
    const esf_status status = esf_take_sample(&comment, s->sample->separator, &names);
    const bool fits = status == ESF_OK && names.count == 1 && names.rows[0].numbers == 0 &&
                      names.rows[0].record.filled == s->columns;
    esf_arena_free(&names.arena);
    const char prose[] = {s->sample->separator, ' '};
    if (!fits || (s->columns == 2 && !asked &&
                  memmem(comment.text, (size_t)(comment.end - comment.text), prose, sizeof prose)))
        return status;
    return take_names(s, comment.text, first->line - 1, 0, layout);
}

/* Without a header, the table starts at the first line that is no title. */
static size_t count_titles(const survey *s, size_t data) {
    size_t titles = 0;
    while (titles < data && s->rows[titles].numbers < 2 &&
           (!esf_row_fits(&s->rows[titles], s->columns) || is_padded_title(s, titles)))
        titles++;
    return titles;
}

static esf_status start_without_header(const survey *s, size_t titles, esf_layout *layout) {
    const esf_sample_row *first = &s->rows[titles];
    const bool has_rows = titles < s->sample->count;
    layout->title_lines = titles;
    layout->body = s->head->text;
    layout->body_line = s->head->line;
    if (titles > 0) {
        layout->body = has_rows ? first->start : first[-1].record.next;
        layout->body_line = has_rows ? first->line : first[-1].line + first[-1].record.lines;
    }
    if (s->head->options.header == ESF_HEADER_NO || !has_rows)
        return ESF_OK;
    if (titles > 0 && !first->after_gap && s->sample->separator != ESF_BLANKS &&
        first[-1].record.filled > 1)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu: the header has %zu names, but the rows have %zu cells; if "
                        "it is only a title, pass over it with --skip or --header no",
                        s->head->source, first[-1].line, first[-1].record.filled, s->columns);
    return take_commented_header(s, first, layout);
}

static esf_status settle(const survey *s, size_t index, naming judged, const char *otherwise,
                         size_t *header) {
    if (judged == MAYBE_NAMES && s->head->options.header == ESF_HEADER_AUTO)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu may be the columns' names or %s; settle it with --header yes "
                        "or --header no",
                        s->head->source, s->rows[index].line, otherwise);
    if (judged != NOT_NAMES)
        *header = index;
    return ESF_OK;
}

static esf_status choose_header(const survey *s, size_t titles, size_t data, size_t *header) {
    *header = find_header(s, data);
    if (*header == NO_ROW && titles > 0 && titles < s->sample->count)
        ESF_TRY(settle(s, titles - 1, judge_short_header(s, titles - 1), "a title", header));
    /* Numbers under a line that names most of the columns are data, however evenly they rise. */
    if (*header != NO_ROW && 2 * s->rows[*header].words > s->columns)
        return ESF_OK;
    return settle(s, data, judge_numbers_as_names(s, data), "the first row", header);
}

/* Sets *first to the first row of the sample that is data. */
static esf_status place_body(const survey *s, esf_layout *layout, size_t *first) {
    const size_t count = s->sample->count;
    const esf_header wanted = s->head->options.header;
    const bool may_have_header = wanted != ESF_HEADER_NO && !(s->head->labels && s->columns == 1);
    size_t data = 0, header = NO_ROW;
    while (data < count && !is_data(s, &s->rows[data]))
        data++;
    const size_t titles = *first = count_titles(s, data);
    if (may_have_header)
        ESF_TRY(choose_header(s, titles, data, &header));
    if (header == NO_ROW) {
        ESF_TRY(start_without_header(s, titles, layout));
        if (!may_have_header || wanted == ESF_HEADER_AUTO || layout->names || titles == count ||
            !esf_row_fits(&s->rows[titles], s->columns))
            return ESF_OK;
        header = titles;
    }
    *first = header + 1;
    if (*first < data && s->numeric_count > 1 && could_be_header(s, &s->rows[*first]) &&
        in_numeric_columns(s, &s->rows[*first], ESF_WORD) > 1)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu: a second header line, or a line of units, stands above the "
                        "numbers; remove it, or pass over the first with --skip %zu",
                        s->head->source, s->rows[*first].line, s->rows[*first].line - 1);
    return take_header(s, header, layout);
}

static void note_habits(const survey *s, size_t first, esf_layout *layout) {
    static const char *const unnamed[] = {"", "unnamed: 0", "...1", NULL};
    for (size_t j = 0; j < s->columns; j++) {
        bool has_words = false;
        for (size_t i = first; i < s->sample->count && !s->numeric[j] && !has_words; i++)
            has_words = j < s->rows[i].record.count && s->rows[i].cells[j].kind == ESF_WORD;
        layout->has_text |= has_words;
        layout->starts_with_text |= has_words && j == 0;
        const char *name = layout->names ? layout->names[j] : NULL;
        if (name && s->columns > 1 && (j == 0 || name[0]) &&
            esf_field_is_among((esf_field){name, strlen(name)}, unnamed))
            layout->roles[j] = ESF_ROLE_ROW_NAMES;
    }
    layout->drops_total = s->columns > 1;
    for (size_t i = first; i + 1 < s->sample->count; i++)
        if (esf_starts_with_total(s->rows[i].start, s->sample->separator))
            layout->drops_total = false;
}

static esf_status lay_out(const esf_head *head, esf_text_sample *sample, esf_layout *layout) {
    survey s = {head, sample, sample->rows, count_columns(sample), NULL, 0};
    s.numeric = ESF_NEW(&sample->arena, bool, s.columns, 1);
    if (!s.numeric)
        return ESF_ERROR_MEMORY;
    find_numeric_columns(&s);
    layout->separator = sample->separator;
    ESF_TRY(esf_layout_set_columns(layout, head, s.columns));
    size_t first = 0;
    ESF_TRY(place_body(&s, layout, &first));
    note_habits(&s, first, layout);
    return esf_choose_spelling(head, sample, first, &layout->spelling);
}

/* Excel's "sep=;" on the first line. */
static esf_head after_separator_line(esf_head head) {
    static const char *const key[] = {"sep=", NULL};
    const size_t key_length = strlen(key[0]);
    const char *at = head.text + (*head.text == '"'), *next = esf_next_line(at, head.end);
    if ((size_t)(next - at) > key_length + 1 &&
        esf_field_is_among((esf_field){at, key_length}, key) && esf_can_separate(at[key_length])) {
        if (!head.options.separator)
            head.options.separator = at[key_length];
        head.text = next;
        head.line++;
    }
    return head;
}

esf_status esf_find_delimited_layout(const esf_head *whole_head, esf_layout *layout) {
    const esf_head head = after_separator_line(*whole_head);
    esf_text_sample sample;
    esf_status status = esf_take_best_sample(&head, &sample);
    if (status == ESF_OK)
        status = lay_out(&head, &sample, layout);
    esf_arena_free(&sample.arena);
    return status;
}
