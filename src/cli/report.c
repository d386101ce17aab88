#include "cli/report.h"

#include "base/error.h"
#include "cli/format.h"
#include "cli/json.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *report_as_json(const pop_sim *sim, const double *columns, uint64_t hash,
                              cli_timing timing) {
    const pop_model *model = pop_sim_model(sim);
    json_t *stats = json_object();
    for (uint32_t i = 0; i < pop_model_column_count(model); i++)
        stats = pop_json_set(stats, pop_model_column_name(model, i), pop_json_number(columns[i]));
    // clang-format off
    return json_pack("{ss so sI so so so so sf sf sI}",
        "model", pop_model_describe(model)->id,
        "seed", pop_json_seed(pop_sim_seed(sim)),
        "tick", (json_int_t)pop_tick(sim),
        "population", pop_json_count(pop_sim_population(sim)),
        "params", pop_json_params(sim),
        "stats", stats,
        "state_hash", pop_json_hash(hash),
        "build_seconds", cli_round_seconds(timing.build_seconds),
        "step_seconds", cli_round_seconds(timing.step_seconds),
        "heap_bytes", (json_int_t)pop_sim_heap_bytes(sim));
    // clang-format on
}

static const char *row_noun(const pop_sim *sim) {
    const pop_model *model = pop_sim_model(sim);
    bool only_cells = pop_model_part(model, POP_POPULATION_PART, 0) == POP_NONE &&
                      pop_model_part(model, POP_GRID_PART, 0) != POP_NONE;
    return only_cells ? "cell" : "agent";
}

static void print_summary(const pop_sim *sim, const double *columns, uint64_t hash,
                          cli_timing timing) {
    const pop_model *model = pop_sim_model(sim);
    printf("%s at tick %s: %s, seed %" PRIu64 "\n", pop_model_describe(model)->id,
           cli_format_number((double)pop_tick(sim)).text,
           pop_count_format(pop_sim_population(sim), row_noun(sim)).text, pop_sim_seed(sim));
    int width = 0;
    for (uint32_t i = 0; i < pop_model_column_count(model); i++)
        width = cli_widen(width, pop_model_column_name(model, i));
    for (uint32_t i = 0; i < pop_model_column_count(model); i++)
        printf("  %-*s %12s\n", width, pop_model_column_name(model, i),
               cli_format_number(columns[i]).text);
    printf("Built in %s, stepped in %s; %s; state hash %016" PRIx64 "\n",
           cli_format_seconds(timing.build_seconds).text,
           cli_format_seconds(timing.step_seconds).text,
           pop_bytes_format((double)pop_sim_heap_bytes(sim)).text, hash);
}

pop_status cli_report(pop_sim *sim, cli_timing timing, bool as_json, pop_error *error) {
    double *columns =
        calloc((size_t)pop_model_column_count(pop_sim_model(sim)) + 1, sizeof(double));
    if (!columns)
        return pop_error_no_memory(error);
    uint64_t hash = 0;
    pop_status status = pop_sim_stats(sim, columns, error);
    if (!status)
        status = pop_sim_hash(sim, &hash, error);
    if (!status && as_json)
        status = cli_json_print(report_as_json(sim, columns, hash, timing), error);
    else if (!status)
        print_summary(sim, columns, hash, timing);
    free(columns);
    return status;
}
