#include "cli/frame/dispatch.h"
#include "tests/support/harness.h"

#include <string.h>

static struct {
    size_t count;
    uint64_t seed;
    double rate;
    char character;
    int mode;
    cli_counts layers, grid;
    cli_texts names;
} values;

static const cli_option options[] = {
    {"count", .letter = 'k', .count = &values.count, .least = 1, .most = 5000},
    {"seed", .seed = &values.seed},
    {"rate", .real = &values.rate, .above_least = true, .most = 1},
    {"character", .character = &values.character},
    {"mode", .choice = &values.mode, .choices = CLI_CHOICES("batch", "online")},
    {"layers", .counts = &values.layers, .least = 1},
    {"grid", .grid = &values.grid, .least = 1},
    {"names", .names = &values.names},
    {0}};

static esf_arena arena;
static cli_arguments arguments;

static esf_status parse(const char **words) {
    int count = 0;
    while (words[count])
        count++;
    esf_arena_free(&arena);
    memset(&values, 0, sizeof values);
    arguments = (cli_arguments){.options = cli_command_options(&(cli_command){.options = options})};
    return cli_parse_arguments(count, words, &arena, &arguments);
}

#define PARSE(...) parse((const char *[]){"command", __VA_ARGS__, NULL})
#define EXPECT_REFUSAL(text, ...) EXPECT_ERROR(PARSE(__VA_ARGS__), ESF_ERROR_ARGUMENT, text)

static void values_are_read_as_typed(void) {
    REQUIRE_OK(PARSE("-k", "010", "--rate=.5", "-", "--mode", "online", "--layers", "128,64",
                     "--grid", "20x10", "--seed", "18446744073709551615", "--", "-file"));
    CU_ASSERT(values.count == 10 && values.rate == 0.5 && values.mode == 1);
    CU_ASSERT(values.layers.length == 2 && values.layers.items[1] == 64);
    CU_ASSERT(values.grid.items[0] == 20 && values.grid.items[1] == 10);
    CU_ASSERT(values.seed == UINT64_MAX);
    CU_ASSERT_STRING_EQUAL(
        cli_join(&arena, arguments.operands.items, arguments.operands.length, " "), "- -file");
    CU_ASSERT(cli_given(&arguments, "rate") && !cli_given(&arguments, "names"));
}

static void lists_grow_and_keep_escaped_commas(void) {
    REQUIRE_OK(PARSE("--names", "a,b c", "--names", "mass\\, g,d\\e", "-k1e3", "--character=tab"));
    CU_ASSERT_STRING_EQUAL(cli_join(&arena, values.names.items, values.names.length, "|"),
                           "a|b c|mass, g|d\\e");
    CU_ASSERT(values.count == 1000 && values.character == '\t');
}

static void wrong_values_are_named(void) {
    const char *const counts[] = {"0", "-1", "5001", "1.5", "1.000", "0x10", "3k", "nan", "1e30"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        EXPECT_REFUSAL("--count takes a whole number from 1 up to 5000", "-k", counts[i]);
    EXPECT_REFUSAL("above 0 up to 1, not '0'", "--rate", "0");
    EXPECT_REFUSAL("not 'nan'", "--rate", "nan");
    EXPECT_REFUSAL("not '0,5'", "--rate", "0,5");
    EXPECT_REFUSAL("--seed takes", "--seed", "18446744073709551616");
    EXPECT_REFUSAL("--seed takes", "--seed", "-1");
    EXPECT_REFUSAL("one of batch, online", "--mode", "bat");
    EXPECT_REFUSAL("such as 128,64", "--layers", "128,,64");
    EXPECT_REFUSAL("such as 20x20", "--grid", "20");
    EXPECT_REFUSAL("such as 20x20", "--grid", "0x10");
    EXPECT_REFUSAL("one character", "--character", "ab");
    EXPECT_REFUSAL("empty", "--names", "");
    EXPECT_REFUSAL("--rate: missing argument", "--rate");
    EXPECT_REFUSAL("--speed: unknown option", "--speed");
}

static int places_of(const cli_option *option) {
    return (!!option->flag + !!option->count + !!option->seed + !!option->real +
            !!option->character + !!option->text + !!option->input + !!option->output +
            !!option->choice + !!option->counts + !!option->grid + !!option->names);
}

static void every_command_is_well_formed(void) {
    for (const cli_command *const *command = cli_commands; *command; command++) {
        CU_ASSERT((*command)->summary && !(*command)->run != !(*command)->train);
        const cli_option_list list = cli_command_options(*command);
        CU_ASSERT(list.length < CLI_MAX_OPTIONS);
        for (size_t i = 0; i < list.length; i++) {
            const cli_option *option = list.items[i];
            CU_ASSERT(places_of(option) == 1 && option->help);
            CU_ASSERT(!option->choice == !option->choices);
            for (size_t j = 0; j < i; j++)
                CU_ASSERT(strcmp(option->name, list.items[j]->name) != 0 &&
                          (!option->letter || option->letter != list.items[j]->letter));
        }
    }
}

static void the_shared_choices_are_the_names_in_the_library(void) {
    const cli_option_list list = cli_command_options(&(cli_command){.shared = CLI_TRAINING});
    for (size_t i = 0; i < list.length; i++) {
        const cli_option *option = list.items[i];
        for (esf_isa isa = 0; option->choice == &cli_shared.isa && isa < ESF_ISA_COUNT; isa++)
            CU_ASSERT(option->choices[isa] && !strcmp(option->choices[isa], esf_isa_name(isa)));
        for (esf_scale scale = 0; option->choice == &cli_shared.scale && scale <= ESF_SCALE_UNIT;
             scale++)
            CU_ASSERT_STRING_EQUAL(option->choices[scale], esf_scale_name(scale));
    }
}

TEST_MAIN(TEST(values_are_read_as_typed), TEST(lists_grow_and_keep_escaped_commas),
          TEST(wrong_values_are_named), TEST(every_command_is_well_formed),
          TEST(the_shared_choices_are_the_names_in_the_library))
