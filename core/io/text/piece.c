#include "core/io/text/piece.h"

#include "core/base/number_parse.h"
#include "core/base/numbers.h"
#include "core/data/words.h"
#include "core/io/text/short_number.h"

#include <math.h>
#include <stdio.h>

size_t esf_count_lines(const char *text, const char *end) {
    size_t lines = 0;
    /* Counting in bytes lets the compiler use every lane of a vector. */
    const size_t most_in_a_byte = 240;
    while (text < end) {
        const size_t length = esf_min((size_t)(end - text), most_in_a_byte);
        uint8_t count = 0;
        for (size_t i = 0; i < length; i++)
            count = (uint8_t)(count + (text[i] == '\n'));
        lines += count;
        text += length;
    }
    return lines;
}

/* A row takes at least a byte for each cell. The spare row is for the line that proves not to. */
size_t esf_piece_most_rows(const esf_text_piece *piece, size_t lines) {
    const size_t cells = piece->layout->columns - piece->layout->labels_follow;
    return esf_min(lines, (size_t)(piece->end - piece->at) / cells + 1);
}

void esf_piece_free(esf_text_piece *piece) {
    esf_buffer_free(&piece->pool);
    esf_buffer_free(&piece->line_marks);
    esf_buffer_free(&piece->counts);
}

static esf_status store_cell(esf_text_piece *piece, esf_field field, size_t column, double *cell) {
    if (esf_read_cell(&piece->layout->spelling, field, cell) != ESF_WORD)
        return ESF_OK;
    ESF_TRY(esf_check_text(field, piece->source, piece->line, column));
    ESF_TRY(esf_buffer_reserve(&piece->pool, field.length + 1));
    *cell = esf_word_cell(piece->pool_index, piece->pool.bytes);
    char *word = memcpy(esf_buffer_end(&piece->pool), field.text, field.length);
    word[field.length] = 0;
    piece->pool.bytes += field.length + 1;
    return ESF_OK;
}

/* The short cut. Most records are one tidy line, whose numbers can be read where they lie, several
 * times faster than libcsv copies them out. Any other is left to read_record. */

static inline const char *skip_padding(const char *at, char separator) {
    while (esf_is_blank(*at) && (*at != separator || separator == ESF_BLANKS))
        at++;
    return at;
}

/* Where the next cell or line starts, given the end of a cell's text; NULL if something else
 * follows. */
static inline const char *after_cell(const char *stop, char separator, bool last) {
    const char ending = (char)(last ? '\n' : separator);
    if (*stop == ending)
        return stop + 1;
    const char *next = skip_padding(stop, separator);
    if (separator == ESF_BLANKS && !last)
        return next > stop ? next : NULL;
    if (last && *next == separator)
        next = skip_padding(next + 1, separator);
    return *next == ending ? next + 1 : NULL;
}

/* The closing quote, or NULL if a control character comes first. */
static const char *closing_quote(const char *text, bool *has_doubled) {
    for (; (unsigned char)*text >= ' '; text++) {
        if (*text != '"')
            continue;
        if (text[1] != '"')
            return text;
        *has_doubled = true;
        text++;
    }
    return NULL;
}

static void undouble_quotes(char *word) {
    for (const char *from = word; (*word = *from); word++)
        from += *from == '"' ? 2 : 1;
}

static const char *read_simple_cell(esf_text_piece *piece, const char *at, size_t column,
                                    double *cell) {
    const char separator = piece->layout->separator;
    const bool quoted = *at == '"', blanks = separator == ESF_BLANKS;
    bool has_doubled = false;
    const char *stop = quoted ? closing_quote(at + 1, &has_doubled) : at;
    while (!quoted && *stop != separator && *stop != '\n' && !(blanks && esf_is_blank(*stop)))
        stop++;
    if (!stop || (blanks && stop == at))
        return NULL;
    if (column == 0 && (*at == '#' || *at == '`' || esf_is_bare_line(at, separator)))
        return NULL; /* perhaps a comment or a spacer */
    const char *next = after_cell(stop + quoted, separator, column + 1 == piece->layout->columns);
    const size_t word_at = piece->pool.bytes;
    if (!next || store_cell(piece, esf_trimmed(at + quoted, stop), column, cell) != ESF_OK)
        return NULL;
    if (has_doubled && esf_cell_is_word(*cell))
        undouble_quotes((char *)piece->pool.data + word_at);
    return next;
}

