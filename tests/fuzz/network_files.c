/* A libFuzzer target, which `make fuzz` runs, for the readers of networks, agent tables and tables
 * of numbers, and for what then fills lanes. The readers tell the formats apart themselves. */
#include <populace/model.h>

POP_MODEL(sink, "Sink", "Has a lane of each kind.", AGENTS(node, 1));
POP_STATES(health, (WELL, "#007AF5"), (ILL, "#E43748"));
POP_POPULATION(node, PLAIN(health, state), PLAIN(u8, group), PLAIN(i64, n), PLAIN(f32, x),
               REF(node, to));
POP_GRAPH(links, node, PLAIN(f32, weight), PLAIN(u8, kind));

#ifdef POP_HOST
POP_STEP {}

#include <populace/export.h>
#include <populace/inputs.h>

#include "io/read/matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_NODES = 1000 };

static void require(bool holds) {
    if (!holds)
        abort();
}

static bool accepted(pop_status status) {
    require(status == POP_OK || status == POP_EINPUT);
    return status == POP_OK;
}

static void check_simple(const pop_network *network) {
    uint32_t components;
    require(pop_network_components(network, &components, NULL) == POP_OK && components > 0);
    for (uint32_t node = 0; node < network->node_count; node++)
        require(network->names[node][0]);
    const uint32_t *sources = network->sources, *targets = network->targets;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        require(sources[e] != targets[e]);
        for (uint32_t f = 0; f < e; f++)
            require(!(sources[e] == sources[f] && targets[e] == targets[f]) &&
                    !(sources[e] == targets[f] && targets[e] == sources[f]));
    }
}

static void build(const pop_network *network, const pop_agent_table *table, const char *repeats) {
    static pop_model *model;
    require(model || pop_model_from_def(&pop_model_export, POP_ISA_BEST, &model, NULL) == POP_OK);
    pop_sources sources = {.network = network,
                           .tables = &(pop_table_source){.table = table},
                           .table_count = table != NULL,
                           .repeats = repeats};
    pop_options options = {.threads = 1};
    pop_inputs *inputs;
    pop_sim *sim;
    pop_error error;
    if (!accepted(pop_inputs_match(model, &sources, &inputs, &error)))
        return;
    pop_inputs_fill_options(inputs, &options);
    if (accepted(pop_sim_create(model, &options, &sim, &error))) {
        FILE *nowhere = fopen("/dev/null", "we");
        require(pop_graph_write(nowhere, sim, links, POP_GRAPHML, &error) == POP_OK);
        fclose(nowhere);
    }
    pop_sim_free(sim);
    pop_inputs_free(inputs);
}

/* The size of the input picks the options. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const pop_network_options choices[] = {{0},
                                                  {.direction = "directed"},
                                                  {.node_id = "name"},
                                                  {.columns = "3,2"},
                                                  {.columns = "a,1", .header = "yes"}};
    static const char *const id_columns[] = {NULL, "2", "none"}, *const repeats[] = {"mean", NULL};
    int file = memfd_create("data", 0);
    require(write(file, bytes, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    pop_error error;
    pop_agent_table *table;
    if (accepted(pop_agent_table_read(path, &(pop_agent_table_options){id_columns[size % 3]},
                                      &table, &error)))
        build(NULL, table, NULL);
    for (int i = 0; i < 2; i++) {
        pop_network *network;
        if (accepted(pop_network_read(path, &choices[i ? 1 + size % 4 : 0], &network, &error)) &&
            network->node_count <= MOST_NODES) {
            check_simple(network);
            build(network, i ? table : NULL, repeats[i]);
        }
        pop_network_free(network);
    }
    pop_agent_table_free(table);
    float cells[4];
    accepted(pop_matrix_read(path, 2, 2, cells, &error));
    close(file);
    return 0;
}
#endif
