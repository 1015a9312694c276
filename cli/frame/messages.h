/* What the command tells its user. Each call prints one line, with control characters replaced,
 * since the text may come from a file. */
#ifndef ESF_CLI_MESSAGES_H
#define ESF_CLI_MESSAGES_H

#include <stdbool.h>

/* From now on, remarks and warnings turn `final_radius=2` into --final-radius 2, for the names that
 * pass this test. */
typedef bool cli_name_test(const char *name);
void cli_respell_options(cli_name_test *test);
void cli_respell(char *text);

#define CLI_PRINTF __attribute__((format(printf, 1, 2)))

/* A result, on standard output. */
void cli_print(const char *format, ...) CLI_PRINTF;
/* A remark on standard error, unless --quiet. */
void cli_say(const char *format, ...) CLI_PRINTF;
/* A warning or an error on standard error, after "esfera: ". */
void cli_warn(const char *format, ...) CLI_PRINTF;

#endif
