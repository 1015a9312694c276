/* Typed options. One table drives parsing, --help, the manual page and completion. */
#ifndef ESF_CLI_OPTIONS_H
#define ESF_CLI_OPTIONS_H

#include "cli/frame/texts.h"

enum {
    CLI_MAX_COUNTS = 32,
    CLI_MAX_OPTIONS = 96
};

typedef struct cli_counts {
    size_t length;
    size_t items[CLI_MAX_COUNTS];
} cli_counts;

typedef struct cli_option {
    const char *name;     /* without its dashes */
    const char *argument; /* such as "N"; NULL for a flag or a choice */
    const char *help;     /* with no full stop; a default other than 0 is added to it */
    char letter;
    bool required;
    bool above_least; /* for a real: `least` itself is refused */

    /* Exactly one of these says where the value goes, and so its type. */
    bool *flag;
    size_t *count;
    uint64_t *seed;
    double *real;
    char *character; /* also spelt "tab", "space", "comma" or "semicolon" */
    const char **text;
    const char **input;  /* a file to read, which the output folder will not overwrite */
    const char **output; /* a file or folder to write */
    void *choice;        /* an enum or an int: the index of a word among `choices` */
    cli_counts *counts;  /* 128,64 */
    cli_counts *grid;    /* 20x20: exactly two */
    cli_texts *names;    /* a,b,c; giving the option again adds more */

    const char *const *choices; /* ends with NULL */
    double least, most;         /* for numbers, inclusive; -INFINITY and 0 set no limit */
} cli_option;

#define CLI_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct cli_option_list {
    size_t length, own_length; /* a command's own options come before the shared ones */
    const cli_option *items[CLI_MAX_OPTIONS];
} cli_option_list;

typedef struct cli_arguments {
    cli_option_list options;
    bool given[CLI_MAX_OPTIONS];
    cli_texts operands;
} cli_arguments;

/* Stores the values of arguments->options, and fills in the rest of `arguments`. */
esf_status cli_parse_arguments(int argc, const char **argv, esf_arena *arena,
                               cli_arguments *arguments);

/* Whether the user gave the option of this name. */
bool cli_given(const cli_arguments *arguments, const char *name);

esf_status cli_store_value(const cli_option *option, const char *text, esf_arena *arena);

const char *cli_join_choices(esf_arena *arena, const cli_option *option, const char *separator);

#endif
