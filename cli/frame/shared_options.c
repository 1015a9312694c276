#include "cli/frame/shared_options.h"

#include "core/base/numbers.h"

#include <string.h>

cli_shared_settings cli_shared;

enum {
    EVERY_COMMAND = 0
};

static const struct {
    unsigned group;
    cli_option option;
} shared_options[] = {
    {CLI_TARGET,
     {"target", "COLUMN", "What to learn: a column, or a file with a label for each row",
      .input = &cli_shared.target, .required = true}},
    {CLI_OUTPUT,
     {"output", "DIR", "The folder for the results (default: a new one, esfera-NAME)", 'o',
      .output = &cli_shared.output}},
    {CLI_RESUME,
     {"resume", NULL, "Go on from the checkpoint of this same run, which was cut short",
      .flag = &cli_shared.resume}},
    {CLI_COLUMNS,
     {"columns", "A,B", "Use only these columns; unnamed ones are x1, x2...",
      .names = &cli_shared.columns}},
    {CLI_COLUMNS, {"ignore", "A,B", "Leave these columns out", .names = &cli_shared.ignore}},
    {CLI_COLUMNS,
     {"scale", NULL, "How to scale the columns", .choice = &cli_shared.scale,
      .choices = CLI_CHOICES("auto", "none", "standard", "minmax", "unit")}},
    {CLI_TRUTH,
     {"truth", "COLUMN", "Score against known labels: a column, or a file with one for each row",
      .input = &cli_shared.truth}},
    {CLI_READING,
     {"encoding", "NAME", "The text's encoding, as iconv names it (default: UTF-8)",
      .text = &cli_shared.read.encoding}},
    {CLI_READING,
     {"separator", "C", "What parts the cells: a character, tab or space (default: found out)",
      .character = &cli_shared.read.separator}},
    {CLI_READING,
     {"decimal", "C", "The decimal mark, . or , (default: found out)",
      .character = &cli_shared.read.decimal}},
    {CLI_READING,
     {"header", NULL, "Whether the first row names the columns", .choice = &cli_shared.read.header,
      .choices = CLI_CHOICES("auto", "yes", "no")}},
    {CLI_READING,
     {"skip", "N", "Lines to pass over at the top", .count = &cli_shared.read.skip_lines}},
    {CLI_READING,
     {"missing", "TEXT", "One more spelling of a missing cell, such as ? or -999",
      .text = &cli_shared.read.missing}},
    {CLI_SEED, {"seed", "N", "The same seed gives the same results", .seed = &cli_shared.seed}},
    {CLI_MACHINE,
     {"threads", "N", "How many threads to use (default: OpenMP's choice)",
      .count = &cli_shared.threads, .least = 1, .most = ESF_MAX_THREADS}},
    {CLI_MACHINE,
     {"isa", NULL, "The instruction set; auto is ESFERA_ISA if set, else the fastest",
      .choice = &cli_shared.isa,
      .choices = CLI_CHOICES("auto", "scalar", "sse2", "avx", "avx2", "avx512", "neon")}},
    {CLI_JSON, {"json", NULL, "Print the summary as JSON", .flag = &cli_shared.json}},
    {CLI_OUTPUT, {"no-report", NULL, "Draw no charts", .flag = &cli_shared.no_report}},
    {EVERY_COMMAND,
     {"quiet", NULL, "Print only warnings and errors", 'q', .flag = &cli_shared.quiet}},
    {EVERY_COMMAND, {"help", NULL, "Show this help", 'h', .flag = &cli_shared.help}},
};

void cli_reset_shared(void) {
    cli_shared = (cli_shared_settings){.seed = 1};
}

static bool has_option(const cli_option_list *list, const char *name) {
    for (size_t i = 0; i < list->length; i++)
        if (strcmp(list->items[i]->name, name) == 0)
            return true;
    return false;
}

void cli_list_shared_options(unsigned groups, cli_option_list *list) {
    for (size_t i = 0; i < ESF_COUNT_OF(shared_options) && list->length < CLI_MAX_OPTIONS; i++)
        if ((shared_options[i].group & ~groups) == 0 &&
            !has_option(list, shared_options[i].option.name))
            list->items[list->length++] = &shared_options[i].option;
}
