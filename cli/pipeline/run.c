#include "cli/pipeline/run.h"

#include "cli/pipeline/team.h"

static void tell_user(void *user, esf_note_kind kind, const char *text) {
    (void)user;
    (kind == ESF_NOTE_WARNING ? cli_warn : cli_say)("%s", text);
}

esf_run cli_run_of(const cli_job *job) {
    return (esf_run){job->table, job->target, job->truth, job->row_name_column,
                     .listener.hear = cli_leads(job) ? tell_user : NULL};
}
