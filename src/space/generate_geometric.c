#include "space/generate.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    float x, y;
    uint32_t node;
} point;

static int from_left(const void *first, const void *second) {
    const point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->node > b->node) - (a->node < b->node);
}

static uint64_t sweep(const point *points, uint32_t count, double radius, pop_edges *edges) {
    uint64_t found = 0;
    for (const point *a = points; a < points + count; a++)
        for (const point *b = a + 1; b < points + count && (double)b->x - a->x <= radius; b++) {
            double dx = (double)b->x - a->x, dy = (double)b->y - a->y;
            if (dx * dx + dy * dy > radius * radius)
                continue;
            if (edges) {
                pop_edges_ends(edges, POP__SOURCE)[found] = a->node;
                pop_edges_ends(edges, POP__TARGET)[found] = b->node;
            }
            found++;
        }
    return found;
}

void pop_graph_geometric(pop_sim *sim, pop_graph graph, pop_lane x, pop_lane y, double radius) {
    pop_generator generator;
    pop_buffer memory = {0};
    if (!pop_generator_begin(&generator, sim, graph) ||
        !pop_sim_reserve(sim, &memory, ((size_t)generator.nodes + 1) * sizeof(point)))
        return;
    point *points = memory.data;
    for (uint32_t node = 0; node < generator.nodes; node++) {
        uint32_t slot = pop_table_living(generator.edges->nodes, node);
        points[node] = (point){pop_get_real(sim, x, slot), pop_get_real(sim, y, slot), node};
    }
    qsort(points, generator.nodes, sizeof(point), from_left);
    if (!pop_failed(sim) &&
        pop_edges_restart(sim, generator.edges, sweep(points, generator.nodes, radius, NULL))) {
        sweep(points, generator.nodes, radius, generator.edges);
        pop_generator_finish(&generator);
    }
    pop_buffer_free(&sim->heap, &memory);
}
