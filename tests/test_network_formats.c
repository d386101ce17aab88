/* GraphML, GML, Pajek and Matrix Market; attributes; gzip; and the limits. */
#include <populace/export.h>

#include "io/files/input_limits.h"
#include "io/files/text_file.h"
#include "support/networks.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define GRAPHML(keys, kind, body)                                                              \
    "<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>" keys "<graph edgedefault='" kind \
    "'>" body "</graph></graphml>"
#define AB "<node id='a'/><node id='b'/>"
#define MTX "%%MatrixMarket matrix "

static void expect_read(const char *text, pop_network_options options, const char *expected) {
    sample_write("in", text);
    pop_network *network = network_read("in", options);
    assert_string_equal(network_text(network), expected);
    pop_network_free(network);
}

static void expect_text(const char *text, const char *expected) {
    expect_read(text, (pop_network_options){0}, expected);
}

static void expect_refused(const char *text, const char *message) {
    sample_write("in", text);
    network_expect_refused("in", (pop_network_options){0}, message);
}

TEST(graphml_has_defaults_directions_and_late_nodes) {
    expect_text(
        GRAPHML("<key id='w' for='edge' attr.name='weight'><default>1.5</default></key>"
                "<key id='k' attr.name='kind'/>",
                "directed",
                "<edge source='b' target='a&amp;'><data key='w'>\n 2 </data></edge>"
                "<edge source='c' target='b' directed='false'/><node id='c'/>"
                "<node id='b'><data key='k'><![CDATA[<x>]]></data></node><node id='a&amp;'/>"
                "<node id='lone'/>"),
        "directed a& b c lone | b>a& c=b | kind: - <x> - - | weight: 2 1.5");
    expect_text("\n<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xeb'/>"
                "</graph></graphml>",
                "\xc3\xab |");
    expect_text(
        GRAPHML("<key id='g' for='node'/>", "undirected",
                "<node id='a'><data key='g'>x<y:Shape xmlns:y='y'>z</y:Shape></data></node>"),
        "a |");
}

TEST(an_attribute_can_be_the_id) {
    const char *text =
        GRAPHML("<key id='n' for='node' attr.name='name'/>", "undirected",
                "<node id='n0'><data key='n'>Zoe</data></node>"
                "<node id='n1'><data key='n'>007</data></node><edge source='n0' target='n1'/>");
    expect_read(text, (pop_network_options){.node_id = "name"},
                "007 Zoe | Zoe=007 | name: 007 Zoe | id: n1 n0");
    network_expect_refused("in", (pop_network_options){.node_id = "nane"}, "did you mean \"name\"");
    network_expect_refused("in", (pop_network_options){.columns = "1,2"}, "is for edge lists");
}

TEST(gml_has_entities_and_nested_lists) {
    expect_text(
        "Creator \"x\" graph [ # note\n node [ id 2 label \"&#235;&quot;&x\" graphics [ x 1.5 ] ]"
        "node [ id 1 label \"b\" tag 1 tag 2 ] edge [ weight 1.E+02 target 1 source 2 ] directed 1 "
        "]",
        "directed b \xc3\xab\"&x | \xc3\xab\"&x>b | label: b \xc3\xab\"&x | graphics.x: - 1.5 | "
        "id: 1 2 | weight: 100");
    expect_text("graph[node[id 1 label \"a\"]node[id 2 label \"a\"]edge[source 1 target 2]]",
                "1 2 | 1=2 | label: a a");
}

TEST(pajek_has_five_kinds_of_section) {
    expect_text(
        "*Network n\n*Vertices 4\n2 \"b c\" 0.1 0.2 box age 7\n*Arcs\n1 2 0.5\n*Edges\n2 3\n",
        "directed 1 2 3 4 | 1>2 2=3 | label: - b c - - | layout.x: - 0.1 - - | layout.y: - 0.2 - - "
        "| age: - 7 - - | weight: 0.5 1");
    expect_text("*vertices 3\n*arcslist\n1 2 3\n*edgeslist\n3 2\n", "directed 1 2 3 | 1>2 1>3 3=2");
    expect_text("*vertices 2\n*matrix\n0 2\n0.0 0\n*Partition p\n*Vertices 2\n1\n2\n",
                "directed 1 2 | 1>2 | weight: 2");
    expect_text("*vertices 3 1\n*matrix\n0 1\n", "1 2 3 | 1=3 | weight: 1");
}

TEST(matrix_market_is_sparse_or_dense) {
    expect_text(MTX "coordinate real general\n% a, b\n3 3 3\n1 2 .5\n2 1 1e1\n3 3 1\n",
                "directed 1 2 3 | 1=2 | weight: 0.5 10 1");
    expect_text(MTX "coordinate pattern symmetric\n3 3 1\n2 1\n", "1 2 3 | 2=1");
    expect_text(MTX "array integer general\n2 2\n0\n7\n0\n0\n", "directed 1 2 | 2>1 | weight: 7");
    expect_text(MTX "array real symmetric\n3 3\n0\n0\n4\n0.0e+00\n5\n0\n",
                "1 2 3 | 3=1 3=2 | weight: 4 5");
}

