/* Drawing a report's charts side by side, and writing its files. */
#include "core/base/numbers.h"
#include "core/base/whole_file.h"
#include "plots/frame/parts.h"
#include "plots/process.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Follows each picture, before its frames. No chart's text can hold it, since control characters
 * are replaced. */
#define END_OF_PICTURE "\1end of an Esfera picture"

enum {
    MOST_LANES = 6
};

typedef struct {
    plot_chart *chart;
    plot_image image;
    plot_file file; /* without bytes until it is drawn */
} drawing;

/* gnuplot takes longer to start than to draw most charts, so one process draws several: those from
 * `next` on, in steps of the number of lanes. */
typedef struct {
    size_t next;
    plot_process process;
} lane;

typedef struct {
    plot_report *report;
    drawing *drawings;
    size_t count, lanes;
    const char *warning;
} rendering;

static size_t list_drawings(const plot_report *report, drawing *drawings) {
    size_t count = 0;
    for (const plot_section *section = report->first; section; section = section->next) {
        plot_chart *chart = section->chart;
        if (chart)
            drawings[count++] = (drawing){.chart = chart, .image = chart->spec.image};
        if (chart && chart->spec.image == PLOT_SVG && report->png_copies)
            drawings[count++] = (drawing){.chart = chart, .image = PLOT_PNG};
    }
    return count;
}

static void warn(rendering *state, const char *warning) {
    if (!state->warning)
        state->warning = warning;
}

/* gnuplot never hears a user's file name, which it might run: it draws on standard output. It reads
 * its standard input byte by byte unless that is named as a file. */
static void start(rendering *state, lane *work) {
    static const char *const command[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    plot_buffer *program = work->next < state->count ? plot_buffer_create(state->report) : NULL;
    if (!program)
        return;
    for (size_t i = work->next; i < state->count; i += state->lanes) {
        const drawing *job = &state->drawings[i];
        plot_write_program(state->report, job->chart, job->image, program->stream);
        fputs("if (frames eq '' && exists('GPVAL_TERM_XMIN')) { eval KEEP_FRAME }\n"
              "unset multiplot\nunset output\nset print '-'\nprint '" END_OF_PICTURE
              "'.frames\nreset session\n",
              program->stream);
    }
    if (!plot_buffer_flush(state->report, program))
        return;
    const esf_status status = plot_process_start(command, program->bytes, &work->process);
    work->process.context = &state->report->context;
    if (status == ESF_ERROR_UNSUPPORTED)
        warn(state, "the report has no charts, because gnuplot was not found; on Debian or Ubuntu, "
                    "install it with: sudo apt-get install gnuplot-nox");
    else if (status != ESF_OK)
        warn(state, plot_format(state->report, "%s", esf_last_error()));
}

/* Viewers would blur the cells of a heat map that is drawn as an image. */
static void keep_cells_sharp(plot_report *report, plot_file *svg) {
    const char *root = strstr(svg->bytes, "<svg");
    if (!root || !strstr(root, "<image "))
        return;
    const int before = (int)(root + strlen("<svg") - svg->bytes);
    svg->bytes = plot_format(report, "%.*s style=\"image-rendering:pixelated\"%s", before,
                             svg->bytes, svg->bytes + before);
    svg->size = strlen(svg->bytes);
}

static const char *file_name(plot_report *report, const drawing *job) {
    static const char *const extensions[] = {
        [PLOT_SVG] = "svg", [PLOT_PNG] = "png", [PLOT_GIF] = "gif"};
    return plot_format(report, "%s.%s", job->chart->spec.file, extensions[job->image]);
}

static void keep_picture(plot_report *report, drawing *job, const char *bytes, size_t size,
                         const char *frames) {
    job->file = (plot_file){file_name(report, job), bytes, size};
    if (job->image == PLOT_SVG)
        keep_cells_sharp(report, &job->file);
    if (job->image != job->chart->spec.image)
        return;
    job->chart->drawn = &job->file;
    job->chart->frames = frames;
}

static bool refuse(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)phase, (void)done, (void)total;
    return false;
}

