/* The ways people write edge lists, and what is refused. */
#include <populace/network.h>

#include "support/networks.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void expect_read(const char *path, pop_network_options options, const char *edges) {
    pop_network *network = network_read(path, options);
    assert_string_equal(network_edges_text(network), edges);
    pop_network_free(network);
}

static void expect_file(const char *path, const char *columns, const char *edges) {
    expect_read(path, (pop_network_options){.columns = columns}, edges);
}

static void expect_edges(const char *text, const char *columns, const char *edges) {
    sample_write("edges", text);
    expect_file("edges", columns, edges);
}

static void expect_file_refused(const char *path, const char *columns, const char *message) {
    network_expect_refused(path, (pop_network_options){.columns = columns}, message);
}

static void expect_refused(const char *text, const char *columns, const char *message) {
    sample_write("edges", text);
    expect_file_refused("edges", columns, message);
}

TEST(every_layout_gives_the_same_edges) {
    static const char *const layouts[] = {
        "1 2\n2 3\n",
        "1\t2\r\n2\t3\r\n",
        "1,2\r2,3",
        "1;2\n\n \n;\n2;3\n\n",
        "  1   2 \n2\t3\n",
        "1\t2\n2 3\n",
        "1, 2\n2, 3\n",
        "1,\t2\n2,\t3\n",
        "1,2,,\n2,3,,\n",
        ",1,2\n,2,3\n",
        "\"1\",\"2\"\n\"2\",3\n",
        "\"1\"  \"2\"\n\"2\" \"3\"\n",
        "sep=;\n1;2\n2;3\n",
        "# a, b; c\n% d\n1 2 # note, too\n  #3 4\n2 3\n",
        "1,2 # note\n2,3\n",
        "\xef\xbb\xbf"
        "1 2\n\xef\xbb\xbf"
        "2 3\n",
        "1,2\xc2\xa0\n2,3\n",
        "1 2 {}\n2 3 {}\n",
        "1 2 {'weight': 3, 'note': \"it's\"}\n2 3 {'weight': 1}\n",
        "1,2,{'a': 1, 'b': 2}\n2,3,{}",
    };
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        expect_edges(layouts[i], NULL, "1>2 2>3");
}

TEST(ids_are_kept_as_written) {
    expect_edges("007 7\n-1 123456789012345678901234567890\n", NULL,
                 "007>7 -1>123456789012345678901234567890");
    expect_edges("from\tto\nAnn Lee\tZo\xc3\xab\nBo, Jr\tFlat # 4\n", NULL,
                 "Ann Lee>Zo\xc3\xab Bo, Jr>Flat # 4");
    expect_edges("from,to\n\"Lee, Ann\",\"Bo \"\"B\"\"\"\nO'Neil,5\" disk\n", NULL,
                 "Lee, Ann>Bo \"B\" O'Neil>5\" disk");
    expect_edges("{a1} {b2}\n<x> {a1}\n", NULL, "{a1}>{b2} <x>>{a1}");
    expect_edges("\"#a\",\"#b\"\n# note\n", NULL, "#a>#b");
}

TEST(known_names_pick_the_columns) {
    expect_edges("id,Target,w,SOURCE\n9,b,1,a\n", NULL, "a>b");
    expect_edges(",from,to\n0,a,b\n", NULL, "a>b");
    expect_edges("t i j\n20 1 2\n", NULL, "1>2");
    expect_edges("i,j\na,b\n", NULL, "a>b");
    expect_edges("node_1;node_2;w\n1;2;0,5\n", NULL, "1>2");
    expect_edges("Contacts\n\nsrc,dst\na,b\nsrc,dst\nb,a\n", NULL, "a=b");
    expect_edges("source,target,note\na,b,\"two\n\n# lines\"\nb,c\n", NULL, "a>b b>c");
    expect_edges("source target\nsource x\n", NULL, "source>x");
    expect_refused("```\n1 2\n```\n", NULL, "Markdown");
    expect_edges("# Nodes: 2\n# Time\tFromNodeId\tToNodeId\n5\t1\t2\n", NULL, "1>2");
}

TEST(the_other_ids_tell_a_header_from_an_edge) {
    expect_edges("who whom\n1 2\n", NULL, "1>2");
    expect_edges("who whom\n1.5 99999999999999999999\n", NULL, "1.5>99999999999999999999");
    expect_edges("ann bo\ncy di\nann bo\nbo ann\n", NULL, "ann=bo cy>di");
    expect_edges("ann bo\n", NULL, "ann>bo");
    expect_edges("ann 1\n1 2\n", NULL, "ann>1 1>2");
    expect_edges("ann bo\n1 2\n2 bo\n", NULL, "ann>bo 1>2 2>bo");
    expect_edges("i j\nj k\n", NULL, "i>j j>k");
    expect_edges("node1 node2\nnode3 node4\n", NULL, "node1>node2 node3>node4");
    expect_refused("who whom\n1 2\n3 NA\n", NULL, "edges:1: \"who whom\" may be a header or");
}

