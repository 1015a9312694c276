#include "cli/command.h"
#include "core/model/model.h"
#include "core/networks/som/grid.h"

#include <string.h>

static struct {
    esf_som_options options;
    cli_counts grid;
    const char *from_path, *names;
    bool write_sompak, write_esom;
    esf_map_codes from;
} som;

static void defaults(void) {
    memset(&som, 0, sizeof som);
    som.options = esf_som_defaults();
}

/* Keeps a copy of the scaling, since the job will hold the new model instead of this one. */
static esf_status keep_scaling(cli_job *job, const esf_scaling *saved) {
    const esf_scaling copy = esf_scaling_copy(&job->arena, saved);
    job->scaling = esf_arena_copy(&job->arena, &copy, 1, sizeof copy);
    return esf_arena_status(&job->arena);
}

static esf_status read_model_codes(cli_job *job, esf_map_codes *codes) {
    if (cli_given(&job->arguments, "scale") || cli_given(&job->arguments, "columns"))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a model brings its own columns and scaling, so --from "
                                            "cannot go with --columns or --scale");
    esf_model *model = NULL;
    ESF_TRY(esf_model_load(som.from_path, &model));
    esf_status status = keep_scaling(job, esf_model_scaling(model));
    if (status == ESF_OK)
        status = esf_map_codes_from_model(model, codes);
    esf_model_free(model);
    return status;
}

/* What the user did not choose comes from the file. */
static esf_status load_start(cli_job *job) {
    const char *extension = strrchr(som.from_path, '.');
    const bool is_model = extension && strcmp(extension, ".safetensors") == 0;
    esf_map_codes codes;
    ESF_TRY(is_model ? read_model_codes(job, &codes) : esf_map_codes_read(som.from_path, &codes));
    som.from = codes;
    som.from.values = esf_arena_copy(&job->arena, codes.values,
                                     esf_grid_units(&codes.grid) * codes.columns, sizeof(double));
    esf_map_codes_free(&codes);
    const esf_som_options saved = esf_som_defaults_from(&som.from);
    esf_som_options *options = &som.options;
    options->from = saved.from;
    options->grid.width = saved.grid.width;
    options->grid.height = saved.grid.height;
    options->grid.torus |= saved.grid.torus;
    if (!cli_given(&job->arguments, "topology"))
        options->grid.topology = saved.grid.topology;
    if (!cli_given(&job->arguments, "neighbourhood"))
        options->neighbourhood = saved.neighbourhood;
    /* These files hold no scaling, and their makers apply none. */
    if (!is_model && !cli_given(&job->arguments, "scale"))
        cli_shared.scale = ESF_SCALE_NONE;
    return esf_arena_status(&job->arena);
}

static esf_status prepare(cli_job *job) {
    esf_som_options *options = &som.options;
    if (som.from_path && cli_given(&job->arguments, "start"))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--from and --start cannot go together");
    if (som.from_path)
        ESF_TRY(load_start(job));
    if (options->neighbourhood == ESF_NEIGHBOURHOOD_MEXICAN_HAT &&
        !cli_given(&job->arguments, "mode"))
        options->mode = ESF_TRAIN_ONLINE;
    if (cli_given(&job->arguments, "rate") && options->mode != ESF_TRAIN_ONLINE)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--rate needs --mode online");
    options->untrained = cli_given(&job->arguments, "epochs") && options->epochs == 0;
    options->seed = cli_shared.seed;
    job->row_name_column = som.names;
    /* Other tools match a codebook's columns with the data's by their place. */
    job->keeps_constant_columns = som.from_path || som.write_sompak || som.write_esom;
    job->trains_online = options->mode == ESF_TRAIN_ONLINE;
    if (som.grid.length == 0)
        return ESF_OK;
    options->grid.width = som.grid.items[0];
    options->grid.height = som.grid.items[1];
    return esf_grid_check(&options->grid);
}

