#include "cli/signals.h"

#include "base/parallel.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TEMPORARIES = 8 };

/* timeout(1) signals the process and then its group, which is one request and not two. */
#define ECHO_SECONDS 0.05

volatile sig_atomic_t cli_stop_signal;
static atomic_bool deferring;
static _Atomic double first_request_at;
static char temporaries[MOST_TEMPORARIES][PATH_MAX];
static atomic_int temporary_count;

static void remove_temporaries(void) {
    for (int i = 0; i < temporary_count; i++)
        unlink(temporaries[i]);
}

static void tell_terminal(const char *text) {
    if (isatty(STDERR_FILENO))
        (void)!write(STDERR_FILENO, text, strlen(text));
}

static void on_fatal_signal(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_stop_request(int number) {
    int interrupted_errno = errno;
    double now = pop_seconds(), first = 0;
    if (deferring && atomic_compare_exchange_strong(&first_request_at, &first, now)) {
        cli_stop_signal = number;
        tell_terminal("\nStopping; press Ctrl-C again to end at once.\n");
    } else if (!deferring || now - first > ECHO_SECONDS) {
        remove_temporaries();
        tell_terminal("\n");
        _exit(128 + number);
    }
    errno = interrupted_errno;
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

/* Leaves alone what nohup ignores and what a sanitizer reports. */
static void handle_if_default(int number, void (*handler)(int)) {
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        handle(number, handler);
}

void cli_signals_install(void) {
    handle(SIGINT, on_stop_request);
    handle(SIGTERM, on_stop_request);
    handle_if_default(SIGHUP, on_stop_request);
    handle(SIGPIPE, on_fatal_signal);
    handle(SIGXFSZ, SIG_IGN);
}

void cli_signals_defer(void) {
    deferring = true;
}

void cli_signals_remove_on_end(const char *path) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT, SIGXCPU};
    if (!path || temporary_count == MOST_TEMPORARIES)
        return;
    snprintf(temporaries[temporary_count], PATH_MAX, "%s", path);
    temporary_count++;
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        handle_if_default(crashes[i], on_fatal_signal);
}
