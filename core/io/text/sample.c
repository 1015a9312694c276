#include "core/io/text/sample.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

enum {
    MOST_ROWS = 256,
    /* Of a wide table, fewer rows tell as much. */
    LEAST_ROWS = 8,
    ENOUGH_CELLS = 1 << 14
};

typedef struct {
    const esf_head *head;
    esf_splitter splitter;
    esf_spelling point, comma;
    /* "#1001,3,4" is a disabled row, unless the file has no other rows. */
    bool met_hashed_number, hashed_numbers_are_rows;
} sampler;

static esf_sample_cell examine(const sampler *s, esf_field field) {
    esf_sample_cell cell = {.first = field.text[0]};
    for (size_t i = 0; i < field.length; i++) {
        cell.digits += field.text[i] >= '0' && field.text[i] <= '9';
        cell.has_point |= field.text[i] == '.';
        cell.has_comma |= field.text[i] == ',';
    }
    cell.whole = field.length > 0 && cell.digits == field.length;
    cell.has_space = memchr(field.text, ' ', field.length);
    cell.kind = esf_read_cell(&s->point, field, &cell.number);
    cell.as_point = cell.kind == ESF_NUMBER;
    const size_t group = strlen(".000");
    const bool ends_in_group = field.length > group && field.text[field.length - group] == '.';
    /* A comma at either end is a separator. */
    if ((ends_in_group || cell.has_comma) && field.text[0] != ',' &&
        field.text[field.length - 1] != ',') {
        double number;
        cell.as_comma = esf_read_cell(&s->comma, field, &number) == ESF_NUMBER;
        if (cell.as_comma && !cell.as_point) {
            cell.kind = ESF_NUMBER;
            cell.number = number;
        }
    }
    return cell;
}

static esf_status examine_row(const sampler *s, esf_arena *arena, esf_sample_row *row) {
    esf_sample_cell *cells = ESF_NEW(arena, esf_sample_cell, row->record.count, 1);
    if (!cells)
        return ESF_ERROR_MEMORY;
    for (size_t j = 0; j < row->record.count; j++) {
        cells[j] = examine(s, row->record.fields[j]);
        row->words += cells[j].kind == ESF_WORD;
        row->words_with_commas += cells[j].kind == ESF_WORD && cells[j].has_comma;
        row->numbers += cells[j].kind == ESF_NUMBER;
        /* "1,5 200" must not win for commas over blanks by a tie. */
        const bool doubtful = cells[j].has_space && s->splitter.separator == ',';
        row->digits += cells[j].kind == ESF_NUMBER ? cells[j].digits - doubtful : 0;
    }
    row->cells = cells;
    row->record.fields = NULL;
    return ESF_OK;
}

/* "#ff8000,3,4" is a row, unlike "# note", "#x,y" and the disabled row "#1.5,3,4". */
static esf_status is_comment(sampler *s, const char *at, bool *comment) {
    *comment = esf_starts_like_comment(at);
    if (!*comment || at[0] != '#' || at[1] == '#' || esf_is_blank(at[1]) ||
        s->splitter.separator == ESF_BLANKS)
        return ESF_OK;
    esf_record record;
    ESF_TRY(esf_split_record(&s->splitter, at + 1, esf_next_line(at, s->head->end), &record));
    if (record.count == 0)
        return ESF_OK;
    const esf_sample_cell first = examine(s, record.fields[0]);
    s->met_hashed_number |= first.whole;
    if (first.kind != ESF_WORD && !(first.whole && s->hashed_numbers_are_rows))
        return ESF_OK;
    for (size_t j = 1; j < record.count && *comment; j++)
        *comment = examine(s, record.fields[j]).kind != ESF_NUMBER;
    return ESF_OK;
}

static esf_status collect_rows(sampler *s, esf_text_sample *sample) {
    const char *end = s->head->end;
    esf_sample_row row = {.start = s->head->text, .line = s->head->line};
    for (size_t cells = 0; row.start < end && sample->count < MOST_ROWS &&
                           (sample->count < LEAST_ROWS || cells < ENOUGH_CELLS);) {
        bool comment = false;
        ESF_TRY(is_comment(s, row.start, &comment));
        if (!comment)
            ESF_TRY(esf_split_record(&s->splitter, row.start, end, &row.record));
        if (comment || row.record.fault) {
            row.record.next = esf_next_line(row.start, end);
            row.record.lines = 1;
        }
        const bool blank = !comment && row.record.filled == 0 && !row.record.fault;
        if (!comment && !blank) {
            if (row.record.count > 0)
                ESF_TRY(esf_check_column_count(s->head->source, (double)row.record.count));
            ESF_TRY(examine_row(s, &sample->arena, &row));
            sample->rows[sample->count++] = row;
            cells += row.record.count;
        }
        row = (esf_sample_row){.start = row.record.next,
                               .line = row.line + row.record.lines,
                               .after_gap = blank,
                               .comment = comment ? row.start : NULL};
    }
    return ESF_OK;
}

/* Rows with numbers outvote titles, and titles only break ties. */
static void find_usual_fields(esf_text_sample *sample) {
    const esf_sample_row *const end = sample->rows + sample->count;
    size_t most_votes = 0;
    for (const esf_sample_row *candidate = sample->rows; candidate < end; candidate++) {
        const size_t fields = candidate->record.count;
        if (most_votes > 0 && fields == sample->usual_fields)
            continue;
        size_t votes = 0;
        for (const esf_sample_row *row = sample->rows; row < end; row++)
            votes += row->record.count == fields ? 1 + esf_min(row->numbers, 2) * MOST_ROWS : 0;
        if (votes > most_votes) {
            most_votes = votes;
            sample->usual_fields = fields;
        }
    }
}

static void total_usual_rows(esf_text_sample *sample) {
    for (const esf_sample_row *row = sample->rows; row < sample->rows + sample->count; row++) {
        sample->usual_rows += row->record.count == sample->usual_fields;
        if (row->record.count == sample->usual_fields && row->numbers > 0) {
            sample->digits += row->digits;
            sample->words += row->words;
            sample->words_with_commas += row->words_with_commas;
        }
    }
}

static bool has_numbers(const esf_text_sample *sample) {
    for (size_t i = 0; i < sample->count; i++)
        if (sample->rows[i].numbers > 0)
            return true;
    return false;
}

esf_status esf_take_sample(const esf_head *head, char separator, esf_text_sample *sample) {
    *sample = (esf_text_sample){.separator = separator};
    sample->rows = ESF_NEW(&sample->arena, esf_sample_row, MOST_ROWS, 1);
    if (!sample->rows)
        return ESF_ERROR_MEMORY;
    sampler s = {.head = head,
                 .splitter.separator = separator,
                 .point = esf_spelling_with('.', &head->options),
                 .comma = esf_spelling_with(',', &head->options)};
    esf_status status = collect_rows(&s, sample);
    if (status == ESF_OK && s.met_hashed_number && !has_numbers(sample)) {
        s.hashed_numbers_are_rows = true;
        sample->count = 0;
        status = collect_rows(&s, sample);
    }
    esf_splitter_free(&s.splitter);
    find_usual_fields(sample);
    total_usual_rows(sample);
    return status;
}
