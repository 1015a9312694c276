/* Reading the codebooks of SOM_PAK (.cod) and ESOM (.wts). */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/data/buffer.h"
#include "core/data/number.h"
#include "core/som/grid.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_BYTES = 1 << 16,
    SHOWN_BYTES = 40,
    LARGEST_FILE_GIB = 4
};

typedef struct {
    const char *start, *end;
} text;

typedef struct {
    text rest, line; /* of the file, and of the current line */
    size_t line_number;
} cursor;

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static bool is_empty(text piece) {
    return piece.start == piece.end;
}

static bool is_word(text word, const char *spelling) {
    const size_t length = strlen(spelling);
    return (size_t)(word.end - word.start) == length &&
           strncasecmp(word.start, spelling, length) == 0;
}

static void skip_blanks(text *line) {
    while (!is_empty(*line) && is_blank(*line->start))
        line->start++;
}

/* Passes over blank lines and comments. */
static bool next_line(cursor *at) {
    while (!is_empty(at->rest)) {
        const char *end = at->rest.start;
        while (end < at->rest.end && *end != '\n' && *end != '\r')
            end++;
        at->line = (text){at->rest.start, end};
        at->line_number++;
        end += at->rest.end - end > 1 && end[0] == '\r' && end[1] == '\n';
        at->rest.start = end + (end < at->rest.end);
        skip_blanks(&at->line);
        if (!is_empty(at->line) && *at->line.start != '#')
            return true;
    }
    return false;
}

static text next_word(cursor *at) {
    skip_blanks(&at->line);
    text word = {at->line.start, at->line.start};
    while (word.end < at->line.end && !is_blank(*word.end))
        word.end++;
    at->line.start = word.end;
    return word;
}

static bool is_number(text word, double *number) {
    return !is_empty(word) && esf_scan_number(word.start, word.end, '.', number) == word.end &&
           isfinite(*number);
}

static bool next_size(cursor *at, size_t *size) {
    double number;
    if (!is_number(next_word(at), &number) || number < 1 || number > UINT32_MAX ||
        number != floor(number))
        return false;
    *size = (size_t)number;
    return true;
}

static bool skip_percent(cursor *at) {
    const bool found = !is_empty(at->line) && *at->line.start == '%';
    at->line.start += found;
    return found;
}

static esf_status read_wts_header(cursor *at, esf_map_codes *codes) {
    if (!next_size(at, &codes->grid.height) || !next_size(at, &codes->grid.width) ||
        !next_line(at) || !skip_percent(at) || !next_size(at, &codes->columns))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "line %zu: ESOM weights begin with '%%ROWS COLUMNS' and '%%DIMENSION'",
                        at->line_number);
    /* ESOM itself goes on with the columns' types and names. */
    for (cursor ahead = *at; next_line(&ahead) && skip_percent(&ahead);)
        *at = ahead;
    return ESF_OK;
}

static esf_status read_cod_header(cursor *at, esf_map_codes *codes) {
    const bool has_columns = next_size(at, &codes->columns);
    const text topology = next_word(at);
    const bool hexagonal = is_word(topology, "hexa");
    if (!has_columns || !(hexagonal || is_word(topology, "rect")) ||
        !next_size(at, &codes->grid.width) || !next_size(at, &codes->grid.height))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "line %zu: not a map's codebook, which begins with 'DIMENSION hexa|rect "
                        "WIDTH HEIGHT' (SOM_PAK) or '%%ROWS COLUMNS' (ESOM)",
                        at->line_number);
    const text neighbourhood = next_word(at);
    const bool bubble = is_word(neighbourhood, "bubble");
    if (!bubble && !is_word(neighbourhood, "gaussian") && !is_empty(neighbourhood))
        return ESF_FAIL(ESF_ERROR_INPUT, "line %zu: the neighbourhood must be bubble or gaussian",
                        at->line_number);
    codes->grid.topology = hexagonal ? ESF_TOPOLOGY_HEX : ESF_TOPOLOGY_RECT;
    codes->neighbourhood = bubble ? ESF_NEIGHBOURHOOD_BUBBLE : ESF_NEIGHBOURHOOD_GAUSSIAN;
    return ESF_OK;
}

