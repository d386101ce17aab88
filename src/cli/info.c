#include "cli/format.h"
#include "cli/json.h"
#include "cli/options.h"

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static pop_status show_info(const cli_command *command, int argc, char **argv, pop_error *error) {
    bool json = false;
    const cli_option options[] = {CLI_FLAG("--json", "print a JSON object", &json), {0}};
    pop_status status = cli_parse(command, argc, argv, options, NULL, NULL, error);
    if (status)
        return status;
    const char *isa = pop_isa_name(pop_isa_best());
    if (json)
        return cli_json_print(json_pack("{ss ss sI ss sI}", "version", pop_version(), "compiler",
                                        COMPILER, "cores", (json_int_t)pop_cores_available(), "isa",
                                        isa, "memory_bytes", (json_int_t)pop_memory_available()),
                              error);
    printf("version          %s\n"
           "compiler         %s\n"
           "cores            %u\n"
           "instruction set  %s\n"
           "memory           %s available\n",
           pop_version(), COMPILER, pop_cores_available(), isa,
           cli_format_bytes((double)pop_memory_available()).text);
    return POP_OK;
}

const cli_command cli_info = {
    .name = "info",
    .summary = "Show this build, and what this machine offers it",
    .examples = "  populace info\n"
                "  populace info --json\n",
    .run = show_info,
};
