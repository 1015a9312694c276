/* How the ranks on one machine use its cores. OMP_NUM_THREADS overrules both. */
#ifndef ESF_CLI_MPI_CORES_H
#define ESF_CLI_MPI_CORES_H

/* For every rank, at the start. Else each would start a thread for every core that it may use. */
void cli_share_cores(void);

/* Lets this thread, and the programs that it starts, use the cores of all those ranks. */
void cli_take_over_cores(void);

#endif
