/* The user's data in a model's lanes: tables, joins, categories, repeats, and POP_INIT. */
#include <populace/model.h>

POP_MODEL(town, "Town", "Its init writes over every lane that a user may give.", AGENTS(person, 5),
          BOOL(directed, "Directed", false));
POP_STATES(health, (SUSCEPTIBLE, "#007AF5"), (INFECTED, "#E43748"), (IMMUNE, "#808080"));
POP_POPULATION(person, PLAIN(health, state), PLAIN(u8, group), PLAIN(f32, risk), PLAIN(u32, sick),
               PLAIN(u32, seen), REF(person, carer));
POP_GRAPH(contacts, person, PLAIN(f32, weight, .initial = 1));

POP_KERNEL(regroup, person) {
    me.group = 9;
}

POP_KERNEL(note_group, person) {
    me.seen = (uint32_t)me.group;
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, regroup);
    pop_run(sim, note_group);
    pop_fill(sim, contacts_weight, 8);
    pop_graph_set_directed(sim, contacts, p->directed);
    pop_set_some(sim, person_state, INFECTED, 100, pop_stream_named(sim, "outbreak"));
    pop_count_neighbors(sim, contacts, person_state, INFECTED, person_sick);
    pop_set(sim, person_state, 0, INFECTED);
}

POP_STEP {
    pop_graph_set_directed(sim, contacts, p->directed);
    pop_count_neighbors(sim, contacts, person_state, INFECTED, person_sick);
}

#include <populace/export.h>
#include <populace/inputs.h>
#include <populace/scenario.h>

#include "support/sample_files.h"
#include "support/sims.h"

#include <stdlib.h>
#include <string.h>

static struct {
    pop_model *model;
    pop_scenario *scenario;
    pop_sim *sim;
    char *text;
    pop_error error;
} held;

static void release(void) {
    pop_sim_free(held.sim);
    pop_scenario_free(held.scenario);
    pop_model_close(held.model);
    free(held.text);
    memset(&held, 0, sizeof held);
}

/* `keys` is written "key value key value". Either file may be NULL. */
static pop_status try_build(const char *edges, const char *people, const char *keys) {
    release();
    held.model = model_from(&pop_model_export, POP_ISA_BEST);
    pop_error *error = &held.error;
    expect_ok(pop_scenario_create(&held.scenario, error), error);
    char words[256], *rest = words;
    snprintf(words, sizeof words, "%s%s%s", edges ? "network edges " : "",
             people ? "agent-table people " : "", keys);
    sample_write("edges", edges ? edges : "");
    sample_write("people", people ? people : "");
    while (rest && *rest) {
        const char *key = strsep(&rest, " ");
        expect_ok(pop_scenario_add(held.scenario, key, strsep(&rest, " "), error), error);
    }
    pop_options options = pop_options_default();
    pop_status status = pop_scenario_bind(held.scenario, held.model, error);
    if (status || (status = pop_scenario_read(held.scenario, error)))
        return status;
    return pop_scenario_build(held.scenario, &options, &held.sim, error);
}

static void build(const char *edges, const char *people, const char *keys) {
    expect_ok(try_build(edges, people, keys), &held.error);
}

static void expect_refused(const char *edges, const char *people, const char *keys,
                           const char *words) {
    if (try_build(edges, people, keys) != POP_EINPUT)
        fail_msg("not refused with \"%s\"", words);
    expect_contains(held.error.message, words);
}

/* The rows below the header. */
static void expect_rows(bool of_edges, const char *expected) {
    size_t size;
    free(held.text);
    FILE *file = open_memstream(&held.text, &size);
    expect_ok(of_edges ? pop_graph_write(file, held.sim, contacts, POP_EDGE_CSV, &held.error)
                       : pop_agents_write(file, held.sim, &held.error),
              &held.error);
    fclose(file);
    assert_string_equal(strchr(held.text, '\n') + 1, expected);
}

TEST(init_reads_given_lanes_and_cannot_overwrite_them) {
    build("from,to\nbo,cy\ncy,di\n",
          "ID;State;Group;risk;carer\ncy;infected;3;0,5;al\nal;S;4;;\nbo;NA;;2;cy\n", "");
    /* id, state, group, risk, sick, seen, carer */
    expect_rows(false, "al,SUSCEPTIBLE,4,0,0,4,\nbo,INFECTED,9,2,1,9,cy\ncy,INFECTED,3,0.5,2,3,"
                       "al\ndi,INFECTED,9,0,1,9,\n");
    const char *report = pop_scenario_report(held.scenario);
    expect_contains(report, "added 1 agent that the network lacks, with no edges: al\n");
    expect_contains(report, "no row for 1 node of the network: di\n");
    expect_contains(report, "person.state; no value for 2 agents, left to the model\n");
    assert_true(pop_lane_given(held.sim, person_group) && !pop_lane_given(held.sim, person_seen));
    assert_int_equal(pop_count(held.sim, person_state, INFECTED), 3);

    uint64_t first = sim_hash(held.sim);
    pop_sim *copy = sim_copy(held.sim);
    assert_int_equal(sim_hash(copy), first);
    pop_set(copy, person_state, 2, IMMUNE);
    sim_step(copy, 1);
    assert_int_equal(pop_get(copy, person_state, 2), IMMUNE);
    assert_int_equal(pop_get(copy, person_sick, 1), 0);
    sim_reset(copy, pop_sim_seed(copy));
    assert_int_equal(sim_hash(copy), first);
    pop_sim_free(copy);
}

