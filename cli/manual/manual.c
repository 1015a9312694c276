/* Writes the manual page and the bash completion from the commands' own tables, at build time. */
#include "cli/frame/commands.h"
#include "cli/frame/help.h"

#include <stdlib.h>

static esf_arena arena;

static void put_roff(FILE *stream, const char *macro, const char *text) {
    fprintf(stream, "%s\\&", macro);
    for (; *text; text++)
        if (*text == '-')
            fputs("\\-", stream);
        else if (*text == '\\')
            fputs("\\e", stream);
        else if (*text == '"')
            fputs("\\(dq", stream);
        else
            fputc(*text == '\n' ? ' ' : *text, stream);
    fputc('\n', stream);
}

static void put_entry(FILE *stream, const char *head, const char *text) {
    put_roff(stream, ".TP\n.B ", head);
    put_roff(stream, "", text);
}

static esf_status put_command_section(FILE *stream, const cli_command *command) {
    cli_help help;
    ESF_TRY(cli_command_help(command, &arena, &help));
    put_roff(stream, ".SS ", help.usage);
    put_roff(stream, "", help.description);
    esf_texts shared = {0};
    for (size_t i = 0; i < help.count; i++) {
        if (i < help.own_count)
            put_entry(stream, help.options[i].synopsis, help.options[i].text);
        else
            esf_append(&arena, &shared, cli_flag(help.options[i].option, &arena));
    }
    put_roff(stream, ".PP\nShared options: ", esf_join(&arena, shared.items, shared.length, ", "));
    return ESF_OK;
}

static esf_status write_page(const void *subject, FILE *stream) {
    (void)subject;
    fprintf(stream,
            ".TH ESFERA 1 \"\" \"Esfera %s\" \"User Commands\"\n.nh\n.ad l\n"
            ".SH NAME\nesfera \\- " CLI_TAGLINE "\n"
            ".SH SYNOPSIS\n.B esfera\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
            ".SH DESCRIPTION\n",
            esf_version());
    put_roff(stream, "",
             "Clusters, maps and classifies the rows of a table. DATA is delimited text, NumPy "
             ".npy, IDX, SOM_PAK or ESOM, and may be gzipped; - is standard input. A run writes "
             "its labels, model, summary and report to a folder. The same data, options and seed "
             "give the same labels and model on every machine.");
    fputs(".SH COMMANDS\n", stream);
    for (const cli_command *const *command = cli_commands; *command; command++)
        ESF_TRY(put_command_section(stream, *command));
    fputs(".SH SHARED OPTIONS\n", stream);
    cli_help shared;
    ESF_TRY(cli_command_help(&(cli_command){"", .summary = "", .shared = ~0U}, &arena, &shared));
    for (size_t i = 0; i < shared.count; i++)
        put_entry(stream, shared.options[i].synopsis, shared.options[i].text);
    fputs(".SH ENVIRONMENT\n", stream);
    put_entry(stream, "ESFERA_ISA", "The instruction set, where --isa is not given.");
    put_entry(stream, "OMP_NUM_THREADS", "The number of threads, where --threads is not given.");
    fputs(".SH EXIT STATUS\n0 when done, 1 on failure, 2 for wrong usage.\n"
          ".SH SEE ALSO\nThe full manual is installed under\n.IR share/doc/esfera .\n",
          stream);
    return esf_arena_status(&arena);
}

static const char *spellings(const esf_option *option) {
    const char *flag = cli_flag(option, &arena);
    return option->letter ? esf_format(&arena, "%s|-%c", flag, option->letter) : flag;
}

static esf_status put_command_case(FILE *stream, const cli_command *command) {
    cli_help help;
    ESF_TRY(cli_command_help(command, &arena, &help));
    fprintf(stream, "    %s)\n        options='", command->name);
    for (size_t i = 0; i < help.count; i++)
        fprintf(stream, " %s", cli_flag(help.options[i].option, &arena));
    fputs("'\n        case $previous in\n", stream);
    for (size_t i = 0; i < help.count; i++) {
        const esf_option *option = help.options[i].option;
        if (option->choices)
            fprintf(stream, "        %s) words='%s' ;;\n", spellings(option),
                    cli_join_choices(option, " ", &arena));
        else if (option->kind != ESF_OPTION_FLAG && !option->reads_file && !option->writes_file)
            fprintf(stream, "        %s) compopt +o default 2>/dev/null; return 0 ;;\n",
                    spellings(option));
    }
    fputs("        esac ;;\n", stream);
    return ESF_OK;
}

/* Where it offers nothing, bash offers file names. */
static esf_status write_completion(const void *subject, FILE *stream) {
    (void)subject;
    fputs("# shellcheck shell=bash\n"
          "_esfera() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local options='' words=''\n"
          "    COMPREPLY=()\n"
          "    [ \"$previous\" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    [ \"$current\" != = ] || current=''\n"
          "    case ${COMP_WORDS[1]} in\n",
          stream);
    esf_texts names = {0};
    for (const cli_command *const *command = cli_commands; *command; command++) {
        ESF_TRY(put_command_case(stream, *command));
        esf_append(&arena, &names, (*command)->name);
    }
    fprintf(stream,
            "    esac\n"
            "    [[ $current != -* ]] || words=$options\n"
            "    [ \"$COMP_CWORD\" != 1 ] || words='%s --help --version'\n"
            "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
            "}\n"
            "complete -o default -F _esfera esfera\n",
            esf_join(&arena, names.items, names.length, " "));
    return esf_arena_status(&arena);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        cli_warn("usage: esfera-manual PAGE COMPLETION");
        return EXIT_FAILURE;
    }
    if (esf_write_whole_file(argv[1], write_page, NULL) != ESF_OK ||
        esf_write_whole_file(argv[2], write_completion, NULL) != ESF_OK) {
        cli_warn("%s", esf_last_error());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
