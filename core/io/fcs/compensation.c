#include "core/io/fcs/compensation.h"

#include "core/base/error.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"

#include <math.h>

/* Diagonals are 1, so a smaller pivot would magnify the noise beyond any signal. */
#define LEAST_PIVOT 1e-9

enum {
    EVENTS_AT_ONCE = 8
};

static esf_status unusable(const esf_fcs_keywords *keywords, const char *fault) {
    return ESF_FAIL(ESF_ERROR_INPUT,
                    "%s: its spillover matrix %s; mend it, or do without with `no_compensate`",
                    keywords->source, fault);
}

/* The standard names a matrix's channels by detector. Some instruments use the marker or the
 * number. */
static size_t find_channel(const esf_fcs_channels *channels, const char *name) {
    for (size_t j = 0; j < channels->count; j++)
        if (strcmp(channels->items[j].name, name) == 0)
            return j;
    for (size_t j = 0; *name && j < channels->count; j++)
        if (strcmp(channels->items[j].marker, name) == 0)
            return j;
    const size_t number = esf_fcs_count(name);
    return number <= channels->count ? number - 1 : SIZE_MAX;
}

/* `rows` is n by 2n: the matrix, then the identity. They trade places, unless it is singular. */
static bool eliminate(double *rows, size_t n) {
    const size_t width = 2 * n;
    for (size_t k = 0; k < n; k++) {
        double *row = rows + k * width, *largest = row;
        for (double *other = row; other < rows + n * width; other += width)
            largest = fabs(other[k]) > fabs(largest[k]) ? other : largest;
        const double pivot = largest[k];
        if (!(fabs(pivot) >= LEAST_PIVOT))
            return false;
        for (size_t j = 0; j < width; j++) {
            const double value = largest[j];
            largest[j] = row[j];
            row[j] = value / pivot;
        }
        for (double *other = rows; other < rows + n * width; other += width) {
            const double factor = other[k];
            for (size_t j = 0; other != row && j < width; j++)
                other[j] -= factor * row[j];
        }
    }
    return true;
}

/* Sets place[i] to the place of the matrix's i-th channel among those kept, or to SIZE_MAX. */
static esf_status take_channels(const esf_fcs_keywords *keywords, const esf_fcs_channels *channels,
                                char **list, size_t *place, esf_compensation *found) {
    for (size_t i = 0; i < found->stated; i++) {
        const size_t channel = find_channel(channels, esf_fcs_next_item(list));
        place[i] = channel == SIZE_MAX ? SIZE_MAX : found->count;
        for (size_t earlier = 0; earlier < found->count; earlier++)
            if (found->channels[earlier] == channel)
                return unusable(keywords, "names a channel twice");
        if (channel != SIZE_MAX)
            found->channels[found->count++] = channel;
    }
    return ESF_OK;
}

static const char *stated_matrix(const esf_fcs_keywords *keywords) {
    static const char *const keys[] = {"$SPILLOVER", "SPILL", "$SPILL", "SPILLOVER"};
    for (size_t i = 0; i < ESF_COUNT_OF(keys); i++) {
        const char *value = esf_fcs_value(keywords, keys[i]);
        if (strpbrk(value, "123456789"))
            return value;
    }
    return NULL;
}

esf_status esf_find_compensation(const esf_fcs_keywords *keywords, const esf_fcs_channels *channels,
                                 esf_arena *arena, esf_compensation *found) {
    *found = (esf_compensation){0};
    const char *stated = stated_matrix(keywords);
    if (!stated)
        return ESF_OK;
    char *list = esf_arena_copy_text(arena, stated);
    ESF_TRY(esf_arena_status(arena));
    const size_t size = found->stated = esf_fcs_count(esf_fcs_next_item(&list));
    if (size == 0 || size > ESF_MOST_COMPENSATED)
        return unusable(keywords, "does not start with a size from 1 to 512");
    size_t place[ESF_MOST_COMPENSATED];
    found->channels = ESF_NEW(arena, size_t, size, 1);
    double *rows = ESF_NEW(arena, double, size, 2 * size);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(take_channels(keywords, channels, &list, place, found));
    if (!*list) { /* the MACSQuant names the channels even if it has no matrix for them */
        *found = (esf_compensation){0};
        return ESF_OK;
    }
    const size_t n = found->count;
    bool is_identity = true;
    for (size_t i = 0; i < size * size; i++) {
        const size_t row = place[i / size], column = place[i % size];
        double share = 0;
        if (!esf_parse_number(esf_fcs_next_item(&list), &share))
            return unusable(keywords, "lacks a number");
        if (row == SIZE_MAX || column == SIZE_MAX)
            continue;
        rows[2 * n * row + column] = share;
        rows[2 * n * row + n + column] = row == column;
        is_identity &= share == (row == column);
    }
    if (*list)
        return unusable(keywords, "has too many numbers");
    if (!eliminate(rows, n))
        return unusable(keywords, "has no inverse");
    for (size_t i = 0; i < n; i++)
        memmove(rows + n * i, rows + 2 * n * i + n, n * sizeof *rows);
    found->inverse = is_identity ? NULL : rows;
    return ESF_OK;
}

/* Several events go side by side, so that vectors serve and each sum keeps its order. */
void esf_compensate(const esf_compensation *compensation, double *events, size_t count,
                    size_t channels) {
    const size_t n = compensation->count, *chosen = compensation->channels;
    double readings[ESF_MOST_COMPENSATED][EVENTS_AT_ONCE];
    for (size_t first = 0; compensation->inverse && first < count; first += EVENTS_AT_ONCE) {
        double *event = events + first * channels;
        const size_t present = esf_min(count - first, EVENTS_AT_ONCE);
        for (size_t i = 0; i < n; i++)
            for (size_t e = 0; e < EVENTS_AT_ONCE; e++)
                readings[i][e] = e < present ? event[e * channels + chosen[i]] : 0;
        for (size_t j = 0; j < n; j++) {
            double amounts[EVENTS_AT_ONCE] = {0};
            for (size_t i = 0; i < n; i++)
                for (size_t e = 0; e < EVENTS_AT_ONCE; e++)
                    amounts[e] += readings[i][e] * compensation->inverse[i * n + j];
            for (size_t e = 0; e < present; e++)
                event[e * channels + chosen[j]] = amounts[e];
        }
    }
}