TEST(a_row_of_units_is_no_edge) {
    expect_refused("from,to,dose\n-,-,mg\n1,2,3\n", NULL, "edges:2: \"-,-,mg\" looks like units");
    expect_refused("from,to\nfarm,market\n1,2\n2,3\n", NULL, "looks like units");
    expect_refused("from,to\n(name),(name)\nann,bo\n", NULL, "looks like units");
    expect_edges("from,to\nann,bo\n1,2\n2,bo\n", NULL, "ann>bo 1>2 2>bo");
    expect_edges("from,to\nann,bo\ncy,di\n", NULL, "ann>bo cy>di");
    expect_edges("from;to\n(0,0);(0,1)\n(1,0);(1,1)\n", NULL, "(0,0)>(0,1) (1,0)>(1,1)");
    expect_edges("from,to\n[a],[b]\n[c],d\n", NULL, "[a]>[b] [c]>d");
    sample_write("edges", "from,to\nann,bo\n1,2\n");
    expect_read("edges", (pop_network_options){.header = "yes"}, "ann>bo 1>2");
}

TEST(a_first_line_that_could_be_either_is_asked_about) {
    expect_refused("who,whom\nann,bo\n", NULL, "--header yes or --header no");
    expect_read("edges", (pop_network_options){.header = "yes"}, "ann>bo");
    expect_read("edges", (pop_network_options){.header = "no"}, "who>whom ann>bo");
    expect_edges("Person A,Person B\nann,bo\n", NULL, "ann>bo");
    expect_edges("a,b\nc,d\n", NULL, "a>b c>d");
    expect_edges("0,1\nann,bo\n", NULL, "ann>bo");
    expect_edges(",0,1\n0,5,6\n", NULL, "5>6");
    expect_refused("0,1\n500,600\n", NULL, "pandas");
    expect_refused("0,1\n7,4\n1,2\n0,7\n", NULL, "pandas");
    expect_refused("0,1,2\n0,2,5\n", "1,2", "pandas");
    expect_refused("# 0\n2 0.5\n3 1\n# 1\n# 2\n1 4\n# 3\n1 2\n", NULL, "an LGL file");
    expect_edges("# Nodes\n# Edges\n# FromTo\n1 2\n", NULL, "1>2");
    expect_edges("0,1\n1,2\n2,3\n", NULL, "0>1 1>2 2>3");
    expect_edges("0,1\n0,2\n1,2\n", NULL, "0>1 0>2 1>2");
    expect_refused("0,1\n1,2\n1,3\n", NULL, "pandas");
    expect_refused("0,1\n0,3\n1,2\n", NULL, "pandas");
    expect_read("edges", (pop_network_options){.header = "yes"}, "0>3 1>2");
    expect_read("edges", (pop_network_options){.header = "no"}, "0>1 0>3 1>2");
    expect_refused("0,1\n1,0\n1,3\n", NULL, "pandas");
    expect_edges("0,1\n0,1\n1,2\n", NULL, "0>1 1>2");
    expect_edges("0,1\n1,2\n1,0\n2,1\n", NULL, "0=1 1=2");
    expect_edges("0, 1\n1, 2\n", NULL, "0>1 1>2");
    expect_edges("0,1,{}\n1,2,{}\n", NULL, "0>1 1>2");
    expect_edges("# ties\n0,1\n1,2\n", NULL, "0>1 1>2");
    network_expect_refused("edges", (pop_network_options){.header = "1"}, "yes or no");
}

