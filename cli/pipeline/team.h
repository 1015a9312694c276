/* A job that several ranks share. All read, train and label; rank 0 alone writes and speaks. */
#ifndef ESF_CLI_TEAM_H
#define ESF_CLI_TEAM_H

#include "cli/command.h"

typedef struct cli_team {
    esf_team members;
    /* Every rank ends with this call, whatever its status, and gets the job's. */
    esf_status (*conclude)(esf_status own);
    /* For rank 0, once the others have no more to do. */
    void (*take_over_cores)(void);
} cli_team;

bool cli_leads(const cli_job *job);

/* Why the job cannot be split, as far as its arguments show; or NULL. */
const char *cli_obstacle_to_splitting(cli_job *job);

/* For rank 0: what remains of the job is its own. */
void cli_leave_team(cli_job *job);

/* Says why the job is left to rank 0, and returns whether that is this one. */
bool cli_go_on_alone(cli_job *job, const char *obstacle);

/* Against a stale copy of the file on one machine. */
esf_status cli_require_same_model(const cli_job *job);

#endif