static const char *read_simple_line(esf_text_piece *piece, double *cells, bool *all_numbers) {
    const esf_layout *layout = piece->layout;
    const size_t columns = layout->columns;
    const char separator = layout->separator, *at = piece->at, *end = piece->end;
    const double missing_number = layout->spelling.missing_number;
    /* Where commas are both, only quoted numbers have decimals. */
    const char decimal =
        (char)(layout->spelling.decimal == separator ? ESF_NO_SEPARATOR : layout->spelling.decimal);
    bool seen_long = false; /* then the rest of the line is likely to be so too */
    for (size_t j = 0;; j++) {
        const bool last = j + 1 == columns;
        at = skip_padding(at, separator);
        const char *stop = seen_long ? NULL : esf_scan_short_number(at, end, decimal, &cells[j]);
        const char *next = stop ? after_cell(stop, separator, last) : NULL;
        if (!next) {
            stop = *at > '9' || *at == '"' ? NULL : esf_scan_number(at, end, decimal, &cells[j]);
            next = stop ? after_cell(stop, separator, last) : NULL;
            seen_long |= next && stop - at > ESF_RUN_BYTES;
        }
        if (!next || isnan(cells[j]) || cells[j] == missing_number) {
            next = read_simple_cell(piece, at, j, &cells[j]);
            *all_numbers = false;
        }
        if (last || !next)
            return next;
        at = next;
    }
}

/* The general way. */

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
                        ? "; if the line is no row, pass over it with --skip"
                        : "");
}

/* Joins the fields from `first` on with spaces, where the splitter left zero bytes. */
static esf_field join_labels(esf_splitter *splitter, const esf_record *record, size_t first) {
    if (record->count <= first)
        return (esf_field){"", 0};
    char *text = splitter->text.data;
    const esf_field *last = &record->fields[record->count - 1];
    for (const esf_field *field = &record->fields[first]; field < last; field++)
        text[field->text + field->length - text] = ' ';
    return esf_trimmed(record->fields[first].text, last->text + last->length);
}

static esf_status store_record(esf_text_piece *piece, esf_splitter *splitter,
                               const esf_record *record, double *cells) {
    const esf_layout *layout = piece->layout;
    const size_t plain = layout->columns - layout->labels_follow;
    const bool remark_follows = record->count > plain && record->fields[plain].text[0] == '#';
    if (record->count < plain ||
        (record->filled > plain && !layout->labels_follow && !remark_follows))
        return refuse_field_count(piece, record);
    for (size_t j = 0; j < plain; j++)
        ESF_TRY(store_cell(piece, record->fields[j], j, &cells[j]));
    if (!layout->labels_follow)
        return ESF_OK;
    return store_cell(piece, join_labels(splitter, record, plain), plain, &cells[plain]);
}

static bool fits(const esf_record *record, const esf_layout *layout) {
    return record->filled <= layout->columns && layout->columns <= record->count && !record->fault;
}

static esf_status read_record(esf_text_piece *piece, esf_splitter *splitter, double *cells,
                              esf_record *record, bool *is_row) {
    const esf_layout *layout = piece->layout;
    const char *at = piece->at, *next_line = esf_next_line(at, piece->end);
    const bool commented = esf_starts_like_comment(at);
    ESF_TRY(esf_split_record(splitter, at, commented ? next_line : piece->end, record));
    const bool shaped_as_row = layout->columns > 1 && fits(record, layout);
    if (commented) {
        *is_row = layout->starts_with_text && at[0] == '#' && !esf_is_blank(at[1]) && shaped_as_row;
        *record = *is_row ? *record : (esf_record){.next = next_line, .lines = 1};
    } else if (record->fault == ESF_RECORD_STRAY_QUOTE) {
        return ESF_FAIL(
            ESF_ERROR_INPUT,
            "%s, line %zu: a quote is left open; inside quotes, a quote is written twice",
            piece->source, piece->line);
    } else {
        const bool spacer = layout->has_text && layout->columns > 1;
        *is_row = !record->fault && (record->filled > 0 || (fits(record, layout) && !spacer));
    }
    piece->passed_over += shaped_as_row && !*is_row;
    return *is_row ? store_record(piece, splitter, record, cells) : ESF_OK;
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

static esf_status read_rows(esf_text_piece *piece, esf_splitter *splitter) {
    for (size_t expected_line = 0; piece->at < piece->end;) {
        double *cells = piece->cells + piece->rows * piece->layout->columns;
        const size_t pool_bytes = piece->pool.bytes;
        bool all_numbers = true, is_row = true;
        const char *next = read_simple_line(piece, cells, &all_numbers);
        size_t lines = 1;
        if (!next) {
            esf_record record;
            piece->pool.bytes = pool_bytes;
            all_numbers = false;
            ESF_TRY(read_record(piece, splitter, cells, &record, &is_row));
            if (record.fault == ESF_RECORD_UNFINISHED)
                break;
            next = record.next;
            lines = record.lines;
        }
        if (is_row) {
            const esf_line_mark mark = {piece->rows++, piece->line};
            if (piece->line != expected_line)
                ESF_TRY(esf_buffer_append(&piece->line_marks, &mark, sizeof mark));
            if (!all_numbers)
                ESF_TRY(count_other_cells(piece, cells));
            expected_line = piece->line + 1;
        }
        piece->at = next;
        piece->line += lines;
    }
    return ESF_OK;
}

void esf_piece_read(esf_text_piece *piece) {
    esf_splitter splitter;
    esf_splitter_start(&splitter, piece->layout->separator);
    piece->status = read_rows(piece, &splitter);
    if (piece->status != ESF_OK)
        snprintf(piece->message, sizeof piece->message, "%s", esf_last_error());
    esf_splitter_free(&splitter);
}
