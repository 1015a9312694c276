#include "cli/mpi/exchange.h"

#include "cli/frame/progress.h"
#include "cli/frame/signals.h"
#include "cli/mpi/cores.h"
#include "core/base/numbers.h"

#include <math.h>
#include <mpi.h>
#include <unistd.h>

enum {
    MOST_AT_ONCE = 1 << 27 /* MPI counts in an int */
};

/* After waiting this long for the others, a rank leaves them its core, in naps that grow
 * with the wait. */
static const double SPINNING_SECONDS = 0.002, NAP_SHARE = 0.02, LONGEST_NAP_SECONDS = 0.005;

typedef enum {
    ENDING,
    COMBINING,
    COPYING,
    PURPOSES
} purpose;

static cli_team team;

/* The failure that the ranks have agreed on, after which they exchange no more. */
static struct {
    esf_status status;
    char message[ESF_MESSAGE_BYTES];
} verdict;

/* Never blocks, since mpirun answers the death of one rank with a signal to the others, and rank 0
 * must then take back its files. MPI moves data only while it is called, so data gets no naps. */
static esf_status await(MPI_Request request, bool may_nap) {
    const double start = cli_now();
    while (!cli_stop_signal()) {
        int done = 0;
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        if (done)
            return ESF_OK;
        const double waited = cli_now() - start;
        if (may_nap && waited > SPINNING_SECONDS)
            usleep((useconds_t)(1e6 * fmin(NAP_SHARE * waited, LONGEST_NAP_SECONDS)));
    }
    return ESF_FAIL(ESF_ERROR_CANCELLED, "interrupted");
}

/* The analyser knows only MPI_Wait as the end of a request. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */
static esf_status reduce(int64_t *values, size_t count, MPI_Op operation, bool may_nap) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T, operation, MPI_COMM_WORLD,
                   &request);
    return await(request, may_nap);
}

static esf_status transfer(size_t from, size_t to, void *bytes, size_t count) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (to == ESF_EVERY_RANK)
        MPI_Ibcast(bytes, (int)count, MPI_BYTE, (int)from, MPI_COMM_WORLD, &request);
    else if (team.members.rank == from)
        MPI_Isend(bytes, (int)count, MPI_BYTE, (int)to, 0, MPI_COMM_WORLD, &request);
    else if (team.members.rank == to)
        MPI_Irecv(bytes, (int)count, MPI_BYTE, (int)from, 0, MPI_COMM_WORLD, &request);
    return await(request, false);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void write_verdict(esf_status status) {
    char host[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(host, &length);
    if (team.members.rank > 0)
        esf_set_error("rank %zu, on %s: %s", team.members.rank, host, esf_last_error());
    verdict.status = status;
    snprintf(verdict.message, sizeof verdict.message, "%s", esf_last_error());
}

static esf_status meet(esf_status own, purpose why, size_t count) {
    const size_t rank = team.members.rank, size = team.members.size;
    const int64_t plan = (int64_t)(count * PURPOSES + why);
    int64_t largest[] = {own == ESF_OK ? 0 : (int64_t)(size - rank), plan, -plan};
    ESF_TRY(reduce(largest, ESF_COUNT_OF(largest), MPI_MAX, true));
    const size_t first_failed = size - (size_t)largest[0];
    if (first_failed == rank)
        write_verdict(own);
    if (first_failed < size)
        return transfer(first_failed, ESF_EVERY_RANK, &verdict, sizeof verdict);
    if (largest[1] != -largest[2]) {
        verdict.status = ESF_ERROR_INPUT;
        snprintf(verdict.message, sizeof verdict.message,
                 "the ranks are out of step: each needs the same arguments and the same files");
    }
    return ESF_OK;
}

static esf_status agree(esf_status own, purpose why, size_t count) {
    if (cli_stop_signal() && own != ESF_OK)
        return own;
    if (verdict.status == ESF_OK)
        ESF_TRY(meet(own, why, count));
    return verdict.status == ESF_OK ? ESF_OK : ESF_FAIL(verdict.status, "%s", verdict.message);
}

static esf_status combine(void *user, esf_combination how, int64_t *values, size_t count) {
    (void)user;
    ESF_TRY(agree(ESF_OK, COMBINING, count));
    for (size_t done = 0; done < count; done += MOST_AT_ONCE)
        ESF_TRY(reduce(values + done, esf_min(count - done, MOST_AT_ONCE),
                       how == ESF_COMBINE_SUM ? MPI_SUM : MPI_MAX, false));
    return ESF_OK;
}

static esf_status copy(void *user, size_t from, size_t to, void *bytes, size_t count) {
    (void)user;
    /* Only its two ends know the size of a copy between two ranks. */
    ESF_TRY(agree(ESF_OK, COPYING, to == ESF_EVERY_RANK ? count : from));
    for (size_t done = 0; done < count; done += MOST_AT_ONCE)
        ESF_TRY(transfer(from, to, (char *)bytes + done, esf_min(count - done, MOST_AT_ONCE)));
    return ESF_OK;
}

static esf_status conclude(esf_status own) {
    return agree(own, ENDING, 0);
}

const cli_team *cli_mpi_team(void) {
    int rank = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    team = (cli_team){
        {(size_t)rank, (size_t)size, combine, copy, NULL}, conclude, cli_take_over_cores};
    return &team;
}
