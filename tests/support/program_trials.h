/* Runs a command again and again in a child, and refuses another allocation each time. Allocations
 * are counted over all of the command's processes, so checks and workers are refused theirs too. */
#ifndef POP_TESTS_PROGRAM_TRIALS_H
#define POP_TESTS_PROGRAM_TRIALS_H

#include "base/cache.h"
#include "cli/program.h"
#include "io/files/file_hash.h"
#include "support/failing_allocator.h"
#include "support/testing.h"

#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/wait.h>

/** A command writes its files here. The folder is emptied before each trial. */
#define OUT "out/"
#define LEDGER_VARIABLE "POPULACE_TEST_LEDGER"

typedef struct {
    const char *command; /**< words between single spaces */
    /** These may be NULL, or 0. */
    int (*main)(int argc, char **argv); /**< in place of the program's */
    void (*before)(void);
    const char *mending; /**< after a failure, this command must give the right files */
    bool prints_times;   /**< so the digits that it prints are not compared */
    int status;
} program_job;

enum { MOST_ALLOCATIONS = 1 << 20, PATH_SLOTS = 1 << 16, MOST_CALLERS = 32 };

/* How many callers tell two allocations apart. A sanitized program is several times slower to fork.
 */
#ifdef __SANITIZE_ADDRESS__
enum { PATH_DEPTH = 1 };
#else
enum { PATH_DEPTH = 3 };
#endif

/** A file that every process maps. */
static struct {
    atomic_long asked;
    long first, last; /**< those that are refused, from 1 */
    bool surveying;
    uint64_t paths[PATH_SLOTS];    /**< a set, of the calls that have led to an allocation */
    bool is_new[MOST_ALLOCATIONS]; /**< whether the survey's nth was the first by its path */
} * ledger;

static bool thorough;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names for the ends of our own code.
extern const char __executable_start[], etext[];

/* The nearest callers in this program, above the frame at `replacement`, which is malloc's. */
UNCHECKED static uint64_t hash_path(const void *replacement) {
    void *callers[MOST_CALLERS];
    int depth = backtrace(callers, MOST_CALLERS), first = 0;
    while (first < depth && callers[first] != replacement)
        first++;
    uint64_t hash = 1;
    for (int i = first + 1, own = 0; i < depth && own < PATH_DEPTH; i++) {
        const char *at = callers[i];
        if (at >= __executable_start && at < etext) {
            hash = (hash ^ (uint64_t)(at - __executable_start)) * 0x9E3779B97F4A7C15u | 1;
            own++;
        }
    }
    return hash;
}

UNCHECKED __attribute__((noinline)) static bool refuses_by_ledger(void) {
    long nth = ++ledger->asked;
    if (ledger->surveying && nth < MOST_ALLOCATIONS) {
        uint64_t path = hash_path(__builtin_return_address(0)), slot = path >> 48;
        while (ledger->paths[slot] && ledger->paths[slot] != path)
            slot = (slot + 1) % PATH_SLOTS;
        ledger->is_new[nth] = !ledger->paths[slot];
        ledger->paths[slot] = path;
    }
    if (nth == ledger->first) {
        void *callers[MOST_CALLERS];
        int trace = open("trace", O_WRONLY | O_CREAT | O_TRUNC, 0666);
        backtrace_symbols_fd(callers, backtrace(callers, MOST_CALLERS), trace);
        close(trace);
    }
    return nth >= ledger->first && nth <= ledger->last;
}

static void map_ledger(const char *path) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (ftruncate(file, sizeof *ledger) != 0 ||
        (ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED)
        abort();
    close(file);
    backtrace((void *[1]){0}, 1); /* its first call allocates */
}

static int program_main(int argc, char **argv) {
    return cli_main(argc, argv, NULL);
}

/** For main to call first. It does not return in a worker, which is this same program. */
static void serve_if_worker(int argc, char **argv) {
    const char *path = getenv(LEDGER_VARIABLE);
    if (!path)
        return;
    map_ledger(path);
    allocator.refuses = refuses_by_ledger;
    exit(program_main(argc, argv));
}

/** Call it in the folder for the trials. */
static void start_program_trials(void) {
    map_ledger("ledger");
    setenv(LEDGER_VARIABLE, "ledger", 1);
}

