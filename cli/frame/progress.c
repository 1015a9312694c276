#include "cli/frame/progress.h"

#include "cli/frame/shared_options.h"
#include "cli/frame/signals.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define FULL_BAR "########################"

static const double BAR_SECONDS = 0.2, FIRST_LINE_SECONDS = 5, LINE_SECONDS = 15;

enum {
    BAR_WIDTH = sizeof FULL_BAR - 1,
    TEXT_BYTES = 48,
    MINUTE = 60,
    HOUR = 3600
};

static struct {
    char phase[TEXT_BYTES];
    uint64_t first_done, done;
    double start, next_showing;
    bool on_terminal, bar_is_up;
} shown;

double cli_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void cli_clear_progress(void) {
    if (shown.bar_is_up)
        fputs(ERASE_LINE, stderr);
    shown.bar_is_up = false;
}

static void describe_time_left(double now, uint64_t total, char text[TEXT_BYTES]) {
    text[0] = '\0';
    if (shown.done == shown.first_done || shown.done >= total)
        return;
    const double left = (now - shown.start) * (double)(total - shown.done) /
                        (double)(shown.done - shown.first_done);
    if (left < 2 * MINUTE)
        snprintf(text, TEXT_BYTES, ", %.0f s left", left + 0.5);
    else if (left < 2 * HOUR)
        snprintf(text, TEXT_BYTES, ", %.0f min left", left / MINUTE);
    else
        snprintf(text, TEXT_BYTES, ", %.1f h left", left / HOUR);
}

static void show(double now, uint64_t total) {
    const char *before = shown.on_terminal ? ERASE_LINE : "";
    const char *after = shown.on_terminal ? "" : "\n";
    const double share = shown.done < total ? (double)shown.done / (double)total : 1;
    char left[TEXT_BYTES];
    describe_time_left(now, total, left);
    if (total == 0)
        fprintf(stderr, "%s%s: %" PRIu64 " so far%s", before, shown.phase, shown.done, after);
    else if (shown.on_terminal)
        fprintf(stderr, ERASE_LINE "%s [%-*.*s] %d%%%s", shown.phase, BAR_WIDTH,
                (int)(share * BAR_WIDTH), FULL_BAR, (int)(100 * share), left);
    else
        fprintf(stderr, "%s: %d%%%s\n", shown.phase, (int)(100 * share), left);
    shown.bar_is_up = shown.on_terminal;
    shown.next_showing = now + (shown.on_terminal ? BAR_SECONDS : LINE_SECONDS);
}

bool cli_show_progress(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user;
    const double now = cli_now();
    /* The wait for the next showing outlasts a phase, so that many short ones show too. */
    if (shown.next_showing == 0) {
        shown.on_terminal = isatty(STDERR_FILENO);
        shown.next_showing = now + (shown.on_terminal ? BAR_SECONDS : FIRST_LINE_SECONDS);
    }
    if (strncmp(phase, shown.phase, TEXT_BYTES - 1) != 0 || done < shown.done) {
        snprintf(shown.phase, TEXT_BYTES, "%s", phase);
        shown.first_done = done;
        shown.start = now;
    }
    shown.done = done;
    if (!cli_shared.quiet && now >= shown.next_showing)
        show(now, total);
    return !cli_stop_signal();
}
