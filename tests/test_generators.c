#include "space/generate.h"
#include "support/laws.h"
#include "support/testing.h"

#include <populace/model.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

POP_MODEL(blank, "Blank", "Nodes for the generators to join.", SIZE(node, num_nodes, "Nodes", 5),
          SIZE(other, num_others, "Others", 1));
POP_POPULATION(node, PLAIN(f32, x), PLAIN(f32, y), PLAIN(u32, whole));
POP_POPULATION(other, PLAIN(f32, x));
POP_GRAPH(links, node, PLAIN(f32, weight, .initial = 1));

POP_INIT {
    if (!pop_graph_given(sim, links))
        return;
    pop_graph_random(sim, links, 3);
    pop_graph_random_pairs(sim, links, 1);
    pop_graph_geometric(sim, links, node_x, node_y, 1);
    pop_graph_small_world(sim, links, 1, 0);
    pop_graph_preferential(sim, links, 1);
}

POP_STEP {}

POP_STATS(SCALAR(edges, "Edges")) {
    if (pop_size(sim, other) == 0)
        pop_graph_random(sim, links, 1);
    out->edges = pop_graph_edge_count(sim, links);
}

static pop_sim *open_with(uint32_t nodes, pop_isa isa, pop_options options) {
    char size[16];
    snprintf(size, sizeof size, "%u", nodes);
    options.settings = &(pop_setting){"num_nodes", size};
    options.setting_count = !options.network;
    pop_model *model;
    pop_sim *sim;
    pop_error error;
    expect_ok(pop_model_from_def(&pop_model_export, isa, &model, &error), &error);
    expect_ok(pop_sim_create(model, &options, &sim, &error), &error);
    return sim;
}

static pop_sim *open_sim(uint32_t nodes) {
    return open_with(nodes, POP_ISA_BEST, (pop_options){.seed = 7, .threads = 1});
}

/* Expects a failure with this in its message, or none if it is NULL. */
static void close_sim(pop_sim *sim, const char *failure) {
    pop_error error;
    pop_status status = pop_sim_status(sim, &error);
    if (failure) {
        assert_int_not_equal(status, POP_OK);
        expect_contains(error.message, failure);
    } else {
        expect_ok(status, &error);
    }
    pop_model *model = (pop_model *)pop_sim_model(sim);
    pop_sim_free(sim);
    pop_model_close(model);
}

static uint32_t source_of(pop_sim *sim, uint32_t edge) {
    return (uint32_t)pop_get(sim, links_source, edge);
}

static uint32_t target_of(pop_sim *sim, uint32_t edge) {
    return (uint32_t)pop_get(sim, links_target, edge);
}

static double next_unit(pop_sim *sim) {
    return pop_uniform(pop_next(pop_stream_named(sim, "test")));
}

static void scatter(pop_sim *sim, float width, float height) {
    for (uint32_t slot = 0; slot < pop_slots(sim, node); slot++)
        if (pop_alive(sim, node, slot)) {
            pop_set_real(sim, node_x, slot, width * (float)next_unit(sim));
            pop_set_real(sim, node_y, slot, height * (float)next_unit(sim));
        }
}

enum { RANDOM, PAIRS, GEOMETRIC, SMALL_WORLD, PREFERENTIAL, KINDS };

/* Asks for a mean degree of about twice `half`. */
static void generate(pop_sim *sim, int kind, uint32_t half) {
    uint32_t nodes = pop_size(sim, node);
    if (kind == RANDOM) {
        pop_graph_random(sim, links, (uint64_t)half * nodes);
    } else if (kind == PAIRS) {
        pop_graph_random_pairs(sim, links, fmin(1, 2.0 * half / (nodes + 1)));
    } else if (kind == GEOMETRIC) {
        scatter(sim, 1, 1);
        pop_graph_geometric(sim, links, node_x, node_y, sqrt(2 * half / M_PI / (nodes + 1)));
    } else if (kind == SMALL_WORLD) {
        pop_graph_small_world(sim, links, half, 0.3);
    } else {
        pop_graph_preferential(sim, links, half);
    }
}

