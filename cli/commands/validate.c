#include "cli/command.h"
#include "cli/pipeline/summary.h"
#include "validate/suite/junit.h"
#include "validate/suite/records.h"
#include "validate/suite/report.h"
#include "validate/suite/suite.h"
#include "validate/suite/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static esf_suite suite;
static const char *case_text;
static size_t scene_count;

typedef enum {
    NO_DATA,
    DATA_FILE,
    SCENE_FILE,
    FOLDER
} source;

static const char *data_path(const cli_job *job) {
    return job->operands.length ? job->operands.items[0] : NULL;
}

static source source_of(const char *path) {
    struct stat file;
    if (!path)
        return NO_DATA;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
        return FOLDER;
    const char *ending = strrchr(path, '.');
    return ending && strcasecmp(ending, ".json") == 0 ? SCENE_FILE : DATA_FILE;
}

static const char *option_for_files(const esf_options *options) {
    const esf_option *const tables[] = {esf_dataset_option_table(), esf_read_option_table(), NULL};
    for (const esf_option *const *table = tables; *table; table++)
        for (const esf_option *row = *table; row->name; row++)
            if (esf_options_given(options, row->name) && strcmp(row->name, "scale") != 0)
                return row->name;
    return cli_shared.truth ? "truth" : NULL;
}

static esf_status check_options(const cli_job *job, source kind) {
    if (case_text && (kind != NO_DATA || scene_count || suite.quality_only || suite.only))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--case repeats one kernel case, and nothing else");
    if (scene_count && kind != NO_DATA)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--scenes draws its own data, so it takes no DATA");
    if (suite.classic && kind != FOLDER)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--classic needs a folder of labelled sets");
    if (suite.true_classes && kind != FOLDER && kind != SCENE_FILE && !scene_count)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--true-classes needs a folder of sets, or scenes");
    if (esf_options_given(job->options, "scale") && kind != FOLDER && kind != DATA_FILE)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--scale needs a data file or a folder of sets");
    const char *for_files = kind == DATA_FILE ? NULL : option_for_files(job->options);
    if (for_files)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "`%s` needs a data file", for_files);
    if (job->context.isa == ESF_ISA_SCALAR && !suite.quality_only)
        return ESF_FAIL(ESF_ERROR_UNSUPPORTED,
                        "nothing to compare: scalar is the reference itself, so choose another "
                        "set with --isa or ESFERA_ISA");
    return ESF_OK;
}

/* A regression learns the labels' values, or else their places in the order of the names. */
static esf_status read_truth(cli_job *job, esf_categories *truth, esf_problem *problem) {
    const cli_column *column = &job->truth;
    ESF_TRY(esf_table_categories(column->table, column->index, truth));
    double *target = ESF_NEW(&job->arena, double, truth->rows, 1);
    ESF_TRY(esf_arena_status(&job->arena));
    if (esf_table_numbers(column->table, column->index, 0, truth->rows, target) != ESF_OK)
        for (size_t row = 0; row < truth->rows; row++)
            target[row] = truth->class_of_row[row] < 0 ? NAN : (double)truth->class_of_row[row];
    problem->truth = truth;
    problem->target = target;
    return ESF_OK;
}

static esf_status run_on_file(cli_job *job, json_t *records) {
    ESF_TRY(cli_load_data(job, data_path(job)));
    cli_enter_phase(job, CLI_PHASE_TRAIN);
    esf_problem problem = {.dataset = job->dataset};
    esf_categories truth = {0};
    esf_status status = job->truth.table ? read_truth(job, &truth, &problem) : ESF_OK;
    if (status == ESF_OK)
        status = esf_suite_networks(&suite, &problem, records);
    esf_categories_free(&truth);
    return status;
}

