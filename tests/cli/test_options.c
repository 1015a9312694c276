#include "cli/frame/commands.h"
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>

static esf_arena arena;
static esf_options *options;
static esf_texts operands;

static esf_status parse(const char **words) {
    int count = 0;
    while (words[count])
        count++;
    esf_arena_free(&arena);
    esf_options_free(options);
    operands = (esf_texts){0};
    ESF_TRY(cli_command_options(&(cli_command){.network = "compete", .shared = CLI_TRAINING},
                                &options));
    return cli_parse_arguments(count, words, &arena, options, &operands);
}

#define PARSE(...) parse((const char *[]){"command", __VA_ARGS__, NULL})
#define EXPECT_REFUSAL(text, ...) EXPECT_ERROR(PARSE(__VA_ARGS__), ESF_ERROR_ARGUMENT, text)

static void options_and_operands_come_in_any_order(void) {
    setenv("POSIXLY_CORRECT", "1", 1);
    REQUIRE_OK(PARSE("data", "-qk", "010", "--rate=.5", "-", "--no-report", "-o", "x!#:+y", "--",
                     "-file"));
    unsetenv("POSIXLY_CORRECT");
    CU_ASSERT(esf_options_number(options, "units") == 10 &&
              esf_options_number(options, "rate") == 0.5);
    CU_ASSERT(esf_options_given(options, "quiet") && esf_options_given(options, "no_report"));
    CU_ASSERT_STRING_EQUAL(esf_options_text(options, "output"), "x!#:+y");
    CU_ASSERT_STRING_EQUAL(esf_join(&arena, operands.items, operands.length, " "), "data - -file");
    REQUIRE_OK(PARSE("-k=3", "--output", "--json"));
    CU_ASSERT(esf_options_number(options, "units") == 3 && !esf_options_given(options, "json"));
}

static void wrong_words_are_named(void) {
    EXPECT_REFUSAL("--rate: missing argument", "data", "--rate");
    EXPECT_REFUSAL("-k: missing argument", "-k");
    EXPECT_REFUSAL("--speed: unknown option", "--speed");
    EXPECT_REFUSAL("--no_report: unknown option", "--no_report");
    EXPECT_REFUSAL("--epo: unknown option", "--epo", "3");
    EXPECT_REFUSAL("--s: unknown option", "--s");
    EXPECT_REFUSAL("-qz: unknown option", "-qz");
    EXPECT_REFUSAL("--json=no: option does not take", "--json=no");
    EXPECT_REFUSAL("empty", "--columns=");
}

static void only_known_names_are_respelt(void) {
    REQUIRE_OK(PARSE("data"));
    char text[] = "a ` then `no_report`, `missing=a_b=c`, `iconv --list`, `radius` or `decimal=,`";
    cli_respell(options, text);
    CU_ASSERT_STRING_EQUAL(
        text, "a ` then --no-report, --missing a_b=c, `iconv --list`, `radius` or --decimal ,");
}

static void every_command_is_well_formed(void) {
    for (const cli_command *const *command = cli_commands; *command; command++) {
        CU_ASSERT((*command)->summary && !(*command)->run != !(*command)->network);
        esf_options_free(options);
        REQUIRE_OK(cli_command_options(*command, &options));
        const esf_option *option;
        for (size_t i = 0; (option = esf_options_at(options, i)); i++) {
            CU_ASSERT(option->help && !option->choices == (option->kind != ESF_OPTION_CHOICE));
            CU_ASSERT(!option->argument == (option->choices || option->kind == ESF_OPTION_FLAG));
            for (size_t j = 0; j < i; j++)
                CU_ASSERT(!option->letter || option->letter != esf_options_at(options, j)->letter);
        }
    }
}

static void the_shared_choices_are_the_names_in_the_library(void) {
    REQUIRE_OK(PARSE("data"));
    for (esf_isa isa = 0; isa < ESF_ISA_COUNT; isa++)
        CU_ASSERT_STRING_EQUAL(esf_options_find(options, "isa")->choices[isa], esf_isa_name(isa));
    for (esf_scale scale = 0; scale <= ESF_SCALE_UNIT; scale++)
        CU_ASSERT_STRING_EQUAL(esf_options_find(options, "scale")->choices[scale],
                               esf_scale_name(scale));
}

TEST_MAIN(TEST(options_and_operands_come_in_any_order), TEST(wrong_words_are_named),
          TEST(only_known_names_are_respelt), TEST(every_command_is_well_formed),
          TEST(the_shared_choices_are_the_names_in_the_library))
