#include "cli/frame/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    GRACE_SECONDS = 3
};

static atomic_int stop_signal;

/* Without SA_RESTART, so that a read that waits on a pipe or a keyboard is woken. */
static void handle(int number, void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler};
    sigaction(number, &action, NULL);
}

static void note_stop(int number) {
    if (atomic_exchange(&stop_signal, number) == 0)
        alarm(1);
}

/* Each second also wakes a read that began just after the signal to stop. */
static void count_down(int number) {
    static atomic_int seconds;
    (void)number;
    if (++seconds < GRACE_SECONDS) {
        alarm(1);
        return;
    }
    static const char message[] = "\nesfera: interrupted; no results were written\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    cli_obey_stop_signal();
}

/* The system's answer to reading a mapped page that the file no longer has. */
static void report_lost_page(int number, siginfo_t *cause, void *unused) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    static const char message[] = "\nesfera: an input file was cut short, or became unreadable, "
                                  "during the run; no results were written\n";
    (void)unused;
    if (cause->si_code != BUS_ADRERR) {
        handle(number, SIG_DFL);
        raise(number);
        return;
    }
    while (atomic_flag_test_and_set(&reported)) /* by another thread, which ends the process */
        pause();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

void cli_survive_failed_writes(void) {
    const struct sigaction action = {.sa_sigaction = report_lost_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

void cli_catch_stop_signals(void) {
    handle(SIGALRM, count_down);
    handle(SIGINT, note_stop);
    handle(SIGTERM, note_stop);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as under nohup */
        handle(SIGHUP, note_stop);
}

int cli_stop_signal(void) {
    return stop_signal;
}

void cli_ignore_stop_signals(void) {
    handle(SIGINT, SIG_IGN);
    handle(SIGTERM, SIG_IGN);
    handle(SIGHUP, SIG_IGN);
    alarm(0);
}

void cli_obey_stop_signal(void) {
    handle(stop_signal, SIG_DFL);
    raise(stop_signal);
}
