/* What --dry-run prints. */
#include "cli/format.h"
#include "cli/json.h"
#include "cli/study.h"

#include <math.h>

static json_t *estimate_json(const pop_study_outline *outline, const pop_estimate *cost) {
    // clang-format off
    return json_pack("{so so so so si so so so so si si so}",
        "runs", pop_json_count(cost->runs),
        "points", pop_json_count(outline->point_count),
        "replicates", pop_json_count(outline->replicates),
        "steps", pop_json_count(outline->steps),
        "workers", (int)cost->workers,
        "seconds", pop_json_number(cli_round_seconds(cost->seconds)),
        "run_seconds", pop_json_number(cli_round_seconds(cost->run_seconds)),
        "memory_bytes", pop_json_number(ceil(cost->memory_bytes)),
        "disk_bytes", pop_json_number(ceil(cost->disk_bytes)),
        "trials", (int)cost->trials,
        "trials_failed", (int)cost->failures,
        "failure", cost->failures ? pop_json_text(cost->failure) : json_null());
    // clang-format on
}

pop_status cli_study_print_estimate(const pop_study *study, pop_crew *crew,
                                    const cli_study_options *options, pop_error *error) {
    const pop_study_outline *outline = pop_study_describe(study);
    bool is_shard = options->sweep.shard_count > 1;
    pop_estimate cost;
    pop_status status = pop_crew_estimate_shard(crew, options->sweep.shard_count, &cost, error);
    if (status)
        return status;
    if (cost.failures)
        fprintf(stderr, "%u of %s failed, so this is a poor guess: %s\n", cost.failures,
                pop_count_format(cost.trials, "trial run").text, cost.failure);
    if (options->json)
        return cli_json_print(estimate_json(outline, &cost), error);
    printf("runs    %s%s%s %s with %s of %s\n", outline->is_search || is_shard ? "at most " : "",
           cli_format_number((double)cost.runs).text, is_shard ? " in each shard of" : ":",
           pop_count_format(outline->point_count, "point").text,
           pop_count_format(outline->replicates, "replicate").text,
           pop_count_format(outline->steps, "tick").text);
    printf("time    about %s here, with %s at once (%s each on one thread)\n",
           cli_format_seconds(cost.seconds).text, pop_count_format(cost.workers, "run").text,
           cli_format_seconds(cost.run_seconds).text);
    printf("memory  about %s\n", pop_bytes_format(cost.memory_bytes).text);
    printf("disk    about %s\n", pop_bytes_format(cost.disk_bytes).text);
    return POP_OK;
}
