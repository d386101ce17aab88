#include "base/error.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "cli/device_usage.h"
#include "cli/format.h"
#include "cli/json.h"
#include "cli/scenario.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_REPS = 1000 };

typedef struct {
    cli_scenario scenario;
    uint64_t warmup, steps, reps, every;
    bool json, phases;
    double build_seconds[MOST_REPS + 1], step_seconds[MOST_REPS + 1];
    double mean_population;
    pop_sim *sim; /**< of the latest repetition */
} bench;

typedef struct {
    double median, least, most;
} spread;

typedef struct {
    spread build, step;
    double ticks_per_second, updates_per_second, peak_bytes;
    uint64_t hash;
    pop_device_usage usage;
    const pop_phase_time *phases; /**< on the CPU */
    uint32_t phase_count;
} findings;

static pop_status ignore_sample(void *context, uint64_t tick, const double *columns,
                                pop_error *error) {
    (void)context, (void)tick, (void)columns, (void)error;
    return POP_OK;
}

static pop_status time_once(bench *job, uint64_t rep, pop_error *error) {
    pop_sim_free(job->sim);
    pop_status status =
        cli_scenario_build(&job->scenario, &job->sim, &job->build_seconds[rep], error);
    if (status)
        return status;
    pop_plan plan = cli_scenario_plan(&job->scenario);
    plan.until = pop_tick(job->sim) + job->warmup;
    plan.sample = job->every ? ignore_sample : NULL;
    plan.every = job->every;
    if (job->warmup && pop_sim_run(job->sim, &plan, NULL, error))
        return POP_EMODEL;
    plan.until += job->steps;
    pop_sim_take_device_usage(job->sim);
    pop_sim_take_phase_times(job->sim, &(const pop_phase_time *){NULL});
    double first_population = (double)pop_sim_population(job->sim), start = pop_seconds();
    status = pop_sim_run(job->sim, &plan, NULL, error);
    job->step_seconds[rep] = pop_seconds() - start;
    job->mean_population = (first_population + (double)pop_sim_population(job->sim)) / 2;
    return status ? POP_EMODEL : POP_OK;
}

static spread spread_of(double *seconds, size_t count) {
    pop_sort_reals(seconds, count);
    return (spread){cli_round_seconds((seconds[(count - 1) / 2] + seconds[count / 2]) / 2),
                    cli_round_seconds(seconds[0]), cli_round_seconds(seconds[count - 1])};
}

static json_t *spread_as_json(spread seconds) {
    return json_pack("{sf sf sf}", "median", seconds.median, "min", seconds.least, "max",
                     seconds.most);
}

static json_t *findings_as_json(const bench *job, const findings *found) {
    // clang-format off
    json_t *object = json_pack("{ss so sI sI sI sI sI so so so so so so so sI sI}",
        "model", pop_model_describe(job->scenario.model)->id,
        "seed", pop_json_seed(pop_sim_seed(job->sim)),
        "threads", (json_int_t)pop_sim_threads(job->sim),
        "warmup", (json_int_t)job->warmup,
        "steps", (json_int_t)job->steps,
        "reps", (json_int_t)job->reps,
        "every", (json_int_t)job->every,
        "population", pop_json_count(pop_sim_population(job->sim)),
        "params", pop_json_params(job->sim),
        "state_hash", pop_json_hash(found->hash),
        "build_seconds", spread_as_json(found->build),
        "step_seconds", spread_as_json(found->step),
        "ticks_per_second", pop_json_number(found->ticks_per_second),
        "agent_updates_per_second", pop_json_number(found->updates_per_second),
        "heap_bytes", (json_int_t)pop_sim_heap_bytes(job->sim),
        "peak_resident_bytes", (json_int_t)found->peak_bytes);
    // clang-format on
    if (found->phase_count)
        object = pop_json_set(object, "phases", cli_json_phases(found->phases, found->phase_count));
    if (pop_sim_device(job->sim))
        object = pop_json_set(object, "device", cli_json_device_usage(job->sim, &found->usage));
    return object;
}

static void print_spread(const char *name, spread seconds) {
    printf("  %-8s %10s %10s %10s\n", name, cli_format_seconds(seconds.median).text,
           cli_format_seconds(seconds.least).text, cli_format_seconds(seconds.most).text);
}

