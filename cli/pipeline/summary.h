/* The command's JSON. */
#ifndef ESF_CLI_SUMMARY_H
#define ESF_CLI_SUMMARY_H

#include "cli/command.h"

/* The subject is a json_t. */
esf_writer_fn cli_write_json;

/* The subject is a cli_job. */
esf_writer_fn cli_write_summary;

/* For `info`. */
esf_status cli_write_model_json(const esf_model *model, FILE *stream);
esf_status cli_write_machine_json(const cli_job *job, const char *build, const esf_texts *supported,
                                  FILE *stream);

#endif
