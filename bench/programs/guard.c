/* esfera-guard: the work behind bench/compare.sh and bench/gate.sh. */
#include "bench/guard/compare.h"
#include "bench/guard/figures.h"
#include "bench/guard/gate.h"
#include "core/base/error.h"
#include "core/base/number_parse.h"

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    USUAL_ROUNDS = 24
};

static char *folder, *filter, *rounds;
static int accept;

static const struct poptOption OPTIONS[] = {
    {"output", 'o', POPT_ARG_STRING, &folder, 0, "where results.json and the report go", "DIR"},
    {"filter", 0, POPT_ARG_STRING, &filter, 0, "compare: which benchmarks", "REGEX"},
    {"rounds", 0, POPT_ARG_STRING, &rounds, 0, "compare: most pairs of runs (default 24)", "N"},
    {"accept", 0, POPT_ARG_NONE, &accept, 0, "gate: make this build the baseline", NULL},
    POPT_AUTOHELP POPT_TABLEEND};

static esf_status run_compare(const char *before, const char *after, bool *passed) {
    double most_rounds = USUAL_ROUNDS;
    if (rounds && (!esf_parse_number(rounds, &most_rounds) || most_rounds < 1 ||
                   most_rounds > BENCH_MOST_PAIRS || most_rounds != floor(most_rounds)))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--rounds takes a whole number from 1 to %d",
                        BENCH_MOST_PAIRS);
    const bench_comparison comparison = {{before, after}, filter, (size_t)most_rounds, folder};
    bench_verdict verdict = BENCH_INCONCLUSIVE;
    ESF_TRY(bench_compare(&comparison, &verdict));
    *passed = verdict != BENCH_SLOWER;
    return ESF_OK;
}

static esf_status run_gate(const char *baseline, bool *passed) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return ESF_FAIL(ESF_ERROR_IO, "cannot find this program's own file");
    const esf_status status = bench_gate(self, baseline, accept, folder, passed);
    free(self);
    return status;
}

static esf_status run(poptContext parser, bool *passed) {
    const int error = poptGetNextOpt(parser);
    if (error != -1)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s: %s", poptBadOption(parser, 0),
                        poptStrerror(error));
    const char **words = poptGetArgs(parser);
    size_t count = 0;
    while (words && words[count])
        count++;
    if (count == 1 && strcmp(words[0], "counted-work") == 0)
        return bench_run_counted_work();
    if (folder && count == 3 && strcmp(words[0], "compare") == 0)
        return run_compare(words[1], words[2], passed);
    if (folder && count == 2 && strcmp(words[0], "gate") == 0)
        return run_gate(words[1], passed);
    return ESF_FAIL(ESF_ERROR_ARGUMENT,
                    "expected `compare BEFORE AFTER -o DIR` or `gate BASELINE -o DIR`; see --help");
}

int main(int argc, const char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    poptContext parser = poptGetContext(NULL, argc, argv, OPTIONS, 0);
    poptSetOtherOptionHelp(parser, "{compare BEFORE AFTER | gate BASELINE} -o DIR [OPTION...]");
    bool passed = true;
    const esf_status status = run(parser, &passed);
    poptFreeContext(parser);
    if (status != ESF_OK)
        fprintf(stderr, "esfera-guard: %s\n", esf_last_error());
    if (status == ESF_ERROR_ARGUMENT)
        return EXIT_USAGE;
    return status == ESF_OK && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
