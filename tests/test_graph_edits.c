/* Random edits of a population and its two graphs, against plain arrays. */
#include "support/dice.h"
#include "support/sims.h"

#include <populace/model.h>

POP_MODEL(edits, "Edits", "Two graphs on one population.", SIZE(node, nodes, "Nodes", 12));
POP_POPULATION(node, PLAIN(i16, mark, .initial = -7));
POP_GRAPH(roads, node, PLAIN(u32, label, .initial = 9), PLAIN(u8, one), PLAIN(i16, two),
          VIEW(i64, eight));
POP_GRAPH(paths, node);

/* The engine repacks rows after a hook. */
POP_STEP {}

enum { MOST_NODES = 48, MOST_EDGES = 1500 };

typedef struct {
    uint32_t source, target, label;
} plain_edge;

typedef struct {
    pop_graph handle;
    pop_lane source, target;
    plain_edge edges[MOST_EDGES];
    uint32_t count;
    bool directed;
} plain_graph;

typedef struct {
    pop_sim *sim;
    dice random;
    plain_graph graphs[2];
    bool alive[MOST_NODES];
    uint64_t ids[MOST_NODES], next_id;
    uint32_t slots, living, free_slots[MOST_NODES];
} world;

static uint32_t any_node(world *w) {
    for (;;) {
        uint32_t slot = dice_below(&w->random, w->slots);
        if (w->alive[slot])
            return slot;
    }
}

static void add_edge(world *w, plain_graph *graph) {
    uint32_t a = any_node(w), b = any_node(w), label = dice_word(&w->random);
    if (a == b || graph->count == MOST_EDGES)
        return;
    uint32_t edge = pop_graph_add_edge(w->sim, graph->handle, a, b);
    assert_int_equal(edge, graph->count);
    graph->edges[graph->count++] = (plain_edge){a, b, label};
    if (graph != &w->graphs[0])
        return;
    assert_int_equal(pop_get(w->sim, roads_label, edge), 9);
    assert_int_equal(pop_get(w->sim, roads_eight, edge), 0);
    pop_set(w->sim, roads_label, edge, label);
    pop_set(w->sim, roads_one, edge, label % 256);
    pop_set(w->sim, roads_two, edge, -(int64_t)(label % 30000));
    pop_set(w->sim, roads_eight, edge, (int64_t)label << 20);
}

/* Of repeated edges, the engine chooses. */
static void rewire(world *w, plain_graph *graph) {
    const plain_edge old = graph->edges[dice_below(&w->random, graph->count)];
    const bool backwards = !graph->directed && dice_below(&w->random, 2);
    const uint32_t own = backwards ? old.target : old.source, from = old.source ^ old.target ^ own;
    uint32_t to = any_node(w), moved = 0;
    if (to == own)
        return;
    pop_graph_rewire(w->sim, graph->handle, own, from, to);
    for (uint32_t i = 0; i < graph->count; i++) {
        plain_edge *edge = &graph->edges[i];
        const bool forwards = edge->source == own && edge->target == from;
        if ((forwards || (!graph->directed && edge->source == from && edge->target == own)) &&
            pop_get(w->sim, forwards ? graph->target : graph->source, i) != from) {
            *(forwards ? &edge->target : &edge->source) = to;
            moved++;
        }
    }
    assert_int_equal(moved, to != from);
}

static void spawn(world *w) {
    uint32_t free_count = w->slots - w->living;
    uint32_t slot = free_count ? w->free_slots[free_count - 1] : w->slots++;
    assert_int_equal(pop_spawn(w->sim, node), slot);
    assert_int_equal(pop_get(w->sim, node_mark, slot), -7);
    pop_set(w->sim, node_mark, slot, 1);
    w->alive[slot] = true;
    w->ids[slot] = w->next_id++;
    w->living++;
}

static bool same_edge(const world *w, const plain_graph *graph, uint32_t index, plain_edge edge) {
    return pop_get(w->sim, graph->source, index) == edge.source &&
           pop_get(w->sim, graph->target, index) == edge.target &&
           (graph != &w->graphs[0] || pop_get(w->sim, roads_label, index) == edge.label);
}

/* The order in which a retirement removes edges is the engine's to choose. */
static void follow_order(const world *w, plain_graph *graph) {
    assert_int_equal(pop_graph_edge_count(w->sim, graph->handle), graph->count);
    for (uint32_t i = 0; i < graph->count; i++) {
        uint32_t match = i;
        while (!same_edge(w, graph, i, graph->edges[match]))
            assert_true(++match < graph->count);
        plain_edge found = graph->edges[match];
        graph->edges[match] = graph->edges[i];
        graph->edges[i] = found;
    }
}

