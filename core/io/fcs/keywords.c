#include "core/io/fcs/keywords.h"

#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"
#include "core/base/utf8.h"

#include <math.h>
#include <stdlib.h>

enum {
    OFFSETS_AT = 10,
    OFFSET_BYTES = 8,
    HEADER_BYTES =
        OFFSETS_AT + 4 * OFFSET_BYTES, /* of TEXT and DATA; that of ANALYSIS is not needed */
    MOST_TEXT_BYTES = 1 << 25
};

typedef struct esf_fcs_keyword {
    const char *key, *value;
    size_t arrival; /* of two alike, the first counts */
} keyword;

bool esf_is_fcs(const esf_source *source) {
    const char *start = source->window.data;
    return source->window.bytes > OFFSETS_AT && memcmp(start, "FCS", 3) == 0 && start[3] >= '1' &&
           start[3] <= '9' && start[4] == '.' && memcmp(start + 6, "    ", 4) == 0;
}

static char *trim(char *text) {
    text += strspn(text, " \t\r\n");
    for (char *end = text + strlen(text); end > text && strchr(" \t\r\n", end[-1]);)
        *--end = 0;
    return text;
}

char *esf_fcs_next_item(char **list) {
    char *item = *list, *comma = strchrnul(item, ',');
    *list = comma + (*comma != 0);
    *comma = 0;
    return trim(item);
}

size_t esf_fcs_count(const char *value) {
    double number = 0;
    return esf_parse_number(value, &number) && number > 0 && number < 0x1p53 &&
                   number == floor(number)
               ? (size_t)number
               : 0;
}

static esf_fcs_segment segment_at(const char *header) {
    char offsets[2][OFFSET_BYTES + 1] = {{0}};
    memcpy(offsets[0], header, OFFSET_BYTES);
    memcpy(offsets[1], header + OFFSET_BYTES, OFFSET_BYTES);
    return (esf_fcs_segment){esf_fcs_count(trim(offsets[0])), esf_fcs_count(trim(offsets[1]))};
}

/* Copies up to the delimiter that ends a key or a value. Doubled within a value, it stands for
 * itself. In a key it does not, since instruments write empty values, which the standard forbids.
 */
static char *take_text(const char **at, const char *end, char delimiter, bool is_value, char **to) {
    char *text = *to;
    for (; *at < end; ++*at) {
        if (**at == delimiter && (++*at == end || !is_value || **at != delimiter))
            break;
        *(*to)++ = **at;
    }
    *(*to)++ = 0;
    return trim(text);
}

/* FCS 3.1 asks for UTF-8. Earlier instruments wrote a byte for each letter, and mostly Latin-1. */
static const char *as_utf8(const char *text, esf_arena *arena) {
    if (esf_is_utf8(text, strlen(text)))
        return text;
    char *wide = ESF_NEW(arena, char, strlen(text) + 1, 2), *to = wide;
    for (const unsigned char *from = (const void *)text; wide && *from; from++) {
        if (*from >= 0x80)
            *to++ = (char)(0xc0 | *from >> 6);
        *to++ = (char)(*from >= 0x80 ? *from & 0xbf : *from);
    }
    return wide ? wide : "";
}

static int compare_keywords(const void *a, const void *b) {
    const keyword *left = a, *right = b;
    const int order = esf_compare_caseless(left->key, right->key);
    return order ? order : (left->arrival > right->arrival) - (left->arrival < right->arrival);
}

static esf_status add_segment(esf_source *source, esf_fcs_segment segment, esf_arena *arena,
                              esf_fcs_keywords *keywords) {
    if (segment.last <= segment.first || segment.last - segment.first > MOST_TEXT_BYTES)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s has a damaged FCS header", source->name);
    const char *at = NULL;
    size_t bytes = segment.last - segment.first + 1;
    ESF_TRY(esf_source_slice(source, segment.first, &bytes, &at));
    if (bytes < segment.last - segment.first)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s is cut short within its FCS keywords", source->name);
    const char *end = at + bytes, delimiter = *at++;
    size_t delimiters = 0;
    for (const char *c = at; c < end; c++)
        delimiters += *c == delimiter;
    keyword *all = ESF_NEW(arena, keyword, keywords->count + delimiters / 2 + 1, 1);
    char *to = ESF_NEW(arena, char, bytes + 2, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t i = 0; i < keywords->count; i++)
        all[i] = keywords->sorted[i];
    for (; at < end; keywords->count++) {
        const char *key = take_text(&at, end, delimiter, false, &to);
        const char *value = as_utf8(take_text(&at, end, delimiter, true, &to), arena);
        all[keywords->count] = (keyword){key, value, keywords->count};
    }
    keywords->sorted = all;
    qsort(all, keywords->count, sizeof *all, compare_keywords);
    return esf_arena_status(arena);
}

esf_status esf_fcs_read_keywords(esf_source *source, esf_arena *arena, esf_fcs_keywords *keywords) {
    ESF_TRY(esf_source_fill(source, HEADER_BYTES));
    if (source->window.bytes < HEADER_BYTES)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s is cut short within its FCS header", source->name);
    const char *header = source->window.data;
    const esf_fcs_segment text = segment_at(header + OFFSETS_AT);
    *keywords = (esf_fcs_keywords){
        .source = source->name, .data = segment_at(header + OFFSETS_AT + 2 * (size_t)OFFSET_BYTES)};
    memcpy(keywords->version, header, sizeof keywords->version - 1);
    if (header[3] > '3' || header[5] < '0' || header[5] > '9')
        return ESF_FAIL(ESF_ERROR_UNSUPPORTED, "%s is of an FCS version other than 2.0 to 3.2",
                        source->name);
    ESF_TRY(add_segment(source, text, arena, keywords));
    const esf_fcs_segment more = {esf_fcs_count(esf_fcs_value(keywords, "$BEGINSTEXT")),
                                  esf_fcs_count(esf_fcs_value(keywords, "$ENDSTEXT"))};
    /* Instruments point this at the first segment again, or at anything of their own. */
    if (more.first == 0 || more.first == text.first)
        return ESF_OK;
    const esf_status status = add_segment(source, more, arena, keywords);
    return status == ESF_ERROR_INPUT ? ESF_OK : status;
}

const char *esf_fcs_value(const esf_fcs_keywords *keywords, const char *key) {
    size_t low = 0;
    for (size_t high = keywords->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (esf_compare_caseless(keywords->sorted[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < keywords->count && esf_compare_caseless(keywords->sorted[low].key, key) == 0
               ? keywords->sorted[low].value
               : "";
}
