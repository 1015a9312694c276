#include "core/io/text/record.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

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

esf_scanned_field esf_scan_quoted(const char *text, const char *end, char separator) {
    esf_scanned_field found = {.field = {"", 0}, .quoted = true, .fault = ESF_RECORD_UNFINISHED};
    bool loose = false;
    for (const char *at = text; at < end; at++) {
        found.newlines += *at == '\n';
        if (*at == '"' && at[1] == '"') {
            found.has_doubled_quotes = true;
            at++;
        } else if (*at == '"' && (found.stop = esf_field_stop(at + 1, separator))) {
            found.field = esf_trimmed(text, at);
            found.fault = ESF_RECORD_WHOLE;
            return found;
        } else {
            loose |= *at == '"';
        }
        /* A loose quote is harmless within a line, but across lines it would swallow rows. */
        if (loose && found.newlines) {
            found.fault = ESF_RECORD_STRAY_QUOTE;
            break;
        }
    }
    found.stop = end - 1;
    return found;
}

esf_status esf_copy_field(const esf_scanned_field *scanned, esf_buffer *text) {
    const esf_field field = scanned->field;
    ESF_TRY(esf_buffer_reserve(text, field.length + 1));
    char *to = esf_buffer_end(text);
    if (!scanned->has_doubled_quotes)
        to = mempcpy(to, field.text, field.length);
    for (size_t i = 0; scanned->has_doubled_quotes && i < field.length; i++) {
        *to++ = field.text[i];
        i += field.text[i] == '"' && field.text[i + 1] == '"';
    }
    *to++ = 0;
    text->bytes = (size_t)(to - (char *)text->data);
    return ESF_OK;
}

void esf_splitter_free(esf_splitter *splitter) {
    esf_buffer_free(&splitter->fields);
    esf_buffer_free(&splitter->text);
}

esf_status esf_split_record(esf_splitter *splitter, const char *at, const char *end,
                            esf_record *record) {
    const char separator = splitter->separator;
    splitter->fields.bytes = splitter->text.bytes = 0;
    *record = (esf_record){.next = esf_skip_padding(at, separator) + 1, .lines = 1};
    for (; record->next[-1] != '\n'; at = record->next) {
        const esf_scanned_field found =
            esf_scan_field(esf_skip_padding(at, separator), end, separator);
        record->next = found.stop + 1;
        record->lines += found.newlines;
        record->fault = found.fault;
        if (found.fault)
            break;
        const size_t start = splitter->text.bytes;
        ESF_TRY(esf_copy_field(&found, &splitter->text));
        const esf_field field = {NULL, splitter->text.bytes - start - 1};
        ESF_TRY(esf_buffer_append(&splitter->fields, &field, sizeof field));
        record->count++;
        record->filled = field.length > 0 ? record->count : record->filled;
    }
    /* The text may have moved while it grew. */
    esf_field *fields = splitter->fields.data;
    for (size_t j = 0; j < record->count; j++)
        fields[j].text = j ? fields[j - 1].text + fields[j - 1].length + 1 : splitter->text.data;
    record->fields = fields;
    return ESF_OK;
}