/* Also that the rows hold every edge, and no retired slot has one. */
static void expect_simple(pop_sim *sim) {
    uint32_t slots = pop_slots(sim, node), *seen_from = calloc(slots + 1, sizeof *seen_from);
    uint64_t halves = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (!pop_alive(sim, node, slot))
            continue;
        pop_neighbors row = pop_graph_out_neighbors(sim, links, slot);
        seen_from[slot] = slot + 1;
        for (uint32_t i = 0; i < row.count; i++) {
            if (!pop_alive(sim, node, row.nodes[i]) || seen_from[row.nodes[i]] == slot + 1)
                fail_msg("%u is joined to %u wrongly", slot, row.nodes[i]);
            seen_from[row.nodes[i]] = slot + 1;
        }
        halves += row.count;
    }
    free(seen_from);
    assert_int_equal(halves, 2 * (uint64_t)pop_graph_edge_count(sim, links));
}

/* ---- Laws. A graph of up to 6 nodes is a bit for each pair. ---- */

enum { SHAPES = 1 << 15, TRIALS = 30000 };
static uint64_t counts[SHAPES];
static double chances[SHAPES];

static uint32_t pair_bit(uint32_t a, uint32_t b) {
    return a < b ? pair_bit(b, a) : 1u << (a * (a - 1) / 2 + b);
}

static uint32_t shape_of(pop_sim *sim) {
    uint32_t shape = 0;
    for (uint32_t edge = 0; edge < pop_graph_edge_count(sim, links); edge++)
        shape |= pair_bit(source_of(sim, edge), target_of(sim, edge));
    assert_int_equal(__builtin_popcount(shape), pop_graph_edge_count(sim, links));
    return shape;
}

static void expect_shapes(const char *what) {
    expect_law(what, counts, chances, SHAPES);
    memset(counts, 0, sizeof counts);
    memset(chances, 0, sizeof chances);
}

TEST(random_is_uniform_among_graphs_of_its_size) {
    static const int sizes[][2] = {{1, 10}, {3, 120}, {5, 252}, {9, 10}};
    pop_sim *sim = open_sim(5);
    for (size_t i = 0; i < 4; i++) {
        for (uint32_t shape = 0; shape < 1024; shape++)
            chances[shape] = __builtin_popcount(shape) == sizes[i][0] ? 1.0 / sizes[i][1] : 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            pop_graph_random(sim, links, (uint64_t)sizes[i][0]);
            counts[shape_of(sim)]++;
        }
        expect_shapes("G(5, m)");
    }
    close_sim(sim, NULL);
}

TEST(random_favours_no_node_of_a_larger_graph) {
    enum { NODES = 400 };
    pop_sim *sim = open_sim(NODES);
    for (int trial = 0; trial < 100; trial++) {
        pop_graph_random(sim, links, 15000);
        assert_int_equal(pop_graph_edge_count(sim, links), 15000);
        for (uint32_t edge = 0; edge < 15000; edge++)
            counts[source_of(sim, edge)]++;
    }
    for (int slot = 0; slot < NODES; slot++)
        chances[slot] = 1.0 / NODES;
    expect_shapes("sources");
    close_sim(sim, NULL);
}

TEST(pairs_are_joined_independently) {
    pop_sim *sim = open_sim(4);
    for (int tenths = 1; tenths < 10; tenths += 4) {
        double chance = tenths / 10.0;
        for (uint32_t shape = 0; shape < 64; shape++)
            chances[shape] = pow(chance, __builtin_popcount(shape)) *
                             pow(1 - chance, 6 - __builtin_popcount(shape));
        for (int trial = 0; trial < TRIALS; trial++) {
            pop_graph_random_pairs(sim, links, chance);
            counts[shape_of(sim)]++;
        }
        expect_shapes("G(4, p)");
    }
    close_sim(sim, NULL);
}

TEST(pairs_keep_their_chance_at_the_ends) {
    static const double rare[] = {0, DBL_TRUE_MIN, 1e-17, 1e-9, 1e-5};
    pop_sim *sim = open_sim(100000);
    for (size_t i = 0; i < 5; i++) {
        uint64_t edges = 0;
        for (int trial = 0; trial < 40; trial++) {
            pop_graph_random_pairs(sim, links, rare[i]);
            edges += pop_graph_edge_count(sim, links);
        }
        if (rare[i] < 1e-16)
            assert_int_equal(edges, 0);
        else
            expect_share("rare pairs", edges, 40 * 4999950000u, rare[i]);
    }
    expect_simple(sim);
    close_sim(sim, NULL);
}

