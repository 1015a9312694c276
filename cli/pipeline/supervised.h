/* What the commands of the four supervised networks share. */
#ifndef ESF_CLI_SUPERVISED_H
#define ESF_CLI_SUPERVISED_H

#include "cli/command.h"

typedef struct cli_supervision {
    esf_training_options training;
    esf_goal goal;
    bool early_stopping;
    double threshold;
} cli_supervision;

extern cli_supervision cli_supervised;

/* clang-format off */
#define CLI_SUPERVISED_OPTIONS                                                                     \
    {"task", NULL, "What the target holds; by default text or a few integers are classes",         \
     .choice = &cli_supervised.goal, .choices = CLI_CHOICES("auto", "classify", "regress")},       \
    {"epochs", "N", "Passes over the rows; by default more for a small table",                     \
     .count = &cli_supervised.training.epochs, .least = 1, .most = ESF_MAX_TRAINING_EPOCHS},       \
    {"holdout", "SHARE", "Rows kept for scoring; by default 0.2, at most 5,000, none of under 50", \
     .real = &cli_supervised.training.holdout, .most = 1},                                         \
    {"trials", "N", "Train from N starts and keep the best on the held-out rows",                  \
     .count = &cli_supervised.training.trials, .least = 1, .most = ESF_MAX_TRAINING_TRIALS}

#define CLI_SCHEDULE_OPTIONS                                                                       \
    {"constant-rate", NULL, "Keep the rate, which otherwise falls evenly toward 0",                \
     .flag = &cli_supervised.training.constant_rate},                                              \
    {"early-stopping", NULL, "Stop once the held-out loss stops falling, and keep the best epoch", \
     .flag = &cli_supervised.early_stopping},                                                      \
    {"patience", "N", "Stop early after N epochs without a gain; --early-stopping waits for 10",   \
     .count = &cli_supervised.training.patience, .least = 1}
/* clang-format on */

extern const cli_option cli_linear_options[];

void cli_supervised_defaults(void);

typedef esf_status cli_learner(const cli_job *job, const esf_target *target,
                               const esf_training_options *training, esf_model **model);

/* Reads the target, calls the learner, and says what came of it. */
esf_status cli_supervise(cli_job *job, cli_learner *learn, esf_model **model);

/* The Perceptron's and Adaline's, with --threshold applied. */
esf_linear_options cli_linear_choices(const cli_job *job, const esf_training_options *training);

/* These fit a cli_command as they are. */
esf_status cli_supervised_write(cli_job *job);
esf_status cli_supervised_report(cli_job *job, plot_report *report, const plot_run *run);

#endif
