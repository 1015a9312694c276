#include "core/io/fcs/events.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/io/fcs/decode.h"

#include <stdio.h>
#include <string.h>

enum {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    CHUNK_CELLS = 16,
#else
    CHUNK_CELLS = 1 << 20,
#endif
    BLOCK_CELLS = 1 << 12 /* stay in the first cache while each channel takes its turn */
};

static size_t bytes_of(esf_fcs_segment segment) {
    return segment.first > 0 && segment.last >= segment.first ? segment.last - segment.first + 1
                                                              : 0;
}

/* Many instruments give the byte after the last, and a few the one before. */
static bool is_about(size_t bytes, size_t needed) {
    return bytes > 0 && bytes + 1 >= needed && bytes <= needed + 1;
}

/* The HEADER's offsets have eight digits, so a large file has them only among the keywords. Where
 * the two disagree, the one that fits the events is right. */
static esf_status locate_events(esf_fcs_reader *reader) {
    const esf_fcs_keywords *keywords = &reader->keywords;
    const size_t event_bytes = reader->channels.event_bytes;
    const esf_fcs_segment by_keyword = {esf_fcs_count(esf_fcs_value(keywords, "$BEGINDATA")),
                                        esf_fcs_count(esf_fcs_value(keywords, "$ENDDATA"))};
    esf_fcs_segment data =
        bytes_of(by_keyword) || !keywords->data.first ? by_keyword : keywords->data;
    const char *total = esf_fcs_value(keywords, "$TOT"); /* which FCS 2.0 may leave out */
    reader->events = *total ? esf_fcs_count(total) : bytes_of(data) / event_bytes;
    if (reader->events == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s has no events", keywords->source);
    const size_t needed = esf_min(reader->events, SIZE_MAX / 4 / event_bytes) * event_bytes;
    if (!is_about(bytes_of(data), needed) && is_about(bytes_of(keywords->data), needed))
        data = keywords->data;
    reader->first_byte = data.first;
    if (data.first == 0 || (data.last > 0 && bytes_of(data) + 1 < needed))
        return ESF_FAIL(
            ESF_ERROR_INPUT,
            "%s claims %zu events of %zu bytes, but its offsets leave %zu bytes for them",
            keywords->source, reader->events, event_bytes, bytes_of(data));
    const char *last = NULL;
    size_t found = 1;
    ESF_TRY(esf_source_slice(reader->source, data.first + needed - 1, &found, &last));
    if (found == 0)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s is cut short: it claims %zu events, which would end at byte %zu",
                        keywords->source, reader->events, data.first + needed);
    return ESF_OK;
}

/* A column goes by its marker, if no other channel has that for a marker or a name. */
static esf_status name_columns(esf_fcs_reader *reader) {
    const esf_fcs_channel *channels = reader->channels.items;
    const size_t count = reader->channels.count;
    reader->column_names = ESF_NEW(&reader->arena, const char *, count, 1);
    ESF_TRY(esf_arena_status(&reader->arena));
    for (size_t j = 0; j < count; j++) {
        const char *marker = channels[j].marker;
        bool unique = *marker;
        for (size_t other = 0; other < count && unique; other++)
            unique = other == j || (strcmp(marker, channels[other].marker) != 0 &&
                                    strcmp(marker, channels[other].name) != 0);
        reader->column_names[j] = unique ? marker : channels[j].name;
    }
    return ESF_OK;
}

static esf_status describe(esf_fcs_reader *reader, bool compensates) {
    const esf_compensation *found = &reader->compensation;
    char text[ESF_MESSAGE_BYTES], *at = text;
    at += sprintf(at, "FCS %s, %s cytometry, ", reader->keywords.version + strlen("FCS"),
                  reader->channels.cytometry == ESF_MASS_CYTOMETRY ? "mass" : "flow");
    if (found->inverse)
        at += sprintf(at, "%zu channels compensated with its spillover matrix", found->count);
    else
        at += sprintf(at, "not compensated%s",
                      !compensates     ? ", as asked"
                      : !found->stated ? ": it has no spillover matrix"
                      : found->count   ? ": its spillover matrix changes nothing"
                                       : " with its spillover matrix");
    if (found->count < found->stated)
        at += sprintf(at, ", which names %zu that the file lacks", found->stated - found->count);
    if (esf_fcs_count(esf_fcs_value(&reader->keywords, "$NEXTDATA")))
        sprintf(at, "; only the first of its data sets");
    reader->description = esf_arena_copy_text(&reader->arena, text);
    return esf_arena_status(&reader->arena);
}

