/* The options that fill in a scenario. */
#include "cli/scenario.h"

#include "base/error.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

/* Cuts `text` in two at `separator`, and gives the second part. */
static char *cut(char *separator) {
    *separator = '\0';
    return separator + 1;
}

static pop_status refuse_form(const cli_option *option, const char *text, pop_error *error) {
    return pop_error_set(error, POP_EINPUT, "%s takes %s, not \"%s\"", option->name, option->value,
                         text);
}

static pop_status add_event(cli_scenario *scenario, const char *id, const char *value,
                            const char *tick, pop_error *error) {
    pop_event *event = &scenario->events[scenario->event_count++];
    *event = (pop_event){.id = id, .value = value};
    return cli_parse_count("the tick after @", tick, 0, INT64_MAX, &event->tick, error);
}

pop_status cli_take_setting(const cli_option *option, char *text, pop_error *error) {
    cli_scenario *scenario = option->target;
    char *equals = strchr(text, '=');
    if (!equals)
        return refuse_form(option, text, error);
    char *value = cut(equals), *at = strrchr(value, '@');
    if (at)
        return add_event(scenario, text, value, cut(at), error);
    scenario->settings[scenario->setting_count++] = (pop_setting){text, value};
    return POP_OK;
}

pop_status cli_take_action(const cli_option *option, char *text, pop_error *error) {
    char *at = strrchr(text, '@');
    return at ? add_event(option->target, text, NULL, cut(at), error)
              : refuse_form(option, text, error);
}

static pop_status take_table(const cli_option *option, char *text, pop_error *error) {
    cli_scenario *scenario = option->target;
    char *equals = strchr(text, '=');
    if (!equals)
        return refuse_form(option, text, error);
    scenario->tables[scenario->table_count++] = (cli_table_file){.id = text, .path = cut(equals)};
    return POP_OK;
}

pop_status cli_scenario_reserve(cli_scenario *scenario, int argc, pop_error *error) {
    /* No option adds more than one entry. */
    scenario->settings = calloc((size_t)argc, sizeof *scenario->settings);
    scenario->events = calloc((size_t)argc, sizeof *scenario->events);
    scenario->tables = calloc((size_t)argc, sizeof *scenario->tables);
    if (!scenario->settings || !scenario->events || !scenario->tables)
        return pop_error_no_memory(error);
    return POP_OK;
}

static void prepend(void *items, size_t *count, const void *more, size_t more_count, size_t size) {
    memmove((char *)items + more_count * size, items, *count * size);
    memcpy(items, more, more_count * size);
    *count += more_count;
}

void cli_scenario_inherit(cli_scenario *scenario, const cli_scenario *shared) {
    scenario->isa = shared->isa;
    prepend(scenario->settings, &scenario->setting_count, shared->settings, shared->setting_count,
            sizeof(pop_setting));
    prepend(scenario->events, &scenario->event_count, shared->events, shared->event_count,
            sizeof(pop_event));
    prepend(scenario->tables, &scenario->table_count, shared->tables, shared->table_count,
            sizeof(cli_table_file));
}

pop_status cli_scenario_parse(cli_scenario *scenario, const cli_command *command, int argc,
                              char **argv, const cli_option *own, pop_error *error) {
    static const char *const devices[] = {"cpu", "gpu", "opencl", NULL};
    const char *const isas[] = {pop_isa_name(POP_ISA_BEST), pop_isa_name(POP_ISA_BASELINE),
                                pop_isa_name(POP_ISA_AVX2), pop_isa_name(POP_ISA_AVX512), NULL};
    const cli_option shared[] = {
        CLI_CUSTOM("--set", "ID=VALUE[@TICK]", "set a parameter, from the start or at a tick",
                   cli_take_setting, scenario),
        CLI_CUSTOM("--act", "ID@TICK", "run an action at a tick", cli_take_action, scenario),
        CLI_CUSTOM("--table", "ID=FILE", "read a table parameter from a file", take_table,
                   scenario),
        CLI_COUNT("--seed", "S", "the seed, of 64 bits (default 1)", &scenario->seed, 0,
                  UINT64_MAX),
        CLI_TEXT("--network", "FILE", "take the graph from an edge list", &scenario->network_path),
        CLI_TEXT("--columns", "A,B", "its two columns of node ids, by name or from 1",
                 &scenario->network_columns),
        CLI_TEXT("--graph", "ID", "the graph that it is for (default the first)",
                 &scenario->network_graph),
        CLI_COUNT("--threads", "N", "threads to use (default 0: one for each core)",
                  &scenario->threads, 0, POP_MAX_THREADS),
        CLI_CHOICE("--isa", "NAME", "best (default), baseline, avx2 or avx512", &scenario->isa,
                   isas),
        CLI_CHOICE("--device", "NAME", "cpu (default), gpu, or opencl for any OpenCL device",
                   &scenario->device, devices),
        CLI_COUNT("--device-number", "N", "which of the devices that info lists",
                  &scenario->device_number, 1, UINT32_MAX),
        {0}};
    scenario->seed = pop_options_default().seed;
    if (cli_scenario_reserve(scenario, argc, error))
        return POP_ENOMEM;
    const char *operands[2] = {0};
    pop_status status = cli_parse(command, argc, argv, own, shared, operands, error);
    scenario->model_name = operands[0];
    scenario->second_operand = operands[1];
    if (status)
        return status;
    if (!scenario->network_path && (scenario->network_columns || scenario->network_graph))
        return pop_error_set(error, POP_EINPUT, "%s needs --network FILE",
                             scenario->network_columns ? "--columns" : "--graph");
    if (scenario->device_number && !scenario->device)
        return pop_error_set(error, POP_EINPUT,
                             "--device-number needs --device gpu or --device opencl");
    return POP_OK;
}
