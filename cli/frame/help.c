#include "cli/frame/help.h"

#include "cli/frame/dispatch.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    PAGE_WIDTH = 80,
    HELP_COLUMN = 26,
    SUMMARY_COLUMN = 15
};

/* Prints `head`, then `text` wrapped in a column of its own. */
static void print_entry(FILE *stream, const char *head, size_t indent, const char *text) {
    size_t column = *head ? (size_t)fprintf(stream, "  %s ", head) : 0;
    while (*text) {
        const size_t word = strcspn(text, " \n");
        const bool first = *head && column > indent;
        if (first || (column > indent && column + 1 + word > PAGE_WIDTH)) {
            fputc('\n', stream);
            column = 0;
        }
        const size_t gap = column > indent ? 1 : indent - column;
        fprintf(stream, "%*s%.*s", (int)gap, "", (int)word, text);
        column += gap + word;
        text += word + strspn(text + word, " \n");
        head = "";
    }
    fputc('\n', stream);
}

void cli_print_overview(FILE *stream) {
    fputs("Esfera: " CLI_TAGLINE ".\n\nUsage: esfera COMMAND [ARGUMENT...]\n\n", stream);
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_entry(stream, (*command)->name, SUMMARY_COLUMN, (*command)->summary);
    fputs("\n'esfera COMMAND --help' lists a command's options. A first run:\n"
          "  esfera cluster table.csv\n",
          stream);
}

static const char *argument_text(const cli_option *option, esf_arena *arena) {
    if (option->flag)
        return "";
    const char *argument =
        option->choices ? cli_join_choices(arena, option, "|") : option->argument;
    return cli_format(arena, " %s", argument ? argument : "VALUE");
}

const char *cli_usage(const cli_command *command, const cli_option_list *options,
                      esf_arena *arena) {
    const char *usage = cli_format(arena, "esfera %s", command->name);
    if (command->operands && *command->operands)
        usage = cli_format(arena, "%s %s", usage, command->operands);
    for (size_t i = 0; i < options->length; i++) {
        const cli_option *option = options->items[i];
        if (option->required)
            usage = cli_format(arena, "%s %s%s", usage,
                               option->letter ? cli_format(arena, "-%c", option->letter)
                                              : cli_format(arena, "--%s", option->name),
                               argument_text(option, arena));
    }
    return cli_format(arena, "%s [OPTION...]", usage);
}

const char *cli_description(const cli_command *command, esf_arena *arena) {
    return cli_format(arena, "%s. %s", command->summary, command->details ? command->details : "");
}

const char *cli_option_synopsis(const cli_option *option, esf_arena *arena) {
    return cli_format(arena, "%s--%s%s",
                      option->letter ? cli_format(arena, "-%c, ", option->letter) : "",
                      option->name, argument_text(option, arena));
}

static const char *counts_text(const cli_counts *counts, const char *separator, esf_arena *arena) {
    const char *text = "";
    for (size_t i = 0; i < counts->length; i++)
        text = cli_format(arena, "%s%s%zu", text, i > 0 ? separator : "", counts->items[i]);
    return text;
}

static const char *value_text(const cli_option *option, esf_arena *arena) {
    if (option->count && *option->count > 0)
        return cli_format(arena, "%zu", *option->count);
    if (option->seed)
        return cli_format(arena, "%" PRIu64, *option->seed);
    if (option->real && isnormal(*option->real))
        return cli_format(arena, "%g", *option->real);
    if (option->counts)
        return counts_text(option->counts, ",", arena);
    if (option->grid)
        return counts_text(option->grid, "x", arena);
    if (option->text && *option->text)
        return *option->text;
    int chosen = -1;
    if (option->choice)
        memcpy(&chosen, option->choice, sizeof chosen);
    return chosen >= 0 && option->choices[chosen] ? option->choices[chosen] : "";
}

const char *cli_option_help(const cli_option *option, esf_arena *arena) {
    const char *value = value_text(option, arena);
    return *value && !option->required && !strstr(option->help, "default")
               ? cli_format(arena, "%s (default: %s)", option->help, value)
               : option->help;
}

esf_status cli_print_command_help(const cli_command *command, esf_arena *arena) {
    const cli_option_list options = cli_command_options(command);
    printf("Usage: %s\n\n", cli_usage(command, &options, arena));
    print_entry(stdout, "", 0, cli_description(command, arena));
    putchar('\n');
    for (size_t i = 0; i < options.length; i++)
        print_entry(stdout, cli_option_synopsis(options.items[i], arena), HELP_COLUMN,
                    cli_option_help(options.items[i], arena));
    return esf_arena_status(arena);
}
