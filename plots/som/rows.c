/* The rows in each unit: by name where there are names, else as dots in their known class's
 * colour. */
#include "plots/charts.h"
#include "plots/common/labels.h"
#include "plots/som/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEY_ENTRIES = 20,
    MOST_NUMBERED_ROWS = 60,
    /* In pixels. */
    NARROWEST_NAMED_CELL = 24,
    NARROWEST_DOTTED_CELL = 9,
    ROOMY_CELL = 70,
    LARGE_TEXT = 12,
    SMALL_TEXT = 9
};

static const double DOT_REACH = 0.4;     /* of a cell's width */
static const double NAMED_SHARE = 0.75;  /* of its height */
static const double LINE_SPACING = 1.2;  /* of the text's size */
static const double LETTER_WIDTH = 0.55; /* likewise */

typedef struct {
    uint32_t unit;
    int32_t known_class;
    const char *name;
    size_t rows;
} entry;

static double *commonest_known_classes(const plot_map *map) {
    const plot_run *run = map->run;
    double *commonest = run->known_unit_rows ? PLOT_NEW(map->report, double, run->units, 1) : NULL;
    for (size_t unit = 0; commonest && unit < run->units; unit++) {
        uint64_t most = 0;
        commonest[unit] = NAN;
        for (size_t known = 0; known < run->known_classes; known++) {
            if (run->known_unit_rows[known * run->units + unit] > most) {
                most = run->known_unit_rows[known * run->units + unit];
                commonest[unit] = (double)known;
            }
        }
    }
    return commonest;
}

/* x and y of each sampled row. A unit's rows spiral out from its centre, so none hides another. */
static const double *place_rows(const plot_map *map) {
    const plot_sample *sample = &map->run->sample;
    size_t *total = PLOT_NEW(map->report, size_t, map->run->units, 1);
    size_t *placed = PLOT_NEW(map->report, size_t, map->run->units, 1);
    double *places = PLOT_NEW(map->report, double, sample->count, 2);
    if (!total || !placed || !places)
        return NULL;
    for (size_t i = 0; i < sample->count; i++)
        total[sample->labels.unit[i]]++;
    for (size_t i = 0; i < sample->count; i++) {
        const uint32_t unit = sample->labels.unit[i];
        const esf_place centre = esf_grid_place(&map->grid, unit);
        const double turn = (double)placed[unit]++;
        const double reach =
            total[unit] > 1 ? DOT_REACH * sqrt((turn + 0.5) / ((double)total[unit] + 2)) : 0;
        places[2 * i] = plot_rounded(centre.x + reach * esf_cos(turn * PLOT_GOLDEN_ANGLE), 100);
        places[2 * i + 1] = plot_rounded(centre.y + reach * esf_sin(turn * PLOT_GOLDEN_ANGLE), 100);
    }
    return places;
}

static void put_dots(const plot_map *map, plot_chart *chart, const double *places) {
    const plot_sample *sample = &map->run->sample;
    plot_add_row_cards(map->report, map->run);
    plot_data(chart, "dots");
    for (size_t i = 0; i < sample->count; i++) {
        PLOT_ROW(chart, places[2 * i], places[2 * i + 1],
                 sample->known_class ? sample->known_class[i] : 0);
        plot_add_spot(chart,
                      &(plot_spot){PLOT_A_ROW, i, places[2 * i], places[2 * i + 1], ESF_NO_CLASS});
    }
}

/* Unless names were asked for, known labels say more; without those, the first text stands in. */
static bool goes_by_text(const plot_run *run) {
    return run->names_were_given ||
           (!run->sample.known_class && (run->text_columns || run->sample.row_names));
}

static int by_unit_and_name(const void *first, const void *second) {
    const entry *a = first, *b = second;
    const int by_name = strverscmp(a->name, b->name);
    return a->unit != b->unit ? (a->unit < b->unit ? -1 : 1)
           : by_name          ? by_name
                              : a->known_class - b->known_class;
}

static int by_unit_and_rows(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->unit == b->unit && a->rows != b->rows ? (a->rows > b->rows ? -1 : 1)
                                                    : by_unit_and_name(a, b);
}

static const char *name_of(const plot_map *map, size_t i) {
    const plot_sample *sample = &map->run->sample;
    if (goes_by_text(map->run))
        return sample->row_names ? sample->row_names[i] : sample->texts[i * map->run->text_columns];
    if (sample->known_class)
        return sample->known_class[i] < 0 ? "" : map->run->known_names[sample->known_class[i]];
    return plot_format(map->report, "%zu", sample->index[i]);
}

