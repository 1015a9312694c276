/* Attacks on the bounds. Each strategy is made to rank every row itself, whatever that costs, and
 * must return the reference's bits. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/search/codebook.h"
#include "core/search/screen.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 101
};

typedef struct {
    size_t k, d;
    float *rows, *codes;
    esf_random random;
} scene;

static double normal(scene *s) {
    return esf_random_normal(&s->random);
}

static float *any_code(scene *s) {
    return s->codes + esf_random_below(&s->random, s->k) * s->d;
}

/* Rows and codes share one array, rows first. */
static size_t cells(const scene *s) {
    return (ROWS + s->k) * s->d;
}

static void leave_alone(scene *s) {
    (void)s;
}

/* Rows midway between a code and its close twin, give or take a rounding error. */
static void near_ties(scene *s) {
    const double apart = ldexp(1, -(int)esf_random_below(&s->random, 22));
    for (size_t i = 0; i < ROWS; i++) {
        const float *code = any_code(s);
        float *twin = any_code(s);
        for (size_t j = 0; j < s->d; j++) {
            twin[j] = (float)(code[j] + apart * (esf_random_uniform(&s->random) - 0.5));
            s->rows[i * s->d + j] = (code[j] + twin[j]) / 2;
        }
    }
}

/* Many codes at one distance from a row, so that only rounding ranks them. */
static void shells(scene *s) {
    for (size_t i = 0; i < s->k; i++) {
        float *code = s->codes + i * s->d;
        const float *row = s->rows + i % 12 * s->d;
        double length = 1e-30;
        for (size_t j = 0; j < s->d; j++)
            length += (double)(code[j] - row[j]) * (code[j] - row[j]);
        for (size_t j = 0; j < s->d; j++)
            code[j] = (float)(row[j] + (code[j] - row[j]) / sqrt(length));
    }
    for (size_t i = 12; i < ROWS; i++)
        for (size_t j = 0; j < s->d; j++)
            s->rows[i * s->d + j] = s->rows[i % 12 * s->d + j] + (float)(1e-6 * normal(s));
}

/* Each row has two codes at one distance. A projection sees all of the way to the first, and
 * nothing of the way to the second, which lies across the directions that the data spans. */
static void hidden_directions(scene *s) {
    for (size_t i = 0; i < ROWS && 2 * i + 1 < s->k; i++) {
        float *row = s->rows + i * s->d;
        float *seen = s->codes + 2 * i * s->d;
        float *hidden = seen + s->d;
        double squared = 1e-30;
        for (size_t j = 0; j < s->d; j++)
            squared += (double)(seen[j] - row[j]) * (seen[j] - row[j]);
        const double aside = 0.25;
        const double along = 2 * aside * sqrt((double)s->d / squared);
        for (size_t j = 0; j < s->d; j++) {
            const float off = (float)(normal(s) < 0 ? -aside : aside);
            seen[j] = (float)(row[j] + off + along * (seen[j] - row[j]));
            hidden[j] = row[j] - off;
            row[j] += off;
        }
    }
}

static void duplicates(scene *s) {
    for (size_t i = 0; i < s->k; i += 2)
        memmove(s->codes + i * s->d, any_code(s), s->d * sizeof(float));
    for (size_t i = 0; i < ROWS; i += 2)
        memcpy(s->rows + i * s->d, any_code(s), s->d * sizeof(float));
}

static void lattice(scene *s) {
    for (size_t cell = 0; cell < cells(s); cell++)
        s->rows[cell] = roundf(s->rows[cell]);
}

static void far_outliers(scene *s) {
    const int exponent = (int)esf_random_below(&s->random, 24);
    *any_code(s) = ldexpf(1, exponent);
    const size_t spacing = 3 + esf_random_below(&s->random, 2) * 57;
    for (size_t i = 0; i < ROWS; i += spacing)
        s->rows[i * s->d] = ldexpf(i % 2 ? 1 : -1, (int)(spacing > 3 ? i / 10 : i));
}

