#include "cli/scenario.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/models.h"
#include "io/scenario/scenario.h"

#include <stdio.h>
#include <string.h>

const char *const cli_device_names[] = {"cpu", "gpu", "opencl", NULL};

pop_status cli_check_device(unsigned device, uint64_t number, pop_error *error) {
    if (number && !device)
        return pop_error_set(error, POP_EINPUT,
                             "--device-number needs --device gpu or --device opencl");
    return POP_OK;
}

static pop_status take_entry(const cli_option *option, char *text, pop_error *error) {
    return pop_scenario_add(option->target, option->name + strlen("--"), text ? text : "", error);
}

static pop_status take_seed(const cli_option *option, char *text, pop_error *error) {
    cli_scenario *scenario = option->target;
    scenario->seed_given = true;
    return pop_count_parse(option->name, text, 0, UINT64_MAX, &scenario->seed, error);
}

pop_status cli_scenario_parse(cli_scenario *scenario, const cli_command *command, int argc,
                              char **argv, const cli_option *own, pop_error *error) {
    const char *const isas[] = {pop_isa_name(POP_ISA_BEST), pop_isa_name(POP_ISA_BASELINE),
                                pop_isa_name(POP_ISA_AVX2), pop_isa_name(POP_ISA_AVX512), NULL};
    const cli_option machine[] = {
        CLI_CUSTOM("--seed", "S", "the seed, of 64 bits (default 1)", take_seed, scenario),
        CLI_COUNT("--threads", "N", "threads to use (default 0: one for each core)",
                  &scenario->threads, 0, POP_MAX_THREADS),
        CLI_CHOICE("--isa", "NAME", "best (default), baseline, avx2 or avx512", &scenario->isa,
                   isas),
        CLI_DEVICE_OPTIONS(&scenario->device, &scenario->device_number),
        {0}};
    scenario->seed = pop_options_default().seed;
    if (pop_scenario_create(&scenario->given, error))
        return POP_ENOMEM;
    cli_key_options shared = {0};
    cli_add_keys(&shared, pop_scenario_key_at, take_entry, scenario->given);
    if (!scenario->data_only)
        memcpy(shared.options + shared.count, machine, sizeof machine);
    const char *operands[2] = {0};
    pop_status status = cli_parse(command, argc, argv, own, shared.options, operands, error);
    scenario->model_name = operands[0];
    scenario->second_operand = operands[1];
    return status ? status : cli_check_device(scenario->device, scenario->device_number, error);
}

pop_status cli_scenario_open(cli_scenario *scenario, uint64_t last_tick, pop_error *error) {
    pop_scenario_use_threads(scenario->given, (uint32_t)scenario->threads);
    pop_model_options options = {.isa = (pop_isa)scenario->isa};
    pop_status status = cli_model_open(scenario->model_name, &options, &scenario->model, error);
    if (status || (status = pop_scenario_check_end(scenario->given, last_tick, error)))
        return status;
    return pop_scenario_bind(scenario->given, scenario->model, error);
}

pop_status cli_scenario_read(cli_scenario *scenario, pop_error *error) {
    pop_status status = pop_scenario_read(scenario->given, error);
    fputs(pop_scenario_report(scenario->given), stderr);
    return status;
}

pop_options cli_scenario_options(const cli_scenario *scenario) {
    pop_options options = pop_options_default();
    options.seed = scenario->seed;
    options.reseed = scenario->seed_given;
    options.threads = (uint32_t)scenario->threads;
    options.device = (pop_device_kind)scenario->device;
    options.device_number = (uint32_t)scenario->device_number;
    options.time_phases = scenario->time_phases;
    return options;
}

pop_plan cli_scenario_plan(const cli_scenario *scenario) {
    pop_plan plan = {0};
    pop_scenario_fill_plan(scenario->given, &plan);
    return plan;
}

pop_status cli_scenario_build(const cli_scenario *scenario, pop_sim **sim, double *seconds,
                              pop_error *error) {
    pop_options options = cli_scenario_options(scenario);
    double start = pop_seconds();
    pop_status status = pop_scenario_build(scenario->given, &options, sim, error);
    *seconds = pop_seconds() - start;
    return status;
}

void cli_scenario_close(cli_scenario *scenario) {
    pop_scenario_free(scenario->given);
    pop_model_close(scenario->model);
}