esf_status esf_fcs_start(esf_fcs_reader *reader, esf_source *source,
                         const esf_read_options *options) {
    reader->source = source;
    ESF_TRY(esf_fcs_read_keywords(source, &reader->arena, &reader->keywords));
    ESF_TRY(esf_fcs_describe_channels(&reader->keywords, &reader->arena, &reader->channels));
    ESF_TRY(locate_events(reader));
    ESF_TRY(esf_fcs_tabulate(&reader->channels, reader->events, &reader->arena));
    if (!options->no_compensate)
        ESF_TRY(esf_find_compensation(&reader->keywords, &reader->channels, &reader->arena,
                                      &reader->compensation));
    ESF_TRY(name_columns(reader));
    return describe(reader, !options->no_compensate);
}

typedef struct {
    const esf_fcs_reader *reader;
    const char *stored;
    double *cells;
    size_t events, block_events;
} chunk;

static esf_status decode_block(void *job, const esf_task *task) {
    const chunk *c = job;
    const esf_fcs_channels *channels = &c->reader->channels;
    const size_t first = task->index * c->block_events,
                 count = esf_min(c->events - first, c->block_events);
    double *cells = c->cells + first * channels->count;
    esf_fcs_decode(channels, c->stored + first * channels->event_bytes, count, cells);
    esf_compensate(&c->reader->compensation, cells, count, channels->count);
    return ESF_OK;
}

static esf_status read_chunk(esf_fcs_reader *reader, size_t events, const esf_context *context,
                             esf_table *table) {
    const size_t event_bytes = reader->channels.event_bytes;
    chunk c = {reader, NULL, esf_buffer_end(&table->owned_cells), events,
               esf_round_up(esf_divide_up(BLOCK_CELLS, reader->channels.count), 8)};
    size_t bytes = events * event_bytes;
    ESF_TRY(esf_source_slice(reader->source, reader->first_byte + reader->events_read * event_bytes,
                             &bytes, &c.stored));
    if (bytes < events * event_bytes)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s was cut short while it was read", table->source);
    reader->events_read += events;
    table->cells.rows += events;
    table->owned_cells.bytes += events * table->cells.row_bytes;
    return esf_parallel_for(context, NULL, esf_divide_up(events, c.block_events), decode_block, &c);
}

static esf_status new_table(const esf_fcs_reader *reader, size_t rows, esf_table **table) {
    const size_t columns = reader->channels.count;
    ESF_TRY(
        esf_check_memory(reader->source->name, (double)rows * (double)(columns * sizeof(double))));
    ESF_TRY(esf_table_create(reader->source->name, columns, ESF_CELL_F64, table));
    esf_table *made = *table;
    ESF_TRY(esf_buffer_reserve(&made->owned_cells, rows * made->cells.row_bytes));
    made->cells.base = made->owned_cells.data;
    const esf_line_mark start = {.line = reader->events_read + 1, .counts_rows = true};
    ESF_TRY(esf_buffer_append(&made->line_marks, &start, sizeof start));
    made->cytometry = reader->channels.cytometry;
    made->description = esf_arena_copy_text(&made->arena, reader->description);
    made->channel_names = ESF_NEW(&made->arena, const char *, columns, 1);
    for (size_t j = 0; j < columns && !made->arena.failed; j++) {
        made->roles[j] = reader->channels.items[j].role;
        made->channel_names[j] = esf_arena_copy_text(&made->arena, reader->channels.items[j].name);
    }
    return esf_table_set_names(made, reader->column_names);
}

esf_status esf_fcs_read(esf_fcs_reader *reader, bool whole, const esf_context *context,
                        esf_table **table) {
    const size_t columns = reader->channels.count,
                 chunk_events = esf_divide_up(CHUNK_CELLS, columns);
    const size_t rows =
        esf_min(reader->events - reader->events_read, whole ? SIZE_MAX : chunk_events);
    ESF_TRY(new_table(reader, rows, table));
    esf_table *made = *table;
    while (made->cells.rows < rows)
        ESF_TRY(read_chunk(reader, esf_min(rows - made->cells.rows, chunk_events), context, made));
    return ESF_OK;
}