static void print_findings(const bench *job, const findings *found) {
    printf("%s: %s, %s after %" PRIu64 " of warm-up, %s, %s\n  %-8s %10s %10s %10s\n",
           pop_model_describe(job->scenario.model)->id,
           pop_count_format(pop_sim_population(job->sim), "agent").text,
           pop_count_format(job->steps, "tick").text, job->warmup,
           pop_count_format(job->reps, "repetition").text,
           pop_count_format(pop_sim_threads(job->sim), "thread").text, "", "median", "least",
           "most");
    print_spread("building", found->build);
    print_spread("stepping", found->step);
    printf("%s ticks and %s agent updates a second\n"
           "Heap %s, peak resident %s; state hash %016" PRIx64 "\n",
           cli_format_short(found->ticks_per_second).text,
           cli_format_short(found->updates_per_second).text,
           pop_bytes_format((double)pop_sim_heap_bytes(job->sim)).text,
           pop_bytes_format(found->peak_bytes).text, found->hash);
    if (found->phase_count)
        cli_print_phases(found->phases, found->phase_count, "calls", job->steps);
    cli_print_device_usage(job->sim, &found->usage, job->steps);
}

static pop_status report(bench *job, pop_error *error) {
    findings found = {.build = spread_of(job->build_seconds, job->reps),
                      .step = spread_of(job->step_seconds, job->reps),
                      .peak_bytes = (double)pop_memory_peak()};
    found.usage = pop_sim_take_device_usage(job->sim);
    if (!job->scenario.device)
        found.phase_count = pop_sim_take_phase_times(job->sim, &found.phases);
    found.ticks_per_second = (double)job->steps / found.step.median;
    found.updates_per_second = found.ticks_per_second * job->mean_population;
    pop_status status = pop_sim_hash(job->sim, &found.hash, error);
    if (!status && job->json)
        status = cli_json_print(findings_as_json(job, &found), error);
    else if (!status)
        print_findings(job, &found);
    return status;
}

static pop_status bench_model(const cli_command *command, int argc, char **argv, pop_error *error) {
    bench job = {.steps = 100, .reps = 5};
    const cli_option options[] = {
        CLI_COUNT("--warmup", "N", "ticks to run before timing (default 0)", &job.warmup, 0,
                  INT64_MAX),
        CLI_COUNT("--steps", "N", "ticks to time (default 100)", &job.steps, 1, INT64_MAX),
        CLI_COUNT("--reps", "N", "repetitions, each on a fresh build (default 5)", &job.reps, 1,
                  MOST_REPS),
        CLI_COUNT("--every", "N", "also take statistics every Nth tick, and time them", &job.every,
                  1, INT64_MAX),
        CLI_FLAG("--phases", "also time each phase, in one more repetition", &job.phases),
        CLI_FLAG("--json", "print a JSON object", &job.json),
        {0}};
    pop_status status = cli_scenario_parse(&job.scenario, command, argc, argv, options, error);
    if (!status && cli_scenario_plan(&job.scenario).stop_when)
        status = pop_error_set(error, POP_EINPUT, "bench times --steps ticks; leave out --stop");
    if (!status)
        status = cli_scenario_open(&job.scenario, job.warmup + job.steps, error);
    if (!status)
        status = cli_scenario_read(&job.scenario, error);
    for (uint64_t rep = 0; rep < job.reps && !status; rep++)
        status = time_once(&job, rep, error);
    /* Timing each phase means waiting for it, so that takes a repetition of its own. */
    job.scenario.time_phases = true;
    if (!status && (job.scenario.device || job.phases))
        status = time_once(&job, job.reps, error);
    if (!status)
        status = report(&job, error);
    pop_sim_free(job.sim);
    cli_scenario_close(&job.scenario);
    return status;
}

const cli_command cli_bench = {
    .name = "bench",
    .operand = "MODEL",
    .summary = "Time the building and stepping of a model",
    .examples = "  populace bench virus_network --set num_agents=1e6\n"
                "  populace bench team_assembly --warmup 1000 --steps 1e5 --every 1 --json\n",
    .run = bench_model,
    .refused = (const char *const[]){"--stop", NULL},
};
