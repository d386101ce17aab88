/* Rows built from the edge list, against a plain loop, at sizes that take one bucket or many. */
#include "space/generate.h"
#include "support/sims.h"

#include <populace/model.h>

#include <stdio.h>
#include <stdlib.h>

POP_MODEL(blank, "Blank", "Nodes to join.", AGENTS(node, 5));
POP_POPULATION(node, PLAIN(f32, x));
POP_GRAPH(links, node);

POP_STEP {}

/* Half of the edges end at one of two hubs, the first node and the last. */
static void write_edges(pop_sim *sim, pop_edges *edges, uint32_t nodes, uint32_t count) {
    assert_true(pop_edges_restart(sim, edges, count));
    for (uint32_t edge = 0; edge < count; edge++) {
        uint32_t target = edge % 2 ? (uint32_t)lrand48() % nodes : edge % 4 ? 0 : nodes - 1;
        pop_edges_ends(edges, POP__TARGET)[edge] = target;
        pop_edges_ends(edges, POP__SOURCE)[edge] =
            (target + 1 + (uint32_t)lrand48() % (nodes - 1)) % nodes;
    }
}

static void expect_rows_in_list_order(const pop_edges *edges, uint32_t nodes) {
    uint32_t *filled = calloc(2 * (size_t)nodes, sizeof *filled);
    const uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    for (uint32_t half = 0; half < 2 * pop_edges_count(edges); half++) {
        uint32_t side = half % 2, node = pop_edges_ends(edges, side)[half / 2];
        uint32_t at = pop_edges_spans(edges, side)[node].start +
                      filled[(side && edges->directed) * nodes + node]++;
        assert_int_equal(neighbors[at], pop_edges_ends(edges, !side)[half / 2]);
        if (edges->indexed) {
            assert_int_equal(halves[at], half);
            assert_int_equal(((uint32_t *)pop_table_extra(edges->table, POP_PLACES))[half], at);
        }
    }
    for (uint32_t side = 0; side <= edges->directed; side++)
        for (uint32_t node = 0; node < nodes; node++)
            assert_int_equal(pop_edges_spans(edges, side)[node].count, filled[side * nodes + node]);
    free(filled);
}

TEST(rows_follow_the_edge_list) {
    const uint32_t sizes[] = {2, 8192, 8193, 40000, 1100000};
    for (size_t i = 0; i < 4 * LENGTH_OF(sizes); i++) {
        uint32_t nodes = sizes[i / 4];
        char settings[32];
        snprintf(settings, sizeof settings, "num_agents=%u", nodes);
        pop_sim *sim =
            sim_open(&pop_model_export, (pop_options){.threads = 1 + i % 2 * 2}, settings);
        pop_graph_set_directed(sim, links, i / 2 % 2);
        pop_edges *edges = pop_sim_edges(sim, links);
        write_edges(sim, edges, nodes, nodes < 3 ? 1 : 50000);
        assert_true(pop_edges_rebuild(sim, edges));
        expect_rows_in_list_order(edges, nodes);
        assert_true(pop_edges_build_index(sim, edges));
        expect_rows_in_list_order(edges, nodes);
        sim_close(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_follow_the_edge_list)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
