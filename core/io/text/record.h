/* Splitting delimited text into fields, as RFC 4180 has it, but with padding around fields and
 * loose quotes within a line allowed. Fields are found where they lie, so that numbers can be read
 * in place: with libcsv, which copies each out byte by byte, tables took four to six times as long.
 */
#ifndef ESF_IO_TEXT_RECORD_H
#define ESF_IO_TEXT_RECORD_H

#include "core/base/buffer.h"

#include <string.h>

enum {
    ESF_BLANKS = ' ',       /* the separator that stands for any run of spaces and tabs */
    ESF_NO_SEPARATOR = 0x1f /* a control character, for files of one column */
};

/* Trimmed, and without the quotes around it. */
typedef struct esf_field {
    const char *text;
    size_t length;
} esf_field;

typedef enum esf_record_fault {
    ESF_RECORD_WHOLE = 0,
    ESF_RECORD_UNFINISHED, /* the text ends inside quotes */
    ESF_RECORD_STRAY_QUOTE
} esf_record_fault;

typedef struct esf_scanned_field {
    esf_field field;
    const char *stop; /* the separator or newline after it */
    size_t newlines;  /* within it */
    bool quoted, has_doubled_quotes;
    esf_record_fault fault;
} esf_scanned_field;

/* Here and below, the text must end with a newline. This starts after the opening quote. */
esf_scanned_field esf_scan_quoted(const char *text, const char *end, char separator);

/* Adds the field's text, with doubled quotes made single, and a zero byte. */
esf_status esf_copy_field(const esf_scanned_field *scanned, esf_buffer *text);

typedef struct esf_record {
    const esf_field *fields; /* each is followed by a zero byte */
    size_t count;            /* 0 for a blank line */
    size_t filled;           /* the count without the empty fields at the end */
    const char *next;        /* the start of the line after it */
    size_t lines;
    esf_record_fault fault;
} esf_record;

/* Starts zeroed, but for the separator. */
typedef struct esf_splitter {
    char separator;
    esf_buffer fields, text;
} esf_splitter;

void esf_splitter_free(esf_splitter *splitter);

/* Splits the record at `at`. The fields last until the next call. */
esf_status esf_split_record(esf_splitter *splitter, const char *at, const char *end,
                            esf_record *record);

static inline const char *esf_next_line(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline + 1 : end;
}

size_t esf_count_lines(const char *text, const char *end);

static inline bool esf_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *esf_skip_padding(const char *at, char separator) {
    while (esf_is_blank(*at) && (*at != separator || separator == ESF_BLANKS))
        at++;
    return at;
}

static inline const char *esf_skip_blanks(const char *at) {
    return esf_skip_padding(at, ESF_BLANKS);
}

/* The separator or newline that ends a field whose text ends here; NULL if more text follows. */
static inline const char *esf_field_stop(const char *at, char separator) {
    if (__builtin_expect((*at == separator && separator != ESF_BLANKS) || *at == '\n', true))
        return at;
    const char *next = esf_skip_padding(at, separator);
    if (*next == separator || *next == '\n')
        return next;
    return separator == ESF_BLANKS && next > at ? next - 1 : NULL;
}

/* Whether the line has nothing but separators and blanks. */
static inline bool esf_is_bare_line(const char *line, char separator) {
    while (*line == separator || esf_is_blank(*line))
        line++;
    return *line == '\n';
}

static inline esf_field esf_trimmed(const char *text, const char *end) {
    while (text < end && esf_is_blank(*text))
        text++;
    while (text < end && esf_is_blank(end[-1]))
        end--;
    return (esf_field){text, (size_t)(end - text)};
}

/* `at` is past any padding. */
static inline esf_scanned_field esf_scan_field(const char *at, const char *end, char separator) {
    if (*at == '"')
        return esf_scan_quoted(at + 1, end, separator);
    const char *stop = at;
    while (*stop != separator && *stop != '\n' && !(separator == ESF_BLANKS && esf_is_blank(*stop)))
        stop++;
    const esf_field field = esf_trimmed(at, stop);
    const char *next = separator == ESF_BLANKS ? esf_skip_blanks(stop) : stop;
    return (esf_scanned_field){.field = field, .stop = *next == '\n' ? next : stop};
}

#endif