static void huge_offset(scene *s) {
    const float offset = ldexpf(1, 8 + (int)esf_random_below(&s->random, 17));
    for (size_t cell = 0; cell < cells(s); cell++)
        s->rows[cell] += offset;
}

static void mixed_scales(scene *s) {
    for (size_t cell = 0; cell < cells(s); cell++)
        s->rows[cell] *= cell % s->d % 2 ? 1e-3F : 1e6F;
}

/* Up to and past both ends of the range in which bounds are trusted. */
static void extreme_scale(scene *s) {
    const int exponents[] = {-140, -70, -50, -47, -44, 36, 39, 41, 62};
    const int exponent = exponents[esf_random_below(&s->random, ESF_COUNT_OF(exponents))];
    near_ties(s);
    for (size_t cell = 0; cell < cells(s); cell++)
        s->rows[cell] = ldexpf(s->rows[cell], exponent);
}

static void odd_cells(scene *s) {
    const float odd[] = {NAN, INFINITY, -INFINITY, 1e-42F, -0.0F, 3e38F};
    for (size_t i = 0; i < ROWS; i += 3)
        s->rows[i * s->d + i % s->d] = odd[i / 3 % ESF_COUNT_OF(odd)];
    memset(s->rows + s->d, 0, s->d * sizeof(float));
}

/* Blobs in a few directions, spread over all the columns with a little noise. */
static scene make_scene(uint64_t seed, size_t k, size_t d) {
    scene s = {k, d, test_allocate((ROWS + k) * d, sizeof(float)), NULL,
               esf_random_stream(seed, "bounds", d)};
    s.codes = s.rows + ROWS * d;
    const size_t directions = esf_min(d, 6);
    const float *hidden = test_blobs(seed, ROWS + k, directions, 12, 3);
    const float *mixing = test_blobs(seed, d, directions, 1, 0);
    const double noise = seed % 3 == 0 ? 0 : 0.3;
    for (size_t cell = 0; cell < cells(&s); cell++) {
        double value = noise * (esf_random_uniform(&s.random) - 0.5);
        for (size_t h = 0; h < directions; h++)
            value += hidden[cell / d * directions + h] * mixing[cell % d * directions + h];
        s.rows[cell] = (float)value;
    }
    return s;
}

typedef struct {
    uint32_t code[2][ROWS];
    float score[2][ROWS];
} answers;

static esf_ranking ranking_into(answers *a, size_t first, bool runner_up) {
    return (esf_ranking){a->code[0] + first, a->score[0] + first,
                         runner_up ? a->code[1] + first : NULL,
                         runner_up ? a->score[1] + first : NULL};
}

static bool same_answer(const answers *a, const answers *b, size_t place, size_t row) {
    uint32_t bits[2];
    memcpy(&bits[0], &a->score[place][row], sizeof(float));
    memcpy(&bits[1], &b->score[place][row], sizeof(float));
    return a->code[place][row] == b->code[place][row] && bits[0] == bits[1];
}

/* Returns how many rows the strategy ranked itself. */
static size_t check_strategy(const esf_strategy *strategy, const esf_pairing *all, bool runner_up,
                             const answers *expected) {
    answers got;
    esf_pairing batch = *all;
    for (size_t first = 0; first < ROWS; first += batch.n) {
        batch.rows = all->rows + first * all->d;
        batch.n = esf_min(ROWS - first, first == 0 ? 1 : strategy->batch_rows);
        char *memory = malloc(strategy->workspace_bytes(strategy->index, batch.n) + 1);
        const esf_ranking ranking = ranking_into(&got, first, runner_up);
        strategy->rank(strategy->index, &batch, &ranking, (esf_workspace){memory, 0});
        free(memory);
    }
    size_t ranked = 0;
    for (size_t row = 0; row < ROWS; row++) {
        if (got.code[0][row] == ESF_NO_UNIT)
            continue;
        ranked++;
        REQUIRE(same_answer(&got, expected, 0, row));
        REQUIRE(!runner_up || same_answer(&got, expected, 1, row));
    }
    return ranked;
}

