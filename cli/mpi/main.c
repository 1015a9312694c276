/* esfera-mpi: the esfera command, shared among the ranks of an MPI job. */
#include "cli/frame/dispatch.h"
#include "cli/mpi/cores.h"
#include "cli/mpi/exchange.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

/* Rank 0 speaks for all. The descriptors stay open, for MPI's own errors and a crash's. */
static void fall_silent(void) {
    FILE *nowhere = fopen("/dev/null", "we");
    if (nowhere)
        stdout = stderr = nowhere;
}

/* Open MPI would spend a fifth of a second looking for network cards that one machine never uses.
 */
static void skip_search_for_networks(void) {
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all && here && strcmp(all, here) == 0)
        setenv("OMPI_MCA_pml", "ob1", false);
}

int main(int argc, char **argv) {
    int threading = 0;
    skip_search_for_networks();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    const cli_team *team = cli_mpi_team();
    cli_share_cores();
    if (team->members.rank > 0)
        fall_silent();
    const int status = cli_main(argc, (const char **)argv, team->members.size > 1 ? team : NULL);
    /* This waits for rank 0, which mpirun would else end before it has given its message. */
    MPI_Finalize();
    return status;
}
