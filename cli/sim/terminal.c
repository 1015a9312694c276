#include "cli/sim/terminal.h"

#include "cli/frame/progress.h"
#include "cli/frame/signals.h"
#include "cli/sim/views.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAME_NANOSECONDS = 40000000,
    ESCAPE_MILLISECONDS = 25 /* how long Esc waits to see whether it starts an arrow key */
};

esf_status sim_require_terminal(void) {
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_UNSUPPORTED,
                    "the simulator needs a terminal; without one, --record FILE.gif films a run");
}

static int key_of(int code) {
    switch (code) {
    case '\r':
    case KEY_ENTER:
        return SIM_KEY_RETURN;
    case '\b':
    case KEY_BACKSPACE:
        return SIM_KEY_BACKSPACE;
    case KEY_UP:
        return SIM_KEY_UP;
    case KEY_DOWN:
        return SIM_KEY_DOWN;
    case KEY_LEFT:
        return SIM_KEY_LEFT;
    case KEY_RIGHT:
        return SIM_KEY_RIGHT;
    default:
        return code <= UCHAR_MAX ? code : SIM_KEY_OTHER;
    }
}

static void take_keys(sim_state *sim) {
    for (int code; sim->screen != SIM_ENDED && (code = getch()) != ERR;) {
        if (code == '\f')
            clearok(curscr, TRUE);
        else if (code != KEY_RESIZE)
            sim_press(sim, key_of(code));
    }
}

/* The signals that matter are held back except here, so none can slip in just before the wait and
 * go unnoticed. A stopped simulator thus needs no timer, and uses no CPU. */
static esf_status wait_for_news(bool running, const sigset_t *signals) {
    struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    const struct timespec frame = {.tv_nsec = FRAME_NANOSECONDS};
    if (ppoll(&keyboard, 1, running ? &frame : NULL, signals) < 0 && errno != EINTR)
        return ESF_FAIL(ESF_ERROR_IO, "cannot read the terminal: %s", strerror(errno));
    if (keyboard.revents & (POLLHUP | POLLERR | POLLNVAL))
        return ESF_FAIL(ESF_ERROR_IO, "the terminal has gone");
    return ESF_OK;
}

static esf_status converse(sim_state *sim, const sim_look *look, const sigset_t *signals) {
    static sim_canvas canvas;
    for (take_keys(sim); sim->screen != SIM_ENDED; take_keys(sim)) {
        const double before = cli_now();
        sim_draw(sim, look, &canvas);
        ESF_TRY(wait_for_news(sim_is_running(sim), signals));
        if (cli_stop_signal())
            return ESF_FAIL(ESF_ERROR_CANCELLED, "interrupted");
        sim_pass_time(sim, cli_now() - before);
    }
    return ESF_OK;
}

static esf_status converse_in_curses(sim_state *sim, bool plain, const sigset_t *signals) {
    const char *no_colour = getenv("NO_COLOR");
    const sim_look look = {.colour = !plain && has_colors() && !(no_colour && *no_colour),
                           .unicode = !plain && strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
    sim_prepare_colours(&look);
    cbreak();
    noecho();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_MILLISECONDS);
    curs_set(0);
    return converse(sim, &look, signals);
}

static esf_status open_screen(sim_state *sim, bool plain, const sigset_t *signals) {
    SCREEN *screen = newterm(NULL, stdout, stdin);
    const char *type = getenv("TERM");
    esf_status status;
    if (screen && tigetstr("cup"))
        status = converse_in_curses(sim, plain, signals);
    else
        status = ESF_FAIL(ESF_ERROR_UNSUPPORTED,
                          "the simulator cannot draw on a terminal of type '%s' (TERM)",
                          type ? type : "");
    if (screen) {
        endwin();
        delscreen(screen);
    }
    return status;
}

esf_status sim_interact(sim_state *sim, bool plain) {
    /* Only the character set: numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    cli_catch_stop_signals();
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    sigaddset(&held, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &held, &usual);
    const esf_status status = open_screen(sim, plain, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return status;
}