/* A plan for so many rows, and so slow a direct search, that every strategy is built and none gives
 * up for having too many survivors. */
static void build_strategies(const esf_plan *plan, esf_strategy *strategies) {
    const esf_screen *screen = esf_screen_create(plan, &plan->codes);
    strategies[ESF_CELLS] = esf_cells_strategy(plan, INFINITY);
    if (!screen)
        return;
    strategies[ESF_FLAT] = esf_flat_strategy(screen);
    strategies[ESF_PODIUM] = esf_podium_strategy(screen);
    if (screen->k > 100)
        strategies[ESF_GROUPS] = esf_groups_strategy(plan, screen, screen->k / 10);
    if (screen->d > 100)
        strategies[ESF_PROJECTION] = esf_projection_strategy(plan, screen, INFINITY);
}

static void check_scene(const scene *s, bool dot, bool runner_up, size_t ranked[ESF_STRATEGIES]) {
    const esf_pairing all = {s->rows, s->codes, ROWS, s->k, s->d, dot};
    answers expected;
    const esf_ranking reference = ranking_into(&expected, 0, true);
    esf_exact_kernels_scalar.rank(&all, &reference);
    for (esf_isa isa = ESF_ISA_SSE2; isa < ESF_ISA_COUNT; isa++) {
        if (!esf_isa_supported(isa))
            continue;
        esf_arena arena = {0};
        const esf_context context = {.isa = isa, .threads = 1};
        const float slow = 2 * (float)(s->k * (s->d + 30));
        esf_strategy strategies[ESF_STRATEGIES] = {0};
        build_strategies(&(esf_plan){all, 1e6F, slow, runner_up, &context, &arena, &arena},
                         strategies);
        for (size_t which = 0; which < ESF_STRATEGIES; which++)
            if (strategies[which].index)
                ranked[which] += check_strategy(&strategies[which], &all, runner_up, &expected);
        esf_arena_free(&arena);
    }
}

static void attack(void (*spoil)(scene *)) {
    static const size_t shapes[][2] = {{300, 1}, {400, 2},  {333, 3},  {200, 4},  {2, 4},
                                       {7, 9},   {1500, 5}, {700, 16}, {450, 37}, {260, 150}};
    const char *more = getenv("ESFERA_TEST_ROUNDS");
    const uint64_t rounds = more ? strtoull(more, NULL, 10) : 4;
    size_t ranked[ESF_STRATEGIES] = {0};
    for (uint64_t seed = 0; seed < rounds; seed++) {
        for (size_t shape = 0; shape < ESF_COUNT_OF(shapes); shape++) {
            scene s = make_scene(seed, shapes[shape][0], shapes[shape][1]);
            spoil(&s);
            check_scene(&s, seed % 4 >= 2, seed % 2, ranked);
        }
    }
    for (size_t which = 0; which < ESF_STRATEGIES; which++)
        CU_ASSERT(ranked[which] > 0);
}

#define ATTACK(spoil)                                                                              \
    static void against_##spoil(void) {                                                            \
        attack(spoil);                                                                             \
    }

ATTACK(leave_alone)
ATTACK(near_ties)
ATTACK(shells)
ATTACK(hidden_directions)
ATTACK(duplicates)
ATTACK(lattice)
ATTACK(far_outliers)
ATTACK(huge_offset)
ATTACK(mixed_scales)
ATTACK(extreme_scale)
ATTACK(odd_cells)

TEST_MAIN(TEST(against_leave_alone), TEST(against_near_ties), TEST(against_shells),
          TEST(against_hidden_directions), TEST(against_duplicates), TEST(against_lattice),
          TEST(against_far_outliers), TEST(against_huge_offset), TEST(against_mixed_scales),
          TEST(against_extreme_scale), TEST(against_odd_cells))