TEST(vector_loops_agree_with_libm_and_whole_numbers) {
    for (pop_isa isa = POP_ISA_BASELINE; isa <= pop_isa_best(); isa++) {
        const pop_generator_loops *loops = POP_CHOOSE_VARIANT(pop_generator_loops, isa);
        for (int i = 0; i < 3600; i++) {
            double value = exp(-0.01 * i), near_one = 1 - value / 2;
            assert_true(fabs(loops->minus_log(value) + log(value)) <= -1e-15 * log(value));
            assert_true(fabs(loops->minus_log(near_one) + log(near_one)) <= -1e-15 * log(near_one));
        }
        for (uint64_t high = POP_MAX_ROWS - 1; high > 0; high = high * 99 / 100) {
            uint64_t first = high * (high - 1) / 2, pairs[2] = {first, first + high - 1};
            uint32_t lows[2], highs[2];
            loops->split_pairs(pairs, 2, lows, highs);
            assert_true(lows[0] == 0 && lows[1] == high - 1);
            assert_true(highs[0] == high && highs[1] == high);
        }
    }
}

typedef struct {
    uint32_t nodes, per_side;
    double chance;
} ring;

static void enumerate_rewiring(ring law, uint32_t edge, uint32_t shape, double weight) {
    if (edge == law.nodes * law.per_side) {
        chances[shape] += weight;
        return;
    }
    uint32_t from = edge % law.nodes, strangers[6], count = 0;
    uint32_t without = shape & ~pair_bit(from, (from + 1 + edge / law.nodes) % law.nodes);
    for (uint32_t to = 0; to < law.nodes; to++)
        if (to != from && !(shape & pair_bit(from, to)))
            strangers[count++] = to;
    enumerate_rewiring(law, edge + 1, shape, count ? weight * (1 - law.chance) : weight);
    for (uint32_t i = 0; i < count; i++)
        enumerate_rewiring(law, edge + 1, without | pair_bit(from, strangers[i]),
                           weight * law.chance / count);
}

TEST(small_world_follows_every_path_of_its_rule) {
    static const ring laws[] = {{4, 1, 0.5}, {5, 1, 0.3}, {5, 1, 1}, {6, 2, 0.6}};
    for (const ring *law = laws; law < laws + 4; law++) {
        uint32_t lattice = 0;
        for (uint32_t from = 0; from < law->nodes; from++)
            for (uint32_t steps = 1; steps <= law->per_side; steps++)
                lattice |= pair_bit(from, (from + steps) % law->nodes);
        enumerate_rewiring(*law, 0, lattice, 1);
        pop_sim *sim = open_sim(law->nodes);
        for (int trial = 0; trial < TRIALS; trial++) {
            pop_graph_small_world(sim, links, law->per_side, law->chance);
            counts[shape_of(sim)]++;
        }
        expect_shapes("small world");
        pop_graph_small_world(sim, links, law->per_side, 0);
        assert_int_equal(shape_of(sim), lattice);
        close_sim(sim, NULL);
    }
}

/* Each node from `newest` up to 6 joins two earlier ones, one after the other. */
static void enumerate_attachment(uint32_t newest, uint32_t shape, double weight) {
    if (newest == 6) {
        chances[shape] += weight;
        return;
    }
    double degrees[6] = {0}, total = 2 * __builtin_popcount(shape);
    for (uint32_t a = 0; a < newest; a++)
        for (uint32_t b = 0; b < newest; b++)
            degrees[a] += a != b && (shape & pair_bit(a, b));
    for (uint32_t a = 0; a < newest; a++)
        for (uint32_t b = 0; b < newest; b++)
            if (a != b)
                enumerate_attachment(newest + 1, shape | pair_bit(newest, a) | pair_bit(newest, b),
                                     weight * degrees[a] / total * degrees[b] /
                                         (total - degrees[a]));
}

TEST(attachment_goes_by_degree) {
    pop_sim *path = open_sim(4), *sim = open_sim(6);
    uint64_t middles = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        pop_graph_preferential(path, links, 1);
        pop_neighbors chosen = pop_graph_in_neighbors(path, links, 3);
        middles += chosen.count == 1 && pop_graph_degree(path, links, chosen.nodes[0]) == 3;
        pop_graph_preferential(sim, links, 2);
        counts[shape_of(sim)]++;
    }
    expect_share("the middle of a path", middles, TRIALS, 0.5);
    enumerate_attachment(3, pair_bit(0, 1) | pair_bit(0, 2), 1);
    expect_shapes("attachment");
    close_sim(path, NULL);
    close_sim(sim, NULL);
}

