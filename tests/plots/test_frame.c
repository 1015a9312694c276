/* The page, and that text stays text on its way through gnuplot. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "plots/charts.h"
#include "plots/frame/escape.h"
#include "plots/grid.h"
#include "plots/process.h"
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_BYTES = 256,
    NAMES = 40,
    CHARTS = 12
};

#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

static const char *const PIECES[] = {
    "'",   "\"",     "`",   "\\",   "@",  "#", ";", "%s",  "%n",  "%", "$",    "&",
    "&#x", "&amp;",  "<b>", "]]>",  "_",  "^", "{", "}",   "~",   "0", "47",   "\\n",
    "é",   "日本語", "END", "\\U+", "''", "|", "!", "-->", "a b", "x", "@INK", "`>ran`"};

/* Of printable pieces, short enough never to be cut. */
static const char *random_text(esf_random *random) {
    char *text = TEST_NEW(char, TEXT_BYTES), *end = text;
    for (size_t pieces = 1 + esf_random_below(random, 5); pieces > 0; pieces--)
        end = stpcpy(end, PIECES[esf_random_below(random, ESF_COUNT_OF(PIECES))]);
    return text;
}

static const char *random_bytes(esf_random *random) {
    char *text = TEST_NEW(char, TEXT_BYTES);
    for (size_t i = esf_random_below(random, TEXT_BYTES); i > 0; i--)
        text[i - 1] = (char)(1 + esf_random_below(random, 255));
    return text;
}

/* An XML parser's idea of the picture's text. The test ends if the picture is not well formed. */
static char *visible_text(const plot_file *svg) {
    const char *const command[] = {"xmllint", "--nonet", "--xpath", "string(/)", "-", NULL};
    esf_arena arena = {0};
    plot_process process;
    char *parsed = NULL;
    size_t size = 0;
    REQUIRE_OK(plot_process_start(command, svg->bytes, &process));
    REQUIRE_OK(plot_process_finish(&process, &arena, &parsed, &size));
    char *text = TEST_NEW(char, size + 1), *end = text;
    while (*parsed)
        if (strncmp(parsed, ZERO_WIDTH_SPACE, strlen(ZERO_WIDTH_SPACE)) == 0)
            parsed += strlen(ZERO_WIDTH_SPACE);
        else
            *end++ = *parsed++;
    esf_arena_free(&arena);
    return text;
}

/* The texts become the title, both axis labels, and tics. */
static void add_named_grid(plot_report *report, const char *file, const char *const texts[NAMES]) {
    static const double shades[NAMES] = {0};
    const plot_chart_spec spec = {
        .file = file, .title = texts[0], .caption = texts[1], .height = 30 * (size_t)NAMES};
    plot_add_grid(report, &spec,
                  &(plot_grid){.rows = NAMES - 4,
                               .columns = 1,
                               .row_names = texts + 4,
                               .column_names = texts + 1,
                               .row_label = texts[2],
                               .column_label = texts[3],
                               .shade_label = "",
                               .shades = shades,
                               .high = 1});
}

static void check_random_text(const char *(*draw)(esf_random *), bool must_show) {
    esf_random random = esf_random_stream(1, "chart text", 0);
    const char *texts[CHARTS][NAMES];
    plot_report *report = plot_report_create(draw(&random));
    for (size_t chart = 0; chart < CHARTS; chart++) {
        for (size_t i = 0; i < NAMES; i++)
            texts[chart][i] = draw(&random);
        add_named_grid(report, plot_count(report, chart), texts[chart]);
    }
    plot_output output;
    REQUIRE_OK(plot_report_render(report, &output));
    CU_ASSERT_PTR_NULL(output.warning);
    REQUIRE(output.file_count == CHARTS + 1);
    for (size_t chart = 0; chart < CHARTS; chart++) {
        const char *shown = visible_text(&output.files[chart]);
        for (size_t i = 0; must_show && i < NAMES; i++)
            if (!strstr(shown, texts[chart][i])) {
                printf("\n    not shown as it is: %s", texts[chart][i]);
                CU_FAIL("the text changed");
            }
    }
    CU_ASSERT_PTR_NULL(strstr(output.files[CHARTS].bytes, "<b>"));
    CU_ASSERT(access("ran", F_OK) != 0);
    plot_report_free(report);
}

static void markup_is_drawn_as_it_was_typed(void) {
    check_random_text(random_text, true);
}

static void any_bytes_give_well_formed_pictures(void) {
    check_random_text(random_bytes, false);
}