/* A chart that fails ends its process, so the lane starts again after that chart. */
static void finish(rendering *state, lane *work) {
    static const char marker[] = END_OF_PICTURE;
    plot_report *report = state->report;
    char *bytes = NULL;
    size_t size = 0;
    const esf_status status = plot_process_finish(&work->process, &report->arena, &bytes, &size);
    if (status == ESF_ERROR_CANCELLED) {
        plot_fail(report, status);
        report->context.progress = refuse; /* so that the other lanes stop too */
        return;
    }
    for (char *picture = bytes; work->next < state->count; work->next += state->lanes) {
        drawing *job = &state->drawings[work->next];
        char *end = bytes
                        ? memmem(picture, size - (size_t)(picture - bytes), marker, strlen(marker))
                        : NULL;
        char *line_end = end ? strchr(end, '\n') : NULL;
        if (!line_end || end == picture) {
            warn(state, plot_format(report, "gnuplot could not draw %s: %s", file_name(report, job),
                                    status == ESF_OK ? "it wrote nothing" : esf_last_error()));
            work->next += state->lanes;
            start(state, work);
            return;
        }
        *end = *line_end = '\0';
        keep_picture(report, job, picture, (size_t)(end - picture), end + strlen(marker));
        picture = line_end + 1;
    }
}

static void draw_all(rendering *state) {
    esf_context machine = {.threads = 1};
    esf_context_resolve(&(esf_context){.isa = ESF_ISA_SCALAR}, &machine);
    state->lanes = esf_min(machine.threads, MOST_LANES);
    lane lanes[MOST_LANES] = {0};
    for (size_t i = 0; i < state->lanes; i++) {
        lanes[i].next = i;
        start(state, &lanes[i]);
    }
    for (size_t i = 0; i < state->lanes; i++)
        while (lanes[i].process.id)
            finish(state, &lanes[i]);
}

void plot_report_heed(plot_report *report, const esf_context *context) {
    if (report && context)
        report->context = (esf_context){.threads = context->threads,
                                        .progress = context->progress,
                                        .progress_user = context->progress_user};
}

const esf_context *plot_report_context(const plot_report *report) {
    return &report->context;
}

esf_status plot_report_render(plot_report *report, plot_output *output) {
    *output = (plot_output){0};
    if (!report)
        return ESF_FAIL(ESF_ERROR_MEMORY, "no memory for the report");
    const size_t most_files = 2 * report->chart_count + 2;
    rendering state = {.report = report, .drawings = PLOT_NEW(report, drawing, most_files, 1)};
    plot_file *files = PLOT_NEW(report, plot_file, most_files, 1);
    plot_buffer *page = plot_buffer_create(report);
    if (!state.drawings || !files || !page)
        return ESF_FAIL(report->status, "%s", report->message);
    state.count = list_drawings(report, state.drawings);
    draw_all(&state);
    plot_write_page(report, state.warning, page->stream);
    if (!plot_buffer_flush(report, page) ||
        (report->data && !plot_buffer_flush(report, report->data)))
        return ESF_FAIL(report->status, "%s", report->message);
    size_t count = 0;
    for (size_t i = 0; i < state.count; i++)
        if (state.drawings[i].file.bytes)
            files[count++] = state.drawings[i].file;
    if (report->data)
        files[count++] = (plot_file){report->data_name, report->data->bytes, report->data->size};
    files[count++] = (plot_file){"report.html", page->bytes, page->size};
    *output = (plot_output){files, count, state.warning};
    return ESF_OK;
}

esf_status plot_write_bytes(const void *file, FILE *stream) {
    fwrite(((const plot_file *)file)->bytes, 1, ((const plot_file *)file)->size, stream);
    return ESF_OK;
}

esf_status plot_write_file(const char *path, const char *bytes, size_t size) {
    return esf_write_whole_file(path, plot_write_bytes, &(plot_file){.bytes = bytes, .size = size});
}

esf_status plot_report_write(plot_report *report, const char *folder, const char **warning) {
    plot_output output;
    ESF_TRY(plot_report_render(report, &output));
    *warning = output.warning;
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return ESF_FAIL(ESF_ERROR_IO, "cannot make the folder %s: %s", folder, strerror(errno));
    for (const plot_file *file = output.files; file < output.files + output.file_count; file++)
        ESF_TRY(plot_write_file(plot_format(report, "%s/%s", folder, file->name), file->bytes,
                                file->size));
    return ESF_OK;
}