TEST(orientations_are_fair_and_independent) {
    pop_sim *sim = open_sim(20001);
    for (int kind = 0; kind < KINDS; kind++) {
        generate(sim, kind, 3);
        for (uint32_t edge = 0; edge + 6 <= pop_graph_edge_count(sim, links);) {
            uint32_t upward = 0;
            for (int i = 0; i < 6; i++, edge++)
                upward = 2 * upward + (source_of(sim, edge) < target_of(sim, edge));
            counts[upward]++;
            chances[upward] = 1.0 / 64;
        }
        expect_shapes("orientations");
    }
    close_sim(sim, NULL);
}

/* ---- Geometry ---- */

static void expect_all_near_pairs(pop_sim *sim, double radius) {
    pop_graph_geometric(sim, links, node_x, node_y, radius);
    expect_simple(sim);
    const float *xs = pop_borrow(sim, node_x, false).values,
                *ys = pop_borrow(sim, node_y, false).values;
#define NEAR(a, b)                                            \
    (((double)xs[a] - xs[b]) * ((double)xs[a] - xs[b]) +      \
         ((double)ys[a] - ys[b]) * ((double)ys[a] - ys[b]) <= \
     radius * radius)
    uint32_t near_pairs = 0, near_edges = 0;
    for (uint32_t a = 0; a < pop_slots(sim, node); a++)
        for (uint32_t b = 0; pop_alive(sim, node, a) && b < a; b++)
            near_pairs += NEAR(a, b) && pop_alive(sim, node, b);
    for (uint32_t edge = 0; edge < pop_graph_edge_count(sim, links); edge++)
        near_edges += NEAR(source_of(sim, edge), target_of(sim, edge));
    assert_int_equal(near_edges, near_pairs);
    assert_int_equal(pop_graph_edge_count(sim, links), near_pairs);
    pop_release(sim, node_x);
    pop_release(sim, node_y);
}

enum { EVEN, LATTICE, UPRIGHT, LEVEL, OUTLIERS, EVERY_SIZE, WHERE_FLOATS_THIN, SPREADS };

static float coordinate(pop_sim *sim, int spread, bool vertical) {
    double value = 2 * next_unit(sim) - 1, second = next_unit(sim);
    switch (spread) {
    case LATTICE:
        return (float)round(20 * value);
    case UPRIGHT:
    case LEVEL:
        return vertical == (spread == UPRIGHT) ? (float)(300 * value) : 3;
    case OUTLIERS:
        return (float)(value * (second < 0.01 ? FLT_MAX : 20));
    case EVERY_SIZE:
        return (float)ldexp(value, (int)(second * 280) - 153);
    case WHERE_FLOATS_THIN:
        return (float)copysign(0x1p24 + 16 + 24 * value, second - 0.5);
    default:
        return (float)(20 * value);
    }
}

TEST(geometric_equals_a_scan_of_all_pairs) {
    static const double radii[] = {0, 1e-300, 1e-44, 0.02, 1, 5, 1e35, INFINITY};
    pop_sim *sim = open_sim(1200);
    for (int spread = 0; spread < SPREADS; spread++) {
        for (uint32_t slot = 0; slot < 1200; slot++)
            if (pop_alive(sim, node, slot)) {
                pop_set_real(sim, node_x, slot, coordinate(sim, spread, false));
                pop_set_real(sim, node_y, slot, coordinate(sim, spread, true));
            }
        for (size_t i = 0; i < (spread == OUTLIERS ? 8 : 6); i++)
            expect_all_near_pairs(sim, radii[i]);
        pop_retire(sim, node, 100 * (uint32_t)spread);
    }
    close_sim(sim, NULL);
}

