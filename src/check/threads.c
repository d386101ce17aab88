/* One thread against seven. Threads share out whole blocks of rows, so a small population is first
 * made large enough for each to get some. */
#include "check/checks.h"

#include "base/text.h"
#include "engine/model.h"

#include <math.h>
#include <string.h>

enum { THREADS = 7, ENOUGH_ROWS = THREADS * POP_BLOCK_ROWS + 100, LARGER_STEPS = 24 };
#define LARGER_PATIENCE 1.0

static bool is_set(const pop_options *options, const char *id) {
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].id, id) == 0)
            return true;
    return false;
}

/* Sizes that the caller chose stay. `sizes` holds the text of the new settings. */
static bool enlarge(pop_trial *trial, pop_number_text sizes[POP_MAX_PARAMS], pop_finding *finding) {
    const pop_model_def *def = pop_model_describe(trial->model);
    bool enlarged = false;
    for (uint32_t i = 0; i < def->param_count && !trial->options.run.network; i++) {
        const pop_param_def *param = &def->params[i];
        if (!param->sizes || param->initial >= ENOUGH_ROWS ||
            is_set(&trial->options.run, param->id))
            continue;
        sizes[i] = pop_number_format(fmin(ENOUGH_ROWS, param->max), false);
        enlarged |= pop_trial_options_with(trial, (pop_setting){param->id, sizes[i].text},
                                           &trial->options.run, finding);
    }
    return enlarged;
}

static void record(const void *trial, pop_finding *finding) {
    pop_check_scenario(trial, finding);
}

/* In a process of its own, since the model may be too slow at that size, or not allow it. */
static bool record_larger(pop_trial *larger, pop_finding *finding, pop_error *why_not) {
    pop_finding *outcome = pop_shared_make(1, sizeof *outcome);
    pop_child child;
    larger->options.steps = LARGER_STEPS;
    larger->hashes = pop_shared_make(LARGER_STEPS + 1, sizeof(uint64_t));
    if (!outcome || !larger->hashes)
        return pop_finding_no_memory(finding);
    if (pop_child_start(&child, record, larger, outcome, LARGER_PATIENCE, why_not))
        return false;
    while (!pop_child_poll(&child))
        pop_finding_doing(finding, "with a larger population");
    *why_not = outcome->error;
    return outcome->verdict == POP_PASSED;
}

void pop_check_threads(const pop_trial *trial, pop_finding *finding) {
    pop_number_text sizes[POP_MAX_PARAMS];
    pop_trial larger = *trial;
    pop_error why_not = {0};
    bool wants_larger = enlarge(&larger, sizes, finding);
    bool is_larger = wants_larger && record_larger(&larger, finding, &why_not);
    trial = is_larger ? &larger : trial;
    pop_options options = trial->options.run;
    options.threads = THREADS;
    options.eager_threads = true;
    pop_trial_run run = {
        trial, finding, .expected = trial->hashes,
        .variation = is_larger ? "with 7 threads and a larger population" : "with 7 threads",
        .advice = "A kernel may change only `me`. Look for a static variable that it writes."};
    if (!pop_trial_whole(&run, NULL, &options))
        return;
    if (wants_larger && !is_larger)
        pop_finding_set(finding, POP_NOTED,
                        "the same at 1 and 7 threads, but with too few agents to share out: a "
                        "larger population %s",
                        why_not.status == POP_ENOMEM ? "did not fit in memory"
                                                     : "failed or was too slow");
    else
        pop_finding_set(finding, POP_PASSED, "the same at 1 and 7 threads%s",
                        is_larger ? ", with a larger population" : "");
}
