/* The `run` command's options. */
#include "cli/run.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/describe.h"
#include "cli/json.h"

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

static pop_status take_color_range(const cli_option *option, char *text, pop_error *error) {
    double *ends = option->target;
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '\0';
    if (comma && pop_number_parse(text, &ends[0]) && pop_number_parse(comma + 1, &ends[1]) &&
        ends[0] < ends[1])
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "%s takes two numbers, the lower first, such as 0,2.5",
                         option->name);
}

static pop_status take_raster(const cli_option *option, char *text, pop_error *error) {
    cli_request *request = option->target;
    cli_output *output = cli_request_output(request, option->name);
    if (output->path && request->output_count == CLI_MOST_OUTPUTS)
        return pop_error_set(error, POP_EINPUT,
                             "a run writes at most %zu rasters; --cells writes every lane",
                             CLI_MOST_OUTPUTS - cli_output_kind_count + 1);
    if (output->path)
        output = &request->outputs[request->output_count++];
    const char *lane = text[strcspn(text, "=/")] == '=' ? strsep(&text, "=") : NULL;
    *output = (cli_output){.option = option->name, .path = text, .lane = lane};
    return POP_OK;
}

static pop_status fill_in_defaults(cli_request *request, pop_error *error) {
    if (request->traced)
        cli_request_output(request, "--trace")->path = "-";
    bool has_rows = request->traced || cli_request_output(request, "--stats")->path;
    bool samples = request->chart;
    for (size_t i = 0; i < cli_output_kind_count; i++) {
        const cli_output_kind *kind = &cli_output_kinds[i];
        samples |= request->outputs[i].path && kind->sample;
        if (request->outputs[i].every && !request->outputs[i].path)
            return pop_error_set(error, POP_EINPUT, "%s needs %s %s", kind->every_option,
                                 kind->option, kind->value);
    }
    if (request->every && !samples && !request->json)
        return pop_error_set(error, POP_EINPUT,
                             "--every needs --stats FILE, --trace ID, --chart or --svg FILE; other "
                             "outputs have their own, such as --agents-every");
    bool films = cli_request_output(request, "--frames")->path;
    if (request->picture.width && !films && !cli_request_output(request, "--picture")->path)
        return pop_error_set(error, POP_EINPUT,
                             "--picture-size needs --picture FILE or --frames FOLDER");
    if (request->colors[0] < request->colors[1] && !films)
        return pop_error_set(error, POP_EINPUT, "--color-range needs --frames FOLDER");
    if (request->graph && !cli_request_output(request, "--network-out")->path)
        return pop_error_set(error, POP_EINPUT, "--graph-out needs --network-out FILE");
    if (!request->every)
        request->every = has_rows ? 1 : 1 + request->steps / CHART_SAMPLES;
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
        return cli_json_print(pop_json_model(request->scenario.model), error);
    cli_describe(request->scenario.model);
    return POP_OK;
}

/* Returns where the options end. */
static cli_option *add_output_options(cli_request *request, cli_option *option) {
    for (size_t i = 0; i < cli_output_kind_count; i++) {
        const cli_output_kind *kind = &cli_output_kinds[i];
        cli_output *output = &request->outputs[i];
        *output = (cli_output){.option = kind->option, .is_folder = kind->is_folder};
        if (kind->value)
            *option++ = (cli_option)CLI_TEXT(kind->option, kind->value, kind->help, &output->path);
        if (kind->every_option)
            *option++ = (cli_option)CLI_COUNT(kind->every_option, "N", kind->every_help,
                                              &output->every, 1, INT64_MAX);
    }
    return option;
}

static pop_status run_model(const cli_command *command, int argc, char **argv, pop_error *error) {
    cli_request request = {.steps = 100, .output_count = cli_output_kind_count};
    const cli_option before[] = {
        CLI_FLAG("--params", "list parameters, actions and statistics, and stop", &request.params),
        CLI_COUNT("--steps", "N", "run until tick N (default 100)", &request.steps, 0, INT64_MAX),
        CLI_COUNT("--every", "N", "sample tick 0, every Nth and the last (default 1)",
                  &request.every, 1, INT64_MAX)};
    const cli_option after[] = {
        CLI_CUSTOM("--picture-size", "WxH", "the size in pixels; one number for a square",
                   take_picture_size, &request.picture),
        CLI_CUSTOM("--color-range", "LOW,HIGH", "fix the colour scale of the frames' grids",
                   take_color_range, request.colors),
        CLI_TEXT("--graph-out", "ID", "the graph for --network-out, if the model has several",
                 &request.graph),
        CLI_CUSTOM("--raster-out", "LANE=FILE",
                   "write a lane of the final grid as an ESRI ASCII raster", take_raster, &request),
        CLI_TEXT("--trace", "ID", "print one agent tick by tick; or POPULATION:ID",
                 &request.traced),
        CLI_FLAG("--chart", "draw the statistics in the terminal", &request.chart),
        CLI_FLAG("--json", "print a JSON object in place of the summary", &request.json),
        {0}};
    cli_option
        options[(sizeof before + sizeof after) / sizeof *after + 2 * (size_t)CLI_MOST_OUTPUTS];
    memcpy(add_output_options(&request, mempcpy(options, before, sizeof before)), after,
           sizeof after);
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
    .examples =
        "  populace run virus_network --params\n"
        "  populace run virus_network --set num_agents=1e6 --steps 500 --chart\n"
        "  populace run virus_network --set recovery_chance=0.2@50 --act rewire@10 --json\n"
        "  populace run virus_network --network contacts.csv --stats out.csv --every 10\n"
        "  populace run flu.c --seed 42 --agents people.csv --picture people.png\n"
        "  populace run sir --steps 5000 --save sir.pop --save-every 500 --svg sir.svg\n"
        "  populace run sir --steps 6000 --resume sir.pop --frames film --frames-every 10\n",
    .run = run_model,
};
