#include "core/io/text/peer_formats.h"

#include "core/base/error.h"

/* Goes through the lines that are neither blank nor comments. */
typedef struct {
    const esf_head *head;
    esf_splitter splitter;
    esf_record record;
    const char *start, *next;
    size_t line;
    const char *names; /* the SOM Toolbox's "#n" comment, if one was passed */
    size_t names_line;
} cursor;

static esf_status split_line(cursor *c, const char *from) {
    return esf_split_record(&c->splitter, from, esf_next_line(from, c->head->end), &c->record);
}

/* The record is empty at the end. */
static esf_status advance(cursor *c) {
    c->record.count = 0;
    while (c->record.count == 0 && c->next < c->head->end) {
        c->start = esf_skip_blanks(c->next);
        c->next = esf_next_line(c->start, c->head->end);
        c->line++;
        if (c->start[0] == '#' && c->start[1] == 'n' && esf_is_blank(c->start[2])) {
            c->names = c->start + 2;
            c->names_line = c->line;
        }
        if (*c->start != '#')
            ESF_TRY(split_line(c, c->start + (*c->start == '%')));
    }
    return ESF_OK;
}

static bool count_at(const cursor *c, size_t field, size_t *count) {
    return field < c->record.count && esf_field_to_count(c->record.fields[field], count);
}

static bool word_at(const cursor *c, size_t field, const char *word) {
    const char *const words[] = {word, NULL};
    return field < c->record.count && esf_field_is_among(c->record.fields[field], words);
}

static void start_body_after(const cursor *c, esf_layout *layout) {
    const esf_read_options *options = &c->head->options;
    layout->separator = ESF_BLANKS;
    layout->spelling =
        esf_spelling_with((char)(options->decimal ? options->decimal : '.'), options);
    layout->spelling.group_mark = 0;
    layout->body = c->next;
    layout->body_line = c->line + 1;
}

static bool starts_with_cells(const cursor *c, size_t count, const esf_spelling *spelling) {
    double number;
    for (size_t j = 0; j < count; j++)
        if (j == c->record.count ||
            esf_read_cell(spelling, c->record.fields[j], &number) == ESF_WORD)
            return false;
    return true;
}

/* dim [hexa|rect xdim ydim [bubble|gaussian]] */
static esf_status lay_out_som_pak(cursor *c, esf_layout *layout) {
    size_t dimension = 0;
    ESF_TRY(advance(c));
    const bool hexagonal = word_at(c, 1, "hexa"), has_map = hexagonal || word_at(c, 1, "rect");
    if (!count_at(c, 0, &dimension) || dimension == 0 || *c->start == '%')
        return ESF_OK;
    /* A number and a tab are a row with an empty cell. */
    if (!has_map && (c->record.count > 1 || memchr(c->start, '\t', (size_t)(c->next - c->start))))
        return ESF_OK;
    esf_map_header map = {.hexagonal = hexagonal, .bubble = word_at(c, 4, "bubble")};
    if (c->record.count > 4 && !map.bubble && !word_at(c, 4, "gaussian"))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu: the neighbourhood must be bubble or gaussian",
                        c->head->source, c->line);
    if (!count_at(c, 2, &map.width) || !count_at(c, 3, &map.height))
        map = (esf_map_header){0};
    start_body_after(c, layout);
    layout->spelling.x_is_missing = true;
    ESF_TRY(advance(c));
    if (!has_map && (c->record.count < 2 || !starts_with_cells(c, dimension, &layout->spelling)))
        return ESF_OK;
    while (c->record.count > 0 && c->record.count <= dimension)
        ESF_TRY(advance(c));
    layout->format = "SOM_PAK";
    layout->map = map;
    layout->labels_follow = c->record.count > 0 || !c->head->whole;
    ESF_TRY(esf_layout_set_columns(layout, c->head, dimension + layout->labels_follow));
    c->record.count = 0;
    if (c->names)
        ESF_TRY(split_line(c, c->names));
    if (c->record.count != dimension)
        c->record.count = 0;
    if (c->record.count > 0 || layout->labels_follow)
        ESF_TRY(esf_layout_set_names(layout, c->head, c->names_line, &c->record, 0));
    if (layout->labels_follow) {
        layout->names[dimension] = "label";
        layout->roles[dimension] = ESF_ROLE_LABEL;
    }
    return ESF_OK;
}

