#include "cli/sim/picture.h"

#include "core/base/numbers.h"
#include "core/base/whole_file.h"

#include <math.h>
#include <unistd.h>

enum {
    PICTURE_PIXELS = 720,
    FILM_PIXELS = 400,
    FILM_FRAMES = 32,
    HELD_FRAMES = 4, /* the last ones repeat, so that the result can be seen before the loop */
    FRAME_CENTISECONDS = 35,
    FILM_ROWS = 240
};

static plot_chart *add_disc(plot_report *report, const sim_state *sim, plot_chart_spec spec,
                            size_t moments) {
    plot_disc_axis axes[SIM_COLUMNS];
    sim_source_axes(&sim->source, axes);
    return plot_add_disc(report, spec, sim_scene(sim), sim_scene(sim) ? NULL : axes, moments);
}

static esf_status write_bytes(const void *subject, FILE *stream) {
    const plot_file *file = subject;
    fwrite(file->bytes, 1, file->size, stream);
    return ESF_OK;
}

/* Frees the report. */
static esf_status save_chart(plot_report *report, const char *path) {
    plot_output output;
    esf_status status = plot_report_render(report, &output);
    if (status == ESF_OK && output.warning)
        status = ESF_FAIL(ESF_ERROR_UNSUPPORTED, "%s", output.warning);
    if (status == ESF_OK)
        status = esf_write_whole_file(path, write_bytes, &output.files[0]);
    plot_report_free(report);
    return status;
}

esf_status sim_save_picture(const sim_state *sim, char path[PATH_MAX]) {
    unsigned number = 0;
    do
        snprintf(path, PATH_MAX, "esfera-sim-%u.png", ++number);
    while (access(path, F_OK) == 0);
    plot_report *report = plot_report_create("");
    const plot_chart_spec spec = {
        .width = PICTURE_PIXELS, .height = PICTURE_PIXELS, .image = PLOT_PNG};
    const plot_moment moment = sim_run_moment(sim->run, SIM_SHOWN_ROWS);
    plot_disc_moment(add_disc(report, sim, spec, 1), &moment);
    return save_chart(report, path);
}

/* Most happens early, so the frames grow apart. */
static uint64_t iteration_of_frame(size_t frame, uint64_t iterations) {
    const double share = fmin((double)frame / (FILM_FRAMES - 1), 1);
    const uint64_t spread = (uint64_t)round(share * share * share * (double)iterations);
    return esf_max(spread, esf_min(esf_min(frame, FILM_FRAMES - 1), iterations));
}

esf_status sim_record(sim_state *sim, uint64_t iterations, const char *path) {
    ESF_TRY(sim_start_run(sim));
    plot_report *report = plot_report_create("");
    const plot_chart_spec spec = {.width = FILM_PIXELS,
                                  .height = FILM_PIXELS,
                                  .image = PLOT_GIF,
                                  .frame_centiseconds = FRAME_CENTISECONDS};
    plot_chart *chart = add_disc(report, sim, spec, FILM_FRAMES + HELD_FRAMES);
    for (size_t frame = 0; frame < FILM_FRAMES + HELD_FRAMES; frame++) {
        const uint64_t ahead = iteration_of_frame(frame, iterations) - sim->run->state->iteration;
        const esf_status status = sim_run_advance(sim->run, ahead);
        if (status != ESF_OK) {
            plot_report_free(report);
            return status;
        }
        const plot_moment moment = sim_run_moment(sim->run, FILM_ROWS);
        plot_disc_moment(chart, &moment);
    }
    return save_chart(report, path);
}
