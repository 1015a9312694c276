/* The command's team, over MPI.
 *
 * Before each exchange the ranks meet, and a rank that has failed comes to that meeting instead of
 * the exchange. So none waits for ever, and all end with the status and message of the lowest rank
 * that failed. An error of MPI's own ends the job, as does the death of a rank. */
#ifndef ESF_CLI_MPI_EXCHANGE_H
#define ESF_CLI_MPI_EXCHANGE_H

#include "cli/pipeline/team.h"

/* MPI must be running. */
const cli_team *cli_mpi_team(void);

#endif