/* A scan of all pairs would take minutes. */
TEST(geometric_is_quick_on_a_line_with_an_outlier) {
    enum { NODES = 500000 };
    pop_sim *sim = open_sim(NODES);
    for (int vertical = 0; vertical < 2; vertical++) {
        for (uint32_t slot = 0; slot < NODES; slot++)
            pop_set_real(sim, node_x, slot, slot ? (float)slot : 1e30f);
        pop_graph_geometric(sim, links, vertical ? node_y : node_x, vertical ? node_x : node_y, 1);
        assert_int_equal(pop_graph_edge_count(sim, links), NODES - 2);
    }
    close_sim(sim, NULL);
}

TEST(radius_gives_the_mean_degree) {
    pop_sim *sim = open_sim(60);
    sample degree = {0};
    for (int trial = 0; trial < 4000; trial++) {
        scatter(sim, 30, 8);
        pop_graph_geometric(sim, links, node_x, node_y, pop_geometric_radius(30, 8, 60, 14));
        sample_add(&degree, pop_graph_edge_count(sim, links) / 30.0);
    }
    expect_mean("degree", &degree, 14);
    close_sim(sim, NULL);
    assert_true(pop_geometric_radius(30, 8, 5, 20) == 8);
    assert_true(pop_geometric_radius(30, 8, 1, 6) == 8);
    assert_true(pop_geometric_radius(30, 8, 60, 0) == 0);
    assert_true(isnan(pop_geometric_radius(-1, 8, 60, 6)));
    assert_true(isnan(pop_geometric_radius(30, 8, 60, NAN)));
}

/* ---- All of them ---- */

TEST(graphs_are_simple_at_every_size) {
    for (uint32_t nodes = 0; nodes < 3000; nodes += nodes < 12 ? 1 : 2 * nodes) {
        pop_sim *sim = open_sim(nodes + nodes / 2);
        for (uint32_t slot = 0; slot < nodes / 2; slot++)
            pop_retire(sim, node, 3 * slot);
        for (int kind = 0; kind < KINDS; kind++)
            for (uint32_t half = 0; half < 7; half++) {
                generate(sim, kind, half);
                expect_simple(sim);
                uint32_t edges = pop_graph_edge_count(sim, links), most = nodes * (nodes - 1) / 2;
                if (kind == RANDOM || kind == SMALL_WORLD)
                    assert_int_equal(edges, half * nodes < most ? half * nodes : most);
                if (kind == PREFERENTIAL)
                    assert_int_equal(edges, half < nodes ? half * (nodes - half) : most);
                assert_true(!edges || pop_get_real(sim, links_weight, edges - 1) == 1);
            }
        close_sim(sim, NULL);
    }
}

TEST(dense_requests_end_at_once) {
    pop_sim *sim = open_sim(2000);
    static const uint64_t asked[] = {1990000, 1998999, UINT64_MAX};
    for (size_t i = 0; i < 3; i++) {
        pop_graph_random(sim, links, asked[i]);
        assert_int_equal(pop_graph_edge_count(sim, links), i < 2 ? asked[i] : 1999000);
        expect_simple(sim);
    }
    pop_graph_small_world(sim, links, 999, 1);
    expect_simple(sim);
    pop_graph_preferential(sim, links, 1900);
    expect_simple(sim);
    close_sim(sim, NULL);
}

static uint64_t hash_after(int kind, pop_isa isa, pop_options options) {
    pop_sim *sim = open_with(100003, isa, options);
    generate(sim, kind, 2);
    uint64_t hash = 0;
    for (uint32_t edge = 0; edge < pop_graph_edge_count(sim, links); edge++)
        hash = (hash * 1000003 + source_of(sim, edge)) * 1000003 + target_of(sim, edge);
    close_sim(sim, NULL);
    return hash;
}

TEST(one_seed_gives_one_edge_list) {
    for (int kind = 0; kind < KINDS; kind++) {
        uint64_t hash = hash_after(kind, POP_ISA_BEST, (pop_options){.seed = 1, .threads = 7});
        for (pop_isa isa = POP_ISA_BASELINE; isa <= pop_isa_best(); isa++)
            assert_int_equal(hash_after(kind, isa, (pop_options){.seed = 1, .threads = 1}), hash);
        assert_int_not_equal(hash_after(kind, POP_ISA_BEST, (pop_options){.seed = 2}), hash);
    }
}