TEST(the_user_picks_the_columns) {
    expect_edges("20 1 2\n40 2 3\n", "2,3", "1>2 2>3");
    expect_edges("1 2 0,5\n2 3\n", " 2 , 1", "2>1 3>2");
    expect_edges("1 2\t7\n2 3\t8\n", "1,2", "1>2 2>3");
    expect_edges("who,whom\nann,bo\n", "Whom,who", "bo>ann");
    expect_edges("# when who whom\n1 ann bo\n", "who,3", "ann>bo");
    expect_edges("when,who,whom\n20,ann,bo\n", "2,3", "ann>bo");
    expect_edges("ann,bo,NA\nbo,cy,2\n", "1,2", "ann>bo bo>cy");
    expect_edges("source,target,kind\na,b,c\n", "1,3", "a>c");
    expect_refused("who,whom\n1,2\n", "who,what", "edges:1: no column is called \"what\"");
    expect_refused("who,whom\n1,2\n", "who,1", "column 1 twice");
    static const char *const bad[] = {"", "1", "0,1", "-1,2", "1,1", "1,2,3", "1,"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        expect_refused("1 2\n", bad[i], "two different columns");
}

TEST(columns_are_never_guessed) {
    expect_refused("# note\n20 1 2\n", NULL,
                   "edges:2: cannot tell which of the 3 columns in \"20 1 2\"");
    static const char *const unclear[] = {
        "1 2 0,5\n2 3 1,5\n",
        "1 2\t3\n",
        "V1,V2,V3\n20,1,2\n",
        "1 2\n2 3 4\n",
        "i j 1\nj k 2\n",
        "i j kin\nj k kin\n",
        "source,target,from,to\n1,2,3,4\n",
        ",0,1,2\n0,5,6,7\n",
        "# edges go from here to there\n1 2 3\n",
    };
    for (size_t i = 0; i < sizeof unclear / sizeof *unclear; i++)
        expect_refused(unclear[i], NULL, "--columns 1,2");
}

TEST(a_bad_line_gets_its_number) {
    expect_refused("1 2\r\n\r\n# c\r\n3\r\n", NULL, "edges:4: expected 2 node ids, found 1");
    expect_refused("a,b\r,c\r", NULL, "edges:2: expected 2 node ids, found 1");
    expect_refused("a\tb\nAnn Lee\n", NULL, "edges:2: expected 2 node ids, found 1");
    expect_refused("from,to,x\na,b,\"1\n2\"\nc\n", NULL, "edges:4: expected 2 node ids, found 1");
    expect_refused("Contacts\n1 2\n", NULL, "edges:1: expected 2 node ids, found 1; if this is a");
    expect_refused("from,to\nLee, Ann,Bo\n", NULL, "edges:2: the header has 2 columns");
    expect_refused("a,b\n\"c,d\ne,f\n", NULL, "edges:2: a quote is never closed");
    expect_refused("a,b\n\"c,d\n\"e\",f\n", NULL, "edges:2: a quote is out of place");
    expect_refused("Saved,today\nfrom,to\na,b\n", NULL, "edges:2: \"from,to\" looks like a header");
    expect_refused("a,#b\n#b,c\n", NULL, "edges:2: this may be a comment or an edge");
    expect_refused("1,2\n#N/A,3\n", NULL, "edges:2: expected a node id, found the spreadsheet");
    expect_refused("1,2.0\n2,3.0\n", NULL, "save both columns as whole numbers");
}

TEST(a_file_without_edges_is_refused) {
    expect_file_refused("absent", NULL, "cannot read absent: No such file");
    expect_file_refused(".", NULL, "Is a directory");
    expect_refused("", NULL, "edges is empty");
    expect_refused("# note\n\n", NULL, "edges has no edges");
    expect_refused("source,target\n", NULL, "edges has no edges");
}

TEST(other_formats_are_refused_by_name) {
    static const char *const files[][2] = {
        {"<?xml version=\"1.0\"?>\n<gexf>\n", "GEXF"},
        {"digraph G {\na -> b\n}\n", "Graphviz"},
        {"[[1,2],\n[2,3]]\n", "JSON"},
        {"version https://git-lfs.github.com/spec/v1\nsize 5\n", "Git LFS"},
        {"\x1f\x8b\x08 x", "gzip file that is"},
        {"PK\3\4 x", "Excel"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        expect_refused(files[i][0], "1,2", files[i][1]);
    sample_write_bytes("edges", "1 2\n3 \0\n", 8);
    expect_file_refused("edges", NULL, "binary");
    expect_file_refused("/dev/zero", NULL, "binary");
    expect_edges("graph theory\ntheory proof\n", NULL, "graph>theory theory>proof");
}

TEST(utf16_is_decoded) {
    sample_write_bytes("edges", "\xff\xfe\xeb\0\t\0z\0\r\0\n\0", 12);
    expect_file("edges", NULL, "\xc3\xab>z");
    sample_write_bytes("edges", "\xfe\xff\0\xeb\0,\0z", 8);
    expect_file("edges", NULL, "\xc3\xab>z");
    sample_write_bytes("edges", "\xfe\xff\0\xeb\0", 5);
    expect_file_refused("edges", NULL, "not valid UTF-16");
}

TEST(a_pipe_is_read) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "a b\n1 2\n", 8), 8);
    close(ends[1]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    expect_file(path, NULL, "1>2");
    close(ends[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_edges),
        cmocka_unit_test(ids_are_kept_as_written),
        cmocka_unit_test(known_names_pick_the_columns),
        cmocka_unit_test(the_other_ids_tell_a_header_from_an_edge),
        cmocka_unit_test(a_row_of_units_is_no_edge),
        cmocka_unit_test(a_first_line_that_could_be_either_is_asked_about),
        cmocka_unit_test(the_user_picks_the_columns),
        cmocka_unit_test(columns_are_never_guessed),
        cmocka_unit_test(a_bad_line_gets_its_number),
        cmocka_unit_test(a_file_without_edges_is_refused),
        cmocka_unit_test(other_formats_are_refused_by_name),
        cmocka_unit_test(utf16_is_decoded),
        cmocka_unit_test(a_pipe_is_read),
    };
    return cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
}
