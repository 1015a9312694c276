/* All that a command needs. cli/commands/NAME.c defines `const cli_command cli_NAME_command`, which
 * registers it. A network's command takes its options from the library's table:
 *
 *     const cli_command cli_cluster_command = {
 *         .name = "cluster", .operands = "DATA", .summary = "Find the classes in a table",
 *         .network = "sphere", .shared = CLI_TRAINING};
 *
 * A command fails with ESF_FAIL. ESF_ERROR_ARGUMENT is wrong usage, and exits with status 2. */
#ifndef ESF_CLI_COMMAND_H
#define ESF_CLI_COMMAND_H

#include "cli/frame/messages.h"
#include "cli/frame/options.h"
#include "cli/frame/shared_options.h"
#include "core/base/error.h"
#include "core/base/whole_file.h"
#include "plots/run.h"

#include <esfera.h>

typedef struct cli_job cli_job;

typedef struct cli_command {
    const char *name;
    const char *operands; /* "MODEL DATA" or "[DATA]", which also fixes their number; or NULL */
    const char *summary;  /* one line, with no full stop */
    const char *details;  /* optional: a paragraph for --help and the manual page */

    /* A command has either a network, which the pipeline trains between scaling and labelling, or
     * `run`, which does everything. */
    const char *network;
    esf_status (*run)(cli_job *job);

    const esf_option *options; /* optional: the table of its own */
    void *fields;              /* the struct that this describes, filled in before any work */
    const esf_option *(*more_options)(void); /* optional: one of the library's tables */
    unsigned shared;                         /* which shared options it takes */
    bool several_files;                      /* may be its DATA, as with any network */
    bool splits;                             /* whether esfera-mpi's ranks can share its work */

    /* Optional. Runs before any work, and may change the job's `plan` and `row_name_column`. */
    esf_status (*prepare)(cli_job *job);
    /* Optional, with a network. Runs after labelling, to add files and figures and to give advice.
     */
    esf_status (*write)(cli_job *job);
} cli_command;

/* Whether its last operand may be repeated. */
static inline bool cli_takes_several_files(const cli_command *command) {
    return command->network || command->several_files;
}

typedef esf_known_column cli_column;

typedef enum cli_phase {
    CLI_PHASE_READ,
    CLI_PHASE_SCALE,
    CLI_PHASE_TRAIN,
    CLI_PHASE_LABEL,
    CLI_PHASE_WRITE,
    CLI_PHASE_REPORT,
    CLI_PHASE_COUNT
} cli_phase;

enum {
    CLI_MAX_FACTS = 64
};

struct cli_job {
    const cli_command *command;
    esf_options *options;
    esf_texts operands;
    esf_context context; /* resolved; it shows progress and hears Ctrl-C */
    esf_arena arena;     /* freed when the command ends */

    esf_run_plan plan;           /* what the options mean for the steps before training */
    const char *row_name_column; /* if set, it names the rows in the report and is no feature */

    /* Filled in as the work goes, and freed when the command ends. */
    const char *data_path; /* the first, of data_files */
    esf_texts data_files;
    esf_table *table;
    esf_dataset *dataset;
    cli_column target, truth;
    esf_model *model;

    /* The framework's own. */
    esf_table *target_file, *truth_file;
    const struct cli_team *team;
    struct cli_folder *folder;
    const char *report_file;
    size_t ranks, rows, fact_count;
    esf_findings findings;
    esf_cell_note wild_notes[ESF_MOST_CELL_NOTES];
    const char *name_column; /* of labels.csv */
    esf_fact facts[CLI_MAX_FACTS];
    cli_phase phase;
    double phase_start, seconds[CLI_PHASE_COUNT];
};

/* Adds to summary.json and the report; a figure is printed too. Both copy their text. */
void cli_add_number(cli_job *job, esf_fact_group group, const char *name, double number);
void cli_add_text(cli_job *job, esf_fact_group group, const char *name, const char *text);

/* Adds a file to the output folder. */
esf_status cli_write_file(cli_job *job, const char *name, esf_writer_fn *writer,
                          const void *subject);

/* The pipeline's steps, for a command with `run`. */

/* Sets job->table, target, truth and dataset as the shared options ask, and says what it found. */
esf_status cli_load_data(cli_job *job, const char *path);
/* Opens the folder of -o, or else a new one named after the file `source`. Call it before the work.
 * From here on, Ctrl-C arrives through job->context. */
esf_status cli_open_output(cli_job *job, const char *source);
/* Draws a report and adds its files to the folder. */
esf_status cli_write_report(cli_job *job, plot_report *report);
/* Adds summary.json, puts all the files in their place, and prints the summary. A command that
 * ends without this leaves no trace in the folder. */
esf_status cli_finish_output(cli_job *job);

/* Time from now on counts toward this phase. */
void cli_enter_phase(cli_job *job, cli_phase phase);

#endif
