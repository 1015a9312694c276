#include "validate/case.h"

#include "core/base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    ITEM_TEXT_BYTES = 64
};

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction host_actions[ESF_COUNT_OF(fault_signals)];

/* A jump cannot leave a team of threads, so a fault among them ends the process with these words.
 */
static esf_case_runner *volatile catching_runner;
static char last_words[ESF_MESSAGE_BYTES];

static void on_fault(int number) {
    if (catching_runner)
        siglongjmp(catching_runner->escape, number);
    const ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)written;
    signal(number, SIG_DFL);
    raise(number);
}

__attribute__((format(printf, 2, 3))) static _Noreturn void fail(esf_case *c, const char *format,
                                                                 ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->runner->pass.message, sizeof c->runner->pass.message, format, arguments);
    va_end(arguments);
    siglongjmp(c->runner->escape, -1);
}

static size_t next_slot(esf_case *c, size_t *used) {
    if (*used == ESF_MAX_CASE_ARRAYS)
        fail(c, "the check uses more than %d arrays", ESF_MAX_CASE_ARRAYS);
    return (*used)++;
}

static void *or_fail(esf_case *c, void *memory) {
    if (!memory)
        fail(c, "%s", esf_last_error());
    return memory;
}

void *esf_case_buffer(esf_case *c, size_t count, size_t item_bytes, int fill) {
    esf_case_runner *runner = c->runner;
    const size_t slot = next_slot(c, &runner->pass.buffers);
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes))
        fail(c, "a buffer of %zu items is too large", count);
    const size_t natural = esf_min(item_bytes & -item_bytes, ESF_CACHE_LINE);
    const size_t alignment = runner->timer || runner->id.check->aligned ? ESF_CACHE_LINE : natural;
    esf_random random = esf_random_stream(runner->id.seed, "placement", slot);
    void *buffer = or_fail(
        c, esf_guarded_place(&runner->buffers[slot], bytes, alignment, esf_random_bits(&random)));
    runner->pass.bytes += (double)bytes;
    return memset(buffer, fill, bytes);
}

/* Drawing takes longer than most kernels, so later passes copy what the first one drew. */
static float *draw_matrix(esf_case *c, size_t rows, size_t columns, bool finite) {
    esf_case_runner *runner = c->runner;
    const size_t row_bytes = columns * sizeof(float);
    float *cells = ESF_CASE_ZEROED(c, float, (rows * columns));
    const size_t slot = next_slot(c, &runner->pass.matrices);
    esf_kept_array *kept = &runner->matrices[slot];
    if (kept->items && kept->rows == rows && kept->row_bytes == row_bytes)
        return memcpy(cells, kept->items, rows * row_bytes);
    const esf_values_source source = {c->values, runner->id.seed, slot, finite};
    if (esf_values_fill(source, rows, columns, cells) != ESF_OK)
        fail(c, "%s", esf_last_error());
    if (!runner->timer)
        *kept = (esf_kept_array){or_fail(c, esf_arena_copy(&runner->arena, cells, rows, row_bytes)),
                                 rows, row_bytes};
    return cells;
}

float *esf_case_finite(esf_case *c, size_t rows, size_t columns) {
    return draw_matrix(c, rows, columns, true);
}

float *esf_case_rows(esf_case *c, size_t rows, size_t columns) {
    return draw_matrix(c, rows, columns, false);
}

bool esf_case_running(esf_case *c) {
    const esf_kernel_timer *timer = c->runner->timer;
    return timer ? timer->keep_running(timer->user) : c->runner->pass.calls++ == 0;
}

void esf_case_expect(esf_case *c, bool holds, const char *condition) {
    if (!holds)
        fail(c, "expected %s", condition);
    c->runner->pass.comparisons++;
}

/* x86 and ARM give the NaN of an invalid operation opposite signs. */
static void unify_nans(void *items, size_t count, size_t item_bytes) {
    float *floats = items;
    double *doubles = items;
    for (size_t i = 0; i < count; i++) {
        if (item_bytes == sizeof(float) && isnan(floats[i]))
            floats[i] = NAN;
        else if (item_bytes == sizeof(double) && isnan(doubles[i]))
            doubles[i] = NAN;
    }
}

static void describe_item(const void *item, size_t item_bytes, bool floating,
                          char text[ITEM_TEXT_BYTES]) {
    uint64_t bits = 0;
    memcpy(&bits, item, esf_min(item_bytes, sizeof bits));
    if (!floating)
        snprintf(text, ITEM_TEXT_BYTES, "%" PRIu64, bits);
    else if (item_bytes == sizeof(float))
        snprintf(text, ITEM_TEXT_BYTES, "%.9g (0x%08" PRIx64 ")", *(const float *)item, bits);
    else
        snprintf(text, ITEM_TEXT_BYTES, "%.17g (0x%016" PRIx64 ")", *(const double *)item, bits);
}

