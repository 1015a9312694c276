#include "cli/pipeline/team.h"

#include "core/base/digest.h"
#include "core/base/team.h"

#include <string.h>
#include <sys/stat.h>

bool cli_leads(const cli_job *job) {
    return esf_rank(&job->context) == 0;
}

static bool is_stream(const char *path) {
    struct stat file;
    return strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode));
}

const char *cli_obstacle_to_splitting(cli_job *job) {
    if (!job->command->splits)
        return esf_format(&job->arena, "`%s`", job->command->name);
    if (job->plan.online)
        return "online training";
    for (size_t i = 0; i < job->operands.length; i++)
        if (is_stream(job->operands.items[i]))
            return "data from a pipe";
    return NULL;
}

void cli_leave_team(cli_job *job) {
    if (job->team)
        job->team->take_over_cores();
    job->context.team = NULL;
}

bool cli_go_on_alone(cli_job *job, const char *obstacle) {
    if (!cli_leads(job))
        return false;
    cli_warn("%s cannot be split among ranks, so one of the %zu does all the work", obstacle,
             esf_ranks(&job->context));
    cli_leave_team(job);
    job->ranks = 1;
    return true;
}

esf_status cli_require_same_model(const cli_job *job) {
    if (!job->context.team)
        return ESF_OK;
    const esf_scaling *scaling = esf_model_scaling(job->model);
    uint64_t digest = esf_digest(0, scaling->offset, scaling->columns * sizeof *scaling->offset);
    const esf_tensor *tensors;
    const size_t count = esf_model_tensors(job->model, &tensors);
    for (const esf_tensor *tensor = tensors; tensor < tensors + count; tensor++)
        digest = esf_digest(digest, tensor->values,
                            tensor->rows * tensor->columns * esf_dtype_bytes(tensor->dtype));
    return esf_team_require_same(&job->context, digest, "the model");
}