/* Each name once for each unit that it occurs in, the commonest first. Returns how many. */
static size_t list_names(const plot_map *map, entry *entries) {
    const plot_sample *sample = &map->run->sample;
    for (size_t i = 0; i < sample->count; i++)
        entries[i] = (entry){sample->labels.unit[i],
                             sample->known_class ? sample->known_class[i] : ESF_NO_CLASS,
                             name_of(map, i), 1};
    qsort(entries, sample->count, sizeof *entries, by_unit_and_name);
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        if (count > 0 && by_unit_and_name(&entries[count - 1], &entries[i]) == 0)
            entries[count - 1].rows++;
        else
            entries[count++] = entries[i];
    }
    qsort(entries, count, sizeof *entries, by_unit_and_rows);
    return count;
}

/* At most so many characters of UTF-8, with the count of its rows if there is room. */
static const char *fitted_name(plot_report *report, const entry *named, size_t room) {
    const char *text = named->name;
    size_t bytes = 0, letters = 0;
    for (; text[bytes] && (letters < room || (text[bytes] & 0xc0) == 0x80); bytes++)
        letters += (text[bytes] & 0xc0) != 0x80;
    const char *rows = named->rows > 1 ? plot_format(report, " (%zu)", named->rows) : "";
    return plot_format(report, "%.*s%s", (int)bytes, text,
                       text[bytes]                      ? "."
                       : letters + strlen(rows) <= room ? rows
                                                        : "");
}

static void put_names(const plot_map *map, plot_chart *chart, double cell) {
    entry *entries = PLOT_NEW(map->report, entry, map->run->sample.count, 1);
    const char **texts = PLOT_NEW(map->report, const char *, map->run->sample.count, 1);
    if (!entries || !texts)
        return;
    const size_t count = list_names(map, entries);
    const double size = cell >= ROOMY_CELL ? LARGE_TEXT : SMALL_TEXT;
    const double line = LINE_SPACING * size / cell;
    const size_t most_lines = esf_max((size_t)(NAMED_SHARE / line), 1);
    const size_t letters = (size_t)(cell / (LETTER_WIDTH * size)) - 1;
    size_t written = 0;
    plot_data(chart, "names");
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].unit == entries[first].unit)
            end++;
        const size_t lines = esf_min(end - first, most_lines);
        const esf_place centre = esf_grid_place(&map->grid, entries[first].unit);
        for (size_t i = 0; i < lines; i++, written++) {
            const bool rest = i > 0 && i + 1 == lines && end - first > lines;
            texts[written] = rest ? plot_format(map->report, "+%zu", end - first - i)
                                  : fitted_name(map->report, &entries[first + i], letters);
            PLOT_ROW(chart, centre.x, centre.y + line * ((double)(lines - 1) / 2 - (double)i),
                     (double)written, rest ? ESF_NO_CLASS : entries[first + i].known_class);
        }
    }
    plot_texts(chart, "names", texts, written);
    plot_number(chart, "name_size", size);
}

void plot_add_map_rows(const plot_map *map) {
    const plot_run *run = map->run;
    const plot_sample *sample = &run->sample;
    const bool keyed = run->known_classes <= MOST_KEY_ENTRIES;
    const bool named = (goes_by_text(run) || (sample->known_class && !keyed) ||
                        (!sample->known_class && run->rows <= MOST_NUMBERED_ROWS)) &&
                       plot_map_cell_pixels(map, true) >= NARROWEST_NAMED_CELL;
    const bool wide =
        plot_map_cell_pixels(map, false) < (named ? ROOMY_CELL : NARROWEST_DOTTED_CELL);
    const double cell = plot_map_cell_pixels(map, wide);
    const double *commonest = commonest_known_classes(map);
    const bool dotted = !named && (cell >= NARROWEST_DOTTED_CELL || !commonest);
    const bool sampled = (named || dotted) && sample->count < run->rows - run->unlabelled_rows;
    const char *caption = plot_format(
        map->report, "%s%s%s",
        named    ? "Rows by name, in the unit that wins them. "
        : dotted ? "A dot for each row, in the unit that wins it. "
                 : "",
        commonest ? plot_format(map->report, "Cells are coloured by their commonest %s. ",
                                run->known_name)
                  : "",
        sampled ? plot_format(map->report, "%s of the rows are shown.",
                              plot_count(map->report, sample->count))
                : "");
    plot_chart *chart = plot_add_map(
        map, &(plot_map_spec){.file = "map_rows",
                              .title = "The rows in each unit",
                              .caption = caption,
                              .fill = named || dotted ? PLOT_FILL_PALE : PLOT_FILL_CLASS,
                              .values = commonest,
                              .key = run->known_names,
                              .key_count = keyed ? run->known_classes : 0,
                              .wide = wide});
    const double *places = place_rows(map);
    if (!places)
        return;
    plot_add_plane_file(map->report, run, places, (double[]){1, 1});
    if (named && sample->count > 0)
        put_names(map, chart, cell);
    else if (dotted)
        put_dots(map, chart, places);
}
