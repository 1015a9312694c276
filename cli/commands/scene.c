/* esfera scene: a random or saved scene, sampled to a table with known classes. */
#include "plots/classic/scene.h"
#include "cli/command.h"
#include "cli/pipeline/folder.h"
#include "core/base/call.h"
#include "core/base/number_text.h"
#include "core/base/numbers.h"

#include <inttypes.h>

enum {
    BLOCK_ROWS = 4096
};

static const char DATA_FILE[] = "data.csv";
static const char SCENE_FILE[] = "scene.json";

typedef struct {
    size_t classes, rows;
    esf_scene scene;
    esf_classic_parameters parameters;
} making;

static making made;

static const esf_option options[] = {
    {"classes", "K", "How many classes a random scene has (default: by chance)",
     ESF_FIELD(making, classes), .least = 1, .most = ESF_SCENE_MAX_CLASSES},
    {"rows", "N", "How many rows to sample (default: the scene's, or 6000)",
     ESF_FIELD(making, rows), .least = 1, .most = ESF_SCENE_MAX_ROWS},
    {0}};

static esf_status write_scene(const void *subject, FILE *stream) {
    const making *scene = subject;
    return esf_scene_write(&scene->scene, &scene->parameters, stream);
}

/* Every digit of each float is written, so that the file reads back as the very rows that the
 * library and the simulator sample. */
static void write_row(const float *row, int32_t class_index, FILE *stream) {
    char line[3 * (ESF_NUMBER_TEXT_BYTES + 1)];
    char *end = esf_double_text(line, row[0]);
    *end++ = ',';
    end = esf_double_text(end, row[1]);
    *end++ = ',';
    end = esf_integer_text(end, class_index + 1);
    *end++ = '\n';
    fwrite_unlocked(line, 1, (size_t)(end - line), stream);
}

static esf_status write_sample(const void *subject, FILE *stream) {
    const cli_job *job = subject;
    fputs("x,y,class\n", stream);
    for (size_t first = 0; first < made.scene.rows && !ferror(stream); first += BLOCK_ROWS) {
        float block[BLOCK_ROWS][2];
        int32_t class_of_row[BLOCK_ROWS];
        const size_t count = esf_min(made.scene.rows - first, BLOCK_ROWS);
        ESF_TRY(
            esf_scene_sample(&made.scene, cli_shared.seed, first, count, block[0], class_of_row));
        for (size_t i = 0; i < count; i++)
            write_row(block[i], class_of_row[i], stream);
        ESF_TRY(esf_progress(&job->context, "sample", first + count, made.scene.rows));
    }
    return ESF_OK;
}

static esf_status write_report(cli_job *job) {
    plot_report *report = plot_report_create("Scene");
    esf_status status = plot_add_scene(report, &made.scene, cli_shared.seed);
    if (status == ESF_OK)
        status = cli_write_report(job, report);
    plot_report_free(report);
    return status;
}

static esf_status run(cli_job *job) {
    const char *path = job->operands.length ? job->operands.items[0] : NULL;
    if (path && made.classes)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--classes is for a random scene; %s has its own",
                        path);
    made.parameters = esf_classic_defaults().parameters;
    ESF_TRY(path ? esf_scene_load(path, &made.scene, &made.parameters)
                 : esf_scene_random(cli_shared.seed, made.classes, &made.scene));
    if (made.rows)
        made.scene.rows = made.rows;
    ESF_TRY(cli_open_output(job, path ? path : "scene"));
    cli_enter_phase(job, CLI_PHASE_WRITE);
    ESF_TRY(cli_write_file(job, DATA_FILE, write_sample, job));
    ESF_TRY(cli_write_file(job, SCENE_FILE, write_scene, &made));
    cli_add_text(job, ESF_SETTING, "seed", esf_format(&job->arena, "%" PRIu64, cli_shared.seed));
    cli_add_number(job, ESF_FIGURE, "classes", (double)made.scene.class_count);
    cli_add_number(job, ESF_FIGURE, "rows", (double)made.scene.rows);
    cli_add_text(job, ESF_FIGURE, "data",
                 cli_folder_path(job->folder, job->folder->files.items[0]));
    if (!cli_shared.no_report)
        ESF_TRY(write_report(job));
    return cli_finish_output(job);
}

const cli_command cli_scene_command = {
    .name = "scene",
    .operands = "[SCENE]",
    .summary = "Make a synthetic scene, or load one, and sample it",
    .details = "A scene is 1 to 10 circles and rectangles in the unit disc. The output folder gets "
               "data.csv (x, y and class), scene.json and a picture. Score a clustering with "
               "'esfera cluster DIR/data.csv --truth class'.",
    .options = options,
    .shared = CLI_OUTPUT | CLI_JSON | CLI_SEED | CLI_MACHINE,
    .fields = &made,
    .run = run};
