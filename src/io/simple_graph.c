#include "io/simple_graph.h"

#include <stdlib.h>

enum { KEPT, MUTUAL, REPEATED };

/* An edge, as its lower end sees it. */
typedef struct {
    uint32_t higher : 31, reversed : 1;
    uint32_t edge;
} listing;

static uint32_t lower_end(const pop_network *network, size_t e) {
    return network->sources[e] < network->targets[e] ? network->sources[e] : network->targets[e];
}

/* A stable counting sort. The row of each node ends at `row_ends[node]`. */
static void group_by_lower_end(const pop_network *network, uint32_t *row_ends, listing *rows) {
    for (size_t e = 0; e < network->edge_count; e++)
        row_ends[lower_end(network, e) + 1]++;
    for (size_t node = 0; node < network->node_count; node++)
        row_ends[node + 1] += row_ends[node];
    for (uint32_t e = 0; e < network->edge_count; e++) {
        uint32_t source = network->sources[e], target = network->targets[e];
        uint32_t lower = lower_end(network, e);
        rows[row_ends[lower]++] = (listing){source ^ target ^ lower, source != lower, e};
    }
}

/* `first[node]` is one past the place where `node` was first met in a row, so a value from an
 * earlier row is told by its size, and nothing has to be cleared. */
static void mark_repeats(uint32_t node_count, const uint32_t *row_ends, const listing *rows,
                         uint32_t *first, uint8_t *fates) {
    for (uint32_t node = 0, at = 0; node < node_count; node++) {
        for (uint32_t start = at; at < row_ends[node]; at++) {
            uint32_t *met = &first[rows[at].higher];
            if (*met <= start) {
                *met = at + 1;
                continue;
            }
            fates[rows[at].edge] = REPEATED;
            if (rows[*met - 1].reversed != rows[at].reversed)
                fates[rows[*met - 1].edge] = MUTUAL;
        }
    }
}

static void drop_marked(pop_network *network, const uint8_t *fates) {
    uint32_t kept = 0;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        if (network->sources[e] == network->targets[e]) {
            network->self_loops++;
        } else if (fates[e] == REPEATED) {
            network->duplicates++;
        } else {
            network->sources[kept] = network->sources[e];
            network->targets[kept] = network->targets[e];
            network->mutual[kept++] = fates[e] == MUTUAL;
        }
    }
    network->edge_count = kept;
}

bool pop_network_simplify(pop_network *network) {
    size_t nodes = (size_t)network->node_count + 1, edges = (size_t)network->edge_count + 1;
    uint32_t *row_ends = calloc(nodes, sizeof *row_ends), *first = calloc(nodes, sizeof *first);
    listing *rows = calloc(edges, sizeof *rows);
    uint8_t *fates = calloc(edges, sizeof *fates);
    network->mutual = calloc(edges, sizeof *network->mutual);
    bool allocated = row_ends && first && rows && fates && network->mutual;
    if (allocated) {
        group_by_lower_end(network, row_ends, rows);
        mark_repeats(network->node_count, row_ends, rows, first, fates);
        drop_marked(network, fates);
    }
    free(row_ends);
    free(first);
    free(rows);
    free(fates);
    return allocated;
}
