#include "base/error.h"
#include "cli/format.h"
#include "cli/json.h"
#include "cli/models.h"
#include "cli/scenario.h"
#include "cli/signals.h"
#include "io/scenario/scenario.h"

#include <populace/check.h>

#include <string.h>

static void print_result(POP_UNUSED void *context, const pop_check_result *result) {
    const char *verdict =
        result->verdict == POP_FAILED ? "FAILED" : pop_verdict_name(result->verdict);
    const char *id = result->id, *line = result->message;
    do {
        int length = (int)strcspn(line, "\n");
        printf("%-7s  %-10s  %.*s\n", verdict, id, length, line);
        line += length + (line[length] != '\0');
        verdict = id = "";
    } while (*line);
    fflush(stdout);
}

static void gather_result(void *context, const pop_check_result *result) {
    json_t **results = context;
    *results = pop_json_append(*results, json_pack("{ss ss so}", "id", result->id, "verdict",
                                                   pop_verdict_name(result->verdict), "message",
                                                   pop_json_text(result->message)));
}

static bool has_more_than_settings(const pop_scenario *given) {
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(given, i)); i++)
        if (strcmp(entry->key->name, "set") != 0)
            return true;
    return false;
}

static pop_status prepare(cli_scenario *scenario, pop_check_options *options, pop_error *error) {
    pop_plan plan = cli_scenario_plan(scenario);
    if (plan.event_count || plan.stop_when || scenario->threads)
        return pop_error_set(error, POP_EINPUT,
                             "check chooses its own actions, live edits and threads; leave out "
                             "--act, --set with @, --stop and --threads");
    if (pop_scenario_value(scenario->given, "resume"))
        return pop_error_set(error, POP_EINPUT, "check builds its own runs; leave out --resume");
    /* Only files need the model open here, where a compile error would not be a failed check. */
    pop_status status;
    if ((has_more_than_settings(scenario->given) || cli_names_python_model(scenario->model_name)) &&
        ((status = cli_scenario_open(scenario, 0, error)) ||
         (status = cli_scenario_read(scenario, error))))
        return status;
    options->run = cli_scenario_options(scenario);
    pop_scenario_fill_options(scenario->given, &options->run);
    options->model.isa = (pop_isa)scenario->isa;
    options->stop = &cli_stop_signal;
    return POP_OK;
}

static pop_status run_checks(const cli_scenario *scenario, pop_check_options options, bool json,
                             pop_error *error) {
    const char *name = scenario->model_name;
    json_t *results = json ? json_array() : NULL;
    uint32_t failures;
    options.report = json ? gather_result : print_result;
    options.context = (void *)&results;
    cli_signals_defer();
    pop_status status = cli_names_python_model(name)
                            ? pop_check_model(scenario->model, &options, &failures, error)
                            : pop_check(name, &options, &failures, error);
    if (!status && json)
        status = cli_json_print(json_pack("{so sb sI sO}", "model", pop_json_text(name), "passed",
                                          !failures, "failures", (json_int_t)failures, "checks",
                                          results),
                                error);
    json_decref(results);
    if (!status && failures)
        return pop_error_set(error, POP_EMODEL, "%s failed %s", name,
                             pop_count_format(failures, "check").text);
    return status;
}

static pop_status check(const cli_command *command, int argc, char **argv, pop_error *error) {
    pop_check_options options = pop_check_options_default();
    uint64_t steps = 0;
    uint64_t timeout = (uint64_t)options.timeout_seconds;
    bool json = false;
    const cli_option own[] = {
        CLI_COUNT("--steps", "N", "ticks in each run (default 300, and fewer for a slow model)",
                  &steps, 1, INT64_MAX),
        CLI_TEXT("--only", "ID,ID", "run only these checks", &options.only),
        CLI_COUNT("--timeout", "SECONDS", "the longest that one tick may take (default 30)",
                  &timeout, 1, INT32_MAX),
        CLI_FLAG("--json", "print a JSON object", &json),
        {0}};
    cli_scenario scenario = {0};
    pop_status status = cli_scenario_parse(&scenario, command, argc, argv, own, error);
    options.timeout_seconds = (double)timeout;
    if (steps) {
        options.steps = steps;
        options.seconds_per_run = 0;
    }
    if (!status && !(status = prepare(&scenario, &options, error)))
        status = run_checks(&scenario, options, json, error);
    cli_scenario_close(&scenario);
    return status;
}

const cli_command cli_check = {
    .name = "check",
    .operand = "MODEL",
    .summary = "Test that a model is sound, and that one seed gives it one result",
    .examples = "  populace check flu.c\n"
                "  populace check flu.c --set num_agents=50000 --only threads,vectors\n"
                "  populace check virus_network --network contacts.csv --json\n",
    .run = check,
    .refused =
        (const char *const[]){"--act", "--stop", "--resume", "--new-schedule", "--threads", NULL},
};
