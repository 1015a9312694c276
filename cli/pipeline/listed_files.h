/* Reading back which files an earlier run wrote. */
#ifndef ESF_CLI_LISTED_FILES_H
#define ESF_CLI_LISTED_FILES_H

#include "core/base/texts.h"

/* The summary's "program". */
#define CLI_PROGRAM "esfera"

/* The files that a summary lists as its run's: none if `path` is not one of our summaries. */
esf_status cli_listed_files(const char *path, esf_arena *arena, esf_texts *files);

#endif
