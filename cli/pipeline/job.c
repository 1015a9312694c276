/* A job's own state: its clock and its facts. */
#include "cli/command.h"
#include "cli/frame/progress.h"

void cli_enter_phase(cli_job *job, cli_phase phase) {
    const double now = cli_now();
    job->seconds[job->phase] += now - job->phase_start;
    job->phase = phase;
    job->phase_start = now;
}

static void add_fact(cli_job *job, esf_fact fact) {
    fact.name = esf_format(&job->arena, "%s", fact.name);
    if (job->fact_count < CLI_MAX_FACTS)
        job->facts[job->fact_count++] = fact;
}

void cli_add_number(cli_job *job, esf_fact_group group, const char *name, double number) {
    add_fact(job, (esf_fact){group, name, NULL, number});
}

void cli_add_text(cli_job *job, esf_fact_group group, const char *name, const char *text) {
    add_fact(job, (esf_fact){group, name, esf_format(&job->arena, "%s", text), 0});
}
