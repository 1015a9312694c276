/* The options that commands have in common. */
#ifndef ESF_CLI_SHARED_OPTIONS_H
#define ESF_CLI_SHARED_OPTIONS_H

#include "cli/frame/options.h"
#include "core/esfera/dataset.h"

/* Every command takes --help and --quiet, and any of these groups. */
enum {
    CLI_TARGET = 1 << 0,  /* --target, which is then required */
    CLI_OUTPUT = 1 << 1,  /* -o, --no-report */
    CLI_JSON = 1 << 2,    /* --json */
    CLI_SEED = 1 << 3,    /* --seed */
    CLI_MACHINE = 1 << 4, /* --threads, --isa */
    CLI_COLUMNS = 1 << 5, /* --scale, --columns, --ignore */
    CLI_TRUTH = 1 << 6,   /* --truth */
    CLI_READING = 1 << 7, /* --encoding and the rest of esf_read_options */
    CLI_RESUME = 1 << 8,  /* --resume, and with it the keeping of checkpoints */
    CLI_TRAINING =
        CLI_OUTPUT | CLI_JSON | CLI_SEED | CLI_MACHINE | CLI_COLUMNS | CLI_TRUTH | CLI_READING,
    CLI_SUPERVISED = CLI_TRAINING | CLI_TARGET
};

typedef struct cli_shared_settings {
    const char *output, *target, *truth;
    uint64_t seed;
    size_t threads;
    esf_isa isa;
    esf_scale scale;
    cli_texts columns, ignore;
    esf_read_options read;
    bool resume, json, no_report, quiet, help;
} cli_shared_settings;

extern cli_shared_settings cli_shared;

void cli_reset_shared(void);

/* Adds the options of these groups, but for those whose names the list already has. */
void cli_list_shared_options(unsigned groups, cli_option_list *list);

#endif
