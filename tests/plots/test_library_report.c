/* esf_report, against the command's page and in an awkward host. */
#include "plots/process.h"
#include "tests/support/harness.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROWS = 120
};

typedef struct {
    esf_table *table;
    esf_dataset *dataset;
    esf_target *target;
    esf_model *model;
} run;

static esf_status shell(const char *script) {
    esf_arena arena = {0};
    char *output = NULL;
    const esf_status status =
        plot_process_run((const char *const[]){"sh", "-c", script, NULL}, &arena, &output);
    esf_arena_free(&arena);
    return status;
}

/* The script writes the command's results to the folder "out". */
static run run_command(const char *script) {
    const float *rows = test_blobs(3, ROWS, 2, 3, 4);
    FILE *file = fopen("data.csv", "we");
    REQUIRE(file);
    fputs("width,mass,kind\n", file);
    for (size_t i = 0; i < ROWS; i++)
        fprintf(file, "%g,%g,k%zu\n", rows[2 * i], rows[2 * i + 1], i % 3);
    fclose(file);
    REQUIRE_OK(shell(script));
    run made = {0};
    REQUIRE_OK(esf_model_load("out/model.safetensors", &made.model));
    REQUIRE_OK(esf_table_read("data.csv", NULL, NULL, &made.table));
    REQUIRE_OK(esf_target_from_table(made.table, 2, ESF_GOAL_AUTO, &made.target));
    REQUIRE_OK(esf_dataset_from_table_scaled(made.table, esf_model_scaling(made.model), NULL,
                                             &made.dataset));
    return made;
}

static run run_cluster(void) {
    return run_command("\"$ESFERA_BUILD/esfera\" cluster data.csv --truth kind -o out");
}

static void release(const run *made) {
    esf_target_free(made->target);
    esf_dataset_free(made->dataset);
    esf_table_free(made->table);
    esf_model_free(made->model);
}

static void expect_the_command_s_page(const run *made, esf_report_options options) {
    options.title = "data.csv";
    REQUIRE_OK(esf_report(made->model, made->dataset, &options, NULL, "page.html"));
    CU_ASSERT_EQUAL(shell("cmp page.html out/report.html"), ESF_OK);
}

static void a_classifier_s_page_has_its_held_out_rows(void) {
    const run made = run_command("\"$ESFERA_BUILD/esfera\" adaline data.csv --target kind -o out");
    const esf_linear_options options = esf_linear_defaults();
    esf_row_use uses[ROWS];
    REQUIRE_OK(esf_split_rows(made.dataset, made.target, &options.training, uses));
    expect_the_command_s_page(&made, (esf_report_options){.target = made.target, .uses = uses});
    release(&made);
}

/* As in Pashto, the decimal point takes two bytes. */
static void the_host_s_locale_changes_no_page_or_model(void) {
    const run made = run_cluster();
    REQUIRE_OK(shell("printf 'LC_NUMERIC\\ndecimal_point \"<U066B>\"\\nthousands_sep \"\"\\n"
                     "grouping -1\\nEND LC_NUMERIC\\n' | localedef -c -f UTF-8 ./pointless;"
                     "test -f pointless/LC_NUMERIC"));
    setenv("LOCPATH", ".", 1);
    REQUIRE(setlocale(LC_NUMERIC, "pointless"));
    expect_the_command_s_page(&made, (esf_report_options){.truth = made.target});
    esf_model *loaded = NULL;
    CU_ASSERT_EQUAL(esf_model_load("out/model.safetensors", &loaded), ESF_OK);
    CU_ASSERT_EQUAL(esf_model_save(loaded, "again.safetensors"), ESF_OK);
    CU_ASSERT_EQUAL(shell("cmp again.safetensors out/model.safetensors"), ESF_OK);
    CU_ASSERT_STRING_EQUAL(localeconv()->decimal_point, "\xd9\xab");
    setlocale(LC_NUMERIC, "C");
    esf_model_free(loaded);
    release(&made);
}

static bool stop_drawing(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)done, (void)total;
    return strcmp(phase, "report") != 0;
}

static void a_failure_leaves_no_page_and_no_process(void) {
    const run made = run_cluster();
    const esf_context stop = {.progress = stop_drawing};
    EXPECT_ERROR(esf_report(made.model, made.dataset, NULL, &stop, "none.html"),
                 ESF_ERROR_CANCELLED, "");
    CU_ASSERT_EQUAL(waitpid(-1, NULL, WNOHANG), -1);
    EXPECT_ERROR(esf_report(made.model, NULL, NULL, NULL, "none.html"), ESF_ERROR_ARGUMENT, "NULL");
    const esf_report_options too_few = {.truth = &(esf_target){.rows = 3}};
    EXPECT_ERROR(esf_report(made.model, made.dataset, &too_few, NULL, "none.html"),
                 ESF_ERROR_ARGUMENT, "3 known labels");
    setenv("PATH", "/nonexistent", 1);
    EXPECT_ERROR(esf_report(made.model, made.dataset, NULL, NULL, "none.html"),
                 ESF_ERROR_UNSUPPORTED, "gnuplot was not found");
    CU_ASSERT(access("none.html", F_OK) != 0);
    release(&made);
}

/* The last one empties the PATH. */
TEST_MAIN(TEST(a_classifier_s_page_has_its_held_out_rows),
          TEST(the_host_s_locale_changes_no_page_or_model),
          TEST(a_failure_leaves_no_page_and_no_process))
