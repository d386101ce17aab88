/* A specification's "search". */
#include "study/plan.h"

#include <math.h>

enum { MAX_BUDGET = 1000000, MAX_BATCH = 10000, MAX_BATCH_RUNS = 10000000, MAX_CELLS = 1000 };

static pop_status read_pattern_axis(pop_study *study, const pop_node *map, uint32_t index,
                                    pop_error *error) {
    static const char *const keys[] = {"measure", "from", "to", "cells", NULL};
    pop_search_goal *goal = &study->search.goal;
    double low = NAN, high = NAN;
    uint64_t cells = 20;
    if (pop_node_check_keys(map, keys, error) || pop_node_number(map, "from", &low, error) ||
        pop_node_number(map, "to", &high, error) ||
        pop_node_count(map, "cells", 1, MAX_CELLS, &cells, error))
        return POP_EINPUT;
    if (!pop_node_get(map, "measure") || !(low < high) || isinf(high - low))
        return pop_node_fail(map, error, "%s needs a measure, a from, and a to that is higher",
                             map->key);
    goal->outputs[index].low = low;
    goal->outputs[index].high = high;
    goal->outputs[index].cells = (uint32_t)cells;
    return pop_study_find_measure(study, pop_node_get(map, "measure"),
                                  &goal->outputs[index].measure, error);
}

static pop_status read_pattern(pop_study *study, const pop_node *map, pop_error *error) {
    static const char *const keys[] = {"method", "budget", "batch", "aggregate", "x", "y", NULL};
    const pop_node *x = pop_node_get(map, "x"), *y = pop_node_get(map, "y");
    study->search.goal.output_count = 2;
    if (!x || !y)
        return pop_node_fail(map, error,
                             "a pattern search needs x and y, each like "
                             "{measure: infected.max, from: 0, to: 1000, cells: 20}");
    pop_status status = pop_node_check_keys(map, keys, error);
    if (status || (status = read_pattern_axis(study, x, 0, error)))
        return status;
    return read_pattern_axis(study, y, 1, error);
}

static pop_status read_objective(pop_study *study, const pop_node *map, pop_error *error) {
    static const char *const keys[] = {"method",   "budget",    "batch",   "aggregate", "minimize",
                                       "maximize", "finalists", "confirm", NULL};
    pop_search_rules *rules = &study->search;
    uint64_t finalists = 5, confirm = 4 * (uint64_t)study->outline.replicates;
    confirm = confirm < 20 ? 20 : confirm > 10000 ? 10000 : confirm;
    if (pop_node_check_keys(map, keys, error) ||
        pop_node_count(map, "finalists", 1, 100, &finalists, error) ||
        pop_node_count(map, "confirm", 0, 100000, &confirm, error))
        return POP_EINPUT;
    rules->finalists = (uint32_t)finalists;
    rules->confirm = (uint32_t)confirm;
    const pop_node *lowest = pop_node_get(map, "minimize"),
                   *highest = pop_node_get(map, "maximize");
    if ((lowest && highest) || (!lowest && !highest && !study->observed.row_count))
        return pop_node_fail(map, error,
                             "a search needs one objective: minimize or maximize a measure, or "
                             "fit an observed series");
    rules->goal.output_count = 1;
    rules->goal.maximizes = highest;
    const pop_node distance = {.text = "distance"};
    return pop_study_find_measure(study,
                                  lowest    ? lowest
                                  : highest ? highest
                                            : &distance,
                                  &rules->goal.outputs[0].measure, error);
}

pop_status pop_study_read_search(pop_study *study, const pop_node *root, pop_error *error) {
    static const char *const methods[] = {"random", "hill-climbing", "genetic", "pattern", NULL};
    static const char *const aggregates[] = {"mean", "median", NULL};
    const pop_node *map = pop_node_get(root, "search");
    if (!map)
        return POP_OK;
    pop_study_outline *outline = &study->outline;
    uint32_t method = POP_GENETIC, aggregate = 0;
    if (pop_node_expect(map, POP_NODE_MAP, error) ||
        pop_node_choice(map, "method", methods, &method, error) ||
        pop_node_choice(map, "aggregate", aggregates, &aggregate, error))
        return POP_EINPUT;
    uint64_t budget = 1000, batch = method == POP_HILL_CLIMBING ? 16 : 32;
    if (pop_node_count(map, "budget", 1, MAX_BUDGET, &budget, error) ||
        pop_node_count(map, "batch", 2, MAX_BATCH, &batch, error))
        return POP_EINPUT;
    if (batch * outline->replicates > MAX_BATCH_RUNS)
        return pop_node_fail(map, error, "batch times reps may be at most %d", MAX_BATCH_RUNS);
    pop_search_rules *rules = &study->search;
    *rules = (pop_search_rules){.goal.method = methods[method],
                                .method = method,
                                .by_median = aggregate,
                                .budget = (uint32_t)budget,
                                .batch = (uint32_t)batch};
    pop_status status =
        method == POP_PATTERN ? read_pattern(study, map, error) : read_objective(study, map, error);
    outline->point_count = budget;
    outline->run_count = budget * outline->replicates +
                         (rules->finalists < budget ? rules->finalists : budget) * rules->confirm;
    return status;
}