static esf_status run_networks(cli_job *job, source kind, json_t *results) {
    json_t *networks = json_object_get(results, "networks");
    json_t *scenes = json_object_get(results, "scenes");
    switch (kind) {
    case DATA_FILE:
        return run_on_file(job, networks);
    case SCENE_FILE:
        return esf_suite_scene_file(&suite, data_path(job), scenes, networks);
    case FOLDER:
        return esf_suite_folder(&suite, data_path(job), json_object_get(results, "sets"));
    default:
        return scene_count ? esf_suite_random_scenes(&suite, scene_count, scenes)
                           : esf_suite_networks(&suite, NULL, networks);
    }
}

/* The networks go first, so that a file that cannot be used is reported at once. */
static esf_status run_parts(cli_job *job, source kind, json_t *results) {
    json_t *kernels = json_object_get(results, "kernels");
    cli_enter_phase(job, CLI_PHASE_TRAIN);
    if (case_text) {
        esf_case_id id;
        ESF_TRY(esf_case_id_parse(case_text, &id));
        return esf_suite_case(&suite, &id, kernels);
    }
    ESF_TRY(run_networks(job, kind, results));
    return suite.quality_only ? ESF_OK : esf_suite_kernels(&suite, kernels);
}

static size_t count_all(const json_t *results, const char *result) {
    size_t count = 0;
    for (size_t part = 0; esf_suite_parts[part]; part++)
        count += esf_count_results(json_object_get(results, esf_suite_parts[part]), result);
    return count;
}

/* NULL if the run passes. Kernels that agree say nothing of data that every network refused. */
static const char *why_it_fails(cli_job *job, source kind, const json_t *results) {
    const size_t failed = count_all(results, ESF_FAILED);
    size_t done = count_all(results, ESF_SAME) + count_all(results, ESF_SCORED);
    if (kind != NO_DATA)
        done -= esf_count_results(json_object_get(results, "kernels"), ESF_SAME);
    if (failed > 0)
        return esf_format(&job->arena, "%s failed", esf_amount(&job->arena, failed, "check"));
    if (done > 0)
        return NULL;
    return count_all(results, ESF_SKIPPED) > 0
               ? "nothing was compared on this data: every network refused it"
               : esf_format(&job->arena, "nothing was compared: no %s starts with '%s'",
                            kind == NO_DATA ? "name" : "network's name", suite.only);
}

static void add_scores(cli_job *job, const json_t *results, const char *part, const char *mode,
                       const char *prefix) {
    const esf_score_summary sum = esf_summarise_scores(json_object_get(results, part), mode);
    if (sum.count == 0)
        return;
    cli_add_number(job, ESF_FIGURE, esf_format(&job->arena, "%s_mean_ari", prefix),
                   sum.adjusted_rand_index);
    cli_add_number(job, ESF_FIGURE, esf_format(&job->arena, "%s_mean_nmi", prefix),
                   sum.normalised_mutual_information);
    cli_add_number(job, ESF_FIGURE, esf_format(&job->arena, "%s_right_count", prefix),
                   sum.right_count);
}

static void add_figures(cli_job *job, const json_t *results) {
    cli_add_text(job, ESF_SETTING, "seed",
                 esf_format(&job->arena, "%llu", (unsigned long long)suite.seed));
    cli_add_number(job, ESF_SETTING, "effort", suite.effort);
    add_scores(job, results, "sets", suite.classic ? ESF_MODE_CLASSIC : ESF_MODE_AUTOMATIC, "sets");
    add_scores(job, results, "scenes", ESF_MODE_AUTOMATIC, ESF_MODE_AUTOMATIC);
    add_scores(job, results, "scenes", ESF_MODE_CLASSIC, ESF_MODE_CLASSIC);
    cli_add_number(job, ESF_FIGURE, ESF_SAME, (double)count_all(results, ESF_SAME));
    cli_add_number(job, ESF_FIGURE, ESF_FAILED, (double)count_all(results, ESF_FAILED));
    cli_add_number(job, ESF_FIGURE, ESF_SKIPPED, (double)count_all(results, ESF_SKIPPED));
    cli_add_text(job, ESF_FIGURE, "verdict", esf_record_text(results, "verdict"));
}