static void long_text_keeps_both_ends(void) {
    char written[TEXT_BYTES] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    REQUIRE(stream);
    plot_write_gnuplot_string(stream, "ébcdefghijklmnopqrstuvwxyz", 9);
    plot_write_gnuplot_string(stream, "abcdefgh\n", 9);
    plot_write_html(stream, "<a b='\"'>&\xff");
    fclose(stream);
    CU_ASSERT_STRING_EQUAL(written, "\"ébcde…xyz\"\"abcdefgh \""
                                    "&#60;a b=&#39;&#34;&#39;&#62;&#38;\xef\xbf\xbd");
}

static void numbers_are_easy_to_read(void) {
    plot_report *report = plot_report_create("");
    CU_ASSERT_STRING_EQUAL(plot_count(report, 999), "999");
    CU_ASSERT_STRING_EQUAL(plot_count(report, 12003045), "12,003,045");
    CU_ASSERT_STRING_EQUAL(plot_quantity(report, -4207.6), "-4,208");
    CU_ASSERT_STRING_EQUAL(plot_quantity(report, 0.123456), "0.1235");
    CU_ASSERT_STRING_EQUAL(plot_quantity(report, 1e30), "1e+30");
    plot_report_free(report);
}

static void add_bars(plot_report *report, const char *file, plot_image image) {
    plot_chart *chart = plot_add_chart(
        report, &(plot_chart_spec){.script = "class_sizes", .file = file, .image = image});
    plot_texts(chart, "class_names", (const char *[]){"only"}, 1);
    plot_number(chart, "rows", 3);
    plot_number(chart, "lying", true);
    plot_data(chart, "sizes");
    PLOT_ROW(chart, 0, 3);
}

static void the_page_embeds_each_kind_of_picture(void) {
    plot_report *report = plot_report_create("Pictures");
    add_bars(report, "a", PLOT_SVG);
    add_bars(report, "b", PLOT_GIF);
    add_bars(report, "c", PLOT_PNG);
    plot_report_add_png_copies(report);
    const char *warning = NULL;
    REQUIRE_OK(plot_report_write(report, "pictures", &warning));
    CU_ASSERT_PTR_NULL(warning);
    const char *const command[] = {
        "sh", "-ec",
        "cd pictures; ls | tr '\\n' ' '; grep -q '<svg' report.html; for f in b.gif c.png; do "
        "grep -o \"image/${f#*.};base64,[^\\\"]*\" report.html | cut -d, -f2 | base64 -d | cmp - "
        "$f;"
        "done",
        NULL};
    esf_arena arena = {0};
    char *listing = NULL;
    REQUIRE_OK(plot_process_run(command, &arena, &listing));
    CU_ASSERT_STRING_EQUAL(listing, "a.png a.svg b.gif c.png report.html ");
    esf_arena_free(&arena);
    plot_report_free(report);
}

static void a_failed_chart_spares_the_others(void) {
    plot_report *report = plot_report_create("");
    plot_add_chart(report, &(plot_chart_spec){.script = "distances"}); /* without its data */
    for (size_t chart = 0; chart < CHARTS; chart++)
        add_bars(report, plot_count(report, chart), PLOT_SVG);
    plot_output output;
    REQUIRE_OK(plot_report_render(report, &output));
    CU_ASSERT(output.warning && strstr(output.warning, "could not draw distances.svg"));
    REQUIRE(output.file_count == CHARTS + 1);
    CU_ASSERT_STRING_EQUAL(output.files[0].name, "0.svg");
    CU_ASSERT_PTR_NOT_NULL(strstr(visible_text(&output.files[CHARTS - 1]), "only"));
    plot_report_free(report);
}

static void a_failure_sticks(void) {
    plot_report *report = plot_report_create("");
    PLOT_ROW(plot_add_chart(report, &(plot_chart_spec){.script = "absent"}), 1, 2);
    add_bars(report, "bars", PLOT_SVG);
    plot_output output;
    EXPECT_ERROR(plot_report_render(report, &output), ESF_ERROR_ARGUMENT, "absent.gp");
    plot_report_free(report);
    add_bars(NULL, "bars", PLOT_SVG);
    EXPECT_ERROR(plot_report_render(NULL, &output), ESF_ERROR_MEMORY, "no memory");
}

TEST_MAIN(TEST(markup_is_drawn_as_it_was_typed), TEST(any_bytes_give_well_formed_pictures),
          TEST(long_text_keeps_both_ends), TEST(numbers_are_easy_to_read),
          TEST(the_page_embeds_each_kind_of_picture), TEST(a_failed_chart_spares_the_others),
          TEST(a_failure_sticks))
