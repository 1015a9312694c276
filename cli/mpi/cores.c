#include "cli/mpi/cores.h"

#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>

static cpu_set_t job_cores; /* on this machine; empty if the system would not say */

static void set_threads(int threads) {
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(threads > 0 ? threads : 1);
}

/* Under OMP_PROC_BIND this thread is already bound to one of OpenMP's places. */
static void find_own_cores(cpu_set_t *cores) {
    sched_getaffinity(0, sizeof *cores, cores);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int members[CPU_SETSIZE];
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            continue;
        omp_get_place_proc_ids(place, members);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)members[i], cores);
    }
}

void cli_share_cores(void) {
    MPI_Comm machine;
    int ranks = 1;
    find_own_cores(&job_cores);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &ranks);
    MPI_Allreduce(MPI_IN_PLACE, &job_cores, sizeof job_cores, MPI_BYTE, MPI_BOR, machine);
    MPI_Comm_free(&machine);
    const int cores = CPU_COUNT(&job_cores);
    if (cores > 0 && cores / ranks < omp_get_max_threads())
        set_threads(cores / ranks);
}

void cli_take_over_cores(void) {
    if (sched_setaffinity(0, sizeof job_cores, &job_cores) == 0)
        set_threads(CPU_COUNT(&job_cores));
}
