/* A team of threads stands in for MPI. */
#include "core/base/team.h"
#include "core/data/dataset.h"
#include "core/data/pass.h"
#include "core/prototype/scan.h"
#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    RANKS = 3,
    COLUMNS = 64,
    ROWS = 12007
};

typedef esf_status trainer(const esf_dataset *dataset, const esf_context *context,
                           esf_model **model);

typedef struct {
    esf_team team;
    pthread_t thread;
    const float *rows;
    size_t columns;
    trainer *train;
    esf_model *model;
} member;

static pthread_barrier_t barrier;
static void *posted[RANKS];

static esf_status combine(void *user, esf_combination how, int64_t *values, size_t count) {
    const member *self = user;
    posted[self->team.rank] = values;
    pthread_barrier_wait(&barrier);
    for (size_t rank = 1; self->team.rank == 0 && rank < RANKS; rank++)
        for (size_t i = 0; i < count; i++) {
            const int64_t other = ((int64_t *)posted[rank])[i];
            values[i] = how == ESF_COMBINE_SUM ? values[i] + other
                        : other > values[i]    ? other
                                               : values[i];
        }
    pthread_barrier_wait(&barrier);
    return self->team.copy(user, 0, ESF_EVERY_RANK, values, count * sizeof *values);
}

static esf_status copy(void *user, size_t from, size_t to, void *bytes, size_t count) {
    const size_t rank = ((const member *)user)->team.rank;
    posted[rank] = bytes;
    pthread_barrier_wait(&barrier);
    if (rank != from && (to == rank || to == ESF_EVERY_RANK))
        memcpy(bytes, posted[from], count);
    pthread_barrier_wait(&barrier);
    return ESF_OK;
}

static void *work(void *argument) {
    member *self = argument;
    const esf_context context = {.threads = 1 + self->team.rank,
                                 .team = self->team.size ? &self->team : NULL};
    esf_dataset *dataset = NULL;
    if (esf_dataset_from_floats(self->rows, ROWS, self->columns, ESF_SCALE_STANDARD, &context,
                                &dataset) == ESF_OK)
        self->train(dataset, &context, &self->model);
    esf_dataset_free(dataset);
    return NULL;
}

/* A rank's copy of the rows, ruined but for its stripes and the blocks that start in them. */
static const float *share_of(const member *self, const float *rows) {
    const esf_context context = {.team = &self->team};
    const size_t block = esf_block_start(&(esf_matrix){.rows = ROWS, .columns = COLUMNS}, 1);
    REQUIRE(block >= esf_scan_block_rows(COLUMNS) && block < ROWS / RANKS);
    float *share = TEST_NEW(float, (size_t)ROWS *COLUMNS);
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        const size_t row = i / COLUMNS;
        const bool own = esf_owns_row(&context, ROWS, row) ||
                         (row >= block && esf_owns_row(&context, ROWS, row - block));
        share[i] = own ? rows[i] : INFINITY;
    }
    return share;
}

static void expect_the_same_as_alone(trainer *train, size_t columns, bool only_shares) {
    float *rows = test_blobs(1, ROWS, columns, 3, 6);
    rows[ROWS * columns - 1] = NAN;
    member alone = {.rows = rows, .columns = columns, .train = train}, members[RANKS];
    work(&alone);
    REQUIRE(alone.model != NULL);
    pthread_barrier_init(&barrier, NULL, RANKS);
    for (size_t rank = 0; rank < RANKS; rank++) {
        member *next = &members[rank];
        *next = (member){
            .team = {rank, RANKS, combine, copy, next}, .columns = columns, .train = train};
        next->rows = only_shares ? share_of(next, rows) : rows;
        REQUIRE(pthread_create(&next->thread, NULL, work, next) == 0);
    }
    for (size_t rank = 0; rank < RANKS; rank++) {
        pthread_join(members[rank].thread, NULL);
        CU_ASSERT(members[rank].model && test_same_models(alone.model, members[rank].model));
        esf_model_free(members[rank].model);
    }
    pthread_barrier_destroy(&barrier);
    esf_model_free(alone.model);
}

static esf_status train_map(const esf_dataset *dataset, const esf_context *context,
                            esf_model **model) {
    esf_som_options options = esf_som_defaults();
    options.grid = (esf_grid){.width = 4, .height = 3};
    options.epochs = 2;
    options.effort = 1; /* so that both take samples */
    return esf_som(dataset, &options, context, model);
}

static esf_status train_map_with_classes(const esf_dataset *dataset, const esf_context *context,
                                         esf_model **model) {
    esf_som_options options = esf_som_defaults();
    options.classes = ESF_AUTO_COUNT;
    return esf_som(dataset, &options, context, model);
}

static esf_status train_layer(const esf_dataset *dataset, const esf_context *context,
                              esf_model **model) {
    esf_compete_options options = esf_compete_defaults();
    options.units = 7;
    return esf_compete(dataset, &options, context, model);
}

static esf_status train_regions(const esf_dataset *dataset, const esf_context *context,
                                esf_model **model) {
    esf_compete_options options = esf_compete_defaults();
    options.units = 700;
    options.effort = 1;
    return esf_compete(dataset, &options, context, model);
}

static esf_status train_spheres(const esf_dataset *dataset, const esf_context *context,
                                esf_model **model) {
    esf_cluster_options options = esf_cluster_defaults();
    options.trials = RANKS + 1;
    return esf_cluster(dataset, &options, context, model);
}

static esf_status train_classic(const esf_dataset *dataset, const esf_context *context,
                                esf_model **model) {
    esf_classic_options options = esf_classic_defaults();
    options.trials = RANKS + 1;
    options.iterations = 2000;
    return esf_cluster_classic(dataset, &options, context, model);
}

static void a_map_needs_only_each_rank_s_own_rows(void) {
    expect_the_same_as_alone(train_map, COLUMNS, true);
}

static void every_rank_gets_the_model_of_one_alone(void) {
    expect_the_same_as_alone(train_layer, 3, false);
    expect_the_same_as_alone(train_map_with_classes, 3, false);
    expect_the_same_as_alone(train_regions, COLUMNS, false);
    expect_the_same_as_alone(train_spheres, 3, false);
    expect_the_same_as_alone(train_classic, 3, false);
}

static void a_team_is_checked(void) {
    esf_context resolved;
    EXPECT_ERROR(esf_context_resolve(&(esf_context){.team = &(esf_team){2, 2, combine, copy, NULL}},
                                     &resolved),
                 ESF_ERROR_ARGUMENT, "rank");
}

TEST_MAIN(TEST(a_map_needs_only_each_rank_s_own_rows), TEST(every_rank_gets_the_model_of_one_alone),
          TEST(a_team_is_checked))
