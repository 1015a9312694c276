/* Splitting one record of delimited text into fields, with libcsv. */
#ifndef ESF_IO_TEXT_RECORD_H
#define ESF_IO_TEXT_RECORD_H

#include "core/base/buffer.h"

#include <csv.h>
#include <string.h>

enum {
    ESF_BLANKS = ' ',       /* the separator that stands for any run of spaces and tabs */
    ESF_NO_SEPARATOR = 0x1f /* a control character, for files of one column */
};

/* Trimmed and unquoted. */
typedef struct esf_field {
    const char *text;
    size_t length;
} esf_field;

typedef enum esf_record_fault {
    ESF_RECORD_WHOLE = 0,
    ESF_RECORD_UNFINISHED, /* the text ends inside quotes */
    ESF_RECORD_STRAY_QUOTE
} esf_record_fault;

typedef struct esf_record {
    const esf_field *fields; /* each is followed by a zero byte */
    size_t count;            /* 0 for a blank line */
    size_t filled;           /* the count without the empty fields at the end */
    const char *next;        /* the start of the line after it */
    size_t lines;
    esf_record_fault fault;
} esf_record;

typedef struct esf_splitter {
    struct csv_parser parser;
    char separator;
    esf_buffer fields, text, line;
    bool record_ended;
    esf_status status;
} esf_splitter;

void esf_splitter_start(esf_splitter *splitter, char separator);
void esf_splitter_free(esf_splitter *splitter);

/* Splits the record at `at`. The text must end with a newline. The fields last until the next call.
 */
esf_status esf_split_record(esf_splitter *splitter, const char *at, const char *end,
                            esf_record *record);

static inline const char *esf_next_line(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline + 1 : end;
}

static inline bool esf_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *esf_skip_blanks(const char *at) {
    while (esf_is_blank(*at))
        at++;
    return at;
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

#endif
