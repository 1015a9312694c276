#include "core/base/call.h"
#include "core/base/number_text.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/text_cell.h"
#include "core/base/whole_file.h"
#include "core/esfera/results.h"
#include "core/esfera/run.h"
#include "core/esfera/search.h"
#include "core/io/results/source_cells.h"

#include <string.h>

enum {
    PIECE_BYTES = 1 << 19, /* the most text that one task may make */
    PIECES_PER_WORKER = 4,
    MOST_WORKERS = 16 /* more would only wait for the one stream */
};

typedef struct {
    char *pieces;
    size_t *lengths, count;
} text_round;

typedef struct {
    esf_labels labels;
    unsigned outputs;
    esf_source_cells source;
    size_t first_row, count;
    char **class_cells; /* NULL where classes are only numbered */
    size_t classes;
    size_t piece_rows, piece_bytes;
    size_t round_first;       /* the first row of the pieces being made */
    text_round made, waiting; /* one is written while the next is made */
    FILE *stream;
} label_text;

esf_status esf_labels_write_header(const esf_model *model, FILE *stream) {
    return esf_labels_write_header_with(model, NULL, stream);
}

esf_status esf_labels_write_header_with(const esf_model *model, const esf_label_source *source,
                                        FILE *stream) {
    ESF_REQUIRE(model, stream);
    esf_label_column columns[ESF_MAX_LABEL_COLUMNS];
    const size_t count = esf_label_columns(model, columns);
    fputs("row", stream);
    for (size_t i = 0; i < count; i++)
        if (esf_model_outputs(model) & columns[i].output->bit)
            fprintf(stream, ",%s", columns[i].name);
    esf_arena arena = {0};
    esf_source_cells cells;
    esf_status status = esf_source_cells_plan(model, source, 0, &arena, &cells);
    if (status == ESF_OK)
        status = esf_source_cells_write_names(&cells, &arena, stream);
    esf_arena_free(&arena);
    fputc('\n', stream);
    return status == ESF_OK ? esf_stream_status(stream) : status;
}

static char *comma(char *text) {
    *text = ',';
    return text + 1;
}

static char *index_cell(char *text, int64_t index, bool known) {
    return known ? esf_integer_text(comma(text), index) : comma(text);
}

static char *row_text(char *text, const label_text *job, size_t i) {
    const esf_labels *labels = &job->labels;
    const int32_t class_index = labels->class_index ? labels->class_index[i] : 0;
    /* Noise has a unit, and its class is written as -1. */
    const bool known = labels->unit ? labels->unit[i] != ESF_NO_UNIT : class_index >= 0;
    text = esf_integer_text(text, (int64_t)(job->first_row + i));
    if (labels->class_index && !job->class_cells)
        text = index_cell(text, class_index, known);
    if (labels->unit)
        text = index_cell(text, labels->unit[i], known);
    if (labels->distance)
        text = esf_length_text(comma(text), labels->distance[i]);
    if (job->outputs & ESF_OUTPUT_INSIDE)
        text = labels->inside ? index_cell(text, labels->inside[i], known) : comma(text);
    if (labels->value)
        text = esf_double_text(comma(text), labels->value[i]);
    else if (labels->class_index && job->class_cells)
        text = stpcpy(comma(text),
                      (size_t)class_index < job->classes ? job->class_cells[class_index] : "");
    if (labels->confidence)
        text = esf_float_text(comma(text), labels->confidence[i]);
    if (labels->recognised)
        text = index_cell(text, labels->recognised[i], known);
    if (job->outputs & ESF_OUTPUT_OUTLIER)
        text = labels->outlier ? esf_float_text(comma(text), labels->outlier[i]) : comma(text);
    text = esf_source_cells_text(text, &job->source, i, known);
    *text = '\n';
    return text + 1;
}

static void make_piece(const label_text *job, size_t index) {
    const size_t first = job->round_first + index * job->piece_rows;
    const size_t end = esf_min(first + job->piece_rows, job->count);
    char *const piece = job->made.pieces + index * job->piece_bytes;
    char *text = piece;
    for (size_t i = first; i < end; i++)
        text = row_text(text, job, i);
    job->made.lengths[index] = (size_t)(text - piece);
}

