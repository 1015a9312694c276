/* A column sets a class apart by Cohen's d: the gap between the class's mean and that of the other
 * rows, in the standard deviation that the two have on average. */
#include "plots/common/traits.h"

#include "plots/charts.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TRAITS = 3,
    FEWEST_ROWS_OF_A_LEVEL = 3
};

static const double LARGE_EFFECT = 0.8; /* Cohen's own word for it */
/* Of a column's variance. Added to a class's, so that a column that never varies in it does not
 * outweigh all others. */
static const double VARIANCE_FLOOR = 0.01;
/* A level marks a class out with this share of its rows, and that much less of the others. */
static const double MARKING_SHARE = 0.6, MARKING_LEAD = 0.3;

/* The items with the highest scores, highest first. */
typedef struct {
    size_t count, item[MOST_TRAITS];
    double score[MOST_TRAITS];
} podium;

static void compete(podium *best, size_t item, double score) {
    size_t place = best->count;
    for (; place > 0 && score > best->score[place - 1]; place--)
        if (place < MOST_TRAITS) {
            best->item[place] = best->item[place - 1];
            best->score[place] = best->score[place - 1];
        }
    if (place == MOST_TRAITS)
        return;
    best->item[place] = item;
    best->score[place] = score;
    best->count = esf_min(best->count + 1, MOST_TRAITS);
}

typedef struct {
    plot_report *report;
    const plot_run *run;
    const plot_spread *spreads; /* NULL if the columns are nameless */
    bool *defining;
    double rows; /* with a class */
} study;

static double effect(double gap, double variance, double other_variance, const plot_spread *all) {
    const double pooled = (variance + other_variance) / 2 + VARIANCE_FLOOR * all->variance;
    return pooled > 0 && !isnan(gap) ? gap / sqrt(pooled) : 0;
}

static double effect_against_the_rest(const study *s, size_t c, size_t j) {
    const plot_spread *all = &s->spreads[j];
    const double share = (double)s->run->class_rows[c] / s->rows;
    const double deviation = s->run->class_deviation[c * s->run->columns + j];
    const double gap = (s->run->class_mean[c * s->run->columns + j] - all->mean) / (1 - share);
    const double rest =
        (all->variance - share * deviation * deviation) / (1 - share) - share * gap * gap;
    return share < 1 ? effect(gap, deviation * deviation, fmax(rest, 0), all) : 0;
}

static const char *level_of(const plot_run *run, size_t column) {
    const esf_feature *features = esf_model_scaling(run->model)->features;
    return features ? features[column].level : NULL;
}

static const char *mention(const study *s, size_t column) {
    if (s->defining)
        s->defining[column] = true;
    return plot_plain_name(s->run, column);
}

static const char *set_apart(const study *s, size_t c) {
    podium best = {0};
    for (size_t j = 0; j < s->run->columns; j++) {
        const double size = effect_against_the_rest(s, c, j);
        const double score = level_of(s->run, j) ? size : fabs(size);
        if (score >= LARGE_EFFECT)
            compete(&best, j, score);
    }
    const char *traits[MOST_TRAITS];
    for (size_t i = 0; i < best.count; i++) {
        const size_t j = best.item[i];
        const double mean = s->run->class_mean[c * s->run->columns + j];
        const char *name = mention(s, j), *side = mean > s->spreads[j].mean ? "high" : "low";
        const bool transformed = strcmp(name, s->run->column_names[j]) != 0;
        traits[i] = level_of(s->run, j) ? name
                    : transformed       ? plot_format(s->report, "%s %s", side, name)
                                        : plot_format(s->report, "%s %s (%s)", side, name,
                                                      plot_mean_text(s->report, s->run, j, mean));
    }
    return best.count ? plot_list(s->report, traits, best.count) : "no one column";
}

/* Over the cells that both have, scaled up to all columns. */
static double squared_gap(const double *mean, const double *other, size_t columns) {
    double sum = 0, cells = 0;
    for (size_t j = 0; j < columns; j++) {
        const double gap = mean[j] - other[j];
        sum += isnan(gap) ? 0 : gap * gap;
        cells += !isnan(gap);
    }
    return cells > 0 ? sum * (double)columns / cells : INFINITY;
}

static const char *nearest_class(const study *s, size_t c) {
    const plot_run *run = s->run;
    const size_t d = run->columns;
    podium near = {0}, parting = {0};
    for (size_t other = 0; other < esf_min(run->classes, PLOT_MOST_CLASSES); other++)
        if (other != c && run->class_rows[other] > 0)
            compete(&near, other,
                    -squared_gap(run->class_mean + c * d, run->class_mean + other * d, d));
    if (near.count == 0 || run->classes < 3)
        return "";
    const size_t other = near.item[0];
    for (size_t j = 0; s->spreads && j < d; j++) {
        const double own = run->class_deviation[c * d + j],
                     others = run->class_deviation[other * d + j];
        compete(&parting, j,
                fabs(effect(run->class_mean[other * d + j] - run->class_mean[c * d + j], own * own,
                            others * others, &s->spreads[j])));
    }
    if (parting.count == 0 || parting.score[0] == 0)
        return run->class_names[other];
    const size_t j = parting.item[0];
    const bool higher = run->class_mean[other * d + j] > run->class_mean[c * d + j];
    return plot_format(s->report, "%s, with %s %s", run->class_names[other],
                       level_of(run, j) ? (higher ? "more" : "less")
                                        : (higher ? "higher" : "lower"),
                       mention(s, j));
}

