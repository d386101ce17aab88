/* The list of checks, and the loop that runs several at a time and reports them in order. */
#include "base/error.h"
#include "check/checks.h"
#include "engine/model.h"
#include "io/files/text_file.h"
#include "io/load/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFINITION, RUN, ACTIONS, EDITS, STATISTICS, SCENARIO, REPEAT, RESET, COPY };
#define AFTER(check) (1u << (check))

/* A check comes after those that it needs. It is skipped if one of them fails, since it would only
 * fail for the same cause under a misleading name. */
static const struct {
    const char *id;
    pop_check_function *run;
    uint32_t needs;
    bool needs_source;
} checks[] = {[DEFINITION] = {"definition", pop_check_definition, 0, false},
              [RUN] = {"run", pop_check_run, AFTER(DEFINITION), false},
              [ACTIONS] = {"actions", pop_check_actions, AFTER(RUN), false},
              [EDITS] = {"edits", pop_check_edits, AFTER(ACTIONS), false},
              [STATISTICS] = {"statistics", pop_check_statistics, AFTER(RUN), false},
              [SCENARIO] = {"scenario", pop_check_scenario, AFTER(ACTIONS), false},
              [REPEAT] = {"repeat", pop_check_repeat, AFTER(SCENARIO), false},
              [RESET] = {"reset", pop_check_reset, AFTER(REPEAT), false},
              [COPY] = {"copy", pop_check_copy, AFTER(REPEAT), false},
              {"resume", pop_check_resume, AFTER(COPY), false},
              {"threads", pop_check_threads, AFTER(REPEAT), false},
              {"sampling", pop_check_sampling, AFTER(REPEAT) | AFTER(STATISTICS), false},
              {"views", pop_check_views, AFTER(REPEAT), false},
              {"skipping", pop_check_skipping, AFTER(REPEAT), false},
              {"seeds", pop_check_seeds, AFTER(REPEAT), false},
              {"isas", pop_check_isas, AFTER(REPEAT), false},
              {"compilers", pop_check_compilers, AFTER(REPEAT), true},
              {"device", pop_check_device, AFTER(REPEAT), true},
              {"sanitizers", pop_check_sanitizers, AFTER(DEFINITION), true},
              {"libm", pop_check_libm, AFTER(DEFINITION), true},
              {"vectors", pop_check_vectors, AFTER(DEFINITION), true}};

enum { COUNT = sizeof checks / sizeof *checks, MOST_AT_ONCE = 4, MOST_STEPS = 100000000 };

typedef struct {
    pop_trial trial;
    pop_model *opened;
    pop_finding *findings;
    pop_child children[COUNT];
    const char *blamed[COUNT]; /**< the failed check that stops those that need this one */
    uint32_t chosen, wanted, started, ended, reported, at_once, failures;
    size_t starting;
} session;

pop_check_options pop_check_options_default(void) {
    /* Enough ticks for a byte that counts them to wrap. */
    return (pop_check_options){
        .run = pop_options_default(), .steps = 300, .seconds_per_run = 0.4, .timeout_seconds = 30};
}

const char *pop_check_id(size_t index) {
    return index < COUNT ? checks[index].id : NULL;
}

const char *pop_verdict_name(pop_verdict verdict) {
    static const char *const names[] = {"passed", "failed", "skipped", "note"};
    return (unsigned)verdict <= POP_NOTED ? names[verdict] : "unknown";
}