static esf_status train(cli_job *job, esf_model **model) {
    ESF_TRY(esf_som(job->dataset, &som.options, &job->context, model));
    const esf_fact *classes = esf_model_fact(*model, "classes");
    if (classes && classes->number < (double)som.options.classes)
        cli_warn("the rows fall in so few units that the number of classes is %.0f, not %zu",
                 classes->number, som.options.classes);
    return ESF_OK;
}

static esf_status write_cod(const void *model, FILE *stream) {
    return esf_som_write_cod(model, stream);
}

static esf_status write_wts(const void *model, FILE *stream) {
    return esf_som_write_wts(model, stream);
}

static esf_status write_umx(const void *model, FILE *stream) {
    return esf_som_write_umx(model, stream);
}

static esf_status write_bm(const void *subject, FILE *stream) {
    const cli_job *job = subject;
    return esf_som_write_bm(job->model, job->dataset, &job->context, stream);
}

static esf_status write_peer_files(cli_job *job) {
    const esf_scale scale = esf_model_scaling(job->model)->scale;
    if ((som.write_sompak || som.write_esom) && scale != ESF_SCALE_NONE)
        cli_warn("other tools' files cannot hold the %s scaling, so those tools will find other "
                 "winners; train with --scale none to get the same",
                 esf_scale_name(scale));
    if (som.write_sompak)
        ESF_TRY(cli_write_file(job, "map.cod", write_cod, job->model));
    if (!som.write_esom)
        return ESF_OK;
    ESF_TRY(cli_write_file(job, "map.wts", write_wts, job->model));
    ESF_TRY(cli_write_file(job, "map.umx", write_umx, job->model));
    return cli_write_file(job, "map.bm", write_bm, job);
}

static const cli_option som_options[] = {
    {"grid", "WxH", "Units across and down; by default chosen from the rows", .grid = &som.grid,
     .least = 1},
    {"topology", NULL, "Square or hexagonal cells", .choice = &som.options.grid.topology,
     .choices = esf_topology_names},
    {"torus", NULL, "Join the map's opposite edges", .flag = &som.options.grid.torus},
    {"mode", NULL, "Move the units once an epoch, or after every row", .choice = &som.options.mode,
     .choices = CLI_CHOICES("batch", "online")},
    {"epochs", "N", "Passes over the rows, or 0 to leave the start as it is; by default 10 or more",
     .count = &som.options.epochs, .most = (double)ESF_MAX_EPOCHS},
    {"neighbourhood", NULL, "How units follow the winner; the Mexican hat trains online",
     .choice = &som.options.neighbourhood, .choices = esf_neighbourhood_names},
    {"radius", "R", "The neighbourhood's first radius, in grid steps; by default from the grid",
     .real = &som.options.radius, .above_least = true},
    {"final-radius", "R", "Its last radius; a larger one gives a smoother map",
     .real = &som.options.final_radius, .above_least = true},
    {"rate", "R", "Online: the first step's rate, which falls to a fiftieth of that",
     .real = &som.options.rate, .above_least = true, .most = 1},
    {"start", NULL, "Begin along the principal components, or at random rows",
     .choice = &som.options.start, .choices = CLI_CHOICES("pca", "random")},
    {"from", "FILE", "Go on from a map: a .safetensors model, SOM_PAK .cod or ESOM .wts",
     .input = &som.from_path},
    {"classes", "K", "Group the units into K classes", .count = &som.options.classes, .least = 1},
    {"names", "COLUMN", "Names the rows on the map; by default the first column of text",
     .text = &som.names},
    {"sompak", NULL, "Also write map.cod, for SOM_PAK", .flag = &som.write_sompak},
    {"esom", NULL, "Also write map.wts, map.umx and map.bm, for ESOM", .flag = &som.write_esom},
    {0}};

const cli_command cli_som_command = {
    .name = "som",
    .operands = "DATA",
    .summary = "Lay the rows out on a self-organising map",
    .details = "Trains a grid of units so that similar rows fall on nearby units. The report shows "
               "the map by counts, rows, codes, columns and distances.",
    .options = som_options,
    .shared = CLI_TRAINING | CLI_RESUME,
    .splits = true,
    .defaults = defaults,
    .prepare = prepare,
    .train = train,
    .write = write_peer_files};
