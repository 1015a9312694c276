#include "core/io/text/piece.h"

#include "core/base/number_parse.h"
#include "core/base/numbers.h"
#include "core/data/words.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* A row takes at least a byte for each cell. The spare row is for the line that proves not to. */
size_t esf_piece_most_rows(const esf_text_piece *piece, size_t lines) {
    const size_t cells = piece->layout->columns - piece->layout->labels_follow;
    return esf_min(lines, (size_t)(piece->end - piece->at) / cells + 1);
}

void esf_piece_free(esf_text_piece *piece) {
    esf_buffer_free(&piece->pool);
    esf_buffer_free(&piece->line_marks);
    esf_buffer_free(&piece->counts);
    esf_buffer_free(&piece->spelt_cells);
    esf_splitter_free(&piece->splitter);
}

static bool may_start_number(char c) {
    return c >= '+' && c <= '9';
}

/* Whether printing its value gives the text back. */
static bool is_plain_whole_number(esf_field field) {
    size_t count = 0;
    return field.length <= DBL_DIG && esf_field_to_count(field, &count) &&
           (field.text[0] != '0' || field.length == 1);
}

static inline esf_status store_word(esf_text_piece *piece, const esf_scanned_field *found,
                                    size_t column, double *cell) {
    ESF_TRY(esf_check_text(found->field, piece->source, piece->line, column));
    *cell = esf_word_cell(piece->pool_index, piece->pool.bytes);
    return esf_copy_field(found, &piece->pool);
}

static esf_status keep_spelling(esf_text_piece *piece, const esf_scanned_field *found,
                                size_t column, const double *cell) {
    const esf_spelling *spelling = &piece->layout->spelling;
    const esf_field field = found->field;
    if (field.length == 0 || is_plain_whole_number(field) ||
        esf_is_declared_missing(spelling, field) ||
        (isnan(*cell) && may_start_number(field.text[0])))
        return ESF_OK;
    esf_spelt_cell spelt = {.place = (size_t)(cell - piece->cells),
                            .quoted = found->quoted && !piece->layout->quotes_numbers};
    ESF_TRY(store_word(piece, found, column, &spelt.word));
    return esf_buffer_append(&piece->spelt_cells, &spelt, sizeof spelt);
}

static inline esf_status store_cell(esf_text_piece *piece, const esf_scanned_field *found,
                                    size_t column, double *cell) {
    if (esf_read_cell(&piece->layout->spelling, found->field, cell) == ESF_WORD)
        return store_word(piece, found, column, cell);
    return piece->layout->verbatim[column] ? keep_spelling(piece, found, column, cell) : ESF_OK;
}

/* What a record turned out to be. Its fields are not kept. */
typedef struct {
    esf_record record;
    bool all_numbers, is_row;
} reading;

/* Reads a cell for each plain column, as far as the record goes. */
static esf_status read_cells(esf_text_piece *piece, double *cells, reading *row) {
    const esf_layout *layout = piece->layout;
    const size_t plain = layout->columns - layout->labels_follow;
    const char separator = layout->separator, *at = piece->at, *end = piece->end;
    const bool *verbatim = layout->verbatim,
               any_missing_number = layout->spelling.missing_number_count > 0;
    /* Where commas are both, only quoted numbers have decimals. */
    const char decimal =
        (char)(layout->spelling.decimal == separator ? ESF_NO_SEPARATOR : layout->spelling.decimal);
    size_t j = 0, filled = 0;
    do {
        if (__builtin_expect(!may_start_number(*at), false))
            at = esf_skip_padding(at, separator);
        const char *stop =
            may_start_number(*at) ? esf_scan_number_in_line(at, end, decimal, &cells[j]) : NULL;
        stop = stop ? esf_field_stop(stop, separator) : NULL;
        if (__builtin_expect(verbatim[j] | any_missing_number, false) && stop &&
            (esf_is_missing_number(&layout->spelling, cells[j]) ||
             (verbatim[j] && !is_plain_whole_number(esf_trimmed(at, stop)))))
            stop = NULL;
        if (__builtin_expect(stop != NULL, true)) {
            filled = j + 1;
        } else {
            const esf_scanned_field found = esf_scan_field(at, end, separator);
            ESF_TRY(store_cell(piece, &found, j, &cells[j]));
            row->all_numbers &= !isnan(cells[j]);
            row->record.lines += found.newlines;
            row->record.fault = found.fault;
            filled = found.field.length > 0 ? j + 1 : filled;
            stop = found.stop;
        }
        at = stop + 1;
    } while (++j < plain && at[-1] != '\n');
    row->record.count = j;
    row->record.filled = filled;
    row->record.next = at;
    return ESF_OK;
}

static esf_status refuse_field_count(const esf_text_piece *piece, const esf_record *record) {
    const esf_layout *layout = piece->layout;
    const size_t columns = layout->columns - layout->labels_follow;
    const size_t found = record->count < columns ? record->count : record->filled;
    esf_set_error("%s, line %zu: the row has %zu cell%s, but the table has %zu column%s",
                  piece->source, piece->line, found, found == 1 ? "" : "s", columns,
                  columns == 1 ? "" : "s");
    if (layout->format)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s, by its %s header", esf_last_error(), layout->format);
    return ESF_FAIL(ESF_ERROR_INPUT, "%s separated by %s%s", esf_last_error(),
                    esf_separator_name(layout->separator),
                    piece->line == layout->body_line && !layout->names
                        ? "; if the line is no row, pass over it with `skip`"
                        : "");
}

static bool is_qualifier(const char *text) {
    return strncmp(text, "weight=", strlen("weight=")) == 0 ||
           strncmp(text, "fixed=", strlen("fixed=")) == 0;
}