static void retire(world *w) {
    uint32_t slot = any_node(w);
    pop_retire(w->sim, node, slot);
    w->alive[slot] = false;
    w->free_slots[w->slots - w->living--] = slot;
    for (plain_graph *graph = w->graphs; graph < w->graphs + 2; graph++) {
        for (uint32_t i = graph->count; i--;)
            if (graph->edges[i].source == slot || graph->edges[i].target == slot)
                graph->edges[i] = graph->edges[--graph->count];
        follow_order(w, graph);
    }
}

static void generate(world *w, plain_graph *graph) {
    pop_graph_random(w->sim, graph->handle, w->living);
    graph->count = pop_graph_edge_count(w->sim, graph->handle);
    for (uint32_t i = 0; i < graph->count; i++)
        graph->edges[i] = (plain_edge){(uint32_t)pop_get(w->sim, graph->source, i),
                                       (uint32_t)pop_get(w->sim, graph->target, i), 0};
}

static void edit(world *w, uint32_t adding) {
    plain_graph *graph = &w->graphs[dice_below(&w->random, 2)];
    uint32_t choice = dice_below(&w->random, 100 + adding);
    if (choice >= 100) {
        add_edge(w, graph);
    } else if (choice < 20 && graph->count) {
        rewire(w, graph);
    } else if (choice < 60 && graph->count) {
        uint32_t edge = dice_below(&w->random, graph->count);
        pop_graph_remove_edge(w->sim, graph->handle, edge);
        graph->edges[edge] = graph->edges[--graph->count];
    } else if (choice < 75 && w->living < MOST_NODES) {
        spawn(w);
    } else if (choice < 87 && w->living > 1) {
        retire(w);
    } else if (choice < 89) {
        pop_graph_set_directed(w->sim, graph->handle, graph->directed = !graph->directed);
    } else if (choice < 90) {
        generate(w, &w->graphs[1]);
    } else if (choice < 91) {
        pop_sim *copy = sim_copy(w->sim);
        assert_int_equal(sim_hash(copy), sim_hash(w->sim));
        pop_sim_free(w->sim);
        w->sim = copy;
    } else {
        sim_step(w->sim, 1);
    }
}

static void expect_row(pop_neighbors row, const uint32_t *expected) {
    uint32_t seen[MOST_NODES] = {0};
    for (uint32_t i = 0; i < row.count; i++)
        seen[row.nodes[i]]++;
    assert_memory_equal(seen, expected, sizeof seen);
}

static void expect_components(const world *w, const plain_graph *graph) {
    uint32_t labels[MOST_NODES], sizes[MOST_NODES] = {0}, count = 0, largest = 0;
    for (uint32_t i = 0; i < MOST_NODES; i++)
        labels[i] = i;
    for (const plain_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++)
        for (uint32_t i = 0, from = labels[edge->source], to = labels[edge->target];
             from != to && i < w->slots; i++)
            labels[i] = labels[i] == from ? to : labels[i];
    for (uint32_t i = 0; i < w->slots; i++) {
        count += w->alive[i] && sizes[labels[i]]++ == 0;
        largest = sizes[labels[i]] > largest ? sizes[labels[i]] : largest;
    }
    pop_components found = pop_graph_components(w->sim, graph->handle);
    assert_int_equal(found.count, count);
    assert_int_equal(found.largest, largest);
}

static void expect_graph(world *w, const plain_graph *graph) {
    uint32_t out[MOST_NODES][MOST_NODES] = {{0}}, in[MOST_NODES][MOST_NODES] = {{0}};
    uint32_t degrees[MOST_NODES] = {0};
    assert_int_equal(pop_graph_edge_count(w->sim, graph->handle), graph->count);
    assert_int_equal(pop_graph_directed(w->sim, graph->handle), graph->directed);
    for (uint32_t i = 0; i < graph->count; i++) {
        plain_edge edge = graph->edges[i];
        assert_true(same_edge(w, graph, i, edge));
        out[edge.source][edge.target]++;
        in[edge.target][edge.source]++;
        out[edge.target][edge.source] += !graph->directed;
        in[edge.source][edge.target] += !graph->directed;
        degrees[edge.source]++;
        degrees[edge.target]++;
    }
    for (uint32_t a = 0; a < w->slots; a++) {
        if (!w->alive[a])
            continue;
        expect_row(pop_graph_out_neighbors(w->sim, graph->handle, a), out[a]);
        expect_row(pop_graph_in_neighbors(w->sim, graph->handle, a), in[a]);
        assert_int_equal(pop_graph_degree(w->sim, graph->handle, a), degrees[a]);
        uint32_t b = any_node(w);
        assert_int_equal(pop_graph_joined(w->sim, graph->handle, a, b), out[a][b] || in[a][b]);
        uint32_t edge = pop_graph_edge_between(w->sim, graph->handle, a, b);
        assert_int_equal(edge != POP_NONE, out[a][b] != 0);
        if (edge != POP_NONE) {
            plain_edge found = graph->edges[edge];
            assert_true((found.source == a && found.target == b) ||
                        (found.source == b && found.target == a && !graph->directed));
        }
    }
    expect_components(w, graph);
}