static esf_status read_esom_types(const cursor *c, size_t stated_columns, esf_layout *layout) {
    enum {
        DATA = 1,
        CLASS = 3,
        KEY = 9
    };
    ESF_TRY(esf_layout_set_columns(layout, c->head, c->record.count));
    size_t keys = 0;
    for (size_t j = 0; j < layout->columns; j++) {
        size_t type = 0;
        if (!count_at(c, j, &type) || type > KEY)
            return ESF_FAIL(
                ESF_ERROR_INPUT,
                "%s, line %zu, column %zu: an ESOM column's type is a digit, such as 1 for data",
                c->head->source, c->line, j + 1);
        layout->roles[j] = type == KEY     ? ESF_ROLE_ROW_NAMES
                           : type == CLASS ? ESF_ROLE_LABEL
                           : type == DATA  ? ESF_ROLE_DATA
                                           : ESF_ROLE_UNUSED;
        keys += type == KEY;
    }
    layout->has_keys = keys > 0;
    if (stated_columns != layout->columns && stated_columns + keys != layout->columns)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s, line %zu: %zu column types follow a claim of %zu",
                        c->head->source, c->line, layout->columns, stated_columns);
    return ESF_OK;
}

/* Names with spaces in them have tabs between them. */
static esf_status read_esom_names(cursor *c, esf_layout *layout) {
    if (c->record.count != layout->columns) {
        c->splitter.separator = '\t';
        ESF_TRY(split_line(c, esf_skip_blanks(c->start + 1)));
    }
    if (c->record.filled != layout->columns)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu: there must be a name for each of %zu columns",
                        c->head->source, c->line, layout->columns);
    return esf_layout_set_names(layout, c->head, c->line, &c->record, 0);
}

static bool at_esom_line(const cursor *c) {
    return c->record.count > 0 && *c->start == '%';
}

/* A .cls file may name and colour its classes, and then has a key and a class on each line. */
static esf_status lay_out_esom_classes(cursor *c, esf_layout *layout) {
    while (at_esom_line(c)) {
        start_body_after(c, layout);
        ESF_TRY(advance(c));
    }
    ESF_TRY(esf_layout_set_columns(layout, c->head, 2));
    layout->format = "ESOM";
    layout->has_keys = true;
    layout->roles[0] = ESF_ROLE_ROW_NAMES;
    return ESF_OK;
}

static bool is_all_ones(const cursor *c) {
    size_t ones = 0;
    while (word_at(c, ones, "1"))
        ones++;
    return ones == c->record.count;
}

/* % rows, or % height width and perhaps 1 for a torus; % columns; then perhaps % types and % names
 */
static esf_status lay_out_esom(cursor *c, esf_layout *layout) {
    size_t rows = 0, width = 1, columns = 0;
    ESF_TRY(advance(c));
    const bool has_map = c->record.count > 1, torus = word_at(c, 2, "1") || word_at(c, 2, "true");
    if (!at_esom_line(c) || c->record.count > 3 || !count_at(c, 0, &rows) ||
        (has_map && !count_at(c, 1, &width)))
        return ESF_OK;
    start_body_after(c, layout);
    ESF_TRY(advance(c));
    if (c->head->labels && !has_map && (!at_esom_line(c) || c->record.count > 1)) {
        layout->claimed_rows = rows;
        return lay_out_esom_classes(c, layout);
    }
    if (!at_esom_line(c) || c->record.count > 1 || !count_at(c, 0, &columns))
        return ESF_OK;
    layout->format = "ESOM";
    if (has_map)
        layout->map = (esf_map_header){.width = width, .height = rows, .torus = torus};
    if (__builtin_mul_overflow(rows, width, &layout->claimed_rows) || layout->claimed_rows == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s claims an impossible number of rows", c->head->source);
    start_body_after(c, layout);
    ESF_TRY(advance(c));
    if (!at_esom_line(c))
        return esf_layout_set_columns(layout, c->head, columns);
    ESF_TRY(has_map ? esf_layout_set_columns(layout, c->head, columns)
                    : read_esom_types(c, columns, layout));
    start_body_after(c, layout);
    ESF_TRY(advance(c));
    if (!at_esom_line(c))
        return ESF_OK;
    start_body_after(c, layout);
    /* Databionic's R tools write ones for names that they lack. */
    return is_all_ones(c) ? ESF_OK : read_esom_names(c, layout);
}

static esf_status with_cursor(const esf_head *head, esf_status (*lay_out)(cursor *, esf_layout *),
                              esf_layout *layout) {
    cursor c = {
        .head = head, .splitter.separator = ESF_BLANKS, .next = head->text, .line = head->line - 1};
    const esf_status status = lay_out(&c, layout);
    esf_splitter_free(&c.splitter);
    return status;
}

esf_status esf_find_som_pak_layout(const esf_head *head, esf_layout *layout) {
    return with_cursor(head, lay_out_som_pak, layout);
}

esf_status esf_find_esom_layout(const esf_head *head, esf_layout *layout) {
    return with_cursor(head, lay_out_esom, layout);
}
