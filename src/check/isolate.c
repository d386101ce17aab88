#include "check/isolate.h"

#include "base/error.h"
#include "base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 5, REPORT_LINES = 8, COMPILER_PATIENCE = 20 };

bool pop_finding_set(pop_finding *finding, pop_verdict verdict, const char *format, ...) {
    if (finding->error.status)
        return false;
    va_list values;
    va_start(values, format);
    pop_error_vset(&finding->error, POP_OK, format, values);
    va_end(values);
    finding->verdict = verdict;
    return false;
}

bool pop_finding_give_up(pop_finding *finding, const pop_error *cause) {
    finding->verdict = POP_FAILED;
    finding->error = *cause;
    return false;
}

bool pop_finding_no_memory(pop_finding *finding) {
    finding->verdict = POP_FAILED;
    pop_error_no_memory(&finding->error);
    return false;
}

bool pop_finding_skip(pop_finding *finding, const pop_error *cause) {
    return cause->status == POP_ENOMEM
               ? pop_finding_give_up(finding, cause)
               : pop_finding_set(finding, POP_SKIPPED, "%s", cause->message);
}

void pop_finding_doing(pop_finding *finding, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(finding->doing, sizeof finding->doing, format, values);
    va_end(values);
    finding->compiling = false;
    finding->beats++;
}

void *pop_shared_make(size_t count, size_t size) {
    void *memory = count > SIZE_MAX / size ? MAP_FAILED
                                           : mmap(NULL, count * size, PROT_READ | PROT_WRITE,
                                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void pop_shared_free(void *memory, size_t count, size_t size) {
    if (memory)
        munmap(memory, count * size);
}

static void leave_at_once(void) {
    _exit(EXIT_FAILURE);
}

/* The caller's signal handlers, exit handlers and unwritten output must not act a second time. */
static void become_child(pid_t parent, int errors) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (getppid() != parent || atexit(leave_at_once) || dup2(errors, STDERR_FILENO) < 0 ||
        dup2(nowhere, STDIN_FILENO) < 0 || dup2(nowhere, STDOUT_FILENO) < 0)
        leave_at_once();
}

pop_status pop_child_start(pop_child *child, pop_child_work *work, const void *context,
                           pop_finding *finding, double patience, pop_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return pop_error_set(error, POP_EIO, "cannot start a check: %s", strerror(errno));
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        become_child(parent, ends[1]);
        work(context, finding);
        finding->finished = true;
        _exit(EXIT_SUCCESS);
    }
    int cause = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return pop_error_set(error, POP_EIO, "cannot start a check: %s", strerror(cause));
    }
    setpgid(pid, pid);
    *child = (pop_child){.pid = pid,
                         .errors = ends[0],
                         .finding = finding,
                         .patience = patience,
                         .beat_at = pop_seconds()};
    return POP_OK;
}

/* False if there was nothing to read. */
static bool read_errors(pop_child *child, int milliseconds) {
    enum { HALF = sizeof child->printed / 2 };
    if (poll(&(struct pollfd){child->errors, POLLIN, 0}, 1, milliseconds) <= 0)
        return false;
    if (child->printed_size > HALF + HALF / 2) {
        memmove(child->printed, child->printed + child->printed_size - HALF, HALF);
        child->printed_size = HALF;
    }
    ssize_t got = read(child->errors, child->printed + child->printed_size,
                       sizeof child->printed - 1 - child->printed_size);
    if (got <= 0)
        poll(NULL, 0, 1);
    child->printed_size += got > 0 ? (size_t)got : 0;
    child->printed[child->printed_size] = '\0';
    return got > 0;
}

static const char *line_start(const char *text, const char *within) {
    while (within > text && within[-1] != '\n')
        within--;
    return within;
}

/* The start of a sanitizer's report or, without one, the last line printed. */
static void append_printed(pop_child *child) {
    const char *text = child->printed, *from = strstr(text, "ERROR: ");
    if (!from && (from = strstr(text, "runtime error: ")))
        from = line_start(text, from);
    if (!from)
        from = line_start(text, text + child->printed_size - (child->printed_size > 0));
    for (int line = 0; line < REPORT_LINES && *from && *from != '\n'; line++) {
        int length = (int)strcspn(from, "\n");
        pop_error_append(&child->finding->error, "\n%.*s", length, from);
        from += length + (from[length] != '\0');
    }
}

static void explain_end(pop_child *child, int status) {
    pop_finding *finding = child->finding;
    pop_verdict verdict = finding->crash_skips ? POP_SKIPPED : POP_FAILED;
    finding->doing[sizeof finding->doing - 1] = '\0';
    if (WIFSIGNALED(status))
        pop_finding_set(finding, verdict, "it crashed %s: %s", finding->doing,
                        strsignal(WTERMSIG(status)));
    else if (strstr(child->printed, "Sanitizer") || strstr(child->printed, "runtime error: "))
        pop_finding_set(finding, verdict, "a sanitizer stopped it %s", finding->doing);
    else
        pop_finding_set(finding, verdict, "it ended the process %s", finding->doing);
    append_printed(child);
}

bool pop_child_poll(pop_child *child) {
    read_errors(child, POLL_MILLISECONDS);
    int status = 0;
    if (waitpid(child->pid, &status, WNOHANG) != 0) {
        while (read_errors(child, 0)) {
        }
        if (!child->finding->finished)
            explain_end(child, status);
        close(child->errors);
        child->pid = 0;
        return true;
    }
    if (child->beats != child->finding->beats) {
        child->beats = child->finding->beats;
        child->beat_at = pop_seconds();
    }
    double patience = child->patience * (child->finding->compiling ? COMPILER_PATIENCE : 1);
    if (pop_seconds() - child->beat_at < patience)
        return false;
    pop_child_end(child);
    pop_finding_set(child->finding, POP_FAILED,
                    "it made no progress for %g s %s; look for a loop that never ends, or allow "
                    "a longer timeout",
                    patience, child->finding->doing);
    return true;
}

void pop_child_end(pop_child *child) {
    if (!child->pid)
        return;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR) {
    }
    close(child->errors);
    child->pid = 0;
}
