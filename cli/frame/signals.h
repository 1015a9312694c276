/* Stopping in good order. */
#ifndef ESF_CLI_SIGNALS_H
#define ESF_CLI_SIGNALS_H

/* Turns a closed pipe and a file-size limit into errors that a write returns, and a mapped file
 * that was cut short into a message. */
void cli_survive_failed_writes(void);

/* From now on Ctrl-C and its kin only ask to stop. Work that does not listen is ended a few seconds
 * later. */
void cli_catch_stop_signals(void);

/* The signal that asked to stop, or 0. */
int cli_stop_signal(void);

/* For the last steps, which must not be cut short. */
void cli_ignore_stop_signals(void);

/* Dies of the signal that asked to stop, so that a calling shell stops its script too. */
void cli_obey_stop_signal(void);

#endif