static pop_status choose(session *job, const char *only, pop_error *error) {
    const char *ids[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        ids[i] = checks[i].id;
    job->chosen = only ? 0 : AFTER(COUNT) - 1;
    for (const char *at = only; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        char id[64];
        snprintf(id, sizeof id, "%.*s", (int)strcspn(at, ","), at);
        size_t i = 0;
        while (i < COUNT && strcmp(id, ids[i]) != 0)
            i++;
        if (i == COUNT) {
            pop_error_set(error, POP_EINPUT, "there is no check \"%s\"", id);
            pop_error_suggest(error, id, ids, COUNT);
            return POP_EINPUT;
        }
        job->chosen |= AFTER(i);
    }
    job->wanted = job->chosen;
    for (size_t i = COUNT; i--;)
        job->wanted |= job->wanted & AFTER(i) ? checks[i].needs : 0;
    return POP_OK;
}

static void run_check(const void *context, pop_finding *finding) {
    const session *job = context;
    checks[job->starting].run(&job->trial, finding);
}

static pop_status start(session *job, size_t index, pop_error *error) {
    pop_finding *finding = &job->findings[index];
    job->started |= AFTER(index);
    for (size_t i = 0; i < index && !job->blamed[index]; i++)
        job->blamed[index] = checks[index].needs & AFTER(i) ? job->blamed[i] : NULL;
    if (job->blamed[index]) {
        pop_finding_set(finding, POP_SKIPPED, "\"%s\" must pass first", job->blamed[index]);
    } else if (checks[index].needs_source && !job->trial.model->source) {
        pop_finding_set(finding, POP_SKIPPED,
                        job->trial.model->def.cpu_only
                            ? "it is only for models in C"
                            : "a bare descriptor has no source to compile");
    } else {
        job->starting = index;
        return pop_child_start(&job->children[index], run_check, job, finding,
                               job->trial.options.timeout_seconds, error);
    }
    job->ended |= AFTER(index);
    return POP_OK;
}

/* The scenario is run some thirty times, and often much more slowly than a plain run. */
static void shorten(pop_check_options *options, double run_seconds) {
    enum { FEWEST_STEPS = 16 };
    if (options->seconds_per_run <= 0 || run_seconds <= options->seconds_per_run ||
        options->steps <= FEWEST_STEPS)
        return;
    uint64_t steps = (uint64_t)((double)options->steps * options->seconds_per_run / run_seconds);
    options->steps = steps > FEWEST_STEPS ? steps : FEWEST_STEPS;
}

/* The model is opened here only once a child has shown that loading it is safe. */
static pop_status finish(session *job, size_t index, pop_error *error) {
    const pop_finding *finding = &job->findings[index];
    job->ended |= AFTER(index);
    if (finding->error.status)
        return pop_error_set(error, finding->error.status, "%s", finding->error.message);
    job->blamed[index] = finding->verdict == POP_FAILED ? checks[index].id : NULL;
    if (index == RUN && !job->blamed[index])
        shorten(&job->trial.options, finding->run_seconds);
    if (index != DEFINITION || job->blamed[index] || job->trial.model)
        return POP_OK;
    pop_status status =
        pop_model_open(job->trial.name, &job->trial.options.model, &job->opened, error);
    job->trial.model = job->opened;
    return status;
}

/* A check that was run only for the sake of another is reported only if it fails. Nothing is
 * reported until the first run has shown that the settings are good. */
static void report_ended(session *job) {
    const pop_check_options *options = &job->trial.options;
    if (job->wanted & ~job->ended & AFTER(RUN))
        return;
    for (size_t i = 0; i < COUNT && !(job->wanted & ~job->ended & AFTER(i)); i++) {
        if (!(job->ended & ~job->reported & AFTER(i)))
            continue;
        const pop_finding *finding = &job->findings[i];
        job->reported |= AFTER(i);
        job->failures += finding->verdict == POP_FAILED;
        if (options->report && (job->chosen & AFTER(i) || finding->verdict == POP_FAILED))
            options->report(options->context, &(pop_check_result){checks[i].id, finding->verdict,
                                                                  finding->error.message});
    }
}

static pop_status advance(session *job, pop_error *error) {
    const volatile sig_atomic_t *stop = job->trial.options.stop;
    pop_status status = POP_OK;
    for (size_t i = 0; i < COUNT && !status; i++) {
        bool has_room = (uint32_t)__builtin_popcount(job->started & ~job->ended) < job->at_once;
        bool awaits_run = i > RUN && job->wanted & ~job->ended & AFTER(RUN);
        if (has_room && !awaits_run && job->wanted & ~job->started & AFTER(i) &&
            !(checks[i].needs & ~job->ended))
            status = start(job, i, error);
    }
    for (size_t i = 0; i < COUNT && !status; i++)
        if (job->children[i].pid && pop_child_poll(&job->children[i]))
            status = finish(job, i, error);
    if (!status && stop && *stop)
        return pop_error_set(error, POP_ESTOPPED, "stopped");
    if (!status)
        report_ended(job);
    return status;
}

static pop_status run_checks(session *job, pop_error *error) {
    pop_check_options *options = &job->trial.options;
    uint32_t cores = pop_cores_available();
    job->at_once = cores < MOST_AT_ONCE ? cores : MOST_AT_ONCE;
    options->run.threads = 1;
    if (options->steps < 1 || options->steps > MOST_STEPS || !(options->timeout_seconds > 0))
        return pop_error_set(error, POP_EINPUT,
                             "a check needs from 1 to %d steps, and a timeout above 0", MOST_STEPS);
    pop_status status = choose(job, options->only, error);
    job->findings = pop_shared_make(COUNT, sizeof *job->findings);
    const size_t hash_count = options->steps + 1;
    job->trial.hashes = pop_shared_make(hash_count, sizeof(uint64_t));
    if (!status && (!job->findings || !job->trial.hashes))
        status = pop_error_no_memory(error);
    while (!status && job->ended != job->wanted)
        status = advance(job, error);
    for (size_t i = 0; i < COUNT; i++)
        pop_child_end(&job->children[i]);
    pop_shared_free(job->findings, COUNT, sizeof *job->findings);
    pop_shared_free(job->trial.hashes, hash_count, sizeof(uint64_t));
    pop_model_close(job->opened);
    return status;
}

static pop_status check(const char *name, const pop_model *model, const pop_check_options *options,
                        uint32_t *failures, pop_error *error) {
    session *job = calloc(1, sizeof *job);
    if (!job)
        return pop_error_no_memory(error);
    job->trial = (pop_trial){name, model, options ? *options : pop_check_options_default(), NULL};
    pop_status status = run_checks(job, error);
    *failures = job->failures;
    free(job);
    return status;
}

pop_status pop_check_model(const pop_model *model, const pop_check_options *options,
                           uint32_t *failures, pop_error *error) {
    *failures = 0;
    return check(NULL, model, options, failures, error);
}

pop_status pop_check(const char *name, const pop_check_options *options, uint32_t *failures,
                     pop_error *error) {
    *failures = 0;
    char *text = NULL;
    size_t size;
    pop_model *shipped = NULL;
    pop_isa isa = options ? options->model.isa : POP_ISA_BEST;
    pop_status status = pop_isa_choose(&isa, error);
    if (!status)
        status = pop_names_model_file(name)
                     ? pop_text_file_read(name, &text, &size, error)
                     : pop_model_open(name, &(pop_model_options){isa, NULL}, &shipped, error);
    free(text);
    if (!status)
        status = check(shipped ? NULL : name, shipped, options, failures, error);
    pop_model_close(shipped);
    return status;
}
