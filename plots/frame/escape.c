#include "plots/frame/escape.h"

#include <stdbool.h>
#include <string.h>
#include <unistr.h>

#define REPLACEMENT "\xef\xbf\xbd"
#define ELLIPSIS "\xe2\x80\xa6"
#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

typedef struct {
    char bytes[5];
} character;

/* The next character, made fit for XML and for one line. */
static character take(const char **text) {
    ucs4_t code;
    const int length = u8_strmbtouc(&code, (const uint8_t *)*text);
    character taken = {REPLACEMENT};
    if (length > 0 && (code < ' ' || (code >= 0x7f && code < 0xa0) || (code | 1) == 0x2029))
        taken = (character){" "};
    else if (length > 0 && (code | 1) != 0xffff) {
        taken = (character){""};
        memcpy(taken.bytes, *text, (size_t)length);
    }
    *text += length > 0 ? length : 1;
    return taken;
}

void plot_write_html(FILE *stream, const char *text) {
    while (*text) {
        const character next = take(&text);
        if (strchr("<>&\"'", next.bytes[0]))
            fprintf(stream, "&#%d;", next.bytes[0]);
        else
            fputs(next.bytes, stream);
    }
}

/* Of ASCII, only letters and spaces are written as themselves, so gnuplot's scanner never meets a
 * quote, backtick, macro or comment. Digits too are escaped, lest they lengthen an escape. */
static void write_inert(FILE *stream, character next, char following) {
    const unsigned char first = (unsigned char)next.bytes[0];
    const bool letter = (first | 0x20) >= 'a' && (first | 0x20) <= 'z';
    if (letter || first == ' ' || first >= 0x80)
        fputs(next.bytes, stream);
    else
        fprintf(stream, "\\%03o", first);
    /* The SVG terminal passes "&#x" and "]]>" through, which XML would read as markup, and a
     * backslash would start an escape where gnuplot scans a string for the second time. */
    if ((first == '&' && following == '#') || (first == ']' && following == '>') || first == '\\')
        fputs(ZERO_WIDTH_SPACE, stream);
}

void plot_write_gnuplot_string(FILE *stream, const char *text, size_t most_characters) {
    size_t length = 0;
    for (const char *rest = text; *rest; length++)
        take(&rest);
    const size_t tail = most_characters / 3;
    const size_t head = length > most_characters ? most_characters - tail - 1 : length;
    fputc('"', stream);
    for (size_t place = 0; place < length; place++) {
        const character next = take(&text);
        if (place < head || place >= length - tail)
            write_inert(stream, next, *text);
        else if (place == head)
            fputs(ELLIPSIS, stream);
    }
    fputc('"', stream);
}