static esf_status write_waiting(const label_text *job) {
    for (size_t i = 0; i < job->waiting.count; i++)
        fwrite(job->waiting.pieces + i * job->piece_bytes, 1, job->waiting.lengths[i], job->stream);
    return esf_stream_status(job->stream);
}

static esf_status write_or_make(void *job, const esf_task *task) {
    if (task->index == 0)
        return write_waiting(job);
    make_piece(job, task->index - 1);
    return ESF_OK;
}

/* Returns the length of the longest cell. */
static size_t make_class_cells(const esf_model *model, esf_arena *arena, label_text *job) {
    const char *const *names;
    job->classes = esf_model_class_names(model, &names);
    job->class_cells = job->classes > 0 ? ESF_NEW(arena, char *, job->classes, 1) : NULL;
    size_t longest = 0;
    for (size_t i = 0; job->class_cells && i < job->classes; i++) {
        job->class_cells[i] = esf_text_cell(arena, names[i]);
        longest = esf_max(longest, job->class_cells[i] ? strlen(job->class_cells[i]) : 0);
    }
    return longest;
}

static text_round new_round(esf_arena *arena, size_t pieces, size_t piece_bytes) {
    return (text_round){.pieces = ESF_NEW(arena, char, pieces, piece_bytes),
                        .lengths = ESF_NEW(arena, size_t, pieces, 1)};
}

static esf_status write_rows(const esf_model *model, label_text *job, const esf_context *context,
                             esf_arena *arena) {
    const size_t cells = 1 + (size_t)__builtin_popcount(esf_model_outputs(model));
    const size_t row_bytes = cells * (1 + ESF_NUMBER_TEXT_BYTES) +
                             make_class_cells(model, arena, job) + job->source.most_bytes;
    job->piece_rows = esf_max(esf_min(PIECE_BYTES / row_bytes, job->count), 1);
    job->piece_bytes = job->piece_rows * row_bytes;
    size_t pieces_left = esf_divide_up(job->count, job->piece_rows);
    const size_t round_pieces =
        esf_min(pieces_left, PIECES_PER_WORKER * esf_worker_count(context, MOST_WORKERS));
    job->made = new_round(arena, round_pieces, job->piece_bytes);
    job->waiting = new_round(arena, round_pieces, job->piece_bytes);
    ESF_TRY(esf_arena_status(arena));
    for (; pieces_left > 0; pieces_left -= job->waiting.count) {
        job->made.count = esf_min(pieces_left, round_pieces);
        /* A lone piece is not worth waking a thread. */
        const esf_context alone = {.isa = context->isa, .threads = 1};
        ESF_TRY(esf_parallel_for(round_pieces > 1 ? context : &alone, NULL, 1 + job->made.count,
                                 write_or_make, job));
        job->round_first += job->made.count * job->piece_rows;
        const text_round written = job->waiting;
        job->waiting = job->made;
        job->made = written;
    }
    return write_waiting(job);
}

esf_status esf_labels_write(const esf_model *model, const esf_labels *labels, size_t first_row,
                            size_t count, const esf_context *context, FILE *stream) {
    return esf_labels_write_with(model, labels, NULL, first_row, count, context, stream);
}

esf_status esf_labels_write_with(const esf_model *model, const esf_labels *labels,
                                 const esf_label_source *source, size_t first_row, size_t count,
                                 const esf_context *context, FILE *stream) {
    ESF_REQUIRE(model, labels, stream);
    const unsigned outputs = esf_model_outputs(model);
    if (outputs & ~(esf_labels_outputs(labels) | ESF_OUTPUT_INSIDE | ESF_OUTPUT_OUTLIER))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the labels lack one of the model's outputs");
    label_text job = {.labels = esf_labels_view(labels, outputs, 0),
                      .outputs = outputs,
                      .first_row = first_row,
                      .count = count,
                      .stream = stream};
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    esf_status status = esf_source_cells_plan(model, source, count, &arena, &job.source);
    if (status == ESF_OK)
        status = write_rows(model, &job, &call.context, &arena);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