TEST(edge_lists_keep_their_other_columns) {
    expect_text("w;from;to;kind\n0,5;a;b;home\n1,250;b;c;\nNA;c;a;work\n",
                "a b c | a>b b>c c>a | w: 0.5 1.25 - | kind: home - work");
    expect_text("from\tto\tw\na\tb\t1,250\n", "a b | a>b | w: 1,250");
    expect_text("# from to weight\n1 2 007\n2 3 12345678901234567890\n",
                "1 2 3 | 1>2 2>3 | weight: 007 12345678901234567890");
    expect_text("a b {'weight': np.float64(0.25), 'x': \"it's, so\"}\nb c {}\n",
                "a b c | a>b b>c | weight: 0.25 - | x: it's, so -");
    expect_text("Source,Target,Type\na,b,Directed\nb,c,Undirected\n",
                "directed a b c | a>b b=c | Type: Directed Undirected");
    expect_read("ann bo kin\nbo cy work\n",
                (pop_network_options){.columns = "1,2", .direction = "undirected"},
                "ann bo cy | ann=bo bo=cy | 3: kin work");
    expect_read("who whom why\n1 2 kin\n", (pop_network_options){.columns = "1,2"},
                "1 2 | 1>2 | why: kin");
}

TEST(decimals_are_rounded_as_strtod_rounds_them) {
    enum { ROWS = 5000 };
    static double expected[ROWS];
    srand48(3);
    FILE *file = fopen("in", "w");
    fputs("from,to,w\n", file);
    for (int row = 0; row < ROWS; row++) {
        char number[64];
        snprintf(number, sizeof number, row % 3 ? "%.*f" : "%.*e", row % 19,
                 (drand48() - 0.5) * (1 << row % 24));
        expected[row] = strtod(number, NULL);
        fprintf(file, "0,%d,%s\n", row + 1, number);
    }
    fclose(file);
    pop_network *network = network_read("in", (pop_network_options){0});
    assert_memory_equal(network->edge_attributes[0].reals, expected, sizeof expected);
    pop_network_free(network);
}