TEST(kept_counts_follow_a_lane_that_was_put_back) {
    build("1 2\n", "id,state\n1,immune\n2,infected\n", "");
    sim_step(held.sim, 1);
    expect_rows(false, "1,IMMUNE,9,0,1,9,\n2,INFECTED,9,0,0,9,\n");
}

TEST(categories_are_numbered_and_shown_again) {
    build(NULL, "Staff\r\n10\t10-14\r\n9\t5-9\r\n11\t\r\n8\t=x\r\n", "lane group=2");
    expect_rows(false, "8,INFECTED,\"'=x\",0,0,2,\n9,INFECTED,5-9,0,0,0,\n10,INFECTED,10-14,0,0,1,"
                       "\n11,INFECTED,,0,0,3,\n");
    expect_contains(pop_scenario_report(held.scenario), "0 = 5-9, 1 = 10-14, 2 = =x, 3 = (none)");
    build(NULL, "group,risk\nTRUE,1\nTRUE,2\n", "lane risk=");
    expect_rows(false, "0,INFECTED,1,0,0,1,\n1,INFECTED,1,0,0,1,\n");
}

TEST(a_header_and_the_ids_are_found_or_asked_for) {
    static const char *const alike[][2] = {
        {"Staff list\n\nname,group\nal,1\nbo,2\n", ""},
        {",group\nbo,2\nal,1\n", ""},
        {"group,person_id\n1,al\n2,bo\n", ""},
        {"al 1\nbo 2\n", "lane group=2"},
        {"group,who\n1,al\n2,bo\n", "id-column who"},
        {"1,al\n2,bo\n", "id-column 2 lane person.group=1"},
    };
    for (size_t i = 0; i < LENGTH_OF(alike); i++) {
        build(NULL, alike[i][0], alike[i][1]);
        expect_rows(false, "al,INFECTED,1,0,0,1,\nbo,INFECTED,2,0,0,2,\n");
    }
    expect_refused(NULL, "who,team\nal,red\nbo,blue\n", "", "may be a header or an agent");
    expect_refused(NULL, "id,group\n1,1\n1,2\n", "", "the id \"1\" twice");
    expect_refused(NULL, "id,group\n1,1\n,2\n", "", "people:3: expected an id");
    expect_refused(NULL, "id,group\n1,1,5\n", "", "the header has 2 columns");
    expect_refused(NULL, "id,group\n", "", "has no agents");
    expect_refused(NULL, "id\n1\n", "set num_agents=4", "has 1 rows, which sets num_agents");
    expect_refused("1 2\n", "group\n1\n2\n", "", "--id-column");
    expect_refused("1 2\n", "id\nal\nbo\n", "", "shares no id");
    expect_refused("1 7\n", "id\n1\n007\n", "", "\"007\" where the network has \"7\"");
    expect_refused("from,to\nal,bo\n", "id\nal\nBo\n", "", "\"Bo\" where the network has \"bo\"");
}

