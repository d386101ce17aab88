/* A study's life, and the keys at the top of its specification. */
#include "study/plan.h"

#include "base/error.h"
#include "io/scenario/scenario.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_STEPS = 100, DEFAULT_SEARCH_REPLICATES = 5, MAX_TOP_KEYS = 128 };

static pop_status check_top_keys(pop_study *study, const pop_node *root, pop_error *error) {
    static const char *const own[] = {
        "version", "model",       "scenario", "steps",    "seed",       "seeds",    "reps",
        "vary",    "design",      "samples",  "points",   "blocks",     "baseline", "warmup",
        "every",   "keep-series", "measures", "observed", "time-limit", "search"};
    const char *keys[MAX_TOP_KEYS] = {0};
    size_t count = 0;
    for (; count < sizeof own / sizeof *own; count++)
        keys[count] = own[count];
    for (size_t i = 0; pop_scenario_key_at(i) && count + 1 < MAX_TOP_KEYS; i++)
        keys[count++] = pop_scenario_key_at(i)->name;
    uint64_t version = 1;
    if (pop_node_count(root, "version", 1, UINT32_MAX, &version, error))
        return POP_EINPUT;
    if (version > POP_SPEC_VERSION)
        return pop_node_fail(pop_node_get(root, "version"), error,
                             "this study has version %" PRIu64 ", which needs a later Populace",
                             version);
    study->outline.is_search = pop_node_get(root, "search");
    return pop_node_check_keys(root, keys, error);
}

static pop_status read_seeds(pop_study *study, const pop_node *root, pop_error *error) {
    static const char *const kinds[] = {"common", "independent", NULL};
    pop_study_outline *outline = &study->outline;
    uint64_t replicates = outline->is_search ? DEFAULT_SEARCH_REPLICATES : 1;
    uint32_t kind = 0;
    outline->seed = pop_options_default().seed;
    if (pop_node_count(root, "seed", 0, UINT64_MAX, &outline->seed, error) ||
        pop_node_count(root, "reps", 1, 1000000000, &replicates, error) ||
        pop_node_choice(root, "seeds", kinds, &kind, error))
        return POP_EINPUT;
    outline->replicates = (uint32_t)replicates;
    outline->independent_seeds = kind;
    return POP_OK;
}

static pop_status read_times(pop_study *study, const pop_node *root, pop_error *error) {
    pop_study_outline *outline = &study->outline;
    const pop_observed *observed = &study->observed;
    uint64_t last_observed =
        observed->row_count ? (uint64_t)observed->ticks[observed->row_count - 1] : 0;
    outline->steps = observed->row_count ? last_observed : DEFAULT_STEPS;
    study->every = 1;
    if (pop_node_count(root, "steps", 0, POP_MAX_STUDY_TICK, &outline->steps, error) ||
        pop_node_count(root, "warmup", 0, outline->steps ? outline->steps - 1 : 0, &study->warmup,
                       error) ||
        pop_node_count(root, "every", 1, POP_MAX_STUDY_TICK, &study->every, error) ||
        pop_node_number(root, "time-limit", &outline->time_limit, error))
        return POP_EINPUT;
    if (outline->time_limit < 0)
        return pop_node_fail(pop_node_get(root, "time-limit"), error,
                             "time-limit is in seconds, and cannot be negative");
    if (study->first_tick && outline->steps <= study->first_tick)
        return pop_node_fail(pop_node_get(root, "steps"), error,
                             "the checkpoint is at tick %" PRIu64 "; raise steps above that",
                             study->first_tick);
    if (outline->steps < last_observed)
        return pop_node_fail(pop_node_get(root, "steps"), error,
                             "the observed series goes on to tick %" PRIu64
                             "; raise steps to that, or leave it out",
                             last_observed);
    if (observed->row_count && last_observed < study->first_tick)
        return pop_node_fail(pop_node_get(root, "observed"), error,
                             "the observed series ends at tick %" PRIu64
                             ", before the checkpoint's %" PRIu64 "; give it an earlier start",
                             last_observed, study->first_tick);
    return pop_scenario_check_end(outline->scenario, outline->steps, error);
}

pop_status pop_study_create(const pop_spec *spec, const pop_model *model, pop_study **result,
                            pop_error *error) {
    static pop_study_stage *const stages[] = {check_top_keys,
                                              read_seeds,
                                              pop_study_read_scenario,
                                              pop_study_read_observed,
                                              read_times,
                                              pop_study_read_design,
                                              pop_study_read_baseline,
                                              pop_study_read_measures,
                                              pop_study_read_series,
                                              pop_study_read_search};
    *result = NULL;
    pop_study *study = calloc(1, sizeof *study);
    if (!study)
        return pop_error_no_memory(error);
    study->outline = (pop_study_outline){
        .model = model, .factors = study->factor_names, .measures = study->measure_names};
    study->model_name = pop_arena_print(&study->arena, "%s",
                                        spec->model ? spec->model : pop_model_describe(model)->id);
    pop_status status = study->model_name ? POP_OK : pop_error_no_memory(error);
    for (size_t i = 0; i < sizeof stages / sizeof *stages && !status; i++)
        status = stages[i](study, &spec->root, error);
    if (status || (status = pop_study_write_json(study, error)))
        pop_study_free(study);
    else
        *result = study;
    return status;
}

void pop_study_free(pop_study *study) {
    if (!study)
        return;
    pop_scenario_free(study->outline.scenario);
    pop_arena_free(&study->arena);
    free(study->json);
    free(study);
}

const pop_study_outline *pop_study_describe(const pop_study *study) {
    return &study->outline;
}

pop_status pop_study_check_shards(const pop_study *study, uint32_t shard_count, pop_error *error) {
    if (study->outline.is_search && shard_count > 1)
        return pop_error_set(error, POP_EINPUT,
                             "a search has no shards, since each batch depends on the last; spread "
                             "it with mpirun");
    return POP_OK;
}

const char *pop_study_json(const pop_study *study) {
    return study->json;
}