TEST(broken_files_name_their_fault) {
    static const char *const cases[][2] = {
        {"<?xml version='1.0'?><!DOCTYPE g [<!ENTITY a 'b'>]><graphml/>", "entity declarations"},
        {"<graphml>\n<graph>\n<node id='a'>", "in:3: the XML is broken or cut short"},
        {GRAPHML("", "directed", AB "<edge source='a' target='c'/>"),
         "edge to \"c\", but declares no"},
        {GRAPHML("", "directed", AB AB), "declares the node \"a\" twice"},
        {GRAPHML("", "directed", AB "<edge source='a'/>"), "needs a source and a target"},
        {GRAPHML("", "directed", "<node id='a'><data key='d0'/></node>"), "declares \"d0\""},
        {GRAPHML("", "directed", "<node id='a'><graph/></node>"), "second <graph>"},
        {GRAPHML("", "directed", AB "<hyperedge/>"), "<hyperedge> cannot be read"},
        {GRAPHML("", "directed", ""), "has no nodes"},
        {"graph [\nnode [ id 1 ]\n", "cut short"},
        {"graph [ node [ id 1 ] ] node [ id 2 ] ]", "a ] too many"},
        {"graph [\r\n node [ id 1 label \"a ] ]", "in:2: a quote is never closed"},
        {"graph [ node [ label \"a\" ] ]", "needs an id"},
        {"*Vertices 2\n*Edges\n0 1\n", "in:3: expected a node's number from 1 to 2"},
        {"*Vertices 2\n*Edgse\n1 2\n", "*Edgse is not a section"},
        {"*Vertices 2\n*Matrix\n0 1\n", "cut short"},
        {MTX "coordinate pattern general\n3 3 2\n1 2\n", "fewer entries"},
        {MTX "coordinate pattern general\n3 3 1\n1 2\n2 3\n", "more entries"},
        {MTX "coordinate real general\n3 3 1\n1 2\n", "expected 3 numbers"},
        {MTX "coordinate real general\n3 4 0\n", "this is 3 by 4"},
        {MTX "coordinate complex general\n3 3 0\n", "This says"},
        {"a b {'w': [1}\n", "cannot read the attributes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused(cases[i][0], cases[i][1]);
}

static void expect_repetition_refused(const char *start, const char *piece, size_t times,
                                      const char *end, const char *message) {
    char *text = malloc(strlen(start) + strlen(piece) * times + strlen(end) + 1),
         *at = stpcpy(text, start);
    while (times--)
        at = stpcpy(at, piece);
    stpcpy(at, end);
    expect_refused(text, message);
    free(text);
}

TEST(input_past_a_limit_is_refused) {
    static const char letters[] =
        "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx";
    size_t too_long = POP_LONGEST_LINE / 64 + 1;
    expect_refused("*Vertices 2000000000\n", "at most 4,194,325");
    expect_refused(MTX "coordinate pattern general\n2000000000 2000000000 0\n", "at most 4,194,");
    expect_refused(MTX "coordinate pattern general\n9 9 2000000000\n", "has room for");
    expect_refused(MTX "array real general\n99999999999 99999999999\n", "has room for");
    expect_repetition_refused("graph [", " a [", 100, "", "at most 64 deep");
    expect_repetition_refused("<graphml>", "<a>", 100, "", "at most 64 deep");
    expect_repetition_refused("# from to\n1 2\n1 2", " 3", 2000, "\n", "more than 1024 columns");
    expect_repetition_refused("*Vertices 1\n1 ", letters, too_long, "",
                              "in:2: a line may be at most 16 MiB");
    expect_repetition_refused("graph [ a ", letters, too_long, "]", "at most 16 MiB");
    expect_repetition_refused("<graphml><key id='a'><default>", letters, too_long, "",
                              "at most 16 MiB");
}

static void append_gzip(const char *path, const char *mode, const char *text, size_t size,
                        int times) {
    gzFile file = gzopen(path, mode);
    while (times--)
        assert_int_equal(gzwrite(file, text, (unsigned)size), size);
    gzclose(file);
}

TEST(gzip_is_unpacked_within_its_limit) {
    append_gzip("in.gz", "w", "1 2\n", 4, 50000);
    append_gzip("in.gz", "a", "2 3\n", 4, 1);
    pop_network *network = network_read("in.gz", (pop_network_options){0});
    assert_string_equal(network_text(network), "1 2 3 | 1>2 2>3");
    assert_int_equal(network->duplicates, 49999);
    pop_network_free(network);
    assert_int_equal(truncate("in.gz", 100), 0);
    network_expect_refused("in.gz", (pop_network_options){0}, "cut short");

    static char blanks[1 << 20], packed[1 << 14];
    append_gzip("one.gz", "w", memset(blanks, ' ', sizeof blanks), sizeof blanks, 1);
    FILE *one = fopen("one.gz", "r"), *many = fopen("many.gz", "w");
    size_t size = fread(packed, 1, sizeof packed, one);
    for (int i = 0; i < 4 * (POP_GZIP_ALLOWANCE >> 20); i++)
        fwrite(packed, 1, size, many);
    fclose(one);
    fclose(many);
    network_expect_refused("many.gz", (pop_network_options){0}, "unpacks to more than 256 MiB");
}

TEST(a_listed_network_is_sorted_simplified_and_written) {
    pop_network listed = {.node_count = 3,
                          .edge_count = 4,
                          .sources = (uint32_t[]){0, 1, 1, 0},
                          .targets = (uint32_t[]){1, 0, 1, 1},
                          .names = (char *[]){"z", "a", "m"},
                          .directed = true,
                          .node_attributes =
                              &(pop_attribute){"age",
                                               .wholes = (int64_t[]){26, 1, POP_MISSING_WHOLE}},
                          .edge_attributes =
                              &(pop_attribute){"w", .reals = (double[]){0.1, 2, 3, 4}},
                          .node_attribute_count = 1,
                          .edge_attribute_count = 1},
                *network;
    pop_error error;
    expect_ok(pop_network_from_listed(&listed, &network, &error), &error);
    assert_string_equal(network_text(network), "directed a m z | z=a | age: 1 - 26 | w: 0.1 2 3 4");
    assert_int_equal(pop_network_starting_edges(network), 2);
    assert_int_equal(network->duplicates, 1);
    expect_ok(pop_network_write(network, "out.graphml", &error), &error);
    pop_network_free(network);
    network = network_read("out.graphml", (pop_network_options){0});
    assert_string_equal(network_text(network), "directed a m z | z=a | age: 1 - 26 | w: 0.1 2 4");
    assert_true(network->listings[1].backward && !network->listings[1].forward);
    pop_network_free(network);
    listed.names[2] = "z";
    assert_int_equal(pop_network_from_listed(&listed, &network, &error), POP_EINPUT);
    expect_contains(error.message, "\"z\" twice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphml_has_defaults_directions_and_late_nodes),
        cmocka_unit_test(an_attribute_can_be_the_id),
        cmocka_unit_test(gml_has_entities_and_nested_lists),
        cmocka_unit_test(pajek_has_five_kinds_of_section),
        cmocka_unit_test(matrix_market_is_sparse_or_dense),
        cmocka_unit_test(edge_lists_keep_their_other_columns),
        cmocka_unit_test(decimals_are_rounded_as_strtod_rounds_them),
        cmocka_unit_test(broken_files_name_their_fault),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(gzip_is_unpacked_within_its_limit),
        cmocka_unit_test(a_listed_network_is_sorted_simplified_and_written),
    };
    return cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
}
