/* Drawing a report's charts side by side, and writing its files. */
#include "plots/frame/parts.h"
#include "plots/process.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_PROCESSES = 6
};

typedef struct {
    plot_chart *chart;
    plot_image image;
    plot_process process;
} drawing;

typedef struct {
    plot_report *report;
    plot_file *files;
    size_t file_count;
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
static void start(rendering *state, drawing *job) {
    static const char *const command[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    plot_buffer *program = plot_buffer_create(state->report);
    if (!program)
        return;
    plot_write_program(state->report, job->chart, job->image, program->stream);
    if (!plot_buffer_flush(state->report, program))
        return;
    const esf_status status = plot_process_start(command, program->bytes, &job->process);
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

static void finish(rendering *state, drawing *job) {
    static const char *const extensions[] = {
        [PLOT_SVG] = "svg", [PLOT_PNG] = "png", [PLOT_GIF] = "gif"};
    if (!job->process.id)
        return;
    plot_report *report = state->report;
    plot_file *file = &state->files[state->file_count];
    char *bytes = NULL;
    const esf_status status =
        plot_process_finish(&job->process, &report->arena, &bytes, &file->size);
    file->bytes = bytes;
    file->name = plot_format(report, "%s.%s", job->chart->spec.file, extensions[job->image]);
    if (status != ESF_OK || file->size == 0) {
        warn(state, plot_format(report, "gnuplot could not draw %s: %s", file->name,
                                status == ESF_OK ? "it wrote nothing" : esf_last_error()));
        return;
    }
    if (job->image == PLOT_SVG)
        keep_cells_sharp(report, file);
    state->file_count++;
    if (job->image == job->chart->spec.image)
        job->chart->drawn = file;
}

static void draw_all(rendering *state, drawing *drawings, size_t count) {
    for (size_t i = 0; i < count + MOST_PROCESSES; i++) {
        if (i >= MOST_PROCESSES)
            finish(state, &drawings[i - MOST_PROCESSES]);
        if (i < count)
            start(state, &drawings[i]);
    }
}

esf_status plot_report_render(plot_report *report, plot_output *output) {
    *output = (plot_output){0};
    if (!report)
        return ESF_FAIL(ESF_ERROR_MEMORY, "no memory for the report");
    const size_t most_files = 2 * report->chart_count + 1;
    rendering state = {.report = report, .files = PLOT_NEW(report, plot_file, most_files, 1)};
    drawing *drawings = PLOT_NEW(report, drawing, most_files, 1);
    plot_buffer *page = plot_buffer_create(report);
    if (state.files && drawings && page) {
        draw_all(&state, drawings, list_drawings(report, drawings));
        plot_write_page(report, state.warning, page->stream);
        if (plot_buffer_flush(report, page)) {
            state.files[state.file_count++] = (plot_file){"report.html", page->bytes, page->size};
            *output = (plot_output){state.files, state.file_count, state.warning};
            return ESF_OK;
        }
    }
    return ESF_FAIL(report->status, "%s", report->message);
}

esf_status plot_write_file(const char *path, const char *bytes, size_t size) {
    char partial[PATH_MAX + NAME_MAX];
    snprintf(partial, sizeof partial, "%s.%d.partial", path, (int)getpid());
    FILE *stream = fopen(partial, "wx");
    bool written = stream && fwrite(bytes, 1, size, stream) == size;
    written = stream && fclose(stream) == 0 && written && rename(partial, path) == 0;
    if (written)
        return ESF_OK;
    esf_set_error("cannot write %s: %s", path, strerror(errno));
    if (stream)
        unlink(partial);
    return ESF_ERROR_IO;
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