/* Joins the fields with spaces, within the splitter's text. SOM_PAK's qualifiers are left out. */
static esf_status store_label(esf_text_piece *piece, const esf_record *rest, double *cells) {
    const size_t column = piece->layout->columns - 1;
    char *text = piece->splitter.text.data;
    size_t length = 0;
    for (size_t j = 0; j < rest->count; j++) {
        const esf_field *field = &rest->fields[j];
        if (is_qualifier(field->text))
            continue;
        memmove(text + length, field->text, field->length);
        length += field->length;
        text[length++] = ' ';
    }
    const esf_field label = length ? esf_trimmed(text, text + length) : (esf_field){"", 0};
    return store_cell(piece, &(esf_scanned_field){.field = label}, column, &cells[column]);
}

/* After the plain columns there may be labels, a remark or bare separators. */
static esf_status read_rest(esf_text_piece *piece, double *cells, reading *row) {
    esf_record rest = {0}, *record = &row->record;
    if (record->next[-1] != '\n') {
        ESF_TRY(esf_split_record(&piece->splitter, record->next, piece->end, &rest));
        if (rest.filled > 0 && !piece->layout->labels_follow && rest.fields[0].text[0] != '#')
            record->filled = record->count + rest.filled;
        record->next = rest.next;
        record->lines += rest.lines - 1;
        record->fault = rest.fault;
    }
    row->all_numbers &= !piece->layout->labels_follow;
    return piece->layout->labels_follow ? store_label(piece, &rest, cells) : ESF_OK;
}

/* Where the first column is text, "#7,8,9" is a row. */
static esf_status weigh_comment(esf_text_piece *piece, bool *is_row) {
    const esf_layout *layout = piece->layout;
    const char *at = piece->at;
    esf_record record;
    ESF_TRY(esf_split_record(&piece->splitter, at, esf_next_line(at, piece->end), &record));
    const bool shaped_as_row = layout->columns > 1 && record.filled <= layout->columns &&
                               layout->columns <= record.count && !record.fault;
    *is_row = layout->starts_with_text && at[0] == '#' && !esf_is_blank(at[1]) && shaped_as_row;
    piece->passed_over += shaped_as_row && !*is_row;
    return ESF_OK;
}

static esf_status read_record(esf_text_piece *piece, double *cells, reading *row) {
    const esf_layout *layout = piece->layout;
    const esf_record *record = &row->record;
    const char first = *esf_skip_padding(piece->at, layout->separator);
    *row = (reading){.record.lines = 1, .all_numbers = true, .is_row = first != '\n'};
    if ((first == '#' || first == '`') && esf_starts_like_comment(piece->at))
        ESF_TRY(weigh_comment(piece, &row->is_row));
    if (!row->is_row) {
        row->record.next = esf_next_line(piece->at, piece->end);
        return ESF_OK;
    }
    ESF_TRY(read_cells(piece, cells, row));
    ESF_TRY(read_rest(piece, cells, row));
    if (record->fault == ESF_RECORD_STRAY_QUOTE)
        return ESF_FAIL(
            ESF_ERROR_INPUT,
            "%s, line %zu: a quote is left open; inside quotes, a quote is written twice",
            piece->source, piece->line);
    const size_t plain = layout->columns - layout->labels_follow;
    const bool fits = record->filled <= plain && plain <= record->count;
    if (record->filled == 0 && !record->fault) {
        const bool spacer = layout->has_text && layout->columns > 1;
        row->is_row = fits && !spacer;
        piece->passed_over += fits && spacer;
    }
    return fits || !row->is_row || record->fault ? ESF_OK : refuse_field_count(piece, record);
}

static esf_status count_other_cells(esf_text_piece *piece, const double *cells) {
    const size_t columns = piece->layout->columns, bytes = columns * sizeof(esf_cell_counts);
    if (piece->counts.bytes == 0) {
        ESF_TRY(esf_buffer_reserve(&piece->counts, bytes));
        memset(piece->counts.data, 0, bytes);
        piece->counts.bytes = bytes;
    }
    esf_cell_counts *counts = piece->counts.data;
    for (size_t j = 0; j < columns; j++)
        if (isnan(cells[j]))
            ++*(esf_cell_is_word(cells[j]) ? &counts[j].words : &counts[j].missing);
    return ESF_OK;
}

static esf_status read_rows(esf_text_piece *piece) {
    for (size_t expected_line = 0; piece->at < piece->end;) {
        double *cells = piece->cells + piece->rows * piece->layout->columns;
        const size_t spelt_bytes = piece->spelt_cells.bytes;
        reading row;
        ESF_TRY(read_record(piece, cells, &row));
        if (row.record.fault == ESF_RECORD_UNFINISHED) {
            piece->spelt_cells.bytes = spelt_bytes;
            break;
        }
        if (row.is_row) {
            const esf_line_mark mark = {.row = piece->rows++, .line = piece->line};
            if (piece->line != expected_line)
                ESF_TRY(esf_buffer_append(&piece->line_marks, &mark, sizeof mark));
            if (!row.all_numbers)
                ESF_TRY(count_other_cells(piece, cells));
            expected_line = piece->line + 1;
        }
        piece->at = row.record.next;
        piece->line += row.record.lines;
    }
    return ESF_OK;
}

void esf_piece_read(esf_text_piece *piece) {
    piece->splitter.separator = piece->layout->separator;
    piece->status = read_rows(piece);
    if (piece->status != ESF_OK)
        snprintf(piece->message, sizeof piece->message, "%s", esf_last_error());
}
