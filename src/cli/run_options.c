/* The `run` command's options. */
#include "cli/run.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/describe.h"

#include <string.h>

/* Statistics can cost more than a step, and a chart has no room for more samples than this. */
enum { CHART_SAMPLES = 2000 };

static pop_status take_picture_size(const cli_option *option, char *text, pop_error *error) {
    char *cross = strpbrk(text, "xX");
    if (cross)
        *cross = '\0';
    const char *sides[] = {text, cross ? cross + 1 : text};
    uint64_t pixels[2];
    for (int i = 0; i < 2; i++)
        if (pop_count_parse("each side of --picture-size WxH", sides[i], POP_MIN_PICTURE_SIDE,
                            POP_MAX_PICTURE_SIDE, &pixels[i], error))
            return POP_EINPUT;
    pop_picture_options *picture = option->target;
    *picture = pop_picture_options_default();
    picture->width = (uint32_t)pixels[0];
    picture->height = (uint32_t)pixels[1];
    return POP_OK;
}

static pop_status fill_in_defaults(cli_request *request, pop_error *error) {
    bool stats = request->outputs[CLI_STATS].path;
    if (request->traced)
        request->outputs[CLI_TRACE].path = "-";
    if (request->every && !stats && !request->traced && !request->chart && !request->json)
        return pop_error_set(error, POP_EINPUT,
                             "--every needs --stats FILE, --trace ID or --chart");
    if (request->picture.width && !request->outputs[CLI_PICTURE].path)
        return pop_error_set(error, POP_EINPUT, "--picture-size needs --picture FILE");
    if (!request->every)
        request->every = stats || request->traced ? 1 : 1 + request->steps / CHART_SAMPLES;
    if (!request->picture.width)
        request->picture = pop_picture_options_default();
    return POP_OK;
}

static pop_status carry_out(cli_request *request, pop_error *error) {
    pop_status status = fill_in_defaults(request, error);
    if (status || (status = cli_scenario_open(&request->scenario, request->steps, error)))
        return status;
    if (!request->params)
        return cli_request_run(request, error);
    if (request->json)
        return cli_describe_as_json(request->scenario.model, error);
    cli_describe(request->scenario.model);
    return POP_OK;
}

static pop_status run_model(const cli_command *command, int argc, char **argv, pop_error *error) {
    cli_request request = {.steps = 100,
                           .outputs = {[CLI_STATS] = {.option = "--stats"},
                                       [CLI_AGENTS] = {.option = "--agents"},
                                       [CLI_PICTURE] = {.option = "--picture"},
                                       [CLI_HISTORY] = {.option = "--history"},
                                       [CLI_TRACE] = {.option = "--trace"}}};
    const cli_option options[] = {
        CLI_FLAG("--params", "list parameters, actions and statistics, and stop", &request.params),
        CLI_COUNT("--steps", "N", "run until tick N (default 100)", &request.steps, 0, INT64_MAX),
        CLI_TEXT("--stats", "FILE", "write the statistics as CSV; - is standard output",
                 &request.outputs[CLI_STATS].path),
        CLI_COUNT("--every", "N", "sample tick 0, every Nth and the last (default 1)",
                  &request.every, 1, INT64_MAX),
        CLI_TEXT("--agents", "FILE", "write the final agents as CSV",
                 &request.outputs[CLI_AGENTS].path),
        CLI_TEXT("--trace", "ID", "print one agent tick by tick; or POPULATION:ID",
                 &request.traced),
        CLI_TEXT("--history", "FILE", "write the past values that the model kept as CSV",
                 &request.outputs[CLI_HISTORY].path),
        CLI_TEXT("--picture", "FILE", "draw the final state as a PNG",
                 &request.outputs[CLI_PICTURE].path),
        CLI_CUSTOM("--picture-size", "WxH", "its size in pixels; one number for a square",
                   take_picture_size, &request.picture),
        CLI_FLAG("--chart", "draw the statistics in the terminal", &request.chart),
        CLI_FLAG("--json", "print a JSON object in place of the summary", &request.json),
        {0}};
    pop_status status = cli_scenario_parse(&request.scenario, command, argc, argv, options, error);
    if (!status)
        status = carry_out(&request, error);
    cli_scenario_close(&request.scenario);
    return status;
}

const cli_command cli_run = {
    .name = "run",
    .operand = "MODEL",
    .summary = "Run a shipped model, or your own .c file",
    .examples = "  populace run virus_network --params\n"
                "  populace run virus_network --set num_agents=1e6 --steps 500 --chart\n"
                "  populace run virus_network --set recovery_chance=0.2@50 --act rewire@10 --json\n"
                "  populace run virus_network --network contacts.csv --stats out.csv --every 10\n"
                "  populace run flu.c --seed 42 --agents people.csv --picture people.png\n",
    .run = run_model,
};