static _Noreturn void become_program(const program_job *job) {
    char *words[64] = {"populace"}, *rest = strdup(job->command);
    int count = 1;
    while (rest)
        words[count++] = strsep(&rest, " ");
    dup2(open("stdout", O_WRONLY | O_CREAT | O_TRUNC, 0666), STDOUT_FILENO);
    dup2(open("stderr", O_WRONLY | O_CREAT | O_TRUNC, 0666), STDERR_FILENO);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    alarm(120);
    allocator.refuses = refuses_by_ledger;
    exit((job->main ? job->main : program_main)(count, words));
}

/** Gives the exit status, or 128 and the signal. */
static int run_program(const program_job *job, long first, long last) {
    ledger->asked = 0;
    ledger->first = first;
    ledger->last = last;
    fflush(NULL);
    pid_t child = fork();
    if (!child)
        become_program(job);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void expect_command(const char *command) {
    assert_int_equal(run_program(&(program_job){.command = command}, 0, 0), 0);
}

static const char *text_in(const char *path) {
    static char text[1 << 16];
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, text, sizeof text - 1);
    text[size > 0 ? size : 0] = '\0';
    close(file);
    return text;
}

typedef struct {
    int status;
    uint64_t printed, files;
} program_outcome;

/* The store holds timings, and the tables hold all else that is in it. */
static uint64_t hash_files(void) {
    uint64_t hash = 0;
    glob_t found = {0};
    glob(OUT "{*,*/*}", GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!strstr(found.gl_pathv[i], "study.sqlite"))
            pop_file_hash(found.gl_pathv[i], &hash);
    globfree(&found);
    return hash;
}

static program_outcome try_program(const program_job *job, long first, long last) {
    pop_scratch_remove(OUT);
    mkdir(OUT, 0777);
    if (job->before)
        job->before();
    program_outcome outcome = {run_program(job, first, last), .files = hash_files()};
    for (const char *at = text_in("stdout"); *at; at++)
        if (!job->prints_times || !strchr("0123456789.e-", *at))
            outcome.printed = (outcome.printed ^ (unsigned char)*at) * 0x100000001b3;
    return outcome;
}

static bool has_temporary_file(void) {
    glob_t found = {0};
    bool any = glob(OUT "{,*/}.populace-*", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return any;
}

static const char *program_fault(const program_job *job, program_outcome got,
                                 program_outcome right) {
    if (got.status > 3 || strstr(text_in("stderr"), "crashed"))
        return "a crash";
    if (has_temporary_file())
        return "a stray file";
    /* A check may note that it had to do less. */
    if (got.status == right.status && !strstr(text_in("stdout"), "did not fit in memory"))
        return got.printed == right.printed && got.files == right.files ? NULL : "a wrong result";
    if (got.status != right.status && !strstr(text_in("stderr"), "memory"))
        return "another message";
    if (job->mending &&
        (run_program(&(program_job){.command = job->mending}, 0, 0) || hash_files() != right.files))
        return "a lasting fault";
    return NULL;
}

/** Refuses each allocation alone, and then with all later ones. Unless `thorough`, it passes over
 * those reached by the same calls as an earlier one of any job, and the second form mostly. */
static void expect_clean_ends(program_job job) {
    try_program(&job, 0, 0); /* which fills the cache */
    ledger->surveying = true;
    program_outcome right = try_program(&job, 0, 0);
    ledger->surveying = false;
    if (right.status != job.status)
        fail_msg("%s: %s", job.command, text_in("stderr"));
    long count = ledger->asked, trials = 0, errors = 0, faults = 0;
    assert_in_range(count, 1, MOST_ALLOCATIONS - 1);
    for (long nth = 1; nth <= count; nth++) {
        int forms = thorough || nth == 1 ? 2 : !ledger->is_new[nth] ? 0 : nth % 8 ? 1 : 2;
        for (int all_later = 0; all_later < forms; all_later++) {
            program_outcome got = try_program(&job, nth, all_later ? LONG_MAX : nth);
            const char *fault = program_fault(&job, got, right);
            trials++;
            errors += got.status != right.status;
            if (!fault)
                continue;
            print_error("%s: refusing allocation %ld%s gives %s, with status %d: %.300s\n",
                        job.command, nth, all_later ? " and on" : "", fault, got.status,
                        text_in("stderr"));
            print_error("%.900s\n", text_in("trace"));
            faults++;
            break;
        }
    }
    if (thorough)
        print_message("%ld allocations, %ld trials: %.60s\n", count, trials, job.command);
    assert_int_equal(faults, 0);
    assert_true(errors > 0);
}

#endif
