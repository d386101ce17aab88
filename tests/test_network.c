/* The graph that a file gives, against plain loops and public files. */
#include <populace/network.h>

#include "base/components.h"
#include "support/networks.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pop_network *read_network(const char *path, const char *columns) {
    return network_read(path, (pop_network_options){.columns = columns});
}

static void expect_size(const pop_network *network, uint32_t nodes, uint32_t edges,
                        uint32_t components) {
    uint32_t count;
    assert_int_equal(pop_network_components(network, &count, NULL), POP_OK);
    assert_int_equal(network->node_count, nodes);
    assert_int_equal(network->edge_count, edges);
    assert_int_equal(count, components);
}

static void expect_order(const char *text, const char *names) {
    sample_write("edges", text);
    pop_network *network = read_network("edges", NULL);
    char found[256] = "";
    for (uint32_t i = 0; i < network->node_count; i++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%s ", network->names[i]);
    assert_string_equal(found, names);
    pop_network_free(network);
}

TEST(nodes_are_sorted_by_id) {
    expect_order("10 9\n100 0\n64 64\n", "0 9 10 64 100 ");
    expect_order("20000000000000000000 -3\n7 007\n-20 4294967296\n",
                 "-20 -3 007 7 4294967296 20000000000000000000 ");
    expect_order("9 b\n10 a\n", "10 9 a b ");
}

enum { NODES = 150, LINES = 3000 };

static void expect_as_a_plain_loop(const char *format, long step) {
    static int sources[LINES], targets[LINES];
    bool mutual[LINES] = {0};
    uint32_t edges = 0, loops = 0, duplicates = 0;
    char names[NODES][96];
    for (int i = 0; i < NODES; i++)
        snprintf(names[i], sizeof names[i], format, i * step);
    FILE *file = fopen("edges", "w");
    for (int line = 0; line < LINES; line++) {
        int a = (int)(lrand48() % NODES), b = (int)(lrand48() % NODES);
        fprintf(file, "%s,%s\n", names[a], names[b]);
        uint32_t e = 0;
        while (e < edges && !(sources[e] == a && targets[e] == b) &&
               !(sources[e] == b && targets[e] == a))
            e++;
        if (a == b) {
            loops++;
        } else if (e < edges) {
            duplicates++;
            mutual[e] |= sources[e] == b;
        } else {
            sources[edges] = a;
            targets[edges++] = b;
        }
    }
    fclose(file);
    pop_network *network = read_network("edges", NULL);
    expect_size(network, NODES, edges, 1);
    assert_int_equal(network->self_loops, loops);
    assert_int_equal(network->duplicates, duplicates);
    for (int i = 0; i < NODES; i++)
        assert_string_equal(network->names[i], names[i]);
    for (uint32_t e = 0; e < edges; e++) {
        assert_int_equal(network->sources[e], sources[e]);
        assert_int_equal(network->targets[e], targets[e]);
        assert_int_equal(network->mutual[e], mutual[e]);
    }
    pop_network_free(network);
}

TEST(random_lists_match_a_plain_loop) {
    srand48(1);
    expect_as_a_plain_loop("%ld", 1);
    expect_as_a_plain_loop("%ld", 9973);
    expect_as_a_plain_loop("%ld", 1L << 50);
    expect_as_a_plain_loop("person %03ld", 1);
    expect_as_a_plain_loop("%080ld", 1);
}

TEST(a_hub_keeps_every_neighbour) {
    enum { SPOKES = 200000 };
    FILE *file = fopen("edges", "w");
    for (int i = 1; i <= SPOKES; i++)
        fprintf(file, "0 %d\n%d 0\n", i, i);
    fclose(file);
    pop_network *network = read_network("edges", NULL);
    expect_size(network, SPOKES + 1, SPOKES, 1);
    assert_int_equal(network->duplicates, SPOKES);
    pop_network_free(network);
}

TEST(components_match_spreading_the_smallest_label) {
    srand48(2);
    for (size_t edges = 0; edges < (size_t)2 * NODES; edges++) {
        uint32_t sources[2 * NODES], targets[2 * NODES], labels[NODES], expected[NODES], count = 0;
        for (size_t e = 0; e < edges; e++) {
            sources[e] = (uint32_t)(lrand48() % NODES);
            targets[e] = (uint32_t)(lrand48() % NODES);
        }
        for (uint32_t i = 0; i < NODES; i++)
            expected[i] = i;
        for (int round = 0; round < NODES; round++)
            for (size_t e = 0; e < edges; e++) {
                uint32_t *a = &expected[sources[e]], *b = &expected[targets[e]];
                uint32_t smaller = *a < *b ? *a : *b;
                *a = smaller;
                *b = smaller;
            }
        for (uint32_t i = 0; i < NODES; i++)
            count += expected[i] == i;
        assert_int_equal(pop_components_label(NODES, sources, targets, edges, labels), count);
        assert_memory_equal(labels, expected, sizeof labels);
    }
}

TEST(an_end_outside_the_network_is_refused) {
    uint32_t source = 0, target = 2, count;
    pop_network network = {
        .node_count = 2, .edge_count = 1, .sources = &source, .targets = &target};
    assert_int_equal(pop_network_components(&network, &count, NULL), POP_EINPUT);
}

TEST(snap_collaborations) {
    pop_network *network = read_network(sample_public_file("ca-GrQc.txt"), NULL);
    expect_size(network, 5242, 14484, 355);
    assert_int_equal(network->self_loops, 12);
    assert_int_equal(network->duplicates, 14484);
    assert_string_equal(network->names[0], "13");
    assert_string_equal(network->names[5241], "26196");
    pop_network_free(network);
}

TEST(csv_with_bare_carriage_returns) {
    pop_network *network = read_network(sample_public_file("asoiaf-all-edges.csv"), NULL);
    expect_size(network, 796, 2823, 1);
    pop_network_free(network);
}

TEST(timed_contacts_need_their_columns) {
    const char *path = sample_public_file("workplace_InVS_tij.dat");
    pop_network *network;
    assert_int_equal(pop_network_read(path, NULL, &network, NULL), POP_EINPUT);
    network = read_network(path, "2,3");
    expect_size(network, 92, 755, 1);
    pop_network_free(network);
}

/* Long enough for several pieces of the quick way, which must hand over where a line is not plain.
 */
TEST(the_quick_way_stops_at_any_other_line) {
    enum { COUNT = 250000, ODD = 200000 };
    static const char *const odd_lines[] = {"# note", "007 x", "1"};
    for (size_t odd = 0; odd < 3; odd++) {
        FILE *file = fopen("edges", "w");
        for (int i = 0; i < COUNT; i++)
            fprintf(file, "%s%s%d %d%s", i == ODD ? odd_lines[odd] : "", i == ODD ? "\n" : "",
                    i + 1, i,
                    i == COUNT - 1 ? ""
                    : i % 7        ? "\n"
                                   : "\r\n");
        fclose(file);
        if (odd == 2) {
            network_expect_refused("edges", (pop_network_options){0}, "edges:200001: expected 2");
            break;
        }
        pop_network *network = read_network("edges", NULL);
        expect_size(network, COUNT + 1 + 2 * odd, COUNT + odd, 1 + odd);
        for (uint32_t e = 0; e < network->edge_count; e++)
            if (!odd || e != ODD)
                assert_int_equal(strtol(network->names[network->targets[e]], NULL, 10),
                                 e - (odd && e > ODD));
        pop_network_free(network);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_are_sorted_by_id),
        cmocka_unit_test(random_lists_match_a_plain_loop),
        cmocka_unit_test(a_hub_keeps_every_neighbour),
        cmocka_unit_test(components_match_spreading_the_smallest_label),
        cmocka_unit_test(an_end_outside_the_network_is_refused),
        cmocka_unit_test(snap_collaborations),
        cmocka_unit_test(csv_with_bare_carriage_returns),
        cmocka_unit_test(timed_contacts_need_their_columns),
        cmocka_unit_test(the_quick_way_stops_at_any_other_line),
    };
    return cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
}