static void expect_world(world *w) {
    assert_int_equal(pop_size(w->sim, node), w->living);
    assert_int_equal(pop_slots(w->sim, node), w->slots);
    for (uint32_t slot = 0; slot < MOST_NODES; slot++) {
        assert_int_equal(pop_alive(w->sim, node, slot), w->alive[slot]);
        assert_true(!w->alive[slot] || pop_id(w->sim, node, slot) == w->ids[slot]);
    }
    for (uint32_t i = 0; i < w->graphs[0].count; i++) {
        int64_t label = w->graphs[0].edges[i].label;
        assert_int_equal(pop_get(w->sim, roads_one, i), label % 256);
        assert_int_equal(pop_get(w->sim, roads_two, i), -(label % 30000));
        assert_int_equal(pop_get(w->sim, roads_eight, i), label << 20);
    }
    expect_graph(w, &w->graphs[0]);
    expect_graph(w, &w->graphs[1]);
    expect_running(w->sim);
}

TEST(random_edits_match_plain_arrays) {
    static world w;
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    for (uint32_t seed = 0; seed < 12; seed++) {
        sim_reset(sim, seed);
        w = (world){.sim = sim, .random = {seed}, .slots = 12, .living = 12, .next_id = 12};
        w.graphs[0] = (plain_graph){roads, roads_source, roads_target, .count = 0};
        w.graphs[1] = (plain_graph){paths, paths_source, paths_target, .count = 0};
        for (uint32_t slot = 0; slot < w.slots; slot++) {
            w.alive[slot] = true;
            w.ids[slot] = slot;
        }
        for (uint32_t round = 0; round < 200; round++) {
            for (uint32_t edits = dice_below(&w.random, 80); edits--;) {
                edit(&w, 40u << seed % 6);
                /* Components are kept from one call to the next, through every kind of edit. */
                if (seed % 6 < 2 || round < 3)
                    expect_components(&w, &w.graphs[dice_below(&w.random, 2)]);
            }
            expect_world(&w);
        }
        sim = w.sim;
    }
    sim_close(sim);
}

TEST(churn_does_not_grow_the_rows_for_ever) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "nodes=300");
    size_t early = 0;
    for (uint32_t hub = 0; hub < 300; hub++) {
        for (uint32_t other = 0; other < 300; other++)
            if (other != hub)
                pop_graph_add_edge(sim, paths, hub, other);
        assert_int_equal(pop_graph_degree(sim, paths, hub), 299);
        while (pop_graph_edge_count(sim, paths))
            pop_graph_remove_edge(sim, paths, 0);
        sim_step(sim, 1);
        early = hub == 0 ? pop_sim_heap_bytes(sim) : early;
    }
    /* Every node keeping a row of 299 would take over 700 kB. */
    assert_in_range(pop_sim_heap_bytes(sim), 0, early + 300000);
    sim_close(sim);
}

TEST(threads_build_the_same_rows) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < 2; i++) {
        pop_sim *sim =
            sim_open(&pop_model_export, (pop_options){.threads = i ? 7 : 1}, "nodes=9001");
        pop_graph_random(sim, roads, 50000);
        pop_graph_random(sim, paths, 50000);
        pop_graph_set_directed(sim, roads, true);
        for (uint32_t slot = 0; slot < 9001; slot += 3)
            pop_retire(sim, node, slot);
        hashes[i] = sim_hash(sim);
        sim_close(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_edits_match_plain_arrays),
                                       cmocka_unit_test(churn_does_not_grow_the_rows_for_ever),
                                       cmocka_unit_test(threads_build_the_same_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
