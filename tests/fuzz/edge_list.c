/* A libFuzzer target for the edge list and matrix readers, which `make fuzz` runs. */
#include <populace/network.h>

#include "io/matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool holds) {
    if (!holds)
        abort();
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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int file = memfd_create("edges", 0);
    require(write(file, bytes, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    static const char *const choices[] = {NULL, "3,2", "a,1"};
    pop_error error;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        pop_network *network;
        if (pop_network_read(path, &(pop_network_options){.columns = choices[i]}, &network,
                             &error) == POP_OK)
            check_simple(network);
        else
            require(error.status == POP_EINPUT);
        pop_network_free(network);
    }
    float cells[4];
    require(pop_matrix_read(path, 2, 2, cells, &error) == POP_OK || error.status == POP_EINPUT);
    close(file);
    return 0;
}