/* SOM_PAK may put labels after the numbers. */
static esf_status read_unit(cursor *at, size_t columns, bool may_have_labels, double *values) {
    for (size_t j = 0; j < columns; j++) {
        const text word = next_word(at);
        const ptrdiff_t length = word.end - word.start;
        if (length == 0)
            return ESF_FAIL(ESF_ERROR_INPUT, "line %zu has %zu numbers, but the header says %zu",
                            at->line_number, j, columns);
        if (!is_number(word, &values[j]))
            return ESF_FAIL(ESF_ERROR_INPUT, "line %zu, column %zu: '%.*s' is not a finite number",
                            at->line_number, j + 1,
                            length < SHOWN_BYTES ? (int)length : SHOWN_BYTES, word.start);
    }
    if (!may_have_labels && !is_empty(next_word(at)))
        return ESF_FAIL(ESF_ERROR_INPUT, "line %zu has more than the header's %zu numbers",
                        at->line_number, columns);
    return ESF_OK;
}

static esf_status read_codes(cursor *at, esf_map_codes *codes) {
    if (!next_line(at))
        return ESF_FAIL(ESF_ERROR_INPUT, "the codebook is empty");
    const bool esom = skip_percent(at);
    ESF_TRY(esom ? read_wts_header(at, codes) : read_cod_header(at, codes));
    ESF_TRY(esf_grid_check(&codes->grid));
    const size_t units = esf_grid_units(&codes->grid);
    /* A number and what parts it from the next take at least two bytes. */
    if (units * codes->columns > (size_t)(at->rest.end - at->rest.start + 1) / 2)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "the header claims %zu units of %zu numbers, more than the file holds",
                        units, codes->columns);
    codes->values = calloc(units, codes->columns * sizeof *codes->values);
    if (!codes->values)
        return ESF_FAIL(ESF_ERROR_MEMORY, "no memory for %zu units", units);
    for (size_t unit = 0; unit < units; unit++) {
        if (!next_line(at))
            return ESF_FAIL(ESF_ERROR_INPUT, "the file ends after %zu of its %zu units", unit,
                            units);
        ESF_TRY(read_unit(at, codes->columns, !esom, codes->values + unit * codes->columns));
    }
    if (next_line(at))
        return ESF_FAIL(ESF_ERROR_INPUT, "line %zu comes after the last of the header's %zu units",
                        at->line_number, units);
    return ESF_OK;
}

esf_status esf_map_codes_from_bytes(const void *bytes, size_t size, esf_map_codes *codes) {
    static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
    *codes = (esf_map_codes){0};
    const char *start = size > 0 ? bytes : "";
    cursor at = {.rest = {start, start + size}};
    if (size >= sizeof byte_order_mark && !memcmp(start, byte_order_mark, sizeof byte_order_mark))
        at.rest.start += sizeof byte_order_mark;
    const esf_float_mode host_mode = esf_float_mode_enter();
    const esf_status status = read_codes(&at, codes);
    esf_float_mode_leave(host_mode);
    if (status != ESF_OK)
        esf_map_codes_free(codes);
    return status;
}

static esf_status read_stream(FILE *stream, esf_buffer *contents) {
    while (stream && !feof(stream) && !ferror(stream)) {
        if (contents->bytes >> 30 >= LARGEST_FILE_GIB)
            return ESF_FAIL(ESF_ERROR_LIMIT, "a codebook may have at most %d GiB",
                            LARGEST_FILE_GIB);
        ESF_TRY(esf_buffer_reserve(contents, READ_BYTES));
        char *piece = esf_buffer_end(contents);
        const size_t bytes = fread(piece, 1, READ_BYTES, stream);
        if (memchr(piece, 0, bytes))
            return ESF_FAIL(ESF_ERROR_INPUT, "not a codebook, which is plain ASCII or UTF-8 text");
        contents->bytes += bytes;
    }
    return stream && !ferror(stream) ? ESF_OK : ESF_FAIL(ESF_ERROR_IO, "%s", strerror(errno));
}

esf_status esf_map_codes_read(const char *path, esf_map_codes *codes) {
    *codes = (esf_map_codes){0};
    esf_buffer contents = {0};
    FILE *stream = fopen(path, "rbe");
    esf_status status = read_stream(stream, &contents);
    if (stream)
        fclose(stream);
    if (status == ESF_OK)
        status = esf_map_codes_from_bytes(contents.data, contents.bytes, codes);
    esf_buffer_free(&contents);
    return status == ESF_OK ? ESF_OK : ESF_FAIL(status, "%s: %s", path, esf_last_error());
}

void esf_map_codes_free(esf_map_codes *codes) {
    free(codes->values);
    *codes = (esf_map_codes){0};
}