TEST(a_given_graph_is_kept_until_the_run_starts) {
    pop_network network = {
        .node_count = 5, .edge_count = 1, .sources = &(uint32_t){4}, .targets = &(uint32_t){2}};
    pop_sim *sim = open_with(0, POP_ISA_BEST, (pop_options){.network = &network});
    assert_int_equal(pop_graph_edge_count(sim, links), 1);
    assert_true(source_of(sim, 0) == 4 && target_of(sim, 0) == 2);
    pop_graph_random(sim, links, 6);
    assert_int_equal(pop_graph_edge_count(sim, links), 6);
    assert_false(pop_graph_given(sim, links));
    close_sim(sim, NULL);
}

#define EXPECT_REFUSAL(nodes, calls, message)                            \
    do {                                                                 \
        pop_options options = {.threads = 1, .memory_limit = 100 << 20}; \
        pop_sim *sim = open_with(nodes, POP_ISA_BEST, options);          \
        calls;                                                           \
        close_sim(sim, message);                                         \
    } while (0)

TEST(bad_arguments_are_named) {
    EXPECT_REFUSAL(5, pop_graph_random_pairs(sim, links, 1.5), "links is 1.5; it must be from 0");
    EXPECT_REFUSAL(5, pop_graph_random_pairs(sim, links, NAN), "from 0 to 1");
    EXPECT_REFUSAL(5, pop_graph_small_world(sim, links, 9, -0.1), "from 0 to 1");
    EXPECT_REFUSAL(5, pop_graph_geometric(sim, links, node_x, node_y, -1), "radius");
    EXPECT_REFUSAL(5, pop_graph_geometric(sim, links, node_x, node_y, NAN), "radius");
    EXPECT_REFUSAL(5, pop_graph_geometric(sim, links, node_x, node_whole, 1), "node_whole");
    EXPECT_REFUSAL(5, pop_graph_geometric(sim, links, other_x, node_y, 1), "f32 lane of node");
    EXPECT_REFUSAL(5, pop_set_real(sim, node_y, 3, INFINITY);
                   pop_graph_geometric(sim, links, node_x, node_y, 1), "slot 3 of node");
    EXPECT_REFUSAL(5, pop_borrow(sim, links_weight, false);
                   pop_graph_random(sim, links, 1), "borrowed");
    EXPECT_REFUSAL(5, pop_retire(sim, other, 0);
                   pop_sim_stats(sim, &(double){0}, &(pop_error){0}), "observing");
}

TEST(a_graph_that_cannot_fit_is_refused) {
    EXPECT_REFUSAL(200000, pop_graph_random(sim, links, UINT64_MAX), "limit");
    EXPECT_REFUSAL(200000, pop_graph_random(sim, links, 2000000000), "memory");
    EXPECT_REFUSAL(200000, pop_graph_random_pairs(sim, links, 0.9), "limit");
    EXPECT_REFUSAL(200000, pop_graph_random_pairs(sim, links, 0.1), "memory");
    EXPECT_REFUSAL(200000, pop_graph_small_world(sim, links, 5000, 0.1), "memory");
    EXPECT_REFUSAL(200000, pop_graph_preferential(sim, links, 100000), "limit");
    EXPECT_REFUSAL(1000000, pop_graph_geometric(sim, links, node_x, node_y, 0), "limit");
    EXPECT_REFUSAL(10000, pop_graph_geometric(sim, links, node_x, node_y, 1), "memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_is_uniform_among_graphs_of_its_size),
        cmocka_unit_test(random_favours_no_node_of_a_larger_graph),
        cmocka_unit_test(pairs_are_joined_independently),
        cmocka_unit_test(pairs_keep_their_chance_at_the_ends),
        cmocka_unit_test(vector_loops_agree_with_libm_and_whole_numbers),
        cmocka_unit_test(small_world_follows_every_path_of_its_rule),
        cmocka_unit_test(attachment_goes_by_degree),
        cmocka_unit_test(orientations_are_fair_and_independent),
        cmocka_unit_test(geometric_equals_a_scan_of_all_pairs),
        cmocka_unit_test(geometric_is_quick_on_a_line_with_an_outlier),
        cmocka_unit_test(radius_gives_the_mean_degree),
        cmocka_unit_test(graphs_are_simple_at_every_size),
        cmocka_unit_test(dense_requests_end_at_once),
        cmocka_unit_test(one_seed_gives_one_edge_list),
        cmocka_unit_test(a_given_graph_is_kept_until_the_run_starts),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(a_graph_that_cannot_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
