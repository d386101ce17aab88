#include "base/error.h"
#include "cli/format.h"
#include "cli/json.h"
#include "cli/options.h"

#include <stdlib.h>

static int compare_degrees(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void print_row(const char *name, double value) {
    printf("%-20s %s\n", name, cli_format_number(value).text);
}

static pop_status print_degrees(const pop_network *network, pop_error *error) {
    uint32_t count = network->node_count, isolated = 0;
    uint32_t *degrees = calloc(count, sizeof *degrees);
    if (!degrees)
        return pop_error_no_memory(error);
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        degrees[network->sources[edge]]++;
        degrees[network->targets[edge]]++;
    }
    qsort(degrees, count, sizeof *degrees, compare_degrees);
    while (isolated < count && degrees[isolated] == 0)
        isolated++;
    uint32_t lower_middle = degrees[(count - 1) / 2], upper_middle = degrees[count / 2];
    print_row("isolated nodes", isolated);
    print_row("least degree", degrees[0]);
    print_row("median degree", ((double)lower_middle + upper_middle) / 2);
    print_row("mean degree", 2.0 * network->edge_count / count);
    print_row("greatest degree", degrees[count - 1]);
    free(degrees);
    return POP_OK;
}

static pop_status describe(const pop_network *network, bool json, pop_error *error) {
    uint32_t components;
    pop_status status = pop_network_components(network, &components, error);
    if (status)
        return status;
    // clang-format off
    if (json)
        return cli_json_print(json_pack("{sI sI sb sI sI sI}",
            "nodes", (json_int_t)network->node_count,
            "edges", (json_int_t)network->edge_count,
            "directed", network->directed,
            "components", (json_int_t)components,
            "self_loops", (json_int_t)network->self_loops,
            "duplicates", (json_int_t)network->duplicates), error);
    // clang-format on
    print_row("nodes", network->node_count);
    print_row("edges", network->edge_count);
    printf("%-20s %s\n", "directed", network->directed ? "yes" : "no");
    print_row("components", components);
    print_row("self-loops dropped", (double)network->self_loops);
    print_row("duplicates dropped", (double)network->duplicates);
    return print_degrees(network, error);
}

static pop_status inspect(const cli_command *command, int argc, char **argv, pop_error *error) {
    bool json = false;
    const char *path = NULL;
    pop_network_options reading = {0};
    const cli_option options[] = {CLI_TEXT("--columns", "A,B",
                                           "the two columns of node ids, by name or from 1",
                                           &reading.columns),
                                  CLI_FLAG("--json", "print a JSON object", &json),
                                  {0}};
    pop_network *network = NULL;
    pop_status status = cli_parse(command, argc, argv, options, NULL, &path, error);
    if (!status)
        status = pop_network_read(path, &reading, &network, error);
    if (!status)
        status = describe(network, json, error);
    pop_network_free(network);
    return status;
}

const cli_command cli_inspect = {
    .name = "inspect",
    .operand = "FILE",
    .summary = "Describe the graph that a model would get from an edge list",
    .examples = "  populace inspect contacts.csv\n"
                "  populace inspect timed_contacts.dat --columns 2,3 --json\n",
    .run = inspect,
};
