#include "cli/signals.h"

#include "base/parallel.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TEMPORARIES = 24 };

/* timeout(1) signals the process and then its group, which is one request and not two. */
#define ECHO_SECONDS 0.05

#define BAD_ADDRESS "an index past an array, a bad pointer or endless recursion"

static const struct {
    int number;
    const char *name, *cause;
} crashes[] = {{SIGFPE, "SIGFPE", "an integer division by zero"},
               {SIGSEGV, "SIGSEGV", BAD_ADDRESS},
               {SIGBUS, "SIGBUS", BAD_ADDRESS},
               {SIGILL, "SIGILL", "undefined behaviour, such as a division by zero"},
               {SIGABRT, "SIGABRT", "a failed assert, a call of abort or damaged memory"}};

volatile sig_atomic_t cli_stop_signal;
static char running_model[PATH_MAX];
static atomic_flag crash_told = ATOMIC_FLAG_INIT;
static atomic_bool deferring;
static _Atomic double first_request_at;
static char temporaries[MOST_TEMPORARIES][PATH_MAX];
static atomic_int temporary_count;

static pop_output *_Atomic rescued[MOST_TEMPORARIES];
static atomic_int rescued_count;

static void remove_temporaries(void) {
    for (int i = 0; i < temporary_count; i++)
        unlink(temporaries[i]);
}

static void tell(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void tell_terminal(const char *text) {
    if (isatty(STDERR_FILENO))
        tell(text);
}

static void on_fatal_signal(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

/* Flushing is safe here, since a model's code never runs in the middle of writing a row. */
static void rescue_rows(void) {
    for (int i = 0; i < rescued_count; i++) {
        const pop_output *output = rescued[i];
        if (!output->file || fflush(output->file) != 0 || !output->destination ||
            (output->temporary && rename(output->temporary, output->destination) != 0))
            continue;
        tell("populace: the rows so far are in ");
        tell(output->name);
        tell("\n");
    }
}

/* A model may call exit. */
static void on_exit_by_model(void) {
    if (!rescued_count)
        return;
    rescue_rows();
    remove_temporaries();
}

/* Threads often crash together. The first speaks and ends the program, and the others wait. */
static void on_crash(int number) {
    while (atomic_flag_test_and_set(&crash_told))
        pause();
    size_t i = 0;
    while (crashes[i].number != number)
        i++;
    tell_terminal("\n");
    const char *const words[] = {"populace: the model crashed (",
                                 crashes[i].name,
                                 "); the likely cause is ",
                                 crashes[i].cause,
                                 ". To find it, run: populace check ",
                                 running_model,
                                 "\n"};
    for (size_t word = 0; word < sizeof words / sizeof *words; word++)
        tell(words[word]);
    rescue_rows();
    on_fatal_signal(number);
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
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigaction(number, &action, NULL);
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
    atexit(on_exit_by_model);
}

void cli_signals_defer(void) {
    deferring = true;
}

void cli_signals_remove_on_end(const char *path) {
    if (!path || temporary_count == MOST_TEMPORARIES)
        return;
    snprintf(temporaries[temporary_count], PATH_MAX, "%s", path);
    temporary_count++;
    handle_if_default(SIGQUIT, on_fatal_signal);
    handle_if_default(SIGXCPU, on_fatal_signal);
}

void cli_signals_keep_on_crash(pop_output *output) {
    if (!output) {
        rescued_count = 0;
    } else if (rescued_count < MOST_TEMPORARIES) {
        rescued[rescued_count] = output;
        rescued_count++;
    }
}

void cli_signals_explain_crashes(const char *model) {
    static char spare_stack[1 << 16]; /* for when the model has used up the thread's own */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    snprintf(running_model, sizeof running_model, "%s", model);
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        handle_if_default(crashes[i].number, on_crash);
}