static const char *typical_rows(const study *s, size_t c) {
    const plot_sample *sample = &s->run->sample;
    const size_t d = s->run->columns;
    podium best = {0};
    for (size_t i = 0; i < sample->count; i++) {
        if ((size_t)sample->labels.class_index[i] != c)
            continue;
        double sum = 0;
        for (size_t j = 0; j < d; j++) {
            /* A missing cell counts as two deviations off, so that whole rows come first. */
            const double cell = sample->rows[i * d + j];
            const double gap = isnan(cell) ? 2 * s->run->class_deviation[c * d + j]
                                           : cell - s->run->class_mean[c * d + j];
            sum += isnan(gap) ? 0 : gap * gap;
        }
        compete(&best, i, -sum);
    }
    const char *list = "";
    for (size_t i = 0; i < best.count; i++) {
        const size_t row = best.item[i];
        const bool named = sample->row_names && *sample->row_names[row];
        list = plot_format(s->report, "%s%s%s", list, i ? "; " : "",
                           named ? sample->row_names[row]
                                 : plot_format(s->report, "row %zu", sample->index[row]));
    }
    return list;
}

static const char *marking_level(const study *s, size_t c, size_t column) {
    const plot_sample *sample = &s->run->sample;
    const size_t step = s->run->text_columns;
    const char *level = "";
    /* Boyer and Moore's vote finds the only level that can have a majority. */
    for (size_t i = 0, lead = 0; i < sample->count; i++)
        if ((size_t)sample->labels.class_index[i] == c) {
            level = lead ? level : sample->texts[i * step + column];
            lead = strcmp(level, sample->texts[i * step + column]) == 0 ? lead + 1 : lead - 1;
        }
    double rows[2] = {0}, with_level[2] = {0};
    for (size_t i = 0; i < sample->count; i++) {
        const bool member = (size_t)sample->labels.class_index[i] == c;
        rows[member]++;
        with_level[member] += strcmp(level, sample->texts[i * step + column]) == 0;
    }
    const double share = with_level[1] / fmax(rows[1], 1);
    if (!*level || with_level[1] < FEWEST_ROWS_OF_A_LEVEL || share < MARKING_SHARE ||
        rows[0] == 0 || share - with_level[0] / rows[0] < MARKING_LEAD)
        return NULL;
    return plot_format(s->report, "%s %s (%.0f%%)", s->run->text_column_names[column], level,
                       100 * share);
}

static const char *marking_levels(const study *s, size_t c) {
    const char *levels[PLOT_MOST_TEXT_COLUMNS];
    size_t count = 0;
    for (size_t column = 0; column < s->run->text_columns; column++) {
        levels[count] = marking_level(s, c, column);
        count += levels[count] != NULL;
    }
    return plot_list(s->report, levels, count);
}

static const char *commonest_known(const study *s, size_t c) {
    const plot_run *run = s->run;
    podium best = {0};
    double total = 0;
    for (size_t known = 0; run->confusion && known < run->known_classes; known++) {
        total += (double)run->confusion[known * run->classes + c];
        compete(&best, known, (double)run->confusion[known * run->classes + c]);
    }
    return total > 0 ? plot_format(s->report, "%s (%.0f%%)", run->known_names[best.item[0]],
                                   100 * best.score[0] / total)
                     : "";
}

const plot_traits *plot_find_traits(plot_report *report, const plot_run *run, bool *defining) {
    const size_t classes = esf_min(run->classes, PLOT_MOST_CLASSES);
    plot_traits *traits = PLOT_NEW(report, plot_traits, classes, 1);
    plot_spread *spreads =
        plot_columns_are_nameless(run) ? NULL : PLOT_NEW(report, plot_spread, run->columns, 1);
    if (!traits)
        return NULL;
    for (size_t j = 0; spreads && j < run->columns; j++)
        spreads[j] = plot_spread_of(run, j);
    study s = {report, run, spreads, .rows = plot_labelled_rows(run) - (double)run->noise_rows};
    s.defining = defining;
    for (size_t c = 0; c < classes; c++)
        traits[c] = run->class_rows[c] == 0
                        ? (plot_traits){"", "", "", "", ""}
                        : (plot_traits){commonest_known(&s, c), marking_levels(&s, c),
                                        spreads && run->classes > 1 ? set_apart(&s, c) : "",
                                        nearest_class(&s, c), typical_rows(&s, c)};
    return traits;
}