static void compare_arrays(esf_case *c, const char *name, esf_kept_array got,
                           esf_kept_array expected, bool floating) {
    if (got.rows != expected.rows || got.row_bytes != expected.row_bytes)
        fail(c, "%s has %zu items, but the reference has %zu", name, got.rows, expected.rows);
    const char *ours = got.items;
    const char *theirs = expected.items;
    if (got.rows == 0 || memcmp(ours, theirs, got.rows * got.row_bytes) == 0)
        return;
    size_t byte = 0;
    while (ours[byte] == theirs[byte])
        byte++;
    const size_t item = byte / got.row_bytes;
    char our_text[ITEM_TEXT_BYTES];
    char their_text[ITEM_TEXT_BYTES];
    describe_item(ours + item * got.row_bytes, got.row_bytes, floating, our_text);
    describe_item(theirs + item * got.row_bytes, got.row_bytes, floating, their_text);
    fail(c, "%s[%zu] is %s, but the reference has %s", name, item, our_text, their_text);
}

void esf_case_compare(esf_case *c, const char *name, const void *items, size_t count,
                      size_t item_bytes, bool floating) {
    esf_case_runner *runner = c->runner;
    if (runner->timer)
        return;
    void *copy = or_fail(c, esf_arena_copy(&runner->arena, items, count, item_bytes));
    if (floating)
        unify_nans(copy, count, item_bytes);
    runner->pass.digest = XXH64(copy, count * item_bytes, runner->pass.digest);
    runner->pass.comparisons += count;
    const esf_kept_array got = {copy, count, item_bytes};
    esf_kept_array *expected = &runner->expected[next_slot(c, &runner->pass.results)];
    if (runner->has_reference)
        compare_arrays(c, name, got, *expected, floating);
    else
        *expected = got;
}

static void check_aftermath(esf_case *c) {
    esf_case_runner *runner = c->runner;
    for (size_t slot = 0; slot < runner->pass.buffers; slot++)
        if (!esf_guarded_intact(&runner->buffers[slot]))
            fail(c, "it wrote outside buffer %zu of the check", slot + 1);
    if (runner->timer)
        return;
    if (runner->pass.calls == 0)
        fail(c, "the check never called esf_case_running");
    if (runner->has_reference && runner->pass.results != runner->expected_results)
        fail(c, "it has %zu results, but the reference has %zu", runner->pass.results,
             runner->expected_results);
    runner->has_reference = true;
    runner->expected_results = runner->pass.results;
}

static void run_check(esf_case_runner *runner, esf_isa isa, size_t threads) {
    const esf_case_id *id = &runner->id;
    esf_case c = {.n = id->shape.n,
                  .k = id->shape.k,
                  .d = id->shape.d,
                  .values = id->values,
                  .variant = id->check->variant,
                  .context = {.isa = isa, .threads = threads},
                  .random = esf_random_stream(id->seed, "check", 0),
                  .runner = runner};
    id->check->run(&c);
    runner->pass.flops = c.flops;
    check_aftermath(&c);
}

bool esf_case_runner_pass(esf_case_runner *runner, esf_isa isa, size_t threads) {
    runner->pass = (esf_case_pass){0};
    switch (sigsetjmp(runner->escape, 0)) {
    case 0:
        catching_runner = threads == 1 ? runner : NULL;
        run_check(runner, isa, threads);
        break;
    case SIGSEGV:
    case SIGBUS:
        strcpy(runner->pass.message, "it touched memory outside its buffers");
        break;
    case SIGILL:
        strcpy(runner->pass.message, "it used an instruction that this CPU lacks");
        break;
    case SIGFPE:
        strcpy(runner->pass.message, "it divided an integer by zero");
        break;
    default:
        break;
    }
    catching_runner = NULL;
    return runner->pass.message[0] == '\0';
}

void esf_case_runner_load(esf_case_runner *runner, const esf_case_id *id) {
    esf_arena_free(&runner->arena);
    memset(runner->matrices, 0, sizeof runner->matrices);
    memset(runner->expected, 0, sizeof runner->expected);
    runner->has_reference = false;
    runner->id = *id;
    char text[ESF_CASE_ID_BYTES];
    esf_case_id_format(id, text);
    snprintf(last_words, sizeof last_words, "a fault on several threads, in the case %s\n", text);
}

void esf_case_runner_open(esf_case_runner *runner, esf_kernel_timer *timer) {
    *runner = (esf_case_runner){.timer = timer, .host_mode = esf_float_mode_enter()};
    const struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < ESF_COUNT_OF(fault_signals); i++)
        sigaction(fault_signals[i], &action, &host_actions[i]);
}

void esf_case_runner_close(esf_case_runner *runner) {
    for (size_t i = 0; i < ESF_COUNT_OF(fault_signals); i++)
        sigaction(fault_signals[i], &host_actions[i], NULL);
    for (size_t slot = 0; slot < ESF_MAX_CASE_ARRAYS; slot++)
        esf_guarded_free(&runner->buffers[slot]);
    esf_arena_free(&runner->arena);
    esf_float_mode_leave(runner->host_mode);
}
