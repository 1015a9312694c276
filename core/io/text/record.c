#include "core/io/text/record.h"

#include "core/base/error.h"

enum {
    FIELD_GROWTH_BYTES = 1 << 16
};

static int is_padding(unsigned char c) {
    return esf_is_blank((char)c);
}

static int is_padding_between_tabs(unsigned char c) {
    return c != '\t' && esf_is_blank((char)c);
}

static int is_newline(unsigned char c) {
    return c == '\n';
}

void esf_splitter_start(esf_splitter *splitter, char separator) {
    *splitter = (esf_splitter){.separator = separator};
    csv_init(&splitter->parser, 0);
    csv_set_delim(&splitter->parser, (unsigned char)separator);
    csv_set_space_func(&splitter->parser, separator == '\t' ? is_padding_between_tabs : is_padding);
    csv_set_term_func(&splitter->parser, is_newline);
    csv_set_blk_size(&splitter->parser, FIELD_GROWTH_BYTES);
}

void esf_splitter_free(esf_splitter *splitter) {
    csv_free(&splitter->parser);
    esf_buffer_free(&splitter->fields);
    esf_buffer_free(&splitter->text);
    esf_buffer_free(&splitter->line);
}

/* `text` is NULL for an empty field without quotes. */
static void add_field(void *text, size_t length, void *argument) {
    esf_splitter *splitter = argument;
    if (splitter->status != ESF_OK || (!text && splitter->separator == ESF_BLANKS))
        return;
    const esf_field field = text ? esf_trimmed(text, (char *)text + length) : (esf_field){"", 0};
    if (esf_buffer_append(&splitter->fields, &field, sizeof field) != ESF_OK ||
        esf_buffer_append(&splitter->text, field.text, field.length) != ESF_OK ||
        esf_buffer_append(&splitter->text, "", 1) != ESF_OK)
        splitter->status = ESF_ERROR_MEMORY;
}

static void end_record(int terminator, void *argument) {
    (void)terminator;
    ((esf_splitter *)argument)->record_ended = true;
}

/* libcsv takes one separator, so other blanks become spaces. */
static esf_status unify_blanks(esf_splitter *splitter, const char **line, size_t length) {
    splitter->line.bytes = 0;
    ESF_TRY(esf_buffer_append(&splitter->line, *line, length));
    char *copy = splitter->line.data;
    for (size_t i = 0; i < length; i++)
        if (esf_is_blank(copy[i]))
            copy[i] = ' ';
    *line = copy;
    return ESF_OK;
}

static esf_status feed_line(esf_splitter *splitter, const char *end, esf_record *record) {
    const char *line = record->next;
    record->next = esf_next_line(line, end);
    record->lines++;
    const size_t length = (size_t)(record->next - line);
    if (splitter->separator == ESF_BLANKS)
        ESF_TRY(unify_blanks(splitter, &line, length));
    if (csv_parse(&splitter->parser, line, length, add_field, end_record, splitter) == length)
        return splitter->status;
    record->fault = ESF_RECORD_STRAY_QUOTE;
    return csv_error(&splitter->parser) == CSV_EPARSE
               ? ESF_OK
               : ESF_FAIL(ESF_ERROR_MEMORY, "out of memory for a line of %zu bytes", length);
}

static void restart(esf_splitter *splitter, const char *at, unsigned char strictness,
                    esf_record *record) {
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    csv_set_opts(&splitter->parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL | strictness);
    splitter->fields.bytes = splitter->text.bytes = 0;
    splitter->record_ended = false;
    *record = (esf_record){.next = at};
}

esf_status esf_split_record(esf_splitter *splitter, const char *at, const char *end,
                            esf_record *record) {
    restart(splitter, at, 0, record);
    ESF_TRY(feed_line(splitter, end, record));
    /* Loose quoting is harmless within a line, but across lines it would swallow rows. */
    if (!splitter->record_ended)
        restart(splitter, at, CSV_STRICT, record);
    while (!splitter->record_ended && record->fault == ESF_RECORD_WHOLE) {
        if (record->next == end)
            record->fault = ESF_RECORD_UNFINISHED;
        else
            ESF_TRY(feed_line(splitter, end, record));
    }
    esf_field *fields = splitter->fields.data;
    const char *text = splitter->text.data;
    record->fields = fields;
    record->count = splitter->fields.bytes / sizeof *fields;
    for (size_t j = 0; j < record->count; j++) {
        fields[j].text = text;
        text += fields[j].length + 1;
        if (fields[j].length > 0)
            record->filled = j + 1;
    }
    return ESF_OK;
}