TEST(a_value_that_does_not_fit_is_refused) {
    static const char *const cases[][2] = {
        {"id,group\nal,256\n", "column group, id al: 256 does not fit person.group"},
        {"id,group\nal,-1\n", "-1 does not fit"},
        {"id,group\nal,1.5\n", "1.5 does not fit"},
        {"id,group\nal,1\nbo,many\n", "\"many\" is not a number"},
        {"id,group\nal,\"1,000\"\n", "\"1,000\" is not a number"},
        {"id,risk\nal,high\n", "\"high\" is not a number"},
        {"id,risk\nal,1e39\n", "does not fit"},
        {"id,risk\nal,1e999\n", "does not fit"},
        {"id,risk\nal,1e-60\n", "does not fit"},
        {"id,state\nal,3\n", "3 is no state"},
        {"id,state\nal,I\n",
         "\"I\" is no state of person.state; write one of SUSCEPTIBLE, INFECTED"},
        {"id,group\nal,red\nbo,blue\ncy,Red\n", "differ only in case"},
        {"id;risk\nal;1,5\nbo;2 000\n", "\"2 000\" is not a number"},
        {"id,risk\n1,1\n2,2\nSum,3\n", "people:4: the last row looks like a total"},
        {"id,carer\nal,zed\n", "no agent has the id \"zed\""},
        {"id,risk,risk\nal,1,2\n", "several columns called risk"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        expect_refused(NULL, cases[i][0], "", cases[i][1]);
    expect_refused(NULL, "id,age\nal,1\n", "lane grup=age", "did you mean \"group\"");
    expect_refused(NULL, "id,age\nal,1\n", "lane group=aeg", "did you mean \"age\"");
    build(NULL, "id,risk\nal,16777217\n", "");
    expect_contains(pop_scenario_report(held.scenario), "rounded 1 large value");
}

TEST(a_repeated_pair_needs_a_rule_if_its_values_differ) {
    const char *edges = "from,to,weight\na,b,2\nb,c,\na,a,99\nb,a,7\na,b,3\n";
    expect_refused(edges, NULL, "", "edge a to b: the pair is listed with different values");
    expect_refused(edges, NULL, "direction directed", "--repeats sum");
    static const char *const rules[][2] = {{"repeats sum", "12"},  {"repeats mean", "4"},
                                           {"repeats min", "2"},   {"repeats max", "7"},
                                           {"repeats first", "2"}, {"repeats last", "3"}};
    for (size_t i = 0; i < LENGTH_OF(rules); i++) {
        char expected[32];
        snprintf(expected, sizeof expected, "a,b,%s\nb,c,8\n", rules[i][1]);
        build(edges, NULL, rules[i][0]);
        expect_rows(true, expected);
    }
    build("from,to,weight\na,b,2\nb,a,2\n", NULL, "");
    expect_rows(true, "a,b,2\n");
}

TEST(each_direction_keeps_its_own_value) {
    const char *edges = "from,to,w\nb,c,2\nc,b,7\nc,d,3\n";
    build(edges, "id\na\nb\n", "direction directed lane weight=w repeats sum");
    expect_rows(true, "b,c,2\nc,d,3\nc,b,7\n");
    sim_set(held.sim, "directed", "false");
    sim_step(held.sim, 1);
    expect_rows(true, "b,c,9\nc,d,3\n");
    sim_set(held.sim, "directed", "true");
    sim_step(held.sim, 1);
    expect_rows(true, "b,c,2\nc,d,3\nc,b,7\n");
    build(edges, NULL, "direction directed lane weight=w");
    expect_rows(true, "b,c,2\nc,d,3\nc,b,7\n");
    expect_refused(edges, NULL, "direction directed lane weight=w set directed=false",
                   "--repeats sum");
    build("*Vertices 2\n*Edges\n1 2 5\n", NULL, "set directed=true");
    expect_rows(true, "1,2,5\n2,1,5\n");
}

TEST(a_callers_own_data_keeps_its_order) {
    pop_network network = {.node_count = 3,
                           .edge_count = 1,
                           .sources = &(uint32_t){0},
                           .targets = &(uint32_t){2},
                           .names = (char *[]){"z", "m", "a"}};
    pop_attribute teams = {"group", .codes = (uint32_t[]){1, 0, 0},
                           .labels = (char *[]){"red", "blue"}, .label_count = 2};
    pop_table_source table = {.table = &(pop_agent_table){3, (char *[]){"a", "z", "m"}, &teams, 1}};
    pop_inputs *inputs;
    pop_options options = pop_options_default();
    release();
    held.model = model_from(&pop_model_export, POP_ISA_BEST);
    expect_ok(
        pop_inputs_match(held.model,
                         &(pop_sources){.network = &network, .tables = &table, .table_count = 1},
                         &inputs, &held.error),
        &held.error);
    pop_inputs_fill_options(inputs, &options);
    held.sim = sim_build(held.model, options, "");
    expect_rows(false, "z,INFECTED,red,0,1,0,\nm,INFECTED,red,0,0,0,\na,INFECTED,blue,0,1,1,\n");
    pop_sim *refused;
    options.given_lanes = &(pop_given_lane){person_state, 3, .values = (uint8_t[]){0, 3, 0}};
    assert_int_equal(sim_try(held.model, options, "", &refused, NULL), POP_EINPUT);
    options.given_lanes = &(pop_given_lane){person_state, 2, .values = (uint8_t[]){0, 0}};
    assert_int_equal(sim_try(held.model, options, "", &refused, NULL), POP_EINPUT);
    release();
    pop_inputs_free(inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(init_reads_given_lanes_and_cannot_overwrite_them),
        cmocka_unit_test(kept_counts_follow_a_lane_that_was_put_back),
        cmocka_unit_test(categories_are_numbered_and_shown_again),
        cmocka_unit_test(a_header_and_the_ids_are_found_or_asked_for),
        cmocka_unit_test(a_value_that_does_not_fit_is_refused),
        cmocka_unit_test(a_repeated_pair_needs_a_rule_if_its_values_differ),
        cmocka_unit_test(each_direction_keeps_its_own_value),
        cmocka_unit_test(a_callers_own_data_keeps_its_order),
    };
    int failed = cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
    release();
    return failed;
}
#endif