static esf_status write_report(cli_job *job, const json_t *results) {
    plot_report *report = plot_report_create("Validation");
    esf_report_validation(report, results);
    const esf_status status = cli_write_report(job, report);
    plot_report_free(report);
    return status;
}

static esf_status validate(cli_job *job, source kind, json_t *results) {
    ESF_TRY(cli_open_output(job, "validation"));
    ESF_TRY(run_parts(job, kind, results));
    const char *failure = why_it_fails(job, kind, results);
    const char *verdict = failure ? "fail" : suite.quality_only ? ESF_SCORED : "pass";
    if (json_object_set_new(results, "verdict", json_string(verdict)) != 0)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    if (!cli_shared.json && !cli_shared.quiet)
        esf_print_validation(results, cli_print);
    esf_print_failures(results, cli_warn);
    add_figures(job, results);
    cli_enter_phase(job, CLI_PHASE_WRITE);
    ESF_TRY(cli_write_file(job, "validation.json", cli_write_json, results));
    ESF_TRY(cli_write_file(job, "junit.xml", esf_write_junit, results));
    if (!cli_shared.no_report)
        ESF_TRY(write_report(job, results));
    ESF_TRY(cli_finish_output(job));
    return failure ? ESF_FAIL(ESF_ERROR_INPUT, "%s", failure) : ESF_OK;
}

static esf_status run(cli_job *job) {
    const source kind = source_of(data_path(job));
    case_text = esf_options_text(job->options, "case");
    scene_count = (size_t)fmax(esf_options_number(job->options, "scenes"), 0);
    ESF_TRY(check_options(job, kind));
    suite.context = job->context;
    suite.isas = cli_shared.isa == ESF_ISA_AUTO ? esf_vector_isas() : 1U << job->context.isa;
    suite.seed = cli_shared.seed;
    suite.scale =
        esf_options_given(job->options, "scale") ? job->plan.dataset.scale : ESF_SCALE_NONE;
    json_t *results = json_pack(
        "{s:n, s:s, s:I, s:[], s:[], s:[], s:[]}", "verdict", "isa", esf_isa_name(job->context.isa),
        "threads", (json_int_t)job->context.threads, "kernels", "networks", "sets", "scenes");
    if (!results)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    const esf_status status = validate(job, kind, results);
    json_decref(results);
    return status;
}

#define AT(member) ESF_FIELD(esf_suite, member)

static const esf_option options[] = {
    {"only", "NAME", "Only the checks and networks whose names start so; * and ? work too",
     AT(only)},
    {"effort", "X", "Multiplies the number of kernel cases", AT(effort), .initial = 1,
     .above_least = true, .most = 1e6},
    {"case", "CASE", "Repeat one kernel case, as a failure printed it", .kind = ESF_OPTION_TEXT},
    {"scenes", "N", "Score both modes of the sphere network on so many random scenes",
     ESF_OPTION_COUNT, .least = 1, .most = 1e5},
    {"classic", NULL, "Score a folder's sets in classic mode", AT(classic)},
    {"true_classes", NULL, "Tell the sphere network how many classes each set or scene has",
     AT(true_classes)},
    {"quality_only", NULL, "Score the networks, and compare nothing with the reference",
     AT(quality_only)},
    {0}};

const cli_command cli_validate_command = {
    .name = "validate",
    .operands = "[DATA]",
    .summary = "Check every kernel and network against the scalar reference",
    .details =
        "Runs every kernel on every instruction set of this CPU, and every network on the fastest, "
        "and compares their bits with the scalar reference's. DATA replaces the generated rows: a "
        "data file, a scene (.json), or a folder of labelled sets (NAME.data with NAME.labels0), "
        "on which the sphere network is scored.",
    .options = options,
    .shared = CLI_TRAINING,
    .fields = &suite,
    .run = run};
