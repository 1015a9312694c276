#include "core/io/text/delimited.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/text/dialect.h"
#include "core/io/text/numeric_names.h"

static esf_status take_names(const esf_survey *s, const char *at, size_t line, size_t first,
                             esf_layout *layout) {
    esf_splitter splitter = {.separator = s->sample->separator};
    esf_record record;
    esf_status status = esf_split_record(&splitter, at, s->head->end, &record);
    if (status == ESF_OK)
        status = esf_layout_set_names(layout, s->head, line, &record, first);
    esf_splitter_free(&splitter);
    return status;
}

static esf_status take_header(const esf_survey *s, size_t index, esf_layout *layout) {
    const esf_sample_row *row = &s->rows[index];
    layout->title_lines = index;
    layout->body = row->record.next;
    layout->body_line = row->line + row->record.lines;
    return take_names(s, row->start, row->line, row->record.count < s->columns, layout);
}

/* As in "# of rooms", "#,name" or "#rooms,#baths". `names` follows the line's first byte, a hash.
 */
static bool hash_means_number(const char *names, const char *end, char separator) {
    const char *first = esf_skip_padding(names, separator), another[] = {separator, '#'};
    return *first == separator ||
           esf_field_is_among((esf_field){first, esf_min(strlen("of "), (size_t)(end - first))},
                              (const char *[]){"of ", "of_", NULL}) ||
           memmem(names, (size_t)(end - names), another, sizeof another);
}

/* NumPy writes its header as a comment. With blanks between the fields any remark might fit, so it
 * then has to be asked for. */
static esf_status take_commented_header(const esf_survey *s, const esf_sample_row *first,
                                        esf_layout *layout) {
    const bool asked = s->head->options.header == ESF_HEADER_YES;
    if (!first->comment || *first->comment != '#')
        return ESF_OK;
    const bool keeps_hash =
        hash_means_number(first->comment + 1, first->start, s->sample->separator);
    if (!asked && ((s->columns == 1 && !keeps_hash) || s->sample->separator == ESF_BLANKS))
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
    layout->body = first->start;
    layout->body_line = first->line;
    return take_names(s, comment.text - keeps_hash, first->line - 1, 0, layout);
}

static esf_status start_without_header(const esf_survey *s, size_t titles, esf_layout *layout) {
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
                        "it is only a title, pass over it with `skip` or `header=no`",
                        s->head->source, first[-1].line, first[-1].record.filled, s->columns);
    return take_commented_header(s, first, layout);
}

static esf_status settle(const esf_survey *s, size_t index, esf_naming judged,
                         const char *otherwise, size_t *header) {
    if (judged == ESF_MAYBE_NAMES && s->head->options.header == ESF_HEADER_AUTO)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu may be the columns' names or %s; settle it with `header=yes` "
                        "or `header=no`",
                        s->head->source, s->rows[index].line, otherwise);
    if (judged != ESF_NOT_NAMES)
        *header = index;
    return ESF_OK;
}

static esf_status choose_header(const esf_survey *s, size_t titles, size_t data, size_t *header) {
    *header = esf_find_header(s, data);
    if (*header == ESF_NO_ROW && titles > 0 && titles < s->sample->count)
        ESF_TRY(settle(s, titles - 1, esf_judge_short_header(s, titles - 1), "a title", header));
    /* Numbers under a line that names most of the columns are data, however evenly they rise. */
    if (*header != ESF_NO_ROW && 2 * s->rows[*header].words > s->columns)
        return ESF_OK;
    return settle(s, data, esf_judge_numbers_as_names(s, data), "the first row", header);
}

/* Sets *first to the first row of the sample that is data. */
static esf_status place_body(const esf_survey *s, esf_layout *layout, size_t *first) {
    const size_t count = s->sample->count;
    const esf_header wanted = s->head->options.header;
    const bool may_have_header = wanted != ESF_HEADER_NO && !(s->head->labels && s->columns == 1);
    const size_t data = esf_find_data(s);
    size_t header = ESF_NO_ROW;
    const size_t titles = *first = esf_count_titles(s, data);
    if (may_have_header)
        ESF_TRY(choose_header(s, titles, data, &header));
    if (header == ESF_NO_ROW) {
        ESF_TRY(start_without_header(s, titles, layout));
        if (!may_have_header || wanted == ESF_HEADER_AUTO || layout->names || titles == count ||
            !esf_row_fits(&s->rows[titles], s->columns))
            return ESF_OK;
        header = titles;
    }
    *first = header + 1;
    if (*first < data && esf_is_second_header(s, *first))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu: a second header line, or a line of units, stands above the "
                        "numbers; remove it, or pass over the first with `skip=%zu`",
                        s->head->source, s->rows[*first].line, s->rows[*first].line - 1);
    return take_header(s, header, layout);
}

static bool is_all_quoted(const esf_survey *s, const esf_sample_row *row) {
    const char separator = s->sample->separator;
    for (const char *at = row->start; at < row->record.next;
         at = esf_scan_field(at, s->head->end, separator).stop + 1) {
        at = esf_skip_padding(at, separator);
        if (*at != '"' && *at != separator && *at != '\n')
            return false;
    }
    return row->numbers > 0;
}

static void note_habits(const esf_survey *s, size_t first, esf_layout *layout) {
    static const char *const unnamed[] = {"", "unnamed: 0", "...1", "#", NULL};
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
    layout->quotes_numbers = first < s->sample->count && is_all_quoted(s, &s->rows[first]);
    layout->drops_total = s->columns > 1;
    for (size_t i = first; i + 1 < s->sample->count; i++)
        if (esf_is_total_line(s->rows[i].start, s->head->end, s->sample->separator))
            layout->drops_total = false;
}

static esf_status lay_out(const esf_head *head, esf_text_sample *sample, esf_layout *layout) {
    esf_survey s;
    ESF_TRY(esf_survey_sample(head, sample, &s));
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
